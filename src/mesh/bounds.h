/* Growing and measuring a bounding box. */
#ifndef MT_MESH_BOUNDS_H
#define MT_MESH_BOUNDS_H

#include "base/math/segment.h"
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

static inline double mt_bounds_diagonal(mt_bounds bounds) {
    return mt_dvec3_length((mt_dvec3){bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1],
                                      bounds.max[2] - bounds.min[2]});
}

static inline double mt_bounds_longest_side(mt_bounds bounds) {
    return fmax(bounds.max[0] - bounds.min[0],
                fmax(bounds.max[1] - bounds.min[1], bounds.max[2] - bounds.min[2]));
}

static inline mt_dvec3 mt_bounds_middle(mt_bounds bounds) {
    return mt_between((mt_dvec3){bounds.min[0], bounds.min[1], bounds.min[2]},
                      (mt_dvec3){bounds.max[0], bounds.max[1], bounds.max[2]}, 0.5);
}

/* The bounds of the same points once they are floats. */
static inline mt_bounds mt_bounds_narrowed(mt_bounds bounds) {
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = mt_narrowed(bounds.min[axis]);
        bounds.max[axis] = mt_narrowed(bounds.max[axis]);
    }
    return bounds;
}

/* The largest coordinate, whatever its sign. */
static inline double mt_bounds_reach(mt_bounds bounds) {
    double reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        reach = fmax(reach, fmax(fabs(bounds.min[axis]), fabs(bounds.max[axis])));
    }
    return reach;
}

#endif
