/* The table of weights. */
#include "mesh/weights.h"
#include "support/testing.h"

static void repeats_add_up_and_ties_go_to_the_lower_joint(void **state) {
    mt_joint_weight pairs[] = {{9, 1}, {7, 2}, {5, 1}, {7, 3}, {3, 1}, {8, 0}, {4, 1}};
    mt_weight_table table = {0};
    assert_ok(mt_weight_table_add(&table, pairs, MT_LENGTH(pairs), NULL));
    assert_int_equal(mt_weight_table_longest_row(&table), 5);
    assert_memory_equal(table.joints, ((uint16_t[]){7, 3, 4, 5, 9}), 5 * sizeof(uint16_t));
    assert_near(table.weights[0], 5.0 / 9, 1e-7);

    assert_int_equal(mt_weight_table_limit(&table, 4).count, 1);
    assert_int_equal(mt_influences_at(&table, 0).count, 4);
    assert_floats_near(table.weights, FLOATS(0.625F, 0.125F, 0.125F, 0.125F), 4, 1e-7);
    mt_weight_table_free(&table);
}

static void each_fault_warns_once_with_its_count(void **state) {
    static const float sums[] = {1, 0.99F, 1.01F, 0.98F, 0, 1.02F};
    mt_weight_faults faults = {0};
    mt_weight_table table = {0};
    for (size_t i = 0; i < MT_LENGTH(sums); i++) {
        assert_ok(mt_weight_table_add(&table, &(mt_joint_weight){2, sums[i]}, 1, &faults));
        assert_int_equal(mt_influences_at(&table, i).count, sums[i] > 0);
    }
    assert_floats_near(table.weights, FLOATS(1, 1, 1, 1, 1), 5, 0);
    diagnostic_log log;
    mt_weight_faults_report(&faults, MT_NOWHERE, log_begin(&log));
    assert_int_equal(log.count, 2);
    assert_int_equal(assert_logged(&log, "weight-sum", "vertex 3 ")->count, 2);
    assert_int_equal(assert_logged(&log, "unweighted-vertex", "vertex 4 ")->count, 1);
    mt_weight_table_free(&table);
}

static void the_order_of_the_weights_changes_no_bit(void **state) {
    uint64_t seed = 7;
    mt_weight_table table = {0};
    for (size_t count = 1; count <= 40; count++) {
        mt_joint_weight forwards[40], backwards[40];
        for (size_t i = 0; i < count; i++) {
            forwards[i] =
                (mt_joint_weight){random_below(&seed, 8), (float)random_between(&seed, 0, 3e38)};
            backwards[count - 1 - i] = forwards[i];
        }
        assert_ok(mt_weight_table_add(&table, forwards, count, NULL));
        assert_ok(mt_weight_table_add(&table, backwards, count, NULL));
    }
    for (uint32_t most = 8; most > 0; most--) {
        (void)mt_weight_table_limit(&table, most);
        for (size_t row = 0; row < mt_weight_row_count(&table); row += 2) {
            const mt_influences one = mt_influences_at(&table, row);
            assert_true(mt_same_influences(one, mt_influences_at(&table, row + 1)));
            assert_in_range(one.count, 1, most);
            double sum = 0;
            for (uint32_t i = 0; i < one.count; i++) {
                assert_true(i == 0 || one.weights[i] <= one.weights[i - 1]);
                sum += one.weights[i];
            }
            assert_near(sum, 1, 2e-7);
        }
    }
    mt_weight_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_add_up_and_ties_go_to_the_lower_joint),
        cmocka_unit_test(each_fault_warns_once_with_its_count),
        cmocka_unit_test(the_order_of_the_weights_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
