/* The tool's own small allocations never fail: without memory it cleans up and exits. */
#ifndef CLI_MEMORY_H
#define CLI_MEMORY_H

#include "base/libc.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

void *must(void *allocated) __attribute__((returns_nonnull));

#define STBDS_REALLOC(context, block, size) must(realloc(block, size))
#define STBDS_FREE(context, block) free(block)
#include <stb_ds.h>

/* Makes jansson's allocations as safe as ours. */
void guard_json_memory(void);

/* These return strings to free(). */
char *copy_of(const char *text);
char *formatted(const char *format, ...) MT_PRINTF(1, 2);
char *formatted_list(const char *format, va_list arguments) MT_PRINTF(1, 0);

/* Grows an array of characters, which has no final NUL. */
void append_text(char **text, const char *more, size_t length);

/* Frees an array of strings, and the strings. */
void free_strings(char **strings);
void sort_strings(char **strings);

#endif
