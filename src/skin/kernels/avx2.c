/* The SIMD kernels, eight lanes wide in AVX2. */
#include "skin/kernels/kernel.h"

#ifdef MT_HAVE_AVX2

#include <float.h>
#include <immintrin.h>

#define MT_KERNEL_TARGET MT_TARGET_AVX2
#define MT_KERNEL_INLINE MT_ALWAYS_INLINE MT_TARGET_AVX2

enum { LANES = 8 };
typedef float real __attribute__((vector_size(32)));
typedef int mask __attribute__((vector_size(32)));
typedef float quad __attribute__((vector_size(16)));

MT_KERNEL_INLINE real splat(float value) {
    return _mm256_set1_ps(value);
}

MT_KERNEL_INLINE real fused(real a, real b, real c) {
    return _mm256_fmadd_ps(a, b, c);
}

MT_KERNEL_INLINE real root(real square) {
    return _mm256_sqrt_ps(square);
}

MT_KERNEL_INLINE real choose(mask condition, real yes, real no) {
    return _mm256_blendv_ps(no, yes, (real)condition);
}

MT_KERNEL_INLINE real lesser(real a, real b) {
    return _mm256_min_ps(a, b);
}

MT_KERNEL_INLINE real greater(real a, real b) {
    return _mm256_max_ps(a, b);
}

#include "skin/kernels/deform.inl"

/* Transposes the 4x4 block in each half of the registers. */
MT_KERNEL_INLINE vector4 transpose_halves(vector4 a) {
    const real xy_low = _mm256_unpacklo_ps(a.x, a.y), xy_high = _mm256_unpackhi_ps(a.x, a.y);
    const real zw_low = _mm256_unpacklo_ps(a.z, a.w), zw_high = _mm256_unpackhi_ps(a.z, a.w);
    return (vector4){
        _mm256_shuffle_ps(xy_low, zw_low, 0x44), _mm256_shuffle_ps(xy_low, zw_low, 0xEE),
        _mm256_shuffle_ps(xy_high, zw_high, 0x44), _mm256_shuffle_ps(xy_high, zw_high, 0xEE)};
}

MT_KERNEL_INLINE vector4 lanes_of_quads(const quad *quads) {
    return transpose_halves(
        (vector4){_mm256_set_m128(quads[4], quads[0]), _mm256_set_m128(quads[5], quads[1]),
                  _mm256_set_m128(quads[6], quads[2]), _mm256_set_m128(quads[7], quads[3])});
}

MT_KERNEL_INLINE void split_halves(real both, quad *quads) {
    quads[0] = _mm256_castps256_ps128(both);
    quads[4] = _mm256_extractf128_ps(both, 1);
}

MT_KERNEL_INLINE void quads_of_lanes(vector4 lanes, quad *quads) {
    const vector4 pairs = transpose_halves(lanes);
    split_halves(pairs.x, quads);
    split_halves(pairs.y, quads + 1);
    split_halves(pairs.z, quads + 2);
    split_halves(pairs.w, quads + 3);
}

#include "skin/kernels/pose_per_lane.inl"
#include "skin/kernels/vertex_per_lane.inl"

mt_skin_kernel mt_skin_kernel_avx2(void) {
    return (mt_skin_kernel){
        .lanes = LANES, .one_pose = skin_vertex_per_lane, .pose_per_lane = skin_pose_per_lane};
}

#endif
