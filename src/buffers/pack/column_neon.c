/* Floats to halves and norms with NEON. */
#include "buffers/pack/column.h"

#ifdef MT_HAVE_NEON

#include <arm_neon.h>

/* Reads no more than the attribute's two, three or four floats. */
MT_ALWAYS_INLINE float32x4_t load_used(const mt_column *column, size_t vertex, uint32x4_t used) {
    const float *source = (const float *)column->source + vertex * column->width;
    const float32x2_t zw = column->width == 4   ? vld1_f32(source + 2)
                           : column->width == 3 ? vld1_dup_f32(source + 2)
                                                : vdup_n_f32(0);
    const uint32x4_t bits = vreinterpretq_u32_f32(vcombine_f32(vld1_f32(source), zw));
    return vreinterpretq_f32_u32(vandq_u32(bits, used));
}

bool mt_pack_halves_neon(const mt_column *column, double *error) {
    const mt_lanes lanes = mt_lanes_of(column);
    const uint32x4_t used = vld1q_u32(lanes.used);
    const float32x4_t defaults = vsetq_lane_f32((float)lanes.offset[3], vdupq_n_f32(0), 3);
    const mt_column run = *column; /* a copy that the stores cannot alias */
    const uint32_t size = run.codec.row->info.size;
    uint32x4_t inside = vdupq_n_u32(UINT32_MAX);
    float32x4_t worst = vdupq_n_f32(0);

    for (size_t vertex = 0; vertex < run.count; vertex++) {
        const float32x4_t values = vbslq_f32(used, load_used(&run, vertex, used), defaults);
        const float16x4_t halves = vcvt_f16_f32(values);
        inside = vandq_u32(inside, vcaltq_f32(values, vdupq_n_f32(MT_HALF_OVERFLOW)));
        worst = vmaxq_f32(worst, vabdq_f32(vcvt_f32_f16(halves), values));
        mt_store_bytes(run.out + vertex * run.stride,
                       vget_lane_u64(vreinterpret_u64_f16(halves), 0), size);
    }
    *error = vmaxvq_f32(worst);
    return vminvq_u32(inside) != 0;
}

/* Lanes `first` and `first + 1`, as fields in their places. */
MT_ALWAYS_INLINE uint64x2_t pack_pair(const mt_lanes *lanes, int first, float32x2_t loaded,
                                      uint64x2_t *inside, float64x2_t *worst) {
    const float64x2_t gained = vmulq_f64(vld1q_f64(lanes->gain + first), vcvt_f64_f32(loaded));
    const float64x2_t values = vaddq_f64(gained, vld1q_f64(lanes->offset + first));
    *inside = vandq_u64(*inside, vandq_u64(vcgeq_f64(values, vld1q_f64(lanes->low + first)),
                                           vcleq_f64(values, vld1q_f64(lanes->high + first))));

    const float64x2_t scale = vld1q_f64(lanes->scale + first);
    const int64x2_t codes = vcvtaq_s64_f64(vmulq_f64(values, scale));
    *worst = vmaxq_f64(*worst, vabdq_f64(vdivq_f64(vcvtq_f64_s64(codes), scale), values));

    const uint64x2_t fields =
        vandq_u64(vreinterpretq_u64_s64(codes), vld1q_u64(lanes->mask + first));
    return vshlq_u64(fields, vreinterpretq_s64_u64(vld1q_u64(lanes->shift + first)));
}

bool mt_pack_norms_neon(const mt_column *column, double *error) {
    const mt_lanes lanes = mt_lanes_of(column);
    const uint32x4_t used = vld1q_u32(lanes.used);
    const mt_column run = *column; /* a copy that the stores cannot alias */
    const uint32_t size = run.codec.row->info.size;
    uint64x2_t inside = vdupq_n_u64(UINT64_MAX);
    float64x2_t worst = vdupq_n_f64(0);

    for (size_t vertex = 0; vertex < run.count; vertex++) {
        const float32x4_t loaded = load_used(&run, vertex, used);
        const uint64x2_t xy = pack_pair(&lanes, 0, vget_low_f32(loaded), &inside, &worst);
        const uint64x2_t zw = pack_pair(&lanes, 2, vget_high_f32(loaded), &inside, &worst);
        mt_store_bytes(run.out + vertex * run.stride, vaddvq_u64(vorrq_u64(xy, zw)), size);
    }
    *error = vmaxvq_f64(worst) * (column->attribute->bias ? 2 : 1);
    return vminvq_u32(vreinterpretq_u32_u64(inside)) != 0;
}

#endif
