#include "base/distinct.h"

#include "base/array.h"

typedef struct search {
    const uint8_t *values;
    const void *wanted;
    size_t size;
} search;

static bool matches(const void *key, uint32_t index) {
    const search *self = key;
    return memcmp(self->values + index * self->size, self->wanted, self->size) == 0;
}

uint32_t mt_distinct_find(const mt_distinct *set, const void *value, size_t size) {
    return mt_index_table_find(&set->table, mt_hash(value, size), matches,
                               &(search){set->values, value, size});
}

mt_status mt_distinct_add(mt_distinct *set, const void *value, size_t size, uint32_t *number) {
    *number = mt_distinct_find(set, value, size);
    if (*number != MT_NONE) {
        return MT_OK;
    }
    *number = (uint32_t)(mt_count(set->values) / size);
    MT_TRY(mt_append(set->values, (const uint8_t *)value, size));
    return mt_index_table_add(&set->table, mt_hash(value, size), *number);
}

void mt_distinct_free(mt_distinct *set) {
    mt_release(set->values);
    mt_index_table_free(&set->table);
}
