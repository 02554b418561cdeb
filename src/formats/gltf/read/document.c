/* Checked access to a glTF file's JSON. */
#include "formats/gltf/read/document.h"

#include "base/array.h"
#include "base/io/stream.h"
#include "base/text/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { ALLOWANCE_PER_BYTE = 512, PATH_TEXT_MAX = 200, MESSAGE_MAX = 400 };

mt_place mt_gltf_place(const mt_gltf_document *document) {
    return mt_in_file(mt_input_name(document->input));
}

static void print_path(const mt_gltf_value *value, char *text, size_t size) {
    size_t length = 0;
    text[0] = '\0';
    for (size_t i = 0; i < value->depth; i++) {
        if (value->path[i].key) {
            snprintf(text + length, size - length, "%s%s", i > 0 ? "." : "", value->path[i].key);
        } else {
            snprintf(text + length, size - length, "[%zu]", value->path[i].index);
        }
        length = strlen(text);
    }
}

static void MT_PRINTF(3, 0)
    print_message(const mt_gltf_value *at, char *text, const char *format, va_list arguments) {
    print_path(at, text, PATH_TEXT_MAX);
    mt_text_print(stpcpy(text + strlen(text), ": "), MESSAGE_MAX, format, arguments);
}

void mt_gltf_report(mt_gltf_value at, mt_error_code code, const char *format, ...) {
    mt_gltf_document *document = at.document;
    if (document->status != MT_OK) {
        return;
    }
    char text[PATH_TEXT_MAX + MESSAGE_MAX + 2];
    va_list arguments;
    va_start(arguments, format);
    print_message(&at, text, format, arguments);
    va_end(arguments);
    document->status = mt_status_of(code);
    if (document->optional) {
        mt_note(document->context, MT_W_IGNORED_DATA, mt_gltf_place(document), "%s; %s is left out",
                text, document->optional);
    } else {
        mt_report_error(document->context, code, mt_gltf_place(document), "%s", text);
    }
}

void mt_gltf_repair(mt_gltf_value at, mt_gltf_flaw flaw, const char *format, ...) {
    mt_gltf_document *document = at.document;
    if (document->status != MT_OK || document->flaws & 1U << flaw) {
        return;
    }
    document->flaws |= 1U << flaw;
    char text[PATH_TEXT_MAX + MESSAGE_MAX + 2];
    va_list arguments;
    va_start(arguments, format);
    print_message(&at, text, format, arguments);
    va_end(arguments);
    if (document->optional || flaw >= MT_GLTF_FIRST_HARMLESS_FLAW) {
        mt_note(document->context, flaw == MT_GLTF_UNCARRIED ? MT_W_IGNORED_DATA : MT_W_REPAIRED,
                mt_gltf_place(document), "%s", text);
    } else {
        mt_warn(document->context, MT_W_REPAIRED, mt_gltf_place(document), "%s", text);
    }
}

const char *mt_gltf_begin_optional(mt_gltf_document *document, const char *what) {
    const char *outer = document->optional;
    document->optional = document->status == MT_OK ? what : NULL;
    return outer;
}

mt_status mt_gltf_end_optional(mt_gltf_document *document, const char *outer, mt_status status,
                               bool *left_out) {
    const bool noted = document->optional && document->status != MT_OK &&
                       document->status != MT_OUT_OF_MEMORY && status != MT_OUT_OF_MEMORY;
    document->optional = outer;
    if (left_out) {
        *left_out = noted;
    }
    if (noted) {
        document->status = status = MT_OK;
    }
    return status != MT_OK ? status : document->status;
}

void mt_gltf_earn(mt_gltf_document *document, size_t bytes) {
    document->size += bytes;
    document->allowance += (uint64_t)bytes * ALLOWANCE_PER_BYTE;
}

mt_status mt_gltf_spend(mt_gltf_value on, uint64_t numbers) {
    if (numbers > on.document->allowance) {
        return mt_gltf_fail(on, MT_E_TOO_LARGE,
                            "the file expands to more than %d numbers for each of its bytes",
                            ALLOWANCE_PER_BYTE);
    }
    on.document->allowance -= numbers;
    return on.document->status;
}

static mt_gltf_value step(mt_gltf_value from, const mt_json_node *json, const char *key,
                          size_t index) {
    from.json = json;
    if (from.depth < MT_GLTF_MAX_DEPTH) {
        from.path[from.depth].key = key;
        from.path[from.depth++].index = index;
    }
    return from;
}

/* Whether the value is there and `fits`. */
static bool expect(mt_gltf_value value, bool fits, const char *kind) {
    if (value.json && !fits) {
        mt_gltf_report(value, MT_E_MALFORMED, "expected %s", kind);
    }
    return fits;
}

mt_gltf_value mt_gltf_root(mt_gltf_document *document) {
    return (mt_gltf_value){.document = document, .json = document->json.root};
}

