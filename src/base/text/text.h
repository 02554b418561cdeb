/* Strings. */
#ifndef MT_BASE_TEXT_TEXT_H
#define MT_BASE_TEXT_TEXT_H

#include "base/report.h"

#include <meshtool/text.h>
#include <string.h>

/* Returns a malloc'd string, or NULL without memory. */
char *mt_text_format(const char *format, ...) MT_PRINTF(1, 2);

/* Sets `*copy` to a malloc'd copy of `text`, or to NULL for NULL. */
mt_status mt_text_copy(const char *text, char **copy);

/* free() for what a public struct holds through a pointer to const. */
void mt_free_const(const void *pointer);

/* Lowers the ASCII letters in place, and returns `text`. */
char *mt_text_lower(char *text);

static inline bool mt_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool mt_text_is_utf8(const char *text);

/* How many of the `size` bytes at `text` fit in `limit`, short of a split UTF-8 character. */
size_t mt_text_fit(const char *text, size_t size, size_t limit);

/* For "%.*s": enough of a text to recognise it in a message. */
#define MT_QUOTE(text, size) (int)mt_text_fit(text, size, 40), text

/* vsnprintf(), except that text which does not fit ends in a whole character and "...". */
void mt_text_print(char *buffer, size_t size, const char *format, va_list arguments)
    MT_PRINTF(3, 0);

/* Converts from a named encoding to a malloc'd, NUL-terminated UTF-8 string. Each unit that does
 * not decode becomes U+FFFD, and a character that the end cuts short is dropped. */
mt_status mt_text_decode(const void *bytes, size_t size, const char *encoding,
                         const mt_context *context, char **text);

#endif
