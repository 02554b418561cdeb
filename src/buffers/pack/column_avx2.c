/* Floats to halves and norms with AVX2 and F16C. */
#include "buffers/pack/column.h"

#ifdef MT_HAVE_AVX2

#include <immintrin.h>

MT_TARGET_AVX2 MT_ALWAYS_INLINE __m256i load_integers(const uint64_t *four) {
    return _mm256_loadu_si256((const __m256i *)four);
}

/* Four floats never pass the end of the next vertex. Only the last needs the slow masked load. */
MT_TARGET_AVX2 MT_ALWAYS_INLINE __m128 load_used(const mt_column *column, size_t vertex,
                                                 __m128i used) {
    const float *source = (const float *)column->source + vertex * column->width;
    return vertex + 1 < column->count ? _mm_and_ps(_mm_loadu_ps(source), _mm_castsi128_ps(used))
                                      : _mm_maskload_ps(source, used);
}

MT_TARGET_AVX2 MT_ALWAYS_INLINE double largest_lane(__m256d lanes) {
    const __m128d two = _mm_max_pd(_mm256_castpd256_pd128(lanes), _mm256_extractf128_pd(lanes, 1));
    return _mm_cvtsd_f64(_mm_max_sd(two, _mm_unpackhi_pd(two, two)));
}

MT_TARGET_AVX2 MT_ALWAYS_INLINE uint64_t or_of_lanes(__m256i lanes) {
    const __m128i two =
        _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    return (uint64_t)_mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two)));
}

MT_TARGET_AVX2 bool mt_pack_halves_avx2(const mt_column *column, double *error) {
    const mt_lanes lanes = mt_lanes_of(column);
    const __m128i used = _mm_loadu_si128((const __m128i *)lanes.used);
    const __m128 defaults = _mm256_cvtpd_ps(_mm256_loadu_pd(lanes.offset));
    const __m128 sign = _mm_set1_ps(-0.0f);
    const __m128 overflow = _mm_set1_ps(MT_HALF_OVERFLOW);
    const mt_column run = *column; /* a copy that the stores cannot alias */
    const uint32_t size = run.codec.row->info.size;
    __m128 outside = _mm_setzero_ps();
    __m128 worst = _mm_setzero_ps();

    for (size_t vertex = 0; vertex < run.count; vertex++) {
        const __m128 values = _mm_or_ps(load_used(&run, vertex, used), defaults);
        const __m128i halves = _mm_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT);
        const __m128 lost = _mm_sub_ps(_mm_cvtph_ps(halves), values); /* exact */
        outside =
            _mm_or_ps(outside, _mm_cmp_ps(_mm_andnot_ps(sign, values), overflow, _CMP_NLT_UQ));
        worst = _mm_max_ps(worst, _mm_andnot_ps(sign, lost));
        mt_store_bytes(run.out + vertex * run.stride, (uint64_t)_mm_cvtsi128_si64(halves), size);
    }
    *error = largest_lane(_mm256_cvtps_pd(worst));
    return _mm_movemask_ps(outside) == 0;
}

MT_TARGET_AVX2 bool mt_pack_norms_avx2(const mt_column *column, double *error) {
    const mt_lanes lanes = mt_lanes_of(column);
    const __m128i used = _mm_loadu_si128((const __m128i *)lanes.used);
    const __m256d gain = _mm256_loadu_pd(lanes.gain);
    const __m256d offset = _mm256_loadu_pd(lanes.offset);
    const __m256d low = _mm256_loadu_pd(lanes.low);
    const __m256d high = _mm256_loadu_pd(lanes.high);
    const __m256d scale = _mm256_loadu_pd(lanes.scale);
    const __m256i mask = load_integers(lanes.mask);
    const __m256i shift = load_integers(lanes.shift);
    const __m256d sign = _mm256_set1_pd(-0.0);
    const mt_column run = *column; /* a copy that the stores cannot alias */
    const uint32_t size = run.codec.row->info.size;
    __m256d outside = _mm256_setzero_pd();
    __m256d worst = _mm256_setzero_pd();

    for (size_t vertex = 0; vertex < run.count; vertex++) {
        const __m256d loaded = _mm256_cvtps_pd(load_used(&run, vertex, used));
        const __m256d values = _mm256_add_pd(_mm256_mul_pd(gain, loaded), offset);
        outside = _mm256_or_pd(outside, _mm256_or_pd(_mm256_cmp_pd(values, low, _CMP_NGE_UQ),
                                                     _mm256_cmp_pd(values, high, _CMP_GT_OQ)));

        const __m256d scaled = _mm256_mul_pd(values, scale);
        const __m256d half = _mm256_or_pd(_mm256_and_pd(sign, scaled), _mm256_set1_pd(0.5));
        const __m128i codes = _mm256_cvttpd_epi32(_mm256_add_pd(scaled, half));
        const __m256d decoded = _mm256_div_pd(_mm256_cvtepi32_pd(codes), scale);
        worst = _mm256_max_pd(worst, _mm256_andnot_pd(sign, _mm256_sub_pd(decoded, values)));

        const __m256i fields = _mm256_and_si256(_mm256_cvtepu32_epi64(codes), mask);
        mt_store_bytes(run.out + vertex * run.stride, or_of_lanes(_mm256_sllv_epi64(fields, shift)),
                       size);
    }
    *error = largest_lane(worst) * (column->attribute->bias ? 2 : 1);
    return _mm256_movemask_pd(outside) == 0;
}

#endif
