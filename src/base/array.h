/* Growable stb_ds arrays that report, rather than crash, when memory runs out.
 * NULL is the empty array. The macros evaluate the array more than once. */
#ifndef MT_BASE_ARRAY_H
#define MT_BASE_ARRAY_H

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

#define STBDS_NO_SHORT_NAMES
#include <stb_ds.h>

#define MT_LENGTH(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
#define MT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MT_MAX(a, b) ((a) > (b) ? (a) : (b))

#define mt_count(array) ((size_t)stbds_arrlenu(array))
#define mt_last(array) stbds_arrlast(array)
#define mt_pop(array) stbds_arrpop(array)
#define mt_release(array) stbds_arrfree(array)
#define mt_truncate(array, count)                                                                  \
    ((array) ? (void)(stbds_header(array)->length = (count)) : (void)0)

/* All that follow return an mt_status, and leave the array as it was on failure. */

/* Makes room for `capacity` elements in all. Afterwards the array is not NULL. */
#define mt_reserve(array, capacity) mt_array_reserve(&(array), sizeof *(array), (capacity))

/* Sets the count. New elements are uninitialised, or zeroed. */
#define mt_resize(array, count) mt_array_resize(&(array), sizeof *(array), (count), false)
#define mt_resize_zeroed(array, count) mt_array_resize(&(array), sizeof *(array), (count), true)

/* `items` must not point into the array. The conditional only checks their type. */
#define mt_append(array, items, count)                                                             \
    mt_array_append(&(array), sizeof *(array), 1 ? (items) : (array), (count))

/* Variadic, so that a compound literal needs no parentheses. */
#define mt_push(array, ...)                                                                        \
    ((mt_count(array) < stbds_arrcap(array) || mt_reserve(array, mt_count(array) + 1) == MT_OK)    \
         ? ((array)[stbds_header(array)->length] = (__VA_ARGS__), stbds_header(array)->length++,   \
            MT_OK)                                                                                 \
         : MT_OUT_OF_MEMORY)

/* Appends a copy of `source`, another array. Appending nothing leaves a NULL array NULL. */
#define mt_append_all(array, source) mt_append(array, source, mt_count(source))

mt_status mt_array_reserve(void *array_address, size_t element_size, size_t capacity);
mt_status mt_array_resize(void *array_address, size_t element_size, size_t count, bool zeroed);
mt_status mt_array_append(void *array_address, size_t element_size, const void *items,
                          size_t count);

/* Makes an array of `count` indices that are all MT_NONE. */
mt_status mt_resize_to_none(uint32_t **indices, size_t count);

/* Gives back a large array's spare capacity. The array may move. */
void mt_array_trim(void *array_address, size_t element_size);

/* Frees an array that is held through a pointer to const, as public structs hold theirs. */
void mt_release_const(const void *array);

/* Frees an array of malloc'd strings, and the strings. */
void mt_release_strings(char **strings);

#endif
