/* Points, segments and triangles. */
#ifndef MT_BASE_MATH_SEGMENT_H
#define MT_BASE_MATH_SEGMENT_H

#include "base/math/dvec3.h"

#include <stdint.h>

/* Twice the triangle's area, along its normal. */
static inline mt_dvec3 mt_area_vector(const mt_dvec3 *points, const uint32_t triangle[3]) {
    const mt_dvec3 first = points[triangle[0]];
    return mt_dvec3_cross(mt_dvec3_sub(points[triangle[1]], first),
                          mt_dvec3_sub(points[triangle[2]], first));
}

static inline double mt_distance(mt_dvec3 a, mt_dvec3 b) {
    return mt_dvec3_length(mt_dvec3_sub(a, b));
}

static inline mt_dvec3 mt_between(mt_dvec3 from, mt_dvec3 to, double share) {
    return mt_dvec3_add(from, mt_dvec3_scale(mt_dvec3_sub(to, from), share));
}

/* How far along the segment, from 0 to 1, it comes nearest to the point. */
static inline double mt_nearest_share(mt_dvec3 from, mt_dvec3 to, mt_dvec3 point) {
    const mt_dvec3 along = mt_dvec3_sub(to, from);
    const double reach = mt_dvec3_dot(mt_dvec3_sub(point, from), along);
    const double whole = mt_dvec3_dot(along, along);
    return reach <= 0 ? 0 : reach >= whole ? 1 : reach / whole;
}

#endif
