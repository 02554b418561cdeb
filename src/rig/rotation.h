/* Quaternion functions that give the same bits on every CPU, unlike cglm's, which call libm. */
#ifndef MT_RIG_ROTATION_H
#define MT_RIG_ROTATION_H

#include "base/math/linear.h"
#include "base/math/trig.h"

#include <stdbool.h>

/* Scales to unit length. Returns false, and changes nothing, if there is no length to scale. */
bool mt_quat_make_unit(float xyzw[4]);

/* Puts each of an array's quaternions on the side of the one before it, for players that blend
 * them without checking. */
void mt_align_rotations(float *keys);
/* Along the shorter arc, for `t` from 0 to 1. */
versors mt_quat_slerp(versors from, versors to, float t);

/* The same axis, and `exponent` times the shorter angle. The exponent may be any number. */
versors mt_quat_power(versors rotation, float exponent);

/* `axis` has unit length. */
versors mt_quat_about(vec3s axis, double radians);

/* `axis` is 0, 1 or 2. Quarter turns are as exact as floats allow. */
versors mt_quat_about_axis(int axis, double degrees);

/* Degrees about the fixed X axis, then Y, then Z. */
versors mt_quat_of_euler(const float degrees[3]);

/* The vector at unit length, or zero. Unlike cglm's, it works for very short ones too. */
vec3s mt_direction(vec3s vector);

/* The unit vector along or against an axis that is nearest to `vector`. */
vec3s mt_nearest_axis(vec3s vector);

/* The least turn from one direction to another. No turn if either is zero. */
versors mt_quat_between(vec3s from, vec3s to);

/* The turn that takes `y` to +Y, and `x` as near to +X as that leaves it. */
versors mt_quat_to_frame(vec3s x, vec3s y);

/* The part of a rotation that is about `axis`, which has unit length. */
versors mt_quat_twist(versors rotation, vec3s axis);

/* How a matrix turns, leaving out its scale. One that mirrors is negated first. */
versors mt_orientation_of(mat4s matrix);

/* 0, 1 or 2 for X, Y or Z. */
static inline vec3s mt_axis_vector(int axis) {
    return (vec3s){{axis == 0 ? 1.0F : 0.0F, axis == 1 ? 1.0F : 0.0F, axis == 2 ? 1.0F : 0.0F}};
}

#endif
