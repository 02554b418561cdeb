/* Strings. */
#ifndef MT_BASE_TEXT_H
#define MT_BASE_TEXT_H

#include "base/report.h"

#include <meshtool/text.h>

/* Returns a malloc'd string, or NULL without memory. */
char *mt_text_format(const char *format, ...) MT_PRINTF(1, 2);

/* Sets `*copy` to a malloc'd copy of `text`, or to NULL for NULL. */
mt_status mt_text_copy(const char *text, char **copy);

/* free() for what a public struct holds through a pointer to const. */
void mt_free_const(const void *pointer);

bool mt_text_is_utf8(const char *text);

/* Converts from an iconv encoding to a malloc'd, NUL-terminated UTF-8 string. Each byte that does
 * not decode becomes U+FFFD, and a character that the end cuts short is dropped. */
mt_status mt_text_decode(const void *bytes, size_t size, const char *encoding,
                         const mt_context *context, char **text);

#endif
