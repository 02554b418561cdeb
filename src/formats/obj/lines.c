#include "formats/obj/lines.h"

#include "base/array.h"
#include "base/text/number_parse.h"

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool mt_span_is(mt_span span, const char *word) {
    for (; span.begin < span.end && *word; span.begin++, word++) {
        if (lower_case(*span.begin) != lower_case(*word)) {
            return false;
        }
    }
    return span.begin == span.end && !*word;
}

mt_span mt_span_trimmed(mt_span span) {
    while (span.begin < span.end && mt_obj_is_blank(*span.begin)) {
        span.begin++;
    }
    while (span.begin < span.end && mt_obj_is_blank(span.end[-1])) {
        span.end--;
    }
    return span;
}

mt_span mt_span_unquoted(mt_span span) {
    const bool quoted = mt_span_size(span) >= 2 && (*span.begin == '"' || *span.begin == '\'') &&
                        span.end[-1] == *span.begin;
    return quoted ? (mt_span){span.begin + 1, span.end - 1} : span;
}

/* Joining files leaves byte-order marks on inner lines, and web pages indent with no-break spaces.
 */
static size_t indent_size(const char *at) {
    if (at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF') {
        return 3;
    }
    return at[0] == '\xC2' && at[1] == '\xA0' ? 2 : mt_obj_is_blank(*at);
}

mt_span mt_obj_take_keyword(mt_obj_text *text) {
    char *at = text->at;
    for (size_t size; (size = indent_size(at)) > 0;) {
        at += size;
    }
    char *begin = at;
    while (*begin != '#' && *at && *at != '\\' && !mt_obj_is_blank(*at) &&
           !mt_obj_is_line_end(*at)) {
        at++;
    }
    text->at = at;
    return (mt_span){begin, at};
}

/* Moves past the line end at `stop`, and past any NULs before it. */
static void pass_line_end(mt_obj_text *text, char *stop, mt_obj_line *line) {
    for (; stop < text->end && !mt_obj_is_line_end(*stop); stop++) {
        line->nul_count += *stop == '\0';
        line->binary |= *stop != '\0' && !mt_obj_is_blank(*stop);
    }
    line->unterminated = stop == text->end || line->nul_count > 1;
    if (stop < text->end) {
        stop += stop[0] == '\r' && stop[1] == '\n' ? 2 : 1;
        text->line++;
    }
    text->at = stop;
}

static char *find_comment(mt_span piece, mt_obj_syntax syntax) {
    const char *opening =
        syntax == MT_PATH_LINE ? memchr(piece.begin, '"', mt_span_size(piece)) : NULL;
    const char *closing =
        opening ? memchr(opening + 1, '"', (size_t)(piece.end - opening - 1)) : NULL;
    for (char *at = piece.begin; (at = memchr(at, '#', (size_t)(piece.end - at))); at++) {
        if (closing && at > opening && at < closing) {
            continue;
        }
        const bool opens_field = at == piece.begin || mt_obj_is_blank(at[-1]);
        const bool closes_field = at + 1 == piece.end || mt_obj_is_blank(at[1]);
        if (opens_field && (syntax == MT_NUMBER_LINE || closes_field)) {
            return at;
        }
    }
    return NULL;
}

static bool continues(mt_span piece, mt_obj_syntax syntax) {
    return piece.begin < piece.end && piece.end[-1] == '\\' &&
           (syntax == MT_NUMBER_LINE || mt_span_size(piece) == 1 || mt_obj_is_blank(piece.end[-2]));
}

mt_obj_line mt_obj_take_rest(mt_obj_text *text, mt_obj_syntax syntax) {
    mt_obj_line line = {.rest = {text->at, text->at}};
    for (bool joining = true; joining;) {
        mt_span piece = {text->at, text->at + strcspn(text->at, "\r\n")};
        pass_line_end(text, piece.end, &line);
        char *comment = syntax == MT_COMMENT_LINE ? piece.end : find_comment(piece, syntax);
        piece = mt_span_trimmed((mt_span){piece.begin, comment ? comment : piece.end});
        line.unterminated &= !comment;
        joining = !comment && line.nul_count == 0 && continues(piece, syntax);
        if (joining) {
            piece = mt_span_trimmed((mt_span){piece.begin, piece.end - 1});
            *piece.end++ = ' ';
        }
        memmove(line.rest.end, piece.begin, mt_span_size(piece));
        line.rest.end += mt_span_size(piece);
        line.dangling = joining && text->at == text->end;
        joining &= !line.dangling;
    }
    line.dangling &= line.unterminated;
    line.rest = mt_span_trimmed(line.rest);
    *line.rest.end = '\0';
    return line;
}

