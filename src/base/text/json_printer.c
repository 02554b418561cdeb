#include "base/text/json_printer.h"

#include "base/array.h"
#include "base/text/number_print.h"

#include <math.h>

enum { FIRST_ROOM = 1000 };

/* Where up to `size` more bytes can go, or NULL after a failure. */
static char *make_room(mt_json_printer *printer, size_t size) {
    const size_t used = mt_count(printer->text);
    if (printer->status == MT_OK && used + size > stbds_arrcap(printer->text)) {
        printer->status = mt_reserve(printer->text, MT_MAX(used + size, FIRST_ROOM));
    }
    return printer->status == MT_OK ? printer->text + used : NULL;
}

static void put_bytes(mt_json_printer *printer, const char *bytes, size_t size) {
    char *out = size > 0 ? make_room(printer, size) : NULL;
    if (out) {
        memcpy(out, bytes, size);
        mt_truncate(printer->text, mt_count(printer->text) + size);
    }
}

static void put_byte(mt_json_printer *printer, char byte) {
    put_bytes(printer, &byte, 1);
}

static bool needs_escape(char c) {
    return (unsigned char)c < ' ' || c == '"' || c == '\\';
}

static void put_escape(mt_json_printer *printer, char c) {
    static const char named[] = "\"\\\b\f\n\r\t", names[] = "\"\\bfnrt", hex[] = "0123456789ABCDEF";
    const char *found = c ? strchr(named, c) : NULL;
    if (found) {
        put_bytes(printer, (const char[]){'\\', names[found - named]}, 2);
    } else {
        put_bytes(printer, (const char[]){'\\', 'u', '0', '0', hex[c >> 4], hex[c & 15]}, 6);
    }
}

static void put_quoted(mt_json_printer *printer, const char *text, size_t size) {
    put_byte(printer, '"');
    size_t start = 0;
    for (size_t i = 0; i < size; i++) {
        if (needs_escape(text[i])) {
            put_bytes(printer, text + start, i - start);
            put_escape(printer, text[i]);
            start = i + 1;
        }
    }
    put_bytes(printer, text + start, size - start);
    put_byte(printer, '"');
}

static void start_line(mt_json_printer *printer) {
    put_byte(printer, '\n');
    for (unsigned i = 0; i < printer->depth; i++) {
        put_byte(printer, ' ');
    }
}

static bool is_indented(const mt_json_printer *printer) {
    return printer->depth > 0 && printer->depth <= printer->indented_levels;
}

static void start_value(mt_json_printer *printer, const char *key) {
    if (printer->follows_value) {
        put_byte(printer, ',');
    }
    printer->follows_value = true;
    if (is_indented(printer)) {
        start_line(printer);
    }
    if (key) {
        put_quoted(printer, key, strlen(key));
        put_bytes(printer, ": ", is_indented(printer) ? 2 : 1);
    }
}

void mt_json_open(mt_json_printer *printer, const char *key, char bracket) {
    start_value(printer, key);
    put_byte(printer, bracket);
    printer->depth++;
    printer->follows_value = false;
}

void mt_json_close(mt_json_printer *printer, char bracket) {
    const bool ends_line = is_indented(printer) && printer->follows_value;
    printer->depth--;
    if (ends_line) {
        start_line(printer);
    }
    put_byte(printer, bracket);
    printer->follows_value = true;
}

static void put_word(mt_json_printer *printer, const char *key, const char *word, const char *end) {
    start_value(printer, key);
    put_bytes(printer, word, end ? (size_t)(end - word) : strlen(word));
}

void mt_json_put_integer(mt_json_printer *printer, const char *key, uint64_t integer) {
    char text[MT_NUMBER_TEXT_MAX];
    put_word(printer, key, text, mt_print_unsigned(text, integer));
}

void mt_json_put_string(mt_json_printer *printer, const char *key, const char *string) {
    start_value(printer, key);
    put_quoted(printer, string, strlen(string));
}

/* Spells 0.0000123 as 1.23e-5, which is shorter. Returns the new end. */
static char *prefer_exponent(char *text, char *end) {
    static const char zeros[] = "0.0000";
    char *number = text + (*text == '-');
    if (end - number < (ptrdiff_t)sizeof zeros || memcmp(number, zeros, strlen(zeros)) != 0) {
        return end;
    }
    const char *digit = number + strlen(zeros);
    while (*digit == '0') {
        digit++;
    }
    const size_t exponent = (size_t)(digit - number) - 1, decimals = (size_t)(end - digit) - 1;
    number[0] = *digit;
    memmove(number + 2, digit + 1, decimals);
    end = number + (decimals > 0 ? 2 + decimals : 1);
    *end++ = 'e';
    *end++ = '-';
    *end++ = (char)('0' + exponent);
    return end;
}

void mt_json_put_float(mt_json_printer *printer, const char *key, float number) {
    char text[MT_NUMBER_TEXT_MAX];
    if (isfinite(number)) {
        put_word(printer, key, text, prefer_exponent(text, mt_print_float(text, number)));
    } else {
        put_word(printer, key, "null", NULL);
    }
}

/* Arithmetic leaves noise in a double's last digits, as in 0.30000000000000004. The powers of ten
 * are exact only so far, and a number beyond their reach keeps its digits. */
static double without_noise(double number) {
    const double least = 1e14; /* that has 15 digits */
    double power = 1;
    while (fabs(number) * power < least && power < 1e22) {
        power *= 10;
    }
    return fabs(number) < least && fabs(number) * power >= least ? rint(number * power) / power
                                                                 : number;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth of what is parsed is limited */
void mt_json_put_members(mt_json_printer *printer, const json_t *object) {
    for (void *at = json_object_iter((json_t *)object); at;
         at = json_object_iter_next((json_t *)object, at)) {
        mt_json_put(printer, json_object_iter_key(at), json_object_iter_value(at));
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth of what is parsed is limited */
void mt_json_put(mt_json_printer *printer, const char *key, const json_t *value) {
    char text[MT_NUMBER_TEXT_MAX];
    if (!value) {
        printer->status = MT_OUT_OF_MEMORY;
    } else if (json_is_object(value)) {
        mt_json_open(printer, key, '{');
        mt_json_put_members(printer, value);
        mt_json_close(printer, '}');
    } else if (json_is_array(value)) {
        mt_json_open(printer, key, '[');
        for (size_t i = 0; i < json_array_size(value); i++) {
            mt_json_put(printer, NULL, json_array_get(value, i));
        }
        mt_json_close(printer, ']');
    } else if (json_is_string(value)) {
        start_value(printer, key);
        put_quoted(printer, json_string_value(value), json_string_length(value));
    } else if (json_is_number(value)) {
        const double number = json_number_value(value);
        char *end = mt_print_double(text, json_is_real(value) ? without_noise(number) : number);
        put_word(printer, key, text, prefer_exponent(text, end));
    } else {
        put_word(printer, key,
                 json_is_null(value)   ? "null"
                 : json_is_true(value) ? "true"
                                       : "false",
                 NULL);
    }
}

void mt_json_put_printed(mt_json_printer *printer, const mt_json_printer *other) {
    printer->status = printer->status != MT_OK ? printer->status : other->status;
    put_bytes(printer, other->text, mt_count(other->text));
    printer->follows_value = other->follows_value;
}
