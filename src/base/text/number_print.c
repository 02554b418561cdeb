/* Numbers to decimal text.
 *
 * Shortest digits follow Raffaello Giulietti, "The Schubfach way to render doubles" (2020). Where
 * the paper multiplies by a table of rounded powers of ten, this scales exactly: by one 64-bit
 * power of five for the magnitudes that meshes have, and in long arithmetic for the rest. */
#include "base/text/number_print.h"

#include "base/libc.h"

#include "base/text/digits.h"
#include "base/text/number_parse.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef unsigned __int128 uint128;

/* significand * 2^exponent */
typedef struct binary {
    uint64_t significand;
    int exponent;
    bool narrow_below; /* a power of two, whose lower neighbour is half as far as its upper one */
} binary;

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

enum { MAX_POWER_OF_FIVE = 27 };

/* clang-format off */
static const uint64_t powers_of_five[MAX_POWER_OF_FIVE + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125,
    95367431640625, 476837158203125, 2384185791015625, 11920928955078125, 59604644775390625,
    298023223876953125, 1490116119384765625, 7450580596923828125};
/* clang-format on */

static uint64_t power_of_ten(int exponent) {
    return powers_of_five[exponent] << exponent;
}

/* `bits` are those of a finite IEEE number without its sign. */
MT_ALWAYS_INLINE binary decode(uint64_t bits, int precision, int min_exponent) {
    const uint64_t hidden_bit = (uint64_t)1 << (precision - 1);
    const uint64_t fraction = bits & (hidden_bit - 1);
    const int biased = (int)(bits >> (precision - 1));
    if (biased == 0) {
        return (binary){fraction, min_exponent - precision, false};
    }
    return (binary){hidden_bit | fraction, biased - 1 + min_exponent - precision,
                    fraction == 0 && biased > 1};
}

MT_ALWAYS_INLINE binary decode_double(double magnitude) {
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    return decode(bits, DBL_MANT_DIG, DBL_MIN_EXP);
}

MT_ALWAYS_INLINE binary decode_float(float magnitude) {
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    return decode(bits, FLT_MANT_DIG, FLT_MIN_EXP);
}

/* Least significant limb first. The largest value is below 2^56 * 5^324, which has 809 bits. */
typedef struct long_number {
    uint64_t limbs[14];
    int count;
} long_number;

static void long_multiply(long_number *number, uint64_t factor) {
    uint128 carry = 0;
    for (int i = 0; i < number->count; i++) {
        carry += (uint128)number->limbs[i] * factor;
        number->limbs[i] = (uint64_t)carry;
        carry >>= 64;
    }
    if (carry != 0) {
        number->limbs[number->count++] = (uint64_t)carry;
    }
}

/* Returns whether there was a remainder. */
static bool long_divide(long_number *number, uint64_t divisor) {
    uint128 remainder = 0;
    for (int i = number->count - 1; i >= 0; i--) {
        const uint128 part = remainder << 64 | number->limbs[i];
        number->limbs[i] = (uint64_t)(part / divisor);
        remainder = part % divisor;
    }
    return remainder != 0;
}

static int at_most(int value, int limit) {
    return value < limit ? value : limit;
}

/* value * 2^twos * 5^fives, rounded to odd: down, then with its last bit set if it was inexact.
 * Such a result compares with every even number as the exact one would. */
static uint64_t scale_long(uint64_t value, int twos, int fives) {
    long_number number = {{value}, 1};
    bool inexact = false;
    for (int left = fives; left > 0; left -= MAX_POWER_OF_FIVE) {
        long_multiply(&number, powers_of_five[at_most(left, MAX_POWER_OF_FIVE)]);
    }
    for (int left = twos; left > 0; left -= 63) {
        long_multiply(&number, (uint64_t)1 << at_most(left, 63));
    }
    for (int left = -fives; left > 0; left -= MAX_POWER_OF_FIVE) {
        inexact |= long_divide(&number, powers_of_five[at_most(left, MAX_POWER_OF_FIVE)]);
    }
    for (int left = -twos; left > 0; left -= 63) {
        inexact |= long_divide(&number, (uint64_t)1 << at_most(left, 63));
    }
    return number.limbs[0] | inexact;
}

/* As scale_long, in one multiplication where that is enough. */
MT_ALWAYS_INLINE uint64_t scale(uint64_t value, int twos, int fives) {
    if (fives < 0 || fives > MAX_POWER_OF_FIVE || twos >= 0) {
        return scale_long(value, twos, fives);
    }
    const uint128 product = (uint128)value * powers_of_five[fives];
    const uint64_t low = (uint64_t)product;
    const uint64_t high = (uint64_t)(product >> 64);
    const int shift = -twos; /* below 64, since 2^90 > 10^27 */
    return high << (64 - shift) | low >> shift | (low << (64 - shift) != 0);
}

