/* Reducing weights to four. */
#include "mesh/model.h"
#include "support/testing.h"

static void repeats_add_up_and_ties_go_to_the_lower_joint(void **state) {
    mt_joint_weight weights[] = {{9, 1}, {7, 2}, {5, 1}, {7, 3}, {3, 1}, {8, 0}, {4, 1}};
    mt_weight_faults faults = {0};
    const mt_influences kept = mt_influences_of(weights, MT_LENGTH(weights), 6, &faults);
    assert_memory_equal(kept.joints, ((uint16_t[]){7, 3, 4, 5}), sizeof kept.joints);
    assert_floats_near(kept.weights, FLOATS(0.625F, 0.125F, 0.125F, 0.125F), 4, 0);
    assert_int_equal(faults.dropped.count, 1);
    assert_int_equal(faults.bad_sum.first, 6);
}

static void each_fault_warns_once_with_its_count(void **state) {
    static const float sums[] = {1, 0.99F, 1.01F, 0.98F, 0, 1.02F};
    mt_weight_faults faults = {0};
    for (size_t i = 0; i < MT_LENGTH(sums); i++) {
        const mt_influences kept = mt_influences_of(&(mt_joint_weight){2, sums[i]}, 1, i, &faults);
        assert_floats_near(kept.weights, FLOATS(sums[i] > 0, 0, 0, 0), 4, 0);
        assert_int_equal(kept.joints[0], sums[i] > 0 ? 2 : 0);
    }
    diagnostic_log log;
    mt_weight_faults_report(&faults, MT_NOWHERE, log_begin(&log));
    assert_int_equal(log.count, 2);
    assert_int_equal(assert_logged(&log, "weight-sum", "vertex 3 ")->count, 2);
    assert_int_equal(assert_logged(&log, "unweighted-vertex", "vertex 4 ")->count, 1);
}

static void the_order_of_the_weights_changes_no_bit(void **state) {
    uint64_t seed = 7;
    for (size_t count = 1; count <= 40; count++) {
        mt_joint_weight forwards[40], backwards[40];
        for (size_t i = 0; i < count; i++) {
            forwards[i] =
                (mt_joint_weight){random_below(&seed, 8), (float)random_between(&seed, 0, 3e38)};
            backwards[count - 1 - i] = forwards[i];
        }
        const mt_influences one = mt_influences_of(forwards, count, 0, NULL);
        const mt_influences other = mt_influences_of(backwards, count, 0, NULL);
        assert_memory_equal(&one, &other, sizeof one);
        assert_near(one.weights[0] + one.weights[1] + one.weights[2] + one.weights[3], 1, 2e-7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_add_up_and_ties_go_to_the_lower_joint),
        cmocka_unit_test(each_fault_warns_once_with_its_count),
        cmocka_unit_test(the_order_of_the_weights_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
