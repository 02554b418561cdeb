#include "formats/assimp/pool.h"

typedef struct search {
    const assimp_pool *pool;
    const void *value;
    size_t size;
} search;

static bool matches(const void *key, uint32_t index) {
    const search *self = key;
    return memcmp(self->pool->values + index * self->size, self->value, self->size) == 0;
}

mt_status mt_assimp_pool_add(assimp_pool *pool, const void *value, size_t size, uint32_t *number) {
    const uint64_t hash = mt_hash(value, size);
    *number = mt_index_table_find(&pool->table, hash, matches, &(search){pool, value, size});
    if (*number != MT_NONE) {
        return MT_OK;
    }
    *number = (uint32_t)(mt_count(pool->values) / size);
    MT_TRY(mt_append(pool->values, (const uint8_t *)value, size));
    return mt_index_table_add(&pool->table, hash, *number);
}

void mt_assimp_pool_free(assimp_pool *pool) {
    mt_release(pool->values);
    mt_index_table_free(&pool->table);
}
