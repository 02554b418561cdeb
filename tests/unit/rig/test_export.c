/* Placing a rig, copying it for writers, and baking poses: none may change what a pose does. */
#include "mesh/model.h"
#include "support/rigs.h"

enum { JOINTS = 9, LAST_FRAME = 8, MATRICES = JOINTS * (LAST_FRAME + 1) };

static float *palettes_of_frames(const mt_rig *rig) {
    mt_poses *poses = frames_of(rig, LAST_FRAME);
    float *palettes = palettes_of(poses, NULL);
    mt_poses_free(poses);
    return palettes;
}

/* Applies one of the 48 signed swaps of axes, with a scale and a translation. */
static mat4s place(mt_rig *rig, int choice) {
    const int first = choice % 3, second = (first + 1 + choice / 3 % 2) % 3;
    mt_axis_map map = {.sources = {first, second, 3 - first - second}, .offsets = {1, -2, 0.5}};
    mat4s matrix = {.m33 = 1};
    for (int row = 0; row < 3; row++) {
        map.factors[row] = choice / 6 >> row & 1 ? -1.5 : 1.5;
        matrix.raw[map.sources[row]][row] = (float)map.factors[row];
        matrix.raw[3][row] = (float)map.offsets[row];
    }
    mt_rig_place(rig, &map);
    return matrix;
}

static void a_placed_rig_and_its_copy_move_placed_vertices_alike(void **state) {
    uint64_t seed = 5;
    for (int choice = 0; choice < 48; choice++) {
        mt_rig *rig = random_rig(&seed, JOINTS), *copy;
        float *before = palettes_of_frames(rig);
        mat4s placement = place(rig, choice);
        if (choice % 2) {
            placement = glms_mat4_mul(place(rig, (int)random_below(&seed, 48)), placement);
        }
        assert_ok(mt_rig_copy_for_export(rig, NULL, &copy));
        assert_false(copy->placed);
        float *placed = palettes_of_frames(rig), *copied = palettes_of_frames(copy);
        for (size_t i = 0; i < MATRICES; i++) {
            const mat4s moved = glms_mat4_mul(placement, mt_mat4_load(before + 16 * i));
            const mat4s expected = glms_mat4_mul(moved, glms_mat4_inv(placement));
            assert_floats_near(placed + 16 * i, (const float *)expected.raw, 16, 1e-4);
            assert_floats_near(copied + 16 * i, (const float *)expected.raw, 16, 1e-4);
        }
        free(before);
        free(placed);
        free(copied);
        mt_rig_free(rig);
        mt_rig_free(copy);
    }
}

static mt_model *rigged_model(void) {
    uint64_t seed = 6;
    mt_model *model;
    assert_ok(mt_model_create("a.obj", &model));
    model->rig = random_rig(&seed, JOINTS);
    return model;
}

static void add_palette(mt_poses *poses, const float *palette) {
    mt_given_pose *pose;
    assert_ok(mt_poses_add_given(poses, NULL, &pose));
    assert_ok(mt_append(pose->palette, palette, 16 * JOINTS));
}

static void baked_frames_and_palettes_play_back(void **state) {
    for (int as_palettes = 0; as_palettes < 2; as_palettes++) {
        diagnostic_log log;
        mt_model *model = rigged_model();
        mt_poses *poses = frames_of(model->rig, LAST_FRAME);
        float *expected = palettes_of(poses, NULL);
        if (as_palettes) {
            mt_poses_truncate(poses, 0);
            for (size_t i = 0; i <= LAST_FRAME; i++) {
                add_palette(poses, expected + 16 * JOINTS * i);
            }
        }
        assert_ok(mt_model_add_animation(model, "baked", poses, 30, log_begin(&log)));
        assert_int_equal(log.count, 0);
        assert_string_equal(mt_rig_animation_name(model->rig, 1), "baked");
        assert_near(mt_rig_animation_duration(model->rig, 1), LAST_FRAME / 30.0, 0);
        float *actual = palettes_of_frames(model->rig);
        assert_floats_near(actual, expected, 16 * MATRICES, 2e-5);
        free(actual);
        free(expected);
        mt_poses_free(poses);
        mt_model_free(model);
    }
}

static void poses_at_rest_keep_one_track_and_shear_warns(void **state) {
    diagnostic_log log;
    mt_model *model = rigged_model();
    mt_poses *poses;
    assert_ok(mt_poses_create(model->rig, NULL, &poses));
    assert_ok(mt_poses_add_rest(poses));
    assert_ok(mt_model_add_animation(model, NULL, poses, 30, NULL));
    assert_int_equal(mt_count(model->rig->animations[1].tracks), 1);

    float *palette = palettes_of(poses, NULL);
    palette[1] += 0.5F;
    add_palette(poses, palette);
    assert_ok(mt_model_add_animation(model, "sheared", poses, 30, log_begin(&log)));
    assert_logged(&log, "lost-in-output", "shears");
    free(palette);
    mt_poses_free(poses);
    mt_model_free(model);
}

static void an_animation_needs_a_few_poses_of_the_models_own_rig(void **state) {
    mt_model *model = rigged_model(), *other = rigged_model();
    mt_poses *poses = frames_of(model->rig, MT_MAX_POSES - 1);
    assert_int_equal(mt_model_add_animation(other, "a", poses, 30, NULL), MT_BAD_REQUEST);
    assert_int_equal(mt_model_add_animation(model, "a", poses, 0, NULL), MT_BAD_REQUEST);
    assert_int_equal(mt_model_add_animation(model, "a", poses, 30, NULL), MT_INVALID_INPUT);
    mt_poses_truncate(poses, 0);
    assert_int_equal(mt_model_add_animation(model, "a", poses, 30, NULL), MT_INVALID_INPUT);
    assert_int_equal(mt_rig_animation_count(model->rig), 1);
    mt_poses_free(poses);
    mt_model_free(model);
    mt_model_free(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_placed_rig_and_its_copy_move_placed_vertices_alike),
        cmocka_unit_test(baked_frames_and_palettes_play_back),
        cmocka_unit_test(poses_at_rest_keep_one_track_and_shear_warns),
        cmocka_unit_test(an_animation_needs_a_few_poses_of_the_models_own_rig),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
