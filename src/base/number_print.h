/* Numbers to decimal text, never in the locale's way. */
#ifndef MT_BASE_NUMBER_PRINT_H
#define MT_BASE_NUMBER_PRINT_H

#include <stdint.h>

/* Each writes at `out`, which has room for MT_NUMBER_TEXT_MAX bytes, and returns the end. No NUL.
 */
enum { MT_NUMBER_TEXT_MAX = 40 };

/* The shortest text that reads back as the same value. */
char *mt_print_double(char *out, double value);
char *mt_print_float(char *out, float value);
char *mt_print_unsigned(char *out, uint64_t value);

/* The double that a float's shortest text stands for: 0.1 for 0.1f. */
double mt_float_as_decimal(float value);

#endif
