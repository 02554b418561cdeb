/* The sRGB curve, against the standard's formula on libm. */
#include "base/math/srgb.h"
#include "support/testing.h"

#include <math.h>

static void follows_the_standard_both_ways(void **state) {
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        const double x = random_between(&seed, -0.1, i % 2 ? 1 : 300);
        const double linear = x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
        assert_near(mt_srgb_to_linear(x), linear, 1e-14 * fmax(linear, 1));
        assert_near(mt_srgb_from_linear(linear), x, 1e-7);
    }
    assert_true(mt_srgb_to_linear(1) == 1 && mt_srgb_from_linear(1) == 1);
    assert_true(isnan(mt_srgb_to_linear(NAN)) && isinf(mt_srgb_from_linear(INFINITY)));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(follows_the_standard_both_ways)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
