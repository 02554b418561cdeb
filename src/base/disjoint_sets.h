/* Union-find with path halving, on an array of parents. A set's root is its lowest member. */
#ifndef MT_BASE_DISJOINT_SETS_H
#define MT_BASE_DISJOINT_SETS_H

#include "base/array.h"

static inline mt_status mt_sets_create(uint32_t **parents, size_t count) {
    MT_TRY(mt_resize(*parents, count));
    for (uint32_t member = 0; member < count; member++) {
        (*parents)[member] = member;
    }
    return MT_OK;
}

static inline uint32_t mt_sets_root(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void mt_sets_join(uint32_t *parents, uint32_t one, uint32_t other) {
    const uint32_t a = mt_sets_root(parents, one), b = mt_sets_root(parents, other);
    parents[MT_MAX(a, b)] = MT_MIN(a, b);
}

#endif
