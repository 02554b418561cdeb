#include "base/text/digits.h"

/* Each macro appends every next digit to those that it is given. */
/* clang-format off */
#define WORD(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)
#define TEN(a, b, c) \
    WORD(a, b, c, 0), WORD(a, b, c, 1), WORD(a, b, c, 2), WORD(a, b, c, 3), WORD(a, b, c, 4), \
    WORD(a, b, c, 5), WORD(a, b, c, 6), WORD(a, b, c, 7), WORD(a, b, c, 8), WORD(a, b, c, 9)
#define HUNDRED(a, b) \
    TEN(a, b, 0), TEN(a, b, 1), TEN(a, b, 2), TEN(a, b, 3), TEN(a, b, 4), \
    TEN(a, b, 5), TEN(a, b, 6), TEN(a, b, 7), TEN(a, b, 8), TEN(a, b, 9)
#define THOUSAND(a) \
    HUNDRED(a, 0), HUNDRED(a, 1), HUNDRED(a, 2), HUNDRED(a, 3), HUNDRED(a, 4), \
    HUNDRED(a, 5), HUNDRED(a, 6), HUNDRED(a, 7), HUNDRED(a, 8), HUNDRED(a, 9)

const uint32_t mt_four_digits[MT_E4] = {
    THOUSAND(0), THOUSAND(1), THOUSAND(2), THOUSAND(3), THOUSAND(4),
    THOUSAND(5), THOUSAND(6), THOUSAND(7), THOUSAND(8), THOUSAND(9)};
/* clang-format on */

char *mt_print_from_1e8(char *out, uint64_t value) {
    const uint64_t upper = value / MT_E8;
    if (upper < MT_E8) {
        out = mt_print_below_1e8(out, (uint32_t)upper);
    } else {
        out = mt_print_below_1e8(out, (uint32_t)(upper / MT_E8));
        mt_store_digits(out, mt_eight_digits((uint32_t)(upper % MT_E8)));
        out += 8;
    }
    mt_store_digits(out, mt_eight_digits((uint32_t)(value % MT_E8)));
    return out + 8;
}