/* The unit 10^k is the largest that fits in the interval of reals that round to the number. So the
 * interval holds at least one multiple of the unit, and at most one of ten units. */
MT_ALWAYS_INLINE int unit_exponent(binary number) {
    const int64_t log10_of_2 = 661971961083; /* both in units of 2^-41 */
    const int64_t log10_of_3_quarters = -274743187321;
    return (int)((number.exponent * log10_of_2 + number.narrow_below * log10_of_3_quarters) >> 41);
}

/* This avoids a branch, because the CPU could not predict which candidate wins. */
MT_ALWAYS_INLINE uint64_t choose(bool condition, uint64_t if_so, uint64_t otherwise) {
    return otherwise ^ ((if_so ^ otherwise) & -(uint64_t)condition);
}

/* The digits may end in zeros. `number` is not zero. */
MT_ALWAYS_INLINE decimal shortest(binary number) {
    const int k = unit_exponent(number);

    /* These count quarters of the unit. A reader rounds a tie to the even number, so the interval
     * of an odd number does not include its ends. */
    const uint64_t quarters = 4 * number.significand;
    const uint64_t odd = number.significand & 1;
    const int twos = number.exponent - k;
    const uint64_t low = scale(quarters - 2 + number.narrow_below, twos, -k) + odd;
    const uint64_t middle = scale(quarters, twos, -k);
    const uint64_t high = scale(quarters + 2, twos, -k) - odd;

    const uint64_t below = middle / 4;
    const bool nearer_above = middle % 4 + below % 2 > 2;
    const uint64_t nearest = below + ((4 * below < low) | (nearer_above & (4 * below + 4 <= high)));
    const uint64_t tens = high / 40 * 10;
    return (decimal){choose(4 * tens >= low, tens, nearest), k};
}

/* Floats from 2^-25 to 2^22, by the exponent of their last bit. */
enum { LOWEST_USUAL = -48, HIGHEST_USUAL = -2, BINARY_PLACES = 34 };

/* As shortest, for a usual float that is not a power of two. Its interval is even, so holds the
 * nearest multiple; its ends have more decimals than any candidate; and fixed point is exact. */
MT_ALWAYS_INLINE decimal shortest_usual_float(binary number) {
    const int k = unit_exponent(number);
    const uint64_t reach = powers_of_five[-k] << (BINARY_PLACES - 1 + number.exponent - k);
    const uint64_t middle = 2 * number.significand * reach;
    const uint64_t under_half = ((uint64_t)1 << (BINARY_PLACES - 1)) - 1;
    const uint64_t nearest = (middle + under_half + (middle >> BINARY_PLACES & 1)) >> BINARY_PLACES;
    const uint64_t tens = (uint32_t)((middle + reach) >> BINARY_PLACES) / 10 * 10;
    return (decimal){choose(tens << BINARY_PLACES > middle - reach, tens, nearest), k};
}

/* How many of eight digits, not all zero, are left without their closing zeros. */
MT_ALWAYS_INLINE unsigned significant_length(uint64_t digits) {
    return ((unsigned)__builtin_clzll(digits) ^ 63) / 8 + 1;
}

char *mt_print_unsigned(char *out, uint64_t value) {
    return value < MT_E8 ? mt_print_below_1e8(out, (uint32_t)value) : mt_print_from_1e8(out, value);
}

MT_ALWAYS_INLINE char *print_whole(char *out, uint32_t whole) {
    *out = (char)('0' + whole);
    return whole < 10 ? out + 1 : mt_print_below_1e8(out, whole);
}

/* Prints whole + fraction / 10^decimals, for 8 to 16 decimals and a fraction below 1e9 that is 0 or
 * has no more than seven closing zeros. */
MT_ALWAYS_INLINE char *print_mixed(char *out, uint32_t whole, uint32_t fraction, int decimals) {
    out = print_whole(out, whole);
    if (fraction == 0) {
        return out;
    }
    char *last_eight = out + 1 + decimals - 8;
    const uint64_t digits = mt_eight_digits(fraction % MT_E8);
    mt_store_digits(out + 1, 0);
    last_eight[-1] = (char)('0' + fraction / MT_E8);
    mt_store_digits(last_eight, digits);
    *out = '.';
    return last_eight + significant_length(digits);
}

static char *print_bytes(char *out, const char *bytes, int count) {
    return mempcpy(out, bytes, (size_t)count);
}

static char *print_zeros(char *out, int count) {
    return (char *)memset(out, '0', (size_t)count) + count;
}

static char *print_scientific(char *out, const char *digits, int count, int exponent) {
    *out++ = digits[0];
    if (count > 1) {
        *out++ = '.';
        out = print_bytes(out, digits + 1, count - 1);
    }
    out = print_bytes(out, "e-", exponent < 0 ? 2 : 1);
    return mt_print_below_1e8(out, (uint32_t)(exponent < 0 ? -exponent : exponent));
}

