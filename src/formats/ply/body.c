/* Reading a PLY file's records as numbers. */
#include "formats/ply/body.h"

#include "base/array.h"
#include "base/cpu.h"

#include <inttypes.h>
#include <math.h>

static size_t bytes_left(const mt_ply_body *body) {
    return (size_t)(body->words.end - body->words.at);
}

static mt_place here(const mt_ply_body *body) {
    return body->encoding == MT_PLY_ASCII
               ? mt_at_line(body->path, body->words.line)
               : mt_at_byte(body->path, (uint64_t)(body->words.at - body->file_start));
}

static size_t least_size(const mt_ply_body *body, mt_ply_type type) {
    return body->encoding == MT_PLY_ASCII ? 1 : type.size;
}

mt_status mt_ply_check_count(const mt_ply_body *body, const mt_ply_element *element) {
    size_t size = 0;
    for (size_t i = 0; i < mt_count(element->properties); i++) {
        const mt_ply_property *property = &element->properties[i];
        size += least_size(body, property->count_type.size ? property->count_type : property->type);
    }
    if (size > 0 && element->count > bytes_left(body) / size) {
        return mt_fail(body->context, MT_E_TRUNCATED, mt_at_line(body->path, element->line),
                       "the file is too short for %" PRIu64 " '%.*s' records", element->count,
                       MT_QUOTE_WORD(element->name));
    }
    return MT_OK;
}

MT_ALWAYS_INLINE bool read_number(mt_ply_body *body, mt_ply_type type, double *number) {
    if (body->encoding == MT_PLY_ASCII) {
        return mt_words_number(&body->words, number);
    }
    uint64_t bits = 0;
    if (bytes_left(body) >= sizeof bits) {
        memcpy(&bits, body->words.at, sizeof bits); /* a constant size makes it one load */
    } else if (bytes_left(body) >= type.size) {
        memcpy(&bits, body->words.at, type.size);
    } else {
        return false;
    }
    body->words.at += type.size;
    *number = mt_ply_number_of(bits, type, body->encoding == MT_PLY_BIG_ENDIAN);
    return true;
}

static mt_status fail_to_read(mt_ply_body *body, const mt_ply_property *property) {
    const mt_place place = here(body);
    if (body->encoding == MT_PLY_ASCII) {
        const mt_word found = mt_words_next(&body->words);
        if (found.length > 0) {
            return mt_fail(body->context, MT_E_BAD_NUMBER, place, "'%.*s' is not a number",
                           MT_QUOTE_WORD(found));
        }
        if (mt_words_seek(&body->words)) {
            return mt_fail(body->context, MT_E_MALFORMED, place,
                           "the line has too few numbers for '%.*s'",
                           MT_QUOTE_WORD(property->name));
        }
    }
    return mt_fail(body->context, MT_E_TRUNCATED, place, "the file is cut short in '%.*s'",
                   MT_QUOTE_WORD(property->name));
}

static mt_status read_list(mt_ply_body *body, const mt_ply_property *property, double **list) {
    double length;
    if (!read_number(body, property->count_type, &length)) {
        return fail_to_read(body, property);
    }
    if (!(length >= 0) || length != floor(length)) {
        return mt_fail(body->context, MT_E_MALFORMED, here(body), "a list cannot have %g items",
                       length);
    }
    if (length * (double)least_size(body, property->type) > (double)bytes_left(body)) {
        return mt_fail(body->context, MT_E_TRUNCATED, here(body),
                       "the file is too short for a list of %.0f items", length);
    }
    const size_t count = (size_t)length;
    if (count != mt_count(*list)) {
        MT_TRY(mt_resize(*list, count));
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_number(body, property->type, &(*list)[i])) {
            return fail_to_read(body, property);
        }
    }
    return MT_OK;
}

mt_status mt_ply_read_record(mt_ply_body *body, const mt_ply_element *element, mt_ply_value *values,
                             mt_place *place) {
    const bool ascii = body->encoding == MT_PLY_ASCII;
    if (ascii) {
        mt_words_seek(&body->words);
    }
    *place = here(body);
    for (size_t i = 0; i < mt_count(element->properties); i++) {
        const mt_ply_property *property = &element->properties[i];
        if (property->count_type.size > 0) {
            MT_TRY(read_list(body, property, &values[i].list));
        } else if (!read_number(body, property->type, &values[i].number)) {
            return fail_to_read(body, property);
        }
    }
    if (ascii && mt_words_skip_blanks(&body->words)) {
        return mt_fail(body->context, MT_E_MALFORMED, *place,
                       "the line has more than the header gives a '%.*s'",
                       MT_QUOTE_WORD(element->name));
    }
    return MT_OK;
}

void mt_ply_finish_body(mt_ply_body *body) {
    const mt_place end_of_records = here(body);
    if (mt_words_seek(&body->words)) {
        mt_warn(body->context, MT_W_IGNORED_DATA,
                body->encoding == MT_PLY_ASCII ? here(body) : end_of_records,
                "data follows the last record that the header counts");
    }
}
