#include "base/math/trig.h"
#include "support/testing.h"

#include <math.h>

static void results_agree_with_libm(void **state) {
    uint64_t seed = 3;
    for (int i = 0; i < 20000; i++) {
        const double x = random_between(&seed, -50, 50);
        const double y = random_between(&seed, -50, 50);
        assert_near(mt_sin_cos_radians(x).sin, sin(x), 5e-16);
        assert_near(mt_sin_cos_radians(x).cos, cos(x), 5e-16);
        assert_near(mt_sin_cos_degrees(10 * x).sin, sin(x * M_PI / 18), 4e-15);
        assert_near(mt_atan2(y, x), atan2(y, x), 1e-15);
        assert_near(mt_acos(x / 50), acos(x / 50), 1e-15);
    }
}

static void right_angles_are_exact(void **state) {
    const double sines[] = {0, 1, 0, -1};
    for (int quarter = -8; quarter <= 8; quarter++) {
        assert_near(mt_sin_cos_degrees(90 * quarter).sin, sines[quarter & 3], 0);
        assert_near(mt_sin_cos_degrees(90 * quarter).cos, sines[(quarter + 1) & 3], 0);
    }
}

static void odd_arguments_have_answers(void **state) {
    assert_near(mt_acos(1.5), 0, 0);
    assert_near(mt_acos(-1.5), M_PI, 0);
    assert_near(mt_atan2(0, 0), 0, 0);
    assert_true(isnan(mt_acos(NAN)));
    assert_true(isnan(mt_sin_cos_radians(INFINITY).sin));
    assert_true(fabs(mt_sin_cos_radians(1e300).cos) <= 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_agree_with_libm),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(odd_arguments_have_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
