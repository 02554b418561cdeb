/* Printing numbers as decimal text, whatever the locale. */
#ifndef MT_BASE_TEXT_NUMBER_PRINT_H
#define MT_BASE_TEXT_NUMBER_PRINT_H

#include <stdint.h>

/* Each writes at `out` and returns the end of the text, which has no NUL. `out` has room for
 * MT_NUMBER_TEXT_MAX bytes, and those past the end may be overwritten. */
enum { MT_NUMBER_TEXT_MAX = 40, MT_MAX_DECIMALS = 17 };

/* The fewest digits that read back as the same value, and the nearest such. Only magnitudes below
 * 1e-8 or from 1e21 have an exponent. The special values are "-0", "inf", "-inf" and "nan". */
char *mt_print_double(char *out, double value);
char *mt_print_float(char *out, float value);
char *mt_print_unsigned(char *out, uint64_t value);

/* As printf's "%.*f" for up to MT_MAX_DECIMALS, but what rounds to zero has no sign, and magnitudes
 * from 1e19 are left to mt_print_double. */
char *mt_print_fixed(char *out, double value, unsigned decimals);

/* The double that a float's shortest text stands for: 0.1 for 0.1f. */
double mt_float_as_decimal(float value);

#endif
