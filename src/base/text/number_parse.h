/* Reading decimal numbers, correctly rounded and whatever the locale. */
#ifndef MT_BASE_TEXT_NUMBER_PARSE_H
#define MT_BASE_TEXT_NUMBER_PARSE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Reads the longest number at the start of [text, end): a sign, digits with a point and an
 * exponent, or a spelling of NaN or infinity. Returns its end, or NULL if there is none. */
const char *mt_parse_double(const char *text, const char *end, double *value);

/* The same, rounded once: narrowing a double would round twice. */
const char *mt_parse_float(const char *text, const char *end, float *value);

/* For callers that gather the digits themselves. */
enum { MT_MANTISSA_DIGITS = 19, MT_EXACT_POWER_OF_TEN = 22 };

static const double mt_powers_of_ten[MT_EXACT_POWER_OF_TEN + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* mantissa * 10^exponent, for a mantissa above 0. NaN in the rare case that takes more work. */
double mt_scale_decimal(uint64_t mantissa, int64_t exponent);

/* Whether a double in the range of normal floats lies exactly halfway between two of them. */
static inline bool mt_is_float_tie(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x1FFFFFFF) == 0x10000000;
}

#endif