/* Lays out any number but zero. The faster paths below handle the common cases. */
static char *print_decimal(char *out, decimal number) {
    char digits[MT_NUMBER_TEXT_MAX];
    int count = (int)(mt_print_unsigned(digits, number.digits) - digits);
    const int point = count + number.exponent; /* how many digits precede it */
    while (digits[count - 1] == '0') {
        count--;
    }
    if (point < -7 || point > 21) {
        return print_scientific(out, digits, count, point - 1);
    }
    if (point <= 0) {
        return print_bytes(print_zeros(print_bytes(out, "0.", 2), -point), digits, count);
    }
    if (point >= count) {
        return print_zeros(print_bytes(out, digits, count), point - count);
    }
    out = print_bytes(out, digits, point);
    *out++ = '.';
    return print_bytes(out, digits + point, count - point);
}

MT_ALWAYS_INLINE char *print_sign(char *out, bool negative) {
    *out = '-';
    return out + negative;
}

char *mt_print_double(char *out, double value) {
    const double magnitude = fabs(value);
    if (!isfinite(value)) {
        return isnan(value) ? print_bytes(out, "nan", 3)
                            : print_bytes(print_sign(out, value < 0), "inf", 3);
    }
    out = print_sign(out, signbit(value) != 0);
    /* Most doubles were read from a few decimals. No two texts of up to 15 digits read as the same
     * double, so one that reads back is the shortest. */
    if (magnitude < 1e7) {
        const int64_t units = (int64_t)(magnitude * 1e8 + 0.5); /* NOLINT: checked just below */
        if ((double)units / 1e8 == magnitude) {
            const uint32_t whole = (uint32_t)magnitude;
            return print_mixed(out, whole, (uint32_t)(units - (int64_t)whole * MT_E8), 8);
        }
    }
    return print_decimal(out, shortest(decode_double(magnitude)));
}

/* Out of line, so that the usual path has no registers to save. */
__attribute__((noinline)) static char *print_any_float(char *out, float value) {
    const float magnitude = fabsf(value);
    const binary number = decode_float(magnitude);
    /* Small powers of two, such as 1 and 0.5, have so few digits that a double's are the same. */
    const bool as_double = value == 0 || !isfinite(value) ||
                           (number.narrow_below && magnitude >= 0x1p-8F && magnitude < 0x1p23F);
    return as_double ? mt_print_double(out, value)
                     : print_decimal(print_sign(out, value < 0), shortest(number));
}

char *mt_print_float(char *out, float value) {
    const float magnitude = fabsf(value);
    const binary number = decode_float(magnitude);
    if (number.exponent < LOWEST_USUAL || number.exponent > HIGHEST_USUAL || number.narrow_below) {
        return print_any_float(out, value);
    }
    const decimal found = shortest_usual_float(number);
    if (found.digits == MT_E8) {
        return print_any_float(out, value);
    }
    out = print_sign(out, signbit(value) != 0);
    /* Whole numbers are exact here, so the digits cannot have been rounded across one. */
    const uint32_t whole = (uint32_t)magnitude;
    const int decimals = -found.exponent < 8 ? 8 : -found.exponent;
    const uint64_t fraction =
        found.digits * power_of_ten(decimals + found.exponent) - (uint64_t)whole * MT_E8;
    return print_mixed(out, whole, (uint32_t)fraction, decimals);
}

char *mt_print_fixed(char *out, double value, unsigned decimals) {
    const double magnitude = fabs(value);
    if (!(magnitude < 1e19)) {
        return mt_print_double(out, value);
    }
    const int count = (int)decimals;
    const uint64_t one = power_of_ten(count);
    uint64_t whole = (uint64_t)magnitude;
    const binary rest = decode_double(magnitude - (double)whole);
    const int twos = rest.exponent + count + 2;
    const uint64_t quarters = rest.significand == 0 ? 0
                              : twos > -64          ? scale(rest.significand, twos, count)
                                                    : scale_long(rest.significand, twos, count);
    uint64_t units = quarters / 4;
    units += quarters % 4 + (count == 0 ? whole : units) % 2 > 2; /* ties go to even */
    if (units == one) {
        whole++;
        units = 0;
    }
    out = mt_print_unsigned(print_sign(out, value < 0 && (whole | units) != 0), whole);
    if (count == 0) {
        return out;
    }
    /* A leading 1 keeps the decimals' zeros, and then makes way for the point. */
    char *end = mt_print_unsigned(out, one + units);
    *out = '.';
    return end;
}

double mt_float_as_decimal(float value) {
    char text[MT_NUMBER_TEXT_MAX];
    double result = value;
    mt_parse_double(text, mt_print_float(text, value), &result);
    return result;
}
