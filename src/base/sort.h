/* Sorting arrays, and the orders of plain numbers. */
#ifndef MT_BASE_SORT_H
#define MT_BASE_SORT_H

#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define mt_sort(array, compare)                                                                    \
    (mt_count(array) > 1 ? qsort(array, mt_count(array), sizeof *(array), compare) : (void)0)

/* qsort() for elements of up to 16 bytes, in lists that are mostly so short that calling it would
 * cost more than sorting by insertion. */
static inline void mt_sort_few(void *elements, size_t count, size_t size,
                               int (*compare)(const void *, const void *)) {
    if (count > 24) {
        qsort(elements, count, size, compare);
        return;
    }
    char *first = elements;
    for (size_t i = 1; i < count; i++) {
        _Alignas(uint64_t) char held[16];
        char *hole = first + i * size;
        memcpy(held, hole, size);
        for (; hole > first && compare(hole - size, held) > 0; hole -= size) {
            memcpy(hole, hole - size, size);
        }
        memcpy(hole, held, size);
    }
}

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
