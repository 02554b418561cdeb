/* Gathering digits, eight at a time where there are that many. */
#include "formats/fbx/syntax/plain_numbers.h"

#include "base/text/number_parse.h"

#include <math.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Each step joins neighbours: digits to pairs, pairs to fours, and those to the whole. */
static uint64_t value_of_eight(uint64_t digits) {
    const uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    const uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
    return (fours * 10000 + (fours >> 32)) & UINT32_MAX;
}

/* Appends up to eight digits to `*sum`, and returns how many. Eight bytes must be there to read. */
static inline size_t gather(const char *text, uint64_t *sum) {
    static const uint32_t powers[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    uint64_t digits;
    memcpy(&digits, text, sizeof digits);
    digits ^= EACH_BYTE('0');
    const uint64_t others = ((digits + EACH_BYTE(0x76)) | digits) & EACH_BYTE(0x80);
    const size_t count = others ? (size_t)__builtin_ctzll(others) / 8 : 8;
    /* In two shifts, since one of 64 bits is undefined. */
    *sum = *sum * powers[count] + value_of_eight(digits << (32 - 4 * count) << (32 - 4 * count));
    return count;
}

/* Stops after 24 digits, which is more than a number may have here. */
static inline const char *gather_all(const char *text, uint64_t *sum) {
    size_t count = 8;
    for (int step = 0; step < 3 && count == 8; step++) {
        count = gather(text, sum);
        text += count;
    }
    return text;
}

size_t mt_fbx_parse_plain_numbers(fbx_bytes *bytes, double *numbers, size_t most) {
    enum { FARTHEST_READ = 64 };
    const char *start = bytes->at;
    size_t count = 0;
    for (; count < most && bytes->end - start >= FARTHEST_READ; count++) {
        const bool negative = *start == '-';
        uint64_t sum = 0;
        const char *point = gather_all(start + negative, &sum);
        const char *end = *point == '.' ? gather_all(point + 1, &sum) : point;
        const ptrdiff_t decimals = end == point ? 0 : end - point - 1;
        const ptrdiff_t digits = point - start - negative + decimals;
        if (*end != ',' || digits == 0 || digits >= MT_MANTISSA_DIGITS) {
            break;
        }
        const double size =
            decimals == 0 || sum == 0 ? (double)(int64_t)sum : mt_scale_decimal(sum, -decimals);
        if (isnan(size)) {
            break;
        }
        /* A whole number has no negative zero. */
        numbers[count] = copysign(size, negative && (sum > 0 || end > point) ? -1 : 1);
        start = end + 1;
    }
    bytes->at = start;
    return count;
}
