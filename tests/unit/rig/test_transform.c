/* Quaternions and matrices, against their definitions in libm's trigonometry. */
#include "rig/rotation.h"
#include "support/rigs.h"

static void slerp_matches_its_definition(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        versors from, to;
        random_rotation(&seed, from.raw);
        random_rotation(&seed, to.raw);
        const float t = (float)random_between(&seed, 0, 1);
        const double dot = glms_quat_dot(from, to), angle = acos(fabs(dot));
        const versors blend = mt_quat_slerp(from, to, t);
        for (int i = 0; i < 4; i++) {
            const double sum =
                sin((1 - t) * angle) * from.raw[i] + copysign(sin(t * angle), dot) * to.raw[i];
            assert_near(blend.raw[i], sum / sin(angle), 3e-7);
        }
    }
}

static void slerp_to_the_negated_quaternion_stays_put(void **state) {
    const versors blend =
        mt_quat_slerp(glms_quat_init(0.6F, 0, 0, 0.8F), glms_quat_init(-0.6F, 0, 0, -0.8F), 0.5F);
    assert_floats_near(blend.raw, FLOATS(0.6F, 0, 0, 0.8F), 4, 1e-7);
}

static void a_power_multiplies_the_shorter_angle(void **state) {
    const versors long_way = mt_quat_about(mt_axis_vector(1), 2 * MT_PI - 0.5);
    const versors turn = mt_quat_power(long_way, -3);
    assert_floats_near(turn.raw, FLOATS(0, sinf(0.75F), 0, cosf(0.75F)), 4, 1e-6);
}

static void euler_angles_turn_about_x_then_y_then_z(void **state) {
    mt_transform transform = MT_IDENTITY_TRANSFORM;
    mt_quat_store(transform.rotation, mt_quat_of_euler(FLOATS(90, 90, 180)));
    /* y goes to z, then x, then -x. */
    const mat4s matrix = mt_transform_matrix(&transform);
    assert_floats_near(matrix.raw[1], FLOATS(-1, 0, 0), 3, 1e-6);
    assert_floats_near(matrix.raw[0], FLOATS(0, 0, -1), 3, 1e-6);
}

static void a_quarter_turn_is_exact(void **state) {
    const mt_transform transform = {{1, 2, 3}, {0, 0, 0.70710678F, 0.70710678F}, {2, 3, 4}};
    const mat4s matrix = mt_transform_matrix(&transform);
    assert_floats_near((const float *)matrix.raw,
                       FLOATS(0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1), 16, 1e-15);
}

static void mirrored_and_flattened_matrices_split_and_join_again(void **state) {
    static const float scales[] = {0, -2, 0.5F, 1};
    uint64_t seed = 2;
    for (int round = 0; round < 640; round++) {
        mt_transform original = {
            {1, 2, 3}, .scale = {scales[round % 4], scales[round / 4 % 4], scales[round / 16 % 4]}};
        random_rotation(&seed, original.rotation);
        const mat4s matrix = mt_transform_matrix(&original);
        mt_transform split;
        assert_true(mt_transform_of_matrix(matrix, &split));
        const mat4s joined = mt_transform_matrix(&split);
        assert_floats_near((const float *)joined.raw, (const float *)matrix.raw, 16, 2e-6);
    }
}

static void shear_is_noticed(void **state) {
    mat4s matrix = glms_mat4_identity();
    matrix.raw[1][0] = 0.01F;
    mt_transform split;
    assert_false(mt_transform_of_matrix(matrix, &split));
    assert_floats_near(split.scale, FLOATS(1, 1, 1), 3, 1e-6);
}

static void an_inverse_undoes_a_matrix_however_small(void **state) {
    mt_transform transform = {{0}, {0.5F, 0.5F, 0.5F, 0.5F}, {1e-20F, 2e-20F, -1e-20F}};
    mat4s inverse;
    assert_true(mt_affine_invert(mt_transform_matrix(&transform), &inverse));
    const mat4s product = mt_affine_multiply(inverse, mt_transform_matrix(&transform));
    const mat4s identity = glms_mat4_identity();
    assert_floats_near((const float *)product.raw, (const float *)identity.raw, 16, 1e-6);
    transform.scale[1] = 0;
    assert_false(mt_affine_invert(mt_transform_matrix(&transform), &inverse));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slerp_matches_its_definition),
        cmocka_unit_test(slerp_to_the_negated_quaternion_stays_put),
        cmocka_unit_test(a_power_multiplies_the_shorter_angle),
        cmocka_unit_test(euler_angles_turn_about_x_then_y_then_z),
        cmocka_unit_test(a_quarter_turn_is_exact),
        cmocka_unit_test(mirrored_and_flattened_matrices_split_and_join_again),
        cmocka_unit_test(shear_is_noticed),
        cmocka_unit_test(an_inverse_undoes_a_matrix_however_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
