/* Sorting arrays, and the orders of plain numbers. */
#ifndef MT_BASE_SORT_H
#define MT_BASE_SORT_H

#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>

#define mt_sort(array, compare)                                                                    \
    (mt_count(array) > 1 ? qsort(array, mt_count(array), sizeof *(array), compare) : (void)0)

/* -1, 0 or 1, as a comparison function returns. */
#define MT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int mt_compare_floats(const void *a, const void *b) {
    return MT_ORDER(*(const float *)a, *(const float *)b);
}

static inline int mt_compare_doubles(const void *a, const void *b) {
    return MT_ORDER(*(const double *)a, *(const double *)b);
}

static inline int mt_compare_indices(const void *a, const void *b) {
    return MT_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static inline int mt_compare_keys(const void *a, const void *b) {
    return MT_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

#endif
