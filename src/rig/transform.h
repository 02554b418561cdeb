/* Joint transforms and affine matrices, with the same bits on every CPU. */
#ifndef MT_RIG_TRANSFORM_H
#define MT_RIG_TRANSFORM_H

#include "base/math/linear.h"

#include <meshtool/rig.h>

#define MT_IDENTITY_TRANSFORM ((mt_transform){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

mat4s mt_transform_matrix(const mt_transform *transform);

/* Splits a matrix, mirrored or with zero scale too. Returns false if shear had to be dropped. */
bool mt_transform_of_matrix(mat4s matrix, mt_transform *transform);

/* Works in doubles, so that tiny scales survive. Returns false if there is no finite inverse. */
bool mt_affine_invert(mat4s matrix, mat4s *inverse);

/* `inner`'s last row is taken to be 0, 0, 0, 1. */
static inline mat4s mt_affine_multiply(mat4s outer, mat4s inner) {
    const mt_float4 *left = (const mt_float4 *)outer.raw;
    mat4s product;
    mt_float4 *columns = (mt_float4 *)product.raw;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const float *right = inner.raw[i];
        columns[i] = left[0] * right[0] + left[1] * right[1] + left[2] * right[2];
    }
    columns[3] += left[3];
    return product;
}

/* A joint's transform in model space, given its parent's in `matrices`. */
static inline mat4s mt_model_space(const mt_transform *local, uint32_t parent,
                                   const mat4s *matrices) {
    const mat4s matrix = mt_transform_matrix(local);
    return parent == MT_NONE ? matrix : mt_affine_multiply(matrices[parent], matrix);
}

/* No early exit, so that it compiles to vector code. */
static inline bool mt_floats_are_finite(const float *numbers, size_t count) {
    int finite = 1;
    for (size_t i = 0; i < count; i++) {
        finite &= fabsf(numbers[i]) <= FLT_MAX;
    }
    return finite;
}

#endif
