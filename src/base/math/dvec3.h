/* Vectors of doubles, for source positions; cglm has only floats. */
#ifndef MT_BASE_MATH_DVEC3_H
#define MT_BASE_MATH_DVEC3_H

#include <math.h>
#include <stdbool.h>

typedef struct mt_dvec3 {
    double x, y, z;
} mt_dvec3;

static inline mt_dvec3 mt_dvec3_of_floats(const float *xyz) {
    return (mt_dvec3){xyz[0], xyz[1], xyz[2]};
}

static inline void mt_dvec3_to_floats(mt_dvec3 a, float *xyz) {
    xyz[0] = (float)a.x;
    xyz[1] = (float)a.y;
    xyz[2] = (float)a.z;
}

/* The nearest float, as a double. Use it for any such round trip: GCC 12 on x86 drops plain casts
 * when it vectorises a pair of them. */
static inline double mt_narrowed(double value) {
    const volatile float narrow = (float)value;
    return narrow;
}

static inline mt_dvec3 mt_dvec3_narrowed(mt_dvec3 a) {
    return (mt_dvec3){mt_narrowed(a.x), mt_narrowed(a.y), mt_narrowed(a.z)};
}

static inline double mt_dvec3_axis(mt_dvec3 a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline bool mt_dvec3_is_zero(mt_dvec3 a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

static inline bool mt_dvec3_is_finite(mt_dvec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline mt_dvec3 mt_dvec3_add(mt_dvec3 a, mt_dvec3 b) {
    return (mt_dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline mt_dvec3 mt_dvec3_sub(mt_dvec3 a, mt_dvec3 b) {
    return (mt_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline mt_dvec3 mt_dvec3_scale(mt_dvec3 a, double factor) {
    return (mt_dvec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double mt_dvec3_dot(mt_dvec3 a, mt_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline mt_dvec3 mt_dvec3_cross(mt_dvec3 a, mt_dvec3 b) {
    return (mt_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double mt_dvec3_length(mt_dvec3 a) {
    return sqrt(mt_dvec3_dot(a, a));
}

/* Zero if `a` has no direction. */
static inline mt_dvec3 mt_dvec3_unit(mt_dvec3 a) {
    const double length = mt_dvec3_length(a);
    if (!(length > 0 && isfinite(length))) {
        return (mt_dvec3){0, 0, 0};
    }
    return (mt_dvec3){a.x / length, a.y / length, a.z / length};
}

#endif
