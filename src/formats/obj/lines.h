/* The syntax that OBJ and MTL share: lines, continuations, comments, fields and numbers. */
#ifndef MT_FORMATS_OBJ_LINES_H
#define MT_FORMATS_OBJ_LINES_H

#include "base/text/text.h"

typedef struct mt_span {
    char *begin, *end;
} mt_span;

/* Text that is read in place: reading changes what it has passed. There is a NUL at `end`. */
typedef struct mt_obj_text {
    char *at, *end;
    uint32_t line; /* how many line ends lie before `at` */
} mt_obj_text;

typedef enum mt_obj_syntax {
    MT_NUMBER_LINE,
    MT_NAME_LINE,
    MT_PATH_LINE, /* a name line on which quotes hide a comment sign */
    MT_COMMENT_LINE
} mt_obj_syntax;

typedef struct mt_obj_line {
    mt_span rest;      /* joined, trimmed, without its comment, and followed by a NUL */
    bool unterminated; /* the text stops, or turns to padding, before a line end or comment */
    bool dangling;     /* and it does so just after a continuing backslash */
    size_t nul_count;  /* NULs that close the line */
    bool binary;       /* there is text after a NUL */
} mt_obj_line;

#define MT_OBJ_NUL_MESSAGE                                                                         \
    "NUL bytes in the text: the file is binary, damaged, or UTF-16 with no mark"

#define MT_OBJ_PADDING_MESSAGE                                                                     \
    "NUL bytes follow the text; the file may not have been written to its end"

static inline bool mt_obj_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\v' || c == '\f';
}

static inline bool mt_obj_is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static inline size_t mt_span_size(mt_span span) {
    return (size_t)(span.end - span.begin);
}

#define MT_QUOTE_SPAN(span) MT_QUOTE((span).begin, mt_span_size(span))

/* Ignores the case of ASCII letters, in any locale. */
bool mt_span_is(mt_span span, const char *word);
mt_span mt_span_trimmed(mt_span span);
mt_span mt_span_unquoted(mt_span span);

/* A line is read in two steps, because its keyword decides its syntax. The keyword of a blank line
 * or a comment is empty. Reading the rest leaves the keyword's bytes as they are. */
mt_span mt_obj_take_keyword(mt_obj_text *text);
mt_obj_line mt_obj_take_rest(mt_obj_text *text, mt_obj_syntax syntax);

/* Takes the first field off `rest`. False if there is none. */
bool mt_obj_take_field(mt_span *rest, mt_span *field);
size_t mt_obj_count_fields(mt_span rest);

/* Whether the whole field is a number. `*had_comma` is set if it has a decimal comma. */
bool mt_obj_read_double(mt_span field, double *value, bool *had_comma);
bool mt_obj_read_float(mt_span field, float *value, bool *had_comma);

/* Whether the whole field is an integer. One beyond 32 bits stays beyond them, but is not exact. */
bool mt_obj_read_integer(mt_span field, int64_t *value);

/* What a file with this first line is, such as "a Git LFS pointer", or NULL if it may be ours. */
const char *mt_obj_identify_other(const char *text, size_t size);

#endif
