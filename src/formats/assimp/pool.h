/* Numbering distinct values, since assimp repeats them for every corner. */
#ifndef MT_FORMATS_ASSIMP_POOL_H
#define MT_FORMATS_ASSIMP_POOL_H

#include "base/array.h"
#include "base/index_table.h"

/* Zeroed is empty. All of one pool's values have the same size, and are compared as bytes. */
typedef struct assimp_pool {
    uint8_t *values;
    mt_index_table table;
} assimp_pool;

/* A value that is new gets the next number, from 0. */
mt_status mt_assimp_pool_add(assimp_pool *pool, const void *value, size_t size, uint32_t *number);
void mt_assimp_pool_free(assimp_pool *pool);

#endif
