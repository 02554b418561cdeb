/* Rigs, pose lists and their palettes. */
#include "support/rigs.h"

enum { JOINTS = 40, FLOATS_PER_POSE = 16 * JOINTS };

static int make_rig(void **state) {
    uint64_t seed = 4;
    *state = random_rig(&seed, JOINTS);
    return 0;
}

static int free_rig(void **state) {
    mt_rig_free(*state);
    return 0;
}

/* With cglm's own functions, and no order of joints. */
static mat4s reference_matrix(const mt_rig *rig, uint32_t index) {
    mat4s matrix = glms_mat4_identity();
    for (; index != MT_NONE; index = rig->joints[index].parent) {
        const mt_transform *rest = &rig->joints[index].rest;
        mat4s local = glms_translate_make(mt_vec3_load(rest->translation));
        local = glms_quat_rotate(local, mt_quat_load(rest->rotation));
        matrix = glms_mat4_mul(glms_scale(local, mt_vec3_load(rest->scale)), matrix);
    }
    return matrix;
}

static void a_skin_matrix_is_the_chain_of_parents_times_the_inverse_bind(void **state) {
    const mt_rig *rig = *state;
    mt_poses *poses;
    float palette[FLOATS_PER_POSE], weight;
    assert_ok(mt_poses_create(rig, NULL, &poses));
    assert_ok(mt_poses_add_rest(poses));
    assert_ok(mt_poses_evaluate(poses, 0, 1, palette, &weight, NULL));
    for (uint32_t i = 0; i < JOINTS; i++) {
        const mat4s bind = mt_mat4_load(mt_rig_joint(rig, i)->inverse_bind);
        const mat4s expected = glms_mat4_mul(reference_matrix(rig, i), bind);
        assert_floats_near(palette + 16 * i, (const float *)expected.raw, 16, 1e-5);
    }
    assert_near(weight, 0.25, 0);
    mt_poses_free(poses);
}

static void a_frame_has_the_same_bits_in_any_range_on_any_thread(void **state) {
    mt_context threaded = {0};
    assert_ok(mt_pool_create(7, &threaded.pool));
    mt_poses *whole = frames_of(*state, 199), *parts;
    assert_ok(mt_poses_create(*state, NULL, &parts));
    assert_ok(mt_poses_add_frames(parts, 0, 30, 0, 6, NULL));
    assert_ok(mt_poses_add_time(parts, 0, 7.0 / 30, NULL));
    assert_ok(mt_poses_add_frames(parts, 0, 30, 8, 199, NULL));
    float *expected = palettes_of(whole, NULL), *actual = palettes_of(parts, &threaded);
    assert_memory_equal(actual, expected, 200 * sizeof(float[FLOATS_PER_POSE]));
    assert_ok(mt_poses_evaluate(parts, 13, 1, actual, NULL, NULL));
    assert_memory_equal(actual, expected + 13 * FLOATS_PER_POSE, sizeof(float[FLOATS_PER_POSE]));
    free(expected);
    free(actual);
    mt_poses_free(whole);
    mt_poses_free(parts);
    mt_pool_free(threaded.pool);
}

static void a_whole_clip_ends_on_its_last_whole_frame(void **state) {
    mt_rig *rig = *state;
    rig->animations[0].duration = 0.7F; /* a little under 21 frames */
    mt_poses *poses = frames_of(rig, MT_LAST_FRAME);
    assert_int_equal(mt_poses_count(poses), 22);
    assert_ok(mt_poses_add_frames(poses, 0, 10, 5, MT_LAST_FRAME, NULL));
    assert_int_equal(mt_poses_count(poses), 25);
    assert_int_equal(mt_poses_info(poses, 23).number, 6);
    assert_near(mt_poses_info(poses, 23).time, 0.6, 0);
    assert_null(mt_poses_info(poses, 25).name);
    mt_poses_free(poses);
}

static void a_long_clip_keeps_the_frame_of_its_last_key(void **state) {
    mt_rig *rig = *state;
    for (size_t last = 1; last < 100000; last += 7) {
        for (int half = 0; half < 2; half++) {
            rig->animations[0].duration = (float)(((double)last + 0.5 * half) / 30);
            mt_poses *poses = frames_of(rig, MT_LAST_FRAME);
            assert_int_equal(mt_poses_count(poses), last + 1);
            mt_poses_free(poses);
        }
    }
}

static void senseless_and_endless_ranges_are_refused(void **state) {
    diagnostic_log log;
    const mt_context *context = log_begin(&log);
    mt_poses *poses = frames_of(*state, MT_MAX_POSES - 2);
    assert_int_equal(mt_count(poses->spans), 1);
    assert_int_equal(mt_poses_add_frames(poses, 1, 30, 0, 0, context), MT_BAD_REQUEST);
    assert_int_equal(mt_poses_add_frames(poses, 0, NAN, 0, 0, context), MT_BAD_REQUEST);
    assert_int_equal(mt_poses_add_frames(poses, 0, 30, 2, 1, context), MT_BAD_REQUEST);
    assert_int_equal(mt_poses_add_time(poses, 0, INFINITY, context), MT_BAD_REQUEST);
    assert_int_equal(mt_poses_evaluate(poses, 5, SIZE_MAX, NULL, NULL, context), MT_BAD_REQUEST);
    assert_int_equal(mt_poses_add_frames(poses, 0, 1e9, 0, MT_LAST_FRAME, context),
                     MT_INVALID_INPUT);
    assert_logged(&log, "too-large", "'Walk' run past the limit of 10000000");
    assert_int_equal(mt_poses_add_frames(poses, 0, 30, 0, 1, context), MT_INVALID_INPUT);
    assert_logged(&log, "too-large", "at most 10000000 poses");
    assert_int_equal(mt_poses_count(poses), MT_MAX_POSES - 1);
    mt_poses_free(poses);
}