bool mt_obj_take_field(mt_span *rest, mt_span *field) {
    char *at = rest->begin;
    while (at < rest->end && mt_obj_is_blank(*at)) {
        at++;
    }
    field->begin = at;
    while (at < rest->end && !mt_obj_is_blank(*at)) {
        at++;
    }
    rest->begin = field->end = at;
    return field->begin < field->end;
}

size_t mt_obj_count_fields(mt_span rest) {
    size_t count = 0;
    for (mt_span field; mt_obj_take_field(&rest, &field);) {
        count++;
    }
    return count;
}

/* One of the two results is NULL. */
static const char *parse(mt_span field, double *wide, float *narrow) {
    return wide ? mt_parse_double(field.begin, field.end, wide)
                : mt_parse_float(field.begin, field.end, narrow);
}

static bool read_number(mt_span field, double *wide, float *narrow, bool *had_comma) {
    const char *stop = parse(field, wide, narrow);
    if (!stop || stop + 1 >= field.end || *stop != ',' || !(is_digit(stop[1]) || stop[1] == '#')) {
        return stop == field.end;
    }
    char *comma = field.begin + (stop - field.begin);
    *comma = '.';
    const bool whole = parse(field, wide, narrow) == field.end;
    *comma = ',';
    *had_comma |= whole;
    return whole;
}

bool mt_obj_read_double(mt_span field, double *value, bool *had_comma) {
    return read_number(field, value, NULL, had_comma);
}

bool mt_obj_read_float(mt_span field, float *value, bool *had_comma) {
    return read_number(field, NULL, value, had_comma);
}

bool mt_obj_read_integer(mt_span field, int64_t *value) {
    const bool negative = field.begin < field.end && *field.begin == '-';
    const char *digits =
        field.begin + (negative || (field.begin < field.end && *field.begin == '+'));
    const char *at = digits;
    int64_t size = 0;
    for (; at < field.end && is_digit(*at); at++) {
        size = size > UINT32_MAX ? size : size * 10 + (*at - '0');
    }
    *value = negative ? -size : size;
    return at > digits && at == field.end;
}

const char *mt_obj_identify_other(const char *text, size_t size) {
    static const char object_file[] = "a compiler's object file";
    static const char web_page[] = "a web page";
    static const struct {
        const char *start;
        size_t size;
        const char *what;
    } others[] = {
        {"version https://git-lfs", 23, "a Git LFS pointer ('git lfs pull' fetches the real file)"},
        {"\x64\x86", 2, object_file}, /* COFF for x64, x86, ARM64 and ARMv7 */
        {"\x4C\x01", 2, object_file},
        {"\x64\xAA", 2, object_file},
        {"\xC4\x01", 2, object_file},
        {"\0\0\xFF\xFF", 4, object_file}, /* COFF under /bigobj or /GL */
        {"\177ELF", 4, object_file},
        {"\xCF\xFA\xED\xFE", 4, object_file}, /* Mach-O */
        {"BC\xC0\xDE", 4, object_file},       /* LLVM bitcode */
        {"PK\3\4", 4, "a ZIP archive"},
        {"glTF", 4, "a GLB file"},
        {"Kaydara FBX", 11, "an FBX file"},
        {"<!DOCTYPE html", 14, web_page},
        {"<!doctype html", 14, web_page},
        {"<html", 5, web_page},
    };
    for (size_t i = 0; i < MT_LENGTH(others); i++) {
        if (size >= others[i].size && memcmp(text, others[i].start, others[i].size) == 0) {
            return others[i].what;
        }
    }
    return NULL;
}
