#include "base/cache.h"

#include "base/array.h"

typedef struct mt_cache_entry {
    uint8_t *key, *value;
} entry;

typedef struct lookup {
    const mt_cache *cache;
    const uint8_t *key;
} lookup;

static bool has_key(const void *wanted, uint32_t index) {
    const lookup *search = wanted;
    const uint8_t *key = search->cache->entries[index].key;
    return mt_count(key) == mt_count(search->key) && memcmp(key, search->key, mt_count(key)) == 0;
}

static uint32_t find(const mt_cache *cache, const uint8_t *key, uint64_t hash) {
    return mt_index_table_find(&cache->table, hash, has_key, &(lookup){cache, key});
}

mt_status mt_cache_get(mt_cache *cache, const uint8_t *key, uint8_t **value, bool *found) {
    *found = false;
    if (!cache) {
        return MT_OK;
    }
    const uint64_t hash = mt_hash(key, mt_count(key));
    mt_os_lock(&cache->lock);
    const uint32_t index = find(cache, key, hash);
    *found = index != MT_NONE;
    const mt_status status = *found ? mt_append_all(*value, cache->entries[index].value) : MT_OK;
    mt_os_unlock(&cache->lock);
    return status;
}

static mt_status add(mt_cache *cache, const uint8_t *key, uint64_t hash, const uint8_t *value) {
    if (cache->bytes > MT_CACHE_BYTES) {
        mt_cache_clear(cache);
    }
    const size_t index = mt_count(cache->entries);
    MT_TRY(mt_resize_zeroed(cache->entries, index + 1));
    MT_TRY(mt_append_all(cache->entries[index].key, key));
    MT_TRY(mt_append_all(cache->entries[index].value, value));
    cache->bytes += mt_count(key) + mt_count(value);
    return mt_index_table_add(&cache->table, hash, (uint32_t)index);
}

mt_status mt_cache_put(mt_cache *cache, const uint8_t *key, const uint8_t *value) {
    if (!cache) {
        return MT_OK;
    }
    const uint64_t hash = mt_hash(key, mt_count(key));
    mt_os_lock(&cache->lock);
    const mt_status status =
        find(cache, key, hash) == MT_NONE ? add(cache, key, hash, value) : MT_OK;
    mt_os_unlock(&cache->lock);
    return status;
}

void mt_cache_clear(mt_cache *cache) {
    for (size_t i = 0; i < mt_count(cache->entries); i++) {
        mt_release(cache->entries[i].key);
        mt_release(cache->entries[i].value);
    }
    mt_release(cache->entries);
    mt_index_table_free(&cache->table);
    cache->table = (mt_index_table){0};
    cache->bytes = 0;
}
