/* The number parser, held to libc's. */
#include "base/array.h"
#include "base/text/number_parse.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>

static void check_against_libc(const char *text) {
    char *expected_end;
    const double expected = strtod(text, &expected_end);
    const float expected_float = strtof(text, NULL);
    double actual = NAN;
    float actual_float = NAN;
    assert_ptr_equal(mt_parse_double(text, text + strlen(text), &actual), expected_end);
    assert_ptr_equal(mt_parse_float(text, text + strlen(text), &actual_float), expected_end);
    if (actual != expected || actual_float != expected_float ||
        !signbit(actual) != !signbit(expected)) {
        fail_msg("%s gave %a and %a", text, actual, (double)actual_float);
    }
}

static void reads_every_form(void **state) {
    static const char *const texts[] = {"0",
                                        "-0",
                                        "+1",
                                        ".5",
                                        "5.",
                                        "-.0",
                                        "1E+02",
                                        "1.e2",
                                        "50e-001",
                                        "001",
                                        "1e",
                                        "1e+",
                                        "1.5.5",
                                        "3.1+e2",
                                        "1,5",
                                        "1.#",
                                        "2.#INF",
                                        "1e-400",
                                        "1e400",
                                        "0e999999999999999999999999",
                                        "1e-999999999999999999999999",
                                        "9007199254740993",
                                        "18446744073709551616",
                                        "4.9406564584124654e-324",
                                        "2.4703282292062327e-324",
                                        "2.2250738585072011e-308",
                                        "1.7976931348623157e308",
                                        "7.038531e-26",
                                        "7.0064923216240854e-46",
                                        "3.4028235677973366e38",
                                        "0.99999999999999999999",
                                        "0.000000000000000000000000000000000000012345678901234567",
                                        "inf",
                                        "-Infinity",
                                        "INFO"};
    for (size_t i = 0; i < MT_LENGTH(texts); i++) {
        check_against_libc(texts[i]);
    }
}

static void reads_spellings_of_nan(void **state) {
    static const char *const texts[] = {"nan",         "-NaN",      "-nan(ind)", "1.#QNAN",
                                        "1.#QNAN0",    "-1.#IND00", "1.#QO",     "1.#IND00e+000",
                                        "nan(0x8000)", "nan(snan)", "NaNQ"};
    double value = 0;
    for (size_t i = 0; i < MT_LENGTH(texts); i++) {
        const char *end = texts[i] + strlen(texts[i]);
        assert_ptr_equal(mt_parse_double(texts[i], end, &value), end);
        assert_true(isnan(value));
    }
    const char *infinite = "-1.#INF00";
    assert_ptr_equal(mt_parse_double(infinite, infinite + 9, &value), infinite + 9);
    assert_true(value == -INFINITY);
}

static void refuses_other_text_and_stops_at_the_end(void **state) {
    static const char *const texts[] = {"", "-", ".", "+.", "e5", " 1", "--1", "na"};
    float value = 0;
    for (size_t i = 0; i < MT_LENGTH(texts); i++) {
        assert_null(mt_parse_float(texts[i], texts[i] + strlen(texts[i]), &value));
    }
    const char *text = "12.5e10";
    assert_ptr_equal(mt_parse_float(text, text + 5, &value), text + 4);
    assert_near(value, 12.5, 0);
}

static void agrees_on_random_digits(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        char text[64];
        const uint32_t length = 2 + random_below(&seed, 26);
        for (uint32_t k = 0; k < length; k++) {
            text[k] = (char)('0' + random_below(&seed, 10));
        }
        text[random_below(&seed, length)] = '.';
        const int range = i % 8 ? 70 : 340;
        snprintf(text + length, 16, "e%d", (int)random_below(&seed, 2 * range) - range);
        check_against_libc(text);
    }
}

/* Halfway points, in full and cut short, and then a hair above. */
static void agrees_near_ties(void **state) {
    uint64_t seed = 2;
    for (int i = 0; i < 4000; i++) {
        const double low = ldexp(random_between(&seed, 1, 2), (int)random_below(&seed, 200) - 120);
        const long double tie = i % 2 ? ((long double)low + nextafter(low, INFINITY)) / 2
                                      : ((double)(float)low + nextafterf((float)low, INFINITY)) / 2;
        char text[1024];
        snprintf(text, sizeof text, "%.*Le", 15 + (int)random_below(&seed, 10), tie);
        check_against_libc(text);
        const int length = snprintf(text, sizeof text, "%.900Lf", tie);
        check_against_libc(text);
        text[length - 1] = '1';
        check_against_libc(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_form),
        cmocka_unit_test(reads_spellings_of_nan),
        cmocka_unit_test(refuses_other_text_and_stops_at_the_end),
        cmocka_unit_test(agrees_on_random_digits),
        cmocka_unit_test(agrees_near_ties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
