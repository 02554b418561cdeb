/* Bounds in floats, as kernels gather them. */
#ifndef MT_SKIN_KERNELS_BOX_H
#define MT_SKIN_KERNELS_BOX_H

#include "base/array.h"

#include <meshtool/mesh.h>

#include <math.h>

typedef struct mt_box {
    float min[3], max[3];
} mt_box;

#define MT_EMPTY_BOX ((mt_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline mt_box mt_box_union(mt_box a, mt_box b) {
    return (mt_box){
        {MT_MIN(a.min[0], b.min[0]), MT_MIN(a.min[1], b.min[1]), MT_MIN(a.min[2], b.min[2])},
        {MT_MAX(a.max[0], b.max[0]), MT_MAX(a.max[1], b.max[1]), MT_MAX(a.max[2], b.max[2])}};
}

static inline void mt_box_grow(mt_box *box, const uint8_t *points, size_t stride, size_t count) {
    mt_box grown = *box;
    for (size_t i = 0; i < count; i++) {
        float p[3];
        memcpy(p, points + i * stride, sizeof p);
        grown = mt_box_union(grown, (mt_box){{p[0], p[1], p[2]}, {p[0], p[1], p[2]}});
    }
    *box = grown;
}

/* Zero for an empty box. Adding 0 drops a zero's sign, which depends on the order of unions. */
static inline mt_bounds mt_box_bounds(mt_box box) {
    mt_bounds bounds = {{0}, {0}};
    for (int axis = 0; axis < 3 && box.min[0] <= box.max[0]; axis++) {
        bounds.min[axis] = (double)box.min[axis] + 0.0;
        bounds.max[axis] = (double)box.max[axis] + 0.0;
    }
    return bounds;
}

#endif
