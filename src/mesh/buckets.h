/* Grouping items by a small key: the inverse of an index array. */
#ifndef MT_MESH_BUCKETS_H
#define MT_MESH_BUCKETS_H

#include "base/array.h"

/* The items with key k are items[starts[k]] up to items[starts[k + 1]], ascending. */
typedef struct mt_buckets {
    uint32_t *starts;
    uint32_t *items;
} mt_buckets;

/* Item i has `keys[i]`, which is below `key_count`, or MT_NONE to leave it out. Free the buckets
 * even if this fails. */
mt_status mt_buckets_fill(mt_buckets *buckets, const uint32_t *keys, size_t item_count,
                          size_t key_count);
void mt_buckets_free(mt_buckets *buckets);

#endif
