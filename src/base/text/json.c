#include "base/text/json.h"

#include "base/array.h"
#include "base/io/stream.h"
#include "base/text/number_print.h"
#include "base/text/text.h"

#include <errno.h>
#include <float.h>
#include <math.h>

enum { LENIENT = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL };

static mt_status parse(const char *text, size_t size, size_t flags, const char *file,
                       const mt_context *context, json_t **root) {
    json_error_t error;
    errno = 0;
    *root = json_loadb(size ? text : "", size, flags, &error);
    if (*root) {
        return MT_OK;
    }
    /* jansson blames the text, or says nothing, when memory runs out. */
    if (errno == ENOMEM) {
        return MT_OUT_OF_MEMORY;
    }
    return mt_fail(context, MT_E_BAD_JSON, mt_at_line(file, (uint64_t)MT_MAX(error.line, 0)),
                   "invalid JSON at column %d: %s", error.column,
                   json_error_code(&error) == json_error_null_character ? "a string holds a NUL"
                                                                        : error.text);
}

mt_status mt_json_parse(const char *text, size_t size, const char *file, const mt_context *context,
                        json_t **root) {
    return parse(text, size, LENIENT, file, context, root);
}

mt_status mt_json_parse_value(const char *text, size_t size, json_t **value) {
    return parse(text, size, LENIENT | JSON_DECODE_ANY, NULL, NULL, value);
}

mt_status mt_json_read(const mt_input *input, const mt_context *context, json_t **root) {
    *root = NULL;
    char *text;
    MT_TRY(mt_input_read_text(input, NULL, context, &text));
    const mt_status status =
        parse(text, mt_count(text), JSON_REJECT_DUPLICATES, mt_input_name(input), context, root);
    mt_release(text);
    return status;
}

bool mt_json_number_to_index(double number, uint64_t max, uint64_t *index) {
    if (!(number >= 0 && number <= 0x1p53) || (double)(int64_t)number != number ||
        (uint64_t)number > max) {
        return false;
    }
    *index = (uint64_t)number;
    return true;
}

bool mt_json_to_index(const json_t *value, uint64_t max, uint64_t *index) {
    return json_is_number(value) && mt_json_number_to_index(json_number_value(value), max, index);
}

bool mt_json_to_floats(const json_t *value, float *numbers, size_t count) {
    if (!json_is_array(value) || json_array_size(value) != count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *element = json_array_get(value, i);
        numbers[i] = (float)json_number_value(element);
        if (!json_is_number(element) || !isfinite(numbers[i])) {
            return false;
        }
    }
    return true;
}

json_t *mt_json_text(const char *text) {
    if (!text) {
        return json_null();
    }
    char *escaped = mt_text_escape(text, MT_ESCAPE_INVALID);
    json_t *value = json_string(escaped);
    free(escaped);
    return value;
}

json_t *mt_json_float(float number) {
    return isfinite(number) ? json_real(mt_float_as_decimal(number)) : json_null();
}

json_t *mt_json_floats(const float *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        mt_json_append(&array, mt_json_float(numbers[i]));
    }
    return array;
}

void mt_json_append(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

void mt_json_set(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

typedef struct printed_text {
    char *text;
    bool out_of_memory; /* jansson ignores a failure while it prints a key */
} printed_text;

static int append_text(const char *text, size_t size, void *user) {
    printed_text *printed = user;
    printed->out_of_memory |= mt_append(printed->text, text, size) != MT_OK;
    return printed->out_of_memory ? -1 : 0;
}

mt_status mt_json_print(json_t *root, bool indented, char **text) {
    const size_t flags = JSON_REAL_PRECISION(DBL_DIG) | (indented ? JSON_INDENT(1) : JSON_COMPACT);
    printed_text printed = {0};
    if (json_dump_callback(root, append_text, &printed, flags) != 0 || printed.out_of_memory) {
        mt_release(printed.text);
    }
    json_decref(root);
    *text = printed.text;
    return mt_allocated(*text);
}

mt_status mt_json_write(json_t *root, bool indented, mt_transaction *transaction, const char *path,
                        const mt_context *context) {
    char *text;
    MT_TRY(mt_json_print(root, indented, &text));
    mt_status status = mt_push(text, '\n');
    if (status == MT_OK) {
        status = mt_transaction_write(transaction, path, text, mt_count(text), context);
    }
    mt_release(text);
    return status;
}
