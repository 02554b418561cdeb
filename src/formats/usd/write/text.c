#include "formats/usd/write/text.h"

#include "base/array.h"
#include "base/text/number_print.h"
#include "base/text/text.h"

#include <stdio.h>

static void put_bytes(usd_text *text, const char *bytes, size_t size) {
    text->status = text->status == MT_OK ? mt_append(text->bytes, bytes, size) : text->status;
}

void mt_usd_put(usd_text *text, const char *format, ...) {
    char *piece;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&piece, format, arguments);
    va_end(arguments);
    if (length < 0) {
        text->status = MT_OUT_OF_MEMORY;
        return;
    }
    put_bytes(text, piece, (size_t)length);
    free(piece);
}

void mt_usd_new_line(usd_text *text) {
    put_bytes(text, "\n", 1);
    for (unsigned i = 0; i < text->depth; i++) {
        put_bytes(text, "    ", 4);
    }
}

void mt_usd_open(usd_text *text) {
    mt_usd_line(text, "{");
    text->depth++;
}

void mt_usd_close(usd_text *text) {
    text->depth--;
    mt_usd_line(text, "}");
}

void mt_usd_put_string(usd_text *text, const char *string) {
    const bool is_utf8 = mt_text_is_utf8(string);
    put_bytes(text, "\"", 1);
    for (; *string; string++) {
        const unsigned char c = (unsigned char)*string;
        if (c < ' ' || c == 0x7F) {
            mt_usd_put(text, "\\x%02x", c);
        } else {
            put_bytes(text, "\\", c == '"' || c == '\\');
            put_bytes(text, c >= 0x80 && !is_utf8 ? "?" : string, 1);
        }
    }
    put_bytes(text, "\"", 1);
}

void mt_usd_separate(usd_text *text) {
    if (mt_count(text->bytes) > 0 && !strchr("[( ", mt_last(text->bytes))) {
        put_bytes(text, ", ", 2);
    }
}

static void put_item(usd_text *text, const char *start, const char *end) {
    mt_usd_separate(text);
    put_bytes(text, start, (size_t)(end - start));
}

void mt_usd_put_index(usd_text *text, uint64_t index) {
    char digits[MT_NUMBER_TEXT_MAX];
    put_item(text, digits, mt_print_unsigned(digits, index));
}

void mt_usd_put_floats(usd_text *text, const float *numbers, size_t count) {
    char digits[MT_NUMBER_TEXT_MAX];
    mt_usd_separate(text);
    put_bytes(text, "(", count > 1);
    for (size_t i = 0; i < count; i++) {
        put_item(text, digits, mt_print_float(digits, isfinite(numbers[i]) ? numbers[i] : 0));
    }
    put_bytes(text, ")", count > 1);
}

void mt_usd_put_doubles(usd_text *text, const double *numbers, size_t count) {
    char digits[MT_NUMBER_TEXT_MAX];
    mt_usd_separate(text);
    put_bytes(text, "(", count > 1);
    for (size_t i = 0; i < count; i++) {
        put_item(text, digits, mt_print_double(digits, isfinite(numbers[i]) ? numbers[i] : 0));
    }
    put_bytes(text, ")", count > 1);
}

void mt_usd_put_matrix(usd_text *text, const mt_daffine *matrix) {
    const mt_dvec3 rows[] = {matrix->x, matrix->y, matrix->z, matrix->origin};
    mt_usd_separate(text);
    put_bytes(text, "(", 1);
    for (size_t i = 0; i < 4; i++) {
        mt_usd_put_doubles(text, (double[]){rows[i].x, rows[i].y, rows[i].z, i == 3}, 4);
    }
    put_bytes(text, ")", 1);
}

void mt_usd_put_attribute(usd_text *text, const char *declaration, const double *numbers,
                          size_t count) {
    float narrow[4] = {0};
    for (size_t i = 0; i < count; i++) {
        narrow[i] = (float)fmin(fmax(numbers[i], -FLT_MAX), FLT_MAX);
    }
    mt_usd_line(text, "%s = ", declaration);
    mt_usd_put_floats(text, narrow, count);
}
