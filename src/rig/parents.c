#include "rig/parents.h"

static uint32_t parent_of(const uint32_t *parents, size_t stride, uint32_t member) {
    return parents[member * (stride / sizeof *parents)];
}

/* Climbs from each member to one that is in the order already, and appends that path top down. */
mt_status mt_order_parents_first(const uint32_t *parents, size_t stride, size_t count,
                                 uint32_t **order, uint32_t *cyclic) {
    uint32_t *climbed_from = NULL;
    *cyclic = MT_NONE;
    MT_TRY(mt_resize(*order, count));
    MT_TRY(mt_resize_zeroed(climbed_from, count));
    size_t sorted = 0;
    for (uint32_t start = 0; start < count; start++) {
        size_t length = 0;
        uint32_t at = start;
        for (; at != MT_NONE && !climbed_from[at]; at = parent_of(parents, stride, at)) {
            climbed_from[at] = start + 1;
            length++;
        }
        if (at != MT_NONE && climbed_from[at] == start + 1) {
            *cyclic = at;
            break;
        }
        sorted += length;
        at = start;
        for (size_t i = 1; i <= length; i++, at = parent_of(parents, stride, at)) {
            (*order)[sorted - i] = at;
        }
    }
    mt_release(climbed_from);
    return MT_OK;
}
