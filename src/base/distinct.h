/* Numbering distinct values from 0, in order of arrival. */
#ifndef MT_BASE_DISTINCT_H
#define MT_BASE_DISTINCT_H

#include "base/index_table.h"

/* Zeroed is empty. All of its values have the same size, and are compared as bytes. */
typedef struct mt_distinct {
    uint8_t *values;
    mt_index_table table;
} mt_distinct;

/* MT_NONE if absent. */
uint32_t mt_distinct_find(const mt_distinct *set, const void *value, size_t size);
/* Finds the value, or gives a copy of it the next number. */
mt_status mt_distinct_add(mt_distinct *set, const void *value, size_t size, uint32_t *number);
void mt_distinct_free(mt_distinct *set);

#endif
