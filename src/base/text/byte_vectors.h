/* Sixteen bytes of text at a time, with the vectors that every 64-bit CPU has. */
#ifndef MT_BASE_TEXT_BYTE_VECTORS_H
#define MT_BASE_TEXT_BYTE_VECTORS_H

#include "base/cpu.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef signed char mt_bytes __attribute__((vector_size(16)));
typedef int32_t mt_ints __attribute__((vector_size(16)));

MT_ALWAYS_INLINE mt_bytes mt_load_bytes(const void *at) {
    mt_bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The first byte is the lowest. */
MT_ALWAYS_INLINE uint64_t mt_load_word(const void *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Bit i is set if a comparison held for byte i. */
MT_ALWAYS_INLINE uint64_t mt_mask_of(mt_bytes holds) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)holds);
#else
    /* Each byte keeps a bit of its own, and the product adds them up in the top byte. */
    const uint64_t own_bits = 0x8040201008040201, ones = 0x0101010101010101;
    const uint64_t low = (mt_load_word(&holds) & own_bits) * ones >> 56;
    const uint64_t high = (mt_load_word((const char *)&holds + 8) & own_bits) * ones >> 56;
    return high << 8 | low;
#endif
}

/* The values of four groups of eight digits. A digit is its byte's low four bits. */
MT_ALWAYS_INLINE mt_ints mt_values_of_digits(mt_bytes first_two, mt_bytes last_two) {
    const mt_bytes digits[2] = {first_two & 0x0F, last_two & 0x0F};
    /* Each product joins neighbours: digits to pairs, pairs to fours, and fours to eights. */
#ifdef __SSE2__
    __m128i fours[2];
    for (int i = 0; i < 2; i++) {
        const __m128i pairs = _mm_mullo_epi16((__m128i)digits[i], _mm_set1_epi16(10 << 8 | 1));
        fours[i] = _mm_madd_epi16(_mm_srli_epi16(pairs, 8), _mm_set1_epi32(1 << 16 | 100));
    }
    return (mt_ints)_mm_madd_epi16(_mm_packs_epi32(fours[0], fours[1]),
                                   _mm_set1_epi32(1 << 16 | 10000));
#else
    mt_ints values;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        uint64_t word = mt_load_word((const char *)digits + 8 * i);
        word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
        word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
        values[i] = (int32_t)((word * (UINT64_C(10000) << 32 | 1)) >> 32);
    }
    return values;
#endif
}

#endif
