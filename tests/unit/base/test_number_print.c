/* The printers against the C library's printf, strtod and strtof. */
#include "base/text/number_print.h"
#include "support/testing.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Exactly as large as promised, so that a sanitizer sees any write past it. */
static char text[MT_NUMBER_TEXT_MAX];

static const char *ended(char *end) {
    *end = '\0';
    return text;
}

static double read_back(const char *number, bool single) {
    const double value = single ? strtof(number, NULL) : strtod(number, NULL);
#ifdef __MINGW32__ /* its strtod rounds up to a power of two too early */
    if (!single && fabs(frexp(value, &(int){0})) == 0.5) {
        return (double)strtold(number, NULL);
    }
#endif
    return value;
}

static int significant_digits(const char *number) {
    int count = 0;
    int without_closing_zeros = 0;
    for (const char *at = number + strspn(number, "-0."); *at && *at != 'e'; at++) {
        count += *at != '.';
        without_closing_zeros = *at > '0' ? count : without_closing_zeros;
    }
    return without_closing_zeros;
}

static void check_shortest(double value, bool single) {
    if (!isfinite(value) || value == 0) {
        return;
    }
    ended(single ? mt_print_float(text, (float)value) : mt_print_double(text, value));
    assert_true(read_back(text, single) == value);
    const int digits = significant_digits(text);
    char other[64];
    if (digits > 1) {
        snprintf(other, sizeof other, "%.*e", digits - 2, value);
        if (read_back(other, single) == value) {
            fail_msg("%s is shorter than %s", other, text);
        }
    }
    snprintf(other, sizeof other, "%.*e", digits - 1, value);
    if (read_back(other, single) == value) {
        assert_true(strtold(other, NULL) == strtold(text, NULL));
    }
}

static void the_notation_is_plain_within_its_range(void **state) {
    static const char *const spellings[] = {"0",
                                            "-0",
                                            "1",
                                            "-12.5",
                                            "0.1",
                                            "1234567",
                                            "0.00000001",
                                            "0.000000015",
                                            "9e-9",
                                            "-1.5e-9",
                                            "1.25e21",
                                            "1e38",
                                            "10000000",
                                            "100000000",
                                            "0.0001234",
                                            "inf",
                                            "-inf",
                                            "nan",
                                            "100000000000000000000"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        assert_string_equal(ended(mt_print_double(text, strtod(spellings[i], NULL))), spellings[i]);
        assert_string_equal(ended(mt_print_float(text, strtof(spellings[i], NULL))), spellings[i]);
    }
    assert_string_equal(ended(mt_print_double(text, 0.1 + 0.2)), "0.30000000000000004");
    assert_string_equal(ended(mt_print_double(text, 1e23)), "1e23");
    assert_string_equal(ended(mt_print_double(text, DBL_TRUE_MIN)), "5e-324");
    assert_string_equal(ended(mt_print_double(text, -DBL_MAX)), "-1.7976931348623157e308");
}

static void every_power_of_two_and_its_neighbours_are_shortest(void **state) {
    for (int exponent = -1074; exponent < 1024; exponent++) {
        const double power = ldexp(1, exponent);
        check_shortest(power, false);
        check_shortest(nextafter(power, 0), false);
        check_shortest(nextafter(power, INFINITY), false);
        check_shortest((float)power, true);
        check_shortest(nextafterf((float)power, 0), true);
        check_shortest(nextafterf((float)power, INFINITY), true);
    }
}

static void random_numbers_are_shortest(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        const union {
            uint64_t bits;
            double wide;
            float narrow;
        } any = {random_bits(&seed)};
        const double usual =
            ldexp(random_between(&seed, -1, 1), (int)random_below(&seed, 100) - 45);
        check_shortest(any.wide, false);
        check_shortest(any.narrow, true);
        check_shortest(usual, false);
        check_shortest((float)usual, true);
        check_shortest(round(usual * 1e6) / 1e6, false);
    }
}

static void whole_numbers_match_printf(void **state) {
    uint64_t seed = 2;
    char expected[32];
    for (int i = 0; i < 5000; i++) {
        const uint64_t value = i == 0 ? UINT64_MAX : random_bits(&seed) >> i % 64;
        snprintf(expected, sizeof expected, "%" PRIu64, value);
        assert_string_equal(ended(mt_print_unsigned(text, value)), expected);
    }
}

static void fixed_decimals_match_printf(void **state) {
    uint64_t seed = 3;
    char expected[64];
    for (int i = 0; i < 20000; i++) {
        const unsigned decimals = random_below(&seed, MT_MAX_DECIMALS + 1);
        /* Short binary fractions are the ties. */
        const double value =
            i % 2 ? ldexp(random_between(&seed, -1, 1), (int)random_below(&seed, 140) - 76)
                  : ldexp(random_below(&seed, 4000), -(int)random_below(&seed, 12));
        snprintf(expected, sizeof expected, "%.*f", (int)decimals, value);
        const bool signed_zero = expected[0] == '-' && strtod(expected, NULL) == 0;
        assert_string_equal(ended(mt_print_fixed(text, value, decimals)), expected + signed_zero);
    }
    assert_string_equal(ended(mt_print_fixed(text, 9.9996, 3)), "10.000");
    assert_string_equal(ended(mt_print_fixed(text, DBL_TRUE_MIN, 2)), "0.00");
    assert_string_equal(ended(mt_print_fixed(text, -1e300, 2)), "-1e300");
}

static void a_float_stands_for_its_shortest_text(void **state) {
    assert_true(mt_float_as_decimal(0.1f) == 0.1);
    assert_true(mt_float_as_decimal(-3.3e-30f) == -3.3e-30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_notation_is_plain_within_its_range),
        cmocka_unit_test(every_power_of_two_and_its_neighbours_are_shortest),
        cmocka_unit_test(random_numbers_are_shortest),
        cmocka_unit_test(whole_numbers_match_printf),
        cmocka_unit_test(fixed_decimals_match_printf),
        cmocka_unit_test(a_float_stands_for_its_shortest_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
