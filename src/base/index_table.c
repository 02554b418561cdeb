/* Open addressing with linear probing, at most half full. */
#include "base/index_table.h"

#include "base/array.h"

typedef struct mt_index_slot {
    uint32_t hash;
    uint32_t index_plus_one; /* 0 when empty */
} slot;

static uint64_t mix(uint64_t bits) {
    const __uint128_t product = (__uint128_t)(bits ^ 0x243F6A8885A308D3u) * 0x9E3779B97F4A7C15u;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t mt_hash(const void *bytes, size_t size) {
    const char *next = bytes;
    uint64_t hash = mix(size);
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash ^ word);
    }
    for (word = 0; size > 0; size--) {
        word = word << 8 | (uint8_t)next[size - 1];
    }
    return mix(hash ^ word);
}

static void place(slot *slots, slot entry) {
    const size_t mask = mt_count(slots) - 1;
    size_t at = entry.hash & mask;
    while (slots[at].index_plus_one) {
        at = (at + 1) & mask;
    }
    slots[at] = entry;
}

mt_status mt_index_table_reserve(mt_index_table *table, size_t count) {
    if (table->slots && count <= mt_count(table->slots) / 2) {
        return MT_OK;
    }
    if (count > UINT32_MAX) {
        return MT_OUT_OF_MEMORY;
    }
    size_t size = 16;
    while (size < 2 * count) {
        size *= 2;
    }
    slot *slots = NULL;
    MT_TRY(mt_resize_zeroed(slots, size));
    for (size_t i = 0; i < mt_count(table->slots); i++) {
        if (table->slots[i].index_plus_one) {
            place(slots, table->slots[i]);
        }
    }
    mt_release(table->slots);
    table->slots = slots;
    return MT_OK;
}

void mt_index_table_prefetch(const mt_index_table *table, uint64_t hash) {
    if (table->slots) {
        __builtin_prefetch(&table->slots[(uint32_t)hash & (mt_count(table->slots) - 1)]);
    }
}

uint32_t mt_index_table_find(const mt_index_table *table, uint64_t hash, mt_index_matches *matches,
                             const void *key) {
    if (!table->slots) {
        return MT_NONE;
    }
    const size_t mask = mt_count(table->slots) - 1;
    for (size_t at = (uint32_t)hash & mask; table->slots[at].index_plus_one; at = (at + 1) & mask) {
        const slot entry = table->slots[at];
        if (entry.hash == (uint32_t)hash && matches(key, entry.index_plus_one - 1)) {
            return entry.index_plus_one - 1;
        }
    }
    return MT_NONE;
}

mt_status mt_index_table_add(mt_index_table *table, uint64_t hash, uint32_t index) {
    MT_TRY(mt_index_table_reserve(table, table->used + 1));
    place(table->slots, (slot){(uint32_t)hash, index + 1});
    table->used++;
    return MT_OK;
}

void mt_index_table_free(mt_index_table *table) {
    mt_release(table->slots);
    table->used = 0;
}
