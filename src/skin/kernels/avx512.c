/* The table kernel's sixteen lanes of AVX-512. Blocks without a joint table go to AVX2. */
#include "skin/kernels/kernel.h"

#ifdef MT_HAVE_AVX2

#include <float.h>
#include <immintrin.h>

#define MT_KERNEL_TARGET MT_TARGET_AVX512
#define MT_KERNEL_INLINE MT_ALWAYS_INLINE MT_TARGET_AVX512

enum { LANES = MT_GROUP_SIZE };
typedef float real __attribute__((vector_size(64)));
typedef int mask __attribute__((vector_size(64)));
typedef float quad __attribute__((vector_size(16)));

MT_KERNEL_INLINE real splat(float value) {
    return _mm512_set1_ps(value);
}

MT_KERNEL_INLINE real fused(real a, real b, real c) {
    return _mm512_fmadd_ps(a, b, c);
}

MT_KERNEL_INLINE real root(real square) {
    return _mm512_sqrt_ps(square);
}

MT_KERNEL_INLINE real choose(mask condition, real yes, real no) {
    return (real)((condition & (mask)yes) | (~condition & (mask)no));
}

MT_KERNEL_INLINE real lesser(real a, real b) {
    return _mm512_min_ps(a, b);
}

MT_KERNEL_INLINE real greater(real a, real b) {
    return _mm512_max_ps(a, b);
}

#include "skin/kernels/deform.inl"

/* Transposes the 4x4 block in each quarter of the registers. */
MT_KERNEL_INLINE vector4 transpose_quarters(vector4 a) {
    const real xy_low = _mm512_unpacklo_ps(a.x, a.y), xy_high = _mm512_unpackhi_ps(a.x, a.y);
    const real zw_low = _mm512_unpacklo_ps(a.z, a.w), zw_high = _mm512_unpackhi_ps(a.z, a.w);
    return (vector4){
        _mm512_shuffle_ps(xy_low, zw_low, 0x44), _mm512_shuffle_ps(xy_low, zw_low, 0xEE),
        _mm512_shuffle_ps(xy_high, zw_high, 0x44), _mm512_shuffle_ps(xy_high, zw_high, 0xEE)};
}

MT_KERNEL_INLINE real join_quarters(const quad *quads) {
    const real two = _mm512_insertf32x4(_mm512_castps128_ps512(quads[0]), quads[4], 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(two, quads[8], 2), quads[12], 3);
}

MT_KERNEL_INLINE vector4 lanes_of_quads(const quad *quads) {
    return transpose_quarters((vector4){join_quarters(quads), join_quarters(quads + 1),
                                        join_quarters(quads + 2), join_quarters(quads + 3)});
}

MT_KERNEL_INLINE void split_quarters(real all, quad *quads) {
    quads[0] = _mm512_castps512_ps128(all);
    quads[4] = _mm512_extractf32x4_ps(all, 1);
    quads[8] = _mm512_extractf32x4_ps(all, 2);
    quads[12] = _mm512_extractf32x4_ps(all, 3);
}

MT_KERNEL_INLINE void quads_of_lanes(vector4 lanes, quad *quads) {
    const vector4 rows = transpose_quarters(lanes);
    split_quarters(rows.x, quads);
    split_quarters(rows.y, quads + 1);
    split_quarters(rows.z, quads + 2);
    split_quarters(rows.w, quads + 3);
}

/* Each of the `present` lanes takes four bytes, from `indices` steps of eight after `base`. */
MT_KERNEL_INLINE real gather_masked(real absent, __mmask16 present, const void *base,
                                    mask indices) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion" /* in GCC's macro for unoptimised builds */
    return _mm512_mask_i32gather_ps(absent, present, (__m512i)indices, base, 8);
#pragma GCC diagnostic pop
}

/* ---- Packed floats, which move in whole registers */

