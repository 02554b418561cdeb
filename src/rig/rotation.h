/* Quaternion functions that give the same bits on every CPU, unlike cglm's, which call libm. */
#ifndef MT_RIG_ROTATION_H
#define MT_RIG_ROTATION_H

#include "base/math/linear.h"
#include "base/math/trig.h"

#include <stdbool.h>

/* Scales to unit length. Returns false, and changes nothing, if there is no length to scale. */
bool mt_quat_make_unit(float xyzw[4]);

/* Along the shorter arc, for `t` from 0 to 1. */
versors mt_quat_slerp(versors from, versors to, float t);

/* The same axis, and `exponent` times the shorter angle. The exponent may be any number. */
versors mt_quat_power(versors rotation, float exponent);

/* `axis` has unit length. */
versors mt_quat_about(vec3s axis, double radians);

/* Degrees about the fixed X axis, then Y, then Z. */
versors mt_quat_of_euler(const float degrees[3]);

/* 0, 1 or 2 for X, Y or Z. */
static inline vec3s mt_axis_vector(int axis) {
    return (vec3s){{axis == 0 ? 1.0F : 0.0F, axis == 1 ? 1.0F : 0.0F, axis == 2 ? 1.0F : 0.0F}};
}

#endif
