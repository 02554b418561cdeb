/* Decimal text to numbers: correctly rounded, and never in the locale's way. */
#ifndef MT_BASE_NUMBER_PARSE_H
#define MT_BASE_NUMBER_PARSE_H

/* Reads the longest number at the start of [text, end): a sign, digits with a point and an
 * exponent, or a spelling of NaN or infinity. Returns its end, or NULL if there is none. */
const char *mt_parse_double(const char *text, const char *end, double *value);

#endif
