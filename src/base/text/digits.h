/* Printing whole numbers eight digits at a time. It is inline, because writers spend most of their
 * time here. */
#ifndef MT_BASE_TEXT_DIGITS_H
#define MT_BASE_TEXT_DIGITS_H

#include "base/cpu.h"

#include <stdint.h>
#include <string.h>

enum { MT_E4 = 10000, MT_E8 = 100000000 };

/* The digits of each value, from 0 to 9, with the first in the lowest byte. */
extern const uint32_t mt_four_digits[MT_E4];

/* `value` is below 1e8. */
MT_ALWAYS_INLINE uint64_t mt_eight_digits(uint32_t value) {
    return mt_four_digits[value / MT_E4] | (uint64_t)mt_four_digits[value % MT_E4] << 32;
}

MT_ALWAYS_INLINE void mt_store_digits(char *out, uint64_t digits) {
    const uint64_t text = digits | 0x3030303030303030;
    memcpy(out, &text, sizeof text);
}

MT_ALWAYS_INLINE char *mt_print_below_1e8(char *out, uint32_t value) {
    const uint64_t digits = mt_eight_digits(value);
    const int zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    mt_store_digits(out, digits >> 8 * zeros);
    return out + 8 - zeros;
}

char *mt_print_from_1e8(char *out, uint64_t value);

/* As mt_print_unsigned in number_print.h. */
MT_ALWAYS_INLINE char *mt_print_index(char *out, uint32_t value) {
    return __builtin_expect(value < MT_E8, 1) ? mt_print_below_1e8(out, value)
                                              : mt_print_from_1e8(out, value);
}

#endif