mt_gltf_value mt_gltf_top(mt_gltf_document *document, const char *key) {
    return mt_gltf_get(mt_gltf_root(document), key);
}

mt_gltf_value mt_gltf_entry(mt_gltf_document *document, const char *list, uint32_t index) {
    return mt_gltf_at(mt_gltf_top(document, list), index);
}

mt_gltf_value mt_gltf_get(mt_gltf_value object, const char *key) {
    expect(object, mt_json_is(object.json, JSON_OBJECT), "an object");
    mt_gltf_value member = step(object, mt_json_member(object.json, key), key, 0);
    if (mt_json_is(member.json, JSON_NULL)) {
        member.json = NULL;
        if (strcmp(key, "extras") != 0) {
            mt_gltf_repair(member, MT_GLTF_NULL_MEMBER, "null is read as no value");
        }
    }
    return member;
}

mt_gltf_value mt_gltf_require(mt_gltf_value object, const char *key) {
    const mt_gltf_value member = mt_gltf_get(object, key);
    if (object.json && !member.json) {
        mt_gltf_report(member, MT_E_MALFORMED, "is missing");
    }
    return member;
}

mt_gltf_value mt_gltf_extension(mt_gltf_value object, const char *name) {
    return mt_gltf_get(mt_gltf_get(object, "extensions"), name);
}

mt_gltf_value mt_gltf_at(mt_gltf_value array, size_t index) {
    return step(array, mt_json_element(array.json, index), NULL, index);
}

size_t mt_gltf_length(mt_gltf_value array) {
    expect(array, mt_json_is(array.json, JSON_ARRAY), "an array");
    return mt_json_element_count(array.json);
}

static bool to_index(mt_gltf_value value, uint64_t max, uint64_t *index) {
    return mt_json_is(value.json, JSON_REAL) &&
           mt_json_number_to_index(value.json->number, max, index);
}

uint64_t mt_gltf_integer(mt_gltf_value value, uint64_t max, uint64_t fallback) {
    uint64_t integer;
    if (!value.json) {
        return fallback;
    }
    if (!to_index(value, max, &integer)) {
        mt_gltf_report(value, MT_E_BAD_NUMBER, "expected a whole number from 0 to %" PRIu64, max);
        return fallback;
    }
    return integer;
}

double mt_gltf_number(mt_gltf_value value, double fallback) {
    const double number = mt_json_number_of(value.json);
    const bool fits = mt_json_is(value.json, JSON_REAL) && fabs(number) <= FLT_MAX;
    return expect(value, fits, "a number that fits a float") ? number : fallback;
}

const char *mt_gltf_text(mt_gltf_value value, const char *fallback) {
    const bool fits = expect(value, mt_json_is(value.json, JSON_STRING), "a string");
    return fits ? mt_json_text_of(value.json) : fallback;
}

bool mt_gltf_flag(mt_gltf_value value) {
    uint64_t number;
    if (to_index(value, 1, &number)) {
        mt_gltf_repair(value, MT_GLTF_NUMERIC_FLAG, "0 and 1 are read as false and true");
        return number == 1;
    }
    const bool is_true = mt_json_is(value.json, JSON_TRUE);
    expect(value, is_true || mt_json_is(value.json, JSON_FALSE), "true or false");
    return is_true;
}

void mt_gltf_numbers(mt_gltf_value value, double *numbers, size_t count) {
    if (value.json && mt_json_element_count(value.json) != count) {
        mt_gltf_report(value, MT_E_MALFORMED, "expected an array of %zu numbers", count);
        return;
    }
    for (size_t i = 0; value.json && i < count; i++) {
        numbers[i] = mt_gltf_number(mt_gltf_at(value, i), numbers[i]);
    }
}

uint32_t mt_gltf_index(mt_gltf_value value, const char *list) {
    const uint32_t index = (uint32_t)mt_gltf_integer(value, MT_NONE - 1, MT_NONE);
    if (index != MT_NONE && index >= mt_gltf_length(mt_gltf_top(value.document, list))) {
        mt_gltf_report(value, MT_E_BAD_INDEX, "there is no %s[%u]", list, index);
        return MT_NONE;
    }
    return index;
}

mt_gltf_value mt_gltf_follow(mt_gltf_value value, const char *list) {
    return mt_gltf_entry(value.document, list, mt_gltf_index(value, list));
}

uint32_t mt_gltf_optional_index(mt_gltf_value object, const char *key, const char *list) {
    const mt_gltf_value value = mt_gltf_get(object, key);
    if (mt_json_number_of(value.json) == -1) {
        mt_gltf_repair(value, MT_GLTF_NEGATIVE_INDEX, "-1 is read as no value");
        return MT_NONE;
    }
    return mt_gltf_index(value, list);
}

const char *mt_gltf_name(mt_gltf_value object) {
    const char *name = mt_gltf_text(mt_gltf_get(object, "name"), "");
    return name[0] ? name : NULL;
}
