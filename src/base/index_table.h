/* A hash table of indices into the caller's own array, which holds the keys. */
#ifndef MT_BASE_INDEX_TABLE_H
#define MT_BASE_INDEX_TABLE_H

#include "base/status.h"

/* Zeroed is empty. */
typedef struct mt_index_table {
    struct mt_index_slot *slots;
    size_t used;
} mt_index_table;

/* Whether the caller's element `index` has the key that is being looked for. */
typedef bool mt_index_matches(const void *key, uint32_t index);

uint64_t mt_hash(const void *bytes, size_t size);

/* Optional: makes room for `count` entries at once. */
mt_status mt_index_table_reserve(mt_index_table *table, size_t count);

/* Starts loading the part of a large table that a coming search will need. */
void mt_index_table_prefetch(const mt_index_table *table, uint64_t hash);

/* MT_NONE if absent. */
uint32_t mt_index_table_find(const mt_index_table *table, uint64_t hash, mt_index_matches *matches,
                             const void *key);

/* The key must be absent. */
mt_status mt_index_table_add(mt_index_table *table, uint64_t hash, uint32_t index);
void mt_index_table_free(mt_index_table *table);

#endif
