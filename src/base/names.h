/* A list of distinct strings, in order of arrival, with constant-time look-up. */
#ifndef MT_BASE_NAMES_H
#define MT_BASE_NAMES_H

#include "base/index_table.h"

/* Zeroed is empty. */
typedef struct mt_names {
    char **list; /* an array; the strings stay put */
    mt_index_table table;
} mt_names;

/* `name` has `length` bytes, none of them NUL, and need not be terminated. MT_NONE if absent. */
uint32_t mt_names_find(const mt_names *names, const char *name, size_t length);

/* Finds the name, or appends a copy. */
mt_status mt_names_intern(mt_names *names, const char *name, size_t length, uint32_t *index);

/* Appends `name`, after adding "#" and `number` to it as often as it takes to make it new. */
mt_status mt_names_add_unique(mt_names *names, const char *name, size_t number, uint32_t *index);

/* The one that a mistyped name most likely meant, or NULL if there are none. */
const char *mt_names_nearest(const mt_names *names, const char *wanted);

mt_status mt_names_copy(const mt_names *names, mt_names *copy);
void mt_names_free(mt_names *names);

#endif