MT_KERNEL_INLINE mask lane_numbers(void) {
    return (mask){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
}

/* Each lane takes the float at its index, from 0 to 15. Higher bits of an index are ignored. */
MT_KERNEL_INLINE real pick_of_one(real from, mask indices) {
    return _mm512_permutexvar_ps((__m512i)indices, from);
}

/* The same with indices up to 31. */
MT_KERNEL_INLINE real pick_of_two(real low, real high, mask indices) {
    return _mm512_permutex2var_ps(low, (__m512i)indices, high);
}

/* The same with indices up to 47. They must be constant, so that only two permutes remain. */
MT_KERNEL_INLINE real pick_of_three(vector3 from, mask indices) {
    const mask in_last = indices >= 2 * LANES;
    return pick_of_two(pick_of_two(from.x, from.y, indices), from.z,
                       (in_last & (indices - LANES)) | (~in_last & lane_numbers()));
}

MT_KERNEL_INLINE vector3 load_packed_xyz(const float *xyz) {
    const vector3 floats = {_mm512_loadu_ps(xyz), _mm512_loadu_ps(xyz + LANES),
                            _mm512_loadu_ps(xyz + 2 * (size_t)LANES)};
    const mask x = 3 * lane_numbers();
    return (vector3){pick_of_three(floats, x), pick_of_three(floats, x + 1),
                     pick_of_three(floats, x + 2)};
}

/* Register `part` of three that take turns of `run` floats: xyzxyz for 1, and xxyyzz for 2. */
MT_KERNEL_INLINE real part_in_turns(vector3 from, int run, int part) {
    const mask at = lane_numbers() + part * LANES, turns = at / run;
    return pick_of_three(from, turns % 3 * LANES + turns / 3 * run + at % run);
}

MT_KERNEL_INLINE vector3 in_turns(vector3 from, int run) {
    return (vector3){part_in_turns(from, run, 0), part_in_turns(from, run, 1),
                     part_in_turns(from, run, 2)};
}

/* One half of the lanes as vertices of six floats, each of which is three pairs. */
MT_KERNEL_INLINE vector3 interleave_half(vector3 a, vector3 b, int half) {
    const mask zip = lane_numbers() % 2 * LANES + lane_numbers() / 2 + half * (LANES / 2);
    return in_turns((vector3){pick_of_two(a.x, a.y, zip), pick_of_two(a.z, b.x, zip),
                              pick_of_two(b.y, b.z, zip)},
                    2);
}

MT_KERNEL_INLINE void store_three(uint8_t *to, vector3 parts) {
    _mm512_storeu_ps(to, parts.x);
    _mm512_storeu_ps(to + sizeof(real), parts.y);
    _mm512_storeu_ps(to + 2 * sizeof(real), parts.z);
}

/* The same past the cache, as one of a row of calls. Only whole cache lines can go that way, so the
 * last floats wait in `carry` for the next call, and the row's two ends are stored as usual. */
MT_KERNEL_INLINE void stream_three(uint8_t *to, vector3 parts, real *carry, bool is_first,
                                   bool is_last) {
    const int skew = (int)((uintptr_t)to % sizeof(real) / sizeof(float));
    const mask shift = lane_numbers() + (LANES - skew);
    const __mmask16 before = (__mmask16)((1u << skew) - 1);
    float *lines = (float *)((uintptr_t)to & ~(sizeof(real) - 1));
    if (is_first) {
        _mm512_mask_store_ps(lines, (__mmask16)~before, pick_of_one(parts.x, shift));
    } else {
        _mm512_stream_ps(lines, pick_of_two(*carry, parts.x, shift));
    }
    _mm512_stream_ps(lines + LANES, pick_of_two(parts.x, parts.y, shift));
    _mm512_stream_ps(lines + 2 * (size_t)LANES, pick_of_two(parts.y, parts.z, shift));
    *carry = parts.z;
    if (is_last) {
        _mm512_mask_store_ps(lines + 3 * (size_t)LANES, before, pick_of_one(parts.z, shift));
    }
}

static void await_streamed_stores(void) {
    _mm_sfence();
}

#include "skin/kernels/table_kernel.inl"

mt_skin_kernel mt_skin_kernel_avx512(void) {
    mt_skin_kernel kernel = mt_skin_kernel_avx2();
    kernel.from_table = skin_from_table;
    kernel.flush = await_streamed_stores;
    return kernel;
}

#endif
