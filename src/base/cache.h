/* Remembers the results of slow work, by the bytes that went into it. Any thread may use it. */
#ifndef MT_BASE_CACHE_H
#define MT_BASE_CACHE_H

#include "base/index_table.h"
#include "base/os.h"

/* When it grows past this, it forgets everything and starts again. */
enum { MT_CACHE_BYTES = 256 << 20 };

typedef struct mt_cache {
    mt_lock lock;
    struct mt_cache_entry *entries;
    mt_index_table table;
    size_t bytes;
} mt_cache;

#define MT_EMPTY_CACHE                                                                             \
    { .lock = MT_NEW_LOCK }

/* Keys and values are base/array.h's arrays, and are copied. A NULL cache holds nothing. */
mt_status mt_cache_get(mt_cache *cache, const uint8_t *key, uint8_t **value, bool *found);
mt_status mt_cache_put(mt_cache *cache, const uint8_t *key, const uint8_t *value);

/* Frees its memory. No other thread may be using it. */
void mt_cache_clear(mt_cache *cache);

#endif
