/* The SIMD kernels, four lanes wide in NEON. */
#include "skin/kernels/kernel.h"

#ifdef MT_HAVE_NEON

#include <arm_neon.h>
#include <float.h>

#define MT_KERNEL_TARGET
#define MT_KERNEL_INLINE MT_ALWAYS_INLINE

enum { LANES = 4 };
typedef float32x4_t real;
typedef int32x4_t mask;
typedef float32x4_t quad;

MT_KERNEL_INLINE real splat(float value) {
    return vdupq_n_f32(value);
}

MT_KERNEL_INLINE real fused(real a, real b, real c) {
    return vfmaq_f32(c, a, b);
}

MT_KERNEL_INLINE real root(real square) {
    return vsqrtq_f32(square);
}

MT_KERNEL_INLINE real choose(mask condition, real yes, real no) {
    return vbslq_f32(vreinterpretq_u32_s32(condition), yes, no);
}

MT_KERNEL_INLINE real lesser(real a, real b) {
    return vminq_f32(a, b);
}

MT_KERNEL_INLINE real greater(real a, real b) {
    return vmaxq_f32(a, b);
}

#include "skin/kernels/deform.inl"

MT_KERNEL_INLINE vector4 transpose(vector4 a) {
    const real xz_low = vzip1q_f32(a.x, a.z), xz_high = vzip2q_f32(a.x, a.z);
    const real yw_low = vzip1q_f32(a.y, a.w), yw_high = vzip2q_f32(a.y, a.w);
    return (vector4){vzip1q_f32(xz_low, yw_low), vzip2q_f32(xz_low, yw_low),
                     vzip1q_f32(xz_high, yw_high), vzip2q_f32(xz_high, yw_high)};
}

MT_KERNEL_INLINE vector4 lanes_of_quads(const quad *quads) {
    return transpose((vector4){quads[0], quads[1], quads[2], quads[3]});
}

MT_KERNEL_INLINE void quads_of_lanes(vector4 lanes, quad *quads) {
    const vector4 rows = transpose(lanes);
    quads[0] = rows.x;
    quads[1] = rows.y;
    quads[2] = rows.z;
    quads[3] = rows.w;
}

#include "skin/kernels/pose_per_lane.inl"
#include "skin/kernels/vertex_per_lane.inl"

mt_skin_kernel mt_skin_kernel_neon(void) {
    return (mt_skin_kernel){
        .lanes = LANES, .one_pose = skin_vertex_per_lane, .pose_per_lane = skin_pose_per_lane};
}

#endif
