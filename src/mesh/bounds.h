/* Growing a bounding box. */
#ifndef MT_MESH_BOUNDS_H
#define MT_MESH_BOUNDS_H

#include "mesh/model.h"

#define MT_EMPTY_BOUNDS                                                                            \
    ((mt_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void mt_bounds_merge(mt_bounds *bounds, const mt_bounds *other) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = MT_MIN(bounds->min[axis], other->min[axis]);
        bounds->max[axis] = MT_MAX(bounds->max[axis], other->max[axis]);
    }
}

static inline void mt_bounds_add(mt_bounds *bounds, mt_dvec3 point) {
    mt_bounds_merge(bounds, &(mt_bounds){{point.x, point.y, point.z}, {point.x, point.y, point.z}});
}

#endif
