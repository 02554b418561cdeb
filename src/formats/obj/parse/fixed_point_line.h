/* Converting all the numbers of a line at once, with AVX2, when each has the form that most
 * exporters print: one blank, perhaps a minus, one to seven digits, a point, and up to eight more.
 * The 64 bytes from the first blank, and the 8 before it, must be readable. */
#ifndef MT_FORMATS_OBJ_PARSE_FIXED_POINT_LINE_H
#define MT_FORMATS_OBJ_PARSE_FIXED_POINT_LINE_H

#include "base/cpu.h"

#include <immintrin.h>

enum { MT_WHOLE_DIGITS = 7, MT_DECIMALS = 8 };

MT_TARGET_AVX2 MT_ALWAYS_INLINE uint64_t mt_places_of(const char *text, char wanted) {
    const __m256i repeated = _mm256_set1_epi8(wanted);
    const __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)text), repeated);
    const __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(text + 32)), repeated);
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

/* For each of two points, the digits on its two sides as four groups of four. The whole part is
 * reversed, so that both sides start at the point, and one subtraction finds where they end. */
MT_TARGET_AVX2 MT_ALWAYS_INLINE __m256i mt_digits_around(const char *point, const char *other) {
    const __m256i outwards = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(6, 5, 4, 3, 2, 1, 0, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    const __m256i to_pairs = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(1, 10, 1, 10, 1, 10, 1, 10, 10, 1, 10, 1, 10, 1, 10, 1));
    const __m256i to_fours =
        _mm256_broadcastsi128_si256(_mm_setr_epi16(1, 100, 1, 100, 100, 1, 100, 1));
    const __m256i text =
        _mm256_shuffle_epi8(_mm256_loadu2_m128i((const void *)(other - MT_WHOLE_DIGITS),
                                                (const void *)(point - MT_WHOLE_DIGITS)),
                            outwards);
    /* Whatever may end a run of digits here sorts before '0'. */
    const __m256i stops = _mm256_cmpgt_epi8(_mm256_set1_epi8('0'), text);
    const __m256i own = _mm256_andnot_si256(stops, _mm256_sub_epi64(stops, _mm256_set1_epi64x(1)));
    const __m256i digits = _mm256_and_si256(_mm256_and_si256(text, _mm256_set1_epi8(0x0F)), own);
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, to_pairs), to_fours);
}

/* Bit i of `minuses` negates number i. The operands are exact, so each is correctly rounded. */
MT_TARGET_AVX2 MT_ALWAYS_INLINE __m256d mt_numbers_around(const char *const points[3],
                                                          uint64_t minuses) {
    const __m256i to_eights =
        _mm256_broadcastsi128_si256(_mm_setr_epi16(1, 10000, 10000, 1, 1, 10000, 10000, 1));
    const __m256i sides =
        _mm256_madd_epi16(_mm256_packus_epi32(mt_digits_around(points[0], points[2]),
                                              mt_digits_around(points[1], points[1])),
                          to_eights);
    const __m256i units = _mm256_add_epi64(_mm256_mul_epu32(sides, _mm256_set1_epi64x(100000000)),
                                           _mm256_srli_epi64(sides, 32));
    /* AVX2 cannot convert 64-bit integers, but these fit in the last bits of 2^52. */
    const __m256d base = _mm256_set1_pd(0x1p52);
    const __m256d exact = _mm256_sub_pd(_mm256_or_pd(_mm256_castsi256_pd(units), base), base);
    const __m256i signs =
        _mm256_sllv_epi64(_mm256_set1_epi64x((int64_t)minuses), _mm256_setr_epi64x(63, 62, 61, 60));
    return _mm256_or_pd(_mm256_div_pd(exact, _mm256_set1_pd(1e8)),
                        _mm256_and_pd(_mm256_castsi256_pd(signs), _mm256_set1_pd(-0.0)));
}

/* Reads `count` numbers, two or three, from the blank at `text`. Bit i of `marks` is set if byte i
 * is not a digit. Returns where the last one ends, or 0 if any has another form. */
MT_TARGET_AVX2 MT_ALWAYS_INLINE size_t mt_take_fixed_points(const char *text, uint64_t marks,
                                                            size_t count, __m256d *numbers) {
    const uint64_t blanks = mt_places_of(text, ' '), minuses = mt_places_of(text, '-');
    const uint64_t dots = mt_places_of(text, '.');
    const uint64_t signs = minuses & blanks << 1, points = dots & ~(marks << 1);
    /* What is left of the marks must be a blank, a point, a blank, and so on. */
    uint64_t ahead = marks & ~signs & ~UINT64_C(1), starts = 1, seen_points = 0;
    const char *found[3];
    size_t end = 0;
#pragma GCC unroll 3
    for (size_t i = 0; i < count; i++) {
        const size_t point = _tzcnt_u64(ahead), start = end;
        seen_points |= _blsi_u64(ahead);
        ahead = _blsr_u64(ahead);
        end = _tzcnt_u64(ahead);
        starts |= i + 1 < count ? _blsi_u64(ahead) : 0;
        ahead = _blsr_u64(ahead);
        if (point - start > MT_WHOLE_DIGITS + 1 || end - point > MT_DECIMALS + 1) {
            return 0;
        }
        found[i] = found[2] = text + point;
    }
    if ((starts & ~blanks) | (seen_points & ~points) || text[end] > ' ') {
        return 0;
    }
    *numbers = mt_numbers_around(found, _pext_u64(signs, starts << 1));
    return end;
}

/* As mt_is_float_tie, for any of the four. */
MT_TARGET_AVX2 MT_ALWAYS_INLINE bool mt_has_float_tie(__m256d numbers) {
    const __m256i low_bits = _mm256_slli_epi64(_mm256_castpd_si256(numbers), 35);
    return _mm256_movemask_epi8(_mm256_cmpeq_epi64(low_bits, _mm256_set1_epi64x(INT64_MIN))) != 0;
}

#endif
