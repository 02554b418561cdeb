/* Reading the commonest numbers without a loop over their digits. The 16 bytes before the number,
 * and the 16 from its start, must be readable. Anything else is left to number_parse.h. */
#ifndef MT_BASE_TEXT_SHORT_DECIMAL_H
#define MT_BASE_TEXT_SHORT_DECIMAL_H

#include "base/text/byte_vectors.h"
#include "base/text/number_parse.h"

/* Bit i is set if byte i is a digit. */
MT_ALWAYS_INLINE uint64_t mt_digit_mask(const char *at) {
    typedef unsigned char unsigned_bytes __attribute__((vector_size(sizeof(mt_bytes))));
    /* With the digits moved to the top of the signed range, one comparison finds them. */
    const unsigned_bytes bytes = (unsigned_bytes)mt_load_bytes(at);
    return mt_mask_of((mt_bytes)(bytes + (INT8_MAX - '9')) > INT8_MAX - 10);
}

/* All ones in the last `count` bytes. */
MT_ALWAYS_INLINE mt_bytes mt_last_bytes(size_t count) {
    static const signed char ramp[2 * sizeof(mt_bytes)] = {
        0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,
        -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    return mt_load_bytes(ramp + count);
}

MT_ALWAYS_INLINE mt_bytes mt_last_digits(const char *end, size_t count) {
    return mt_load_bytes(end - sizeof(mt_bytes)) & mt_last_bytes(count);
}

MT_ALWAYS_INLINE uint64_t mt_join_eights(int32_t first, int32_t last) {
    return (uint64_t)(uint32_t)first * 100000000 + (uint32_t)last;
}

MT_ALWAYS_INLINE uint64_t mt_value_of_digits(mt_bytes digits) {
    const mt_ints halves = mt_values_of_digits(digits, digits);
    return mt_join_eights(halves[0], halves[1]);
}

enum { MT_EXACT_DIGITS = 15 }; /* a double holds any integer of this many */

/* The number whose `count` digits end at `end`, the last `decimals` of them after `point`. Without
 * a point, `point` is `end`. */
MT_ALWAYS_INLINE double mt_short_decimal(const char *point, const char *end, size_t count,
                                         size_t decimals, bool negative) {
    static const double signs[] = {1, -1};
    /* The whole part is loaded so that it closes up to the fraction. */
    const mt_bytes digits = (mt_last_digits(point + decimals, count) & ~mt_last_bytes(decimals)) |
                            mt_last_digits(end, decimals);
    /* Both operands are exact, so the quotient is correctly rounded. */
    return (double)(int64_t)mt_value_of_digits(digits) /
           (mt_powers_of_ten[decimals] * signs[negative]);
}

/* These return the number's end, which is a blank or a line end, or NULL. */

MT_ALWAYS_INLINE const char *mt_take_short_decimal(const char *first, double *value) {
    const bool negative = *first == '-';
    const uint64_t marks = ~mt_digit_mask(first) - negative;
    const size_t point = (size_t)__builtin_ctzll(marks);
    const bool has_point = first[point] == '.';
    const size_t end = has_point ? (size_t)__builtin_ctzll(marks & (marks - 1)) : point;
    const size_t decimals = end - point - has_point, count = point - negative + decimals;
    if (count - 1 >= MT_EXACT_DIGITS || end >= sizeof(mt_bytes) ||
        (unsigned char)first[end] > ' ') {
        return NULL;
    }
    *value = mt_short_decimal(first + point, first + end, count, decimals, negative);
    return first + end;
}

MT_ALWAYS_INLINE const char *mt_take_short_integer(const char *first, uint32_t *value) {
    const size_t count = (size_t)__builtin_ctzll(~mt_digit_mask(first));
    if (count - 1 >= 8 || (unsigned char)first[count] > ' ') {
        return NULL;
    }
    const mt_bytes digits = mt_last_digits(first + count, count);
    *value = (uint32_t)mt_values_of_digits(digits, digits)[1];
    return first + count;
}

#endif
