/* cglm, held to its scalar code. Its NEON path fuses multiply-adds and its SSE path adds in
 * another order, so either would make results depend on the CPU. Its functions that call libm's
 * trigonometry (slerp, rotate, angle, euler) would too: build those on trig.h. */
#ifndef MT_BASE_MATH_LINEAR_H
#define MT_BASE_MATH_LINEAR_H

#include <float.h>
#include <math.h>
#include <stdlib.h>

#pragma push_macro("__SSE__")
#pragma push_macro("__SSE2__")
#pragma push_macro("__SSE3__")
#pragma push_macro("__SSE4_1__")
#pragma push_macro("__SSE4_2__")
#pragma push_macro("__AVX__")
#pragma push_macro("__ARM_NEON")
#undef __SSE__
#undef __SSE2__
#undef __SSE3__
#undef __SSE4_1__
#undef __SSE4_2__
#undef __AVX__
#undef __ARM_NEON

#include <cglm/struct.h>

#pragma pop_macro("__SSE__")
#pragma pop_macro("__SSE2__")
#pragma pop_macro("__SSE3__")
#pragma pop_macro("__SSE4_1__")
#pragma pop_macro("__SSE4_2__")
#pragma pop_macro("__AVX__")
#pragma pop_macro("__ARM_NEON")

#include <string.h>

/* Any four floats in a row, as one SSE or NEON value. Its arithmetic is the same on every CPU. */
typedef float mt_float4 __attribute__((vector_size(16), aligned(4), may_alias));

static inline vec3s mt_vec3_load(const float *xyz) {
    return (vec3s){{xyz[0], xyz[1], xyz[2]}};
}

static inline void mt_vec3_store(float *xyz, vec3s vector) {
    memcpy(xyz, vector.raw, sizeof vector.raw);
}

static inline versors mt_quat_load(const float *xyzw) {
    return (versors){{xyzw[0], xyzw[1], xyzw[2], xyzw[3]}};
}

static inline void mt_quat_store(float *xyzw, versors quaternion) {
    memcpy(xyzw, quaternion.raw, sizeof quaternion.raw);
}

static inline mat4s mt_mat4_load(const float *columns) {
    mat4s matrix;
    memcpy(matrix.raw, columns, sizeof matrix.raw);
    return matrix;
}

static inline void mt_mat4_store(float *columns, mat4s matrix) {
    memcpy(columns, matrix.raw, sizeof matrix.raw);
}

#endif
