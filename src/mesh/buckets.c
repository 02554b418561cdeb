/* A counting sort. */
#include "mesh/buckets.h"

mt_status mt_buckets_fill(mt_buckets *buckets, const uint32_t *keys, size_t item_count,
                          size_t key_count) {
    *buckets = (mt_buckets){0};
    MT_TRY(mt_resize_zeroed(buckets->starts, key_count + 1));
    uint32_t *starts = buckets->starts;
    for (size_t item = 0; item < item_count; item++) {
        if (keys[item] != MT_NONE) {
            starts[keys[item]]++;
        }
    }
    for (size_t key = 0; key < key_count; key++) {
        starts[key + 1] += starts[key];
    }
    MT_TRY(mt_resize(buckets->items, starts[key_count]));
    for (size_t item = item_count; item-- > 0;) {
        if (keys[item] != MT_NONE) {
            buckets->items[--starts[keys[item]]] = (uint32_t)item;
        }
    }
    return MT_OK;
}

void mt_buckets_free(mt_buckets *buckets) {
    mt_release(buckets->starts);
    mt_release(buckets->items);
}
