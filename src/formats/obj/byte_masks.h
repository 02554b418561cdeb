/* Comparing sixteen bytes at a time, with the vectors that every 64-bit CPU has. */
#ifndef MT_FORMATS_OBJ_BYTE_MASKS_H
#define MT_FORMATS_OBJ_BYTE_MASKS_H

#include "base/cpu.h"

#include <endian.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef signed char mt_bytes __attribute__((vector_size(16)));

MT_ALWAYS_INLINE mt_bytes mt_load_bytes(const char *at) {
    mt_bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The first byte is the lowest. */
MT_ALWAYS_INLINE uint64_t mt_load_word(const void *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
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

#endif
