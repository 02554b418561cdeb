/* Building a text layer in memory. After a failed allocation the rest is ignored. */
#ifndef MT_FORMATS_USD_WRITE_TEXT_H
#define MT_FORMATS_USD_WRITE_TEXT_H

#include "base/math/daffine.h"
#include "base/report.h"

/* Zeroed is empty. */
typedef struct usd_text {
    char *bytes; /* an array */
    unsigned depth;
    mt_status status;
} usd_text;

void mt_usd_put(usd_text *text, const char *format, ...) MT_PRINTF(2, 3);

/* The same on a new line, which is indented. `format` is a literal. */
void mt_usd_new_line(usd_text *text);
#define mt_usd_line(text, ...) (mt_usd_new_line(text), mt_usd_put(text, __VA_ARGS__))

/* Braces, on lines of their own. */
void mt_usd_open(usd_text *text);
void mt_usd_close(usd_text *text);

/* Any text, in quotes. A byte that is not UTF-8 becomes a question mark. */
void mt_usd_put_string(usd_text *text, const char *string);

/* Puts a comma before each item of a list but the first. */
void mt_usd_separate(usd_text *text);

/* These put a list's next item: one number, or a tuple. What is not finite becomes 0. */
void mt_usd_put_index(usd_text *text, uint64_t index);
void mt_usd_put_floats(usd_text *text, const float *numbers, size_t count);
void mt_usd_put_doubles(usd_text *text, const double *numbers, size_t count);
void mt_usd_put_matrix(usd_text *text, const mt_daffine *matrix);

/* A line such as "float2 name = (1, 2)", with at most four numbers. */
void mt_usd_put_attribute(usd_text *text, const char *declaration, const double *numbers,
                          size_t count);

#endif