static void the_first_pose_that_overflows_is_named(void **state) {
    mt_rig *rig = *state;
    mt_track *steps = &rig->animations[0].tracks[0];
    assert_int_equal(steps->interpolation, MT_STEP);
    steps->values[3] = steps->values[6] = INFINITY; /* from 0.4 seconds on */
    diagnostic_log log;
    mt_poses *poses = frames_of(rig, 30);
    float palettes[31][FLOATS_PER_POSE];
    assert_int_equal(mt_poses_evaluate(poses, 0, 31, palettes[0], NULL, log_begin(&log)),
                     MT_INVALID_INPUT);
    assert_logged(&log, "bad-pose", "pose 12 ");
    mt_animation baked;
    assert_int_equal(mt_poses_bake(poses, "", 30, log_begin(&log), &baked), MT_INVALID_INPUT);
    assert_logged(&log, "bad-pose", "pose 12 ");
    mt_animation_clear(&baked);
    mt_poses_free(poses);
}

static void animations_are_found_by_name_and_then_by_index(void **state) {
    mt_rig *rig = *state;
    assert_ok(mt_push(rig->animations, (mt_animation){.name = strdup("0")}));
    diagnostic_log log;
    const mt_context *context = log_begin(&log);
    size_t found;
    assert_ok(mt_rig_find_animation(rig, "0", context, &found));
    assert_int_equal(found, 1);
    assert_ok(mt_rig_find_animation(rig, "00", context, &found));
    assert_int_equal(found, 0);
    assert_int_equal(mt_rig_find_animation(rig, "wakl", context, &found), MT_INVALID_INPUT);
    assert_logged(&log, "unknown-name", "did you mean 'Walk'?");
    assert_int_equal(mt_rig_find_animation(rig, "99999999999999999999999", context, &found),
                     MT_INVALID_INPUT);
    assert_logged(&log, "unknown-name", "the last is 1");
    assert_int_equal(mt_rig_find_animation(NULL, "Walk", context, &found), MT_INVALID_INPUT);
    assert_logged(&log, "unknown-name", "has none");
}

static void no_rig_is_an_empty_one(void **state) {
    mt_poses *poses;
    assert_ok(mt_poses_create(NULL, NULL, &poses));
    assert_ok(mt_poses_add_rest(poses));
    assert_ok(mt_poses_evaluate(poses, 0, 1, NULL, NULL, NULL));
    assert_null(mt_rig_joint(NULL, 0));
    assert_null(mt_rig_morph_name(NULL, 0));
    assert_null(mt_rig_animation_name(NULL, 0));
    assert_near(mt_rig_animation_duration(NULL, 0), 0, 0);
    mt_poses_free(poses);
}

static void the_longest_chain_sorts_and_no_joint_can_be_added(void **state) {
    diagnostic_log log;
    mt_rig *rig;
    assert_ok(mt_rig_create(&rig));
    for (uint32_t i = 0; i < MT_MAX_JOINTS; i++) {
        assert_ok(mt_rig_add_joint(rig, "j", i, MT_NOWHERE, NULL));
        rig->joints[i].parent = i + 1;
    }
    assert_string_equal(rig->joints[12].name, "j#12");
    assert_int_equal(mt_rig_add_joint(rig, "j", 0, MT_NOWHERE, log_begin(&log)), MT_INVALID_INPUT);
    assert_int_equal(mt_rig_finish(rig, MT_NOWHERE, &log.context), MT_INVALID_INPUT);
    assert_logged(&log, "too-large", "65535 joints");
    assert_logged(&log, "bad-rig", "joints[65534].parent");
    mt_last(rig->joints).parent = MT_NONE;
    assert_ok(mt_rig_finish(rig, MT_NOWHERE, NULL));
    assert_int_equal(rig->order[0], MT_MAX_JOINTS - 1);
    assert_int_equal(mt_last(rig->order), 0);
    mt_rig_free(rig);
}

#define rig_test(name) cmocka_unit_test_setup_teardown(name, make_rig, free_rig)

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_skin_matrix_is_the_chain_of_parents_times_the_inverse_bind),
        rig_test(a_frame_has_the_same_bits_in_any_range_on_any_thread),
        rig_test(a_whole_clip_ends_on_its_last_whole_frame),
        rig_test(a_long_clip_keeps_the_frame_of_its_last_key),
        rig_test(senseless_and_endless_ranges_are_refused),
        rig_test(the_first_pose_that_overflows_is_named),
        rig_test(animations_are_found_by_name_and_then_by_index),
        cmocka_unit_test(no_rig_is_an_empty_one),
        cmocka_unit_test(the_longest_chain_sorts_and_no_joint_can_be_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
