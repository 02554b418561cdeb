/* Rigs and clips from arrays, binding by name, and the separate steps of posing. */
#include "support/figures.h"

#include <meshtool/meshtool.h>

#define HALF_ROOT 0.70710678F

static const float times[] = {0, 2};
static const float moves[] = {0, 0, 0, 4, 0, 0};
static const float turns[] = {0, 0, 0, 1, 0, 0, HALF_ROOT, HALF_ROOT};

/* The hand is 1 along X from the arm, which is turned a quarter about Z. */
static int make_arm(void **state) {
    const mt_joint joints[] = {{.name = "rig:hand", .parent = 1, .rest.translation = {1, 0, 0}},
                               {.name = "arm", .parent = MT_NONE, .rest.rotation = {0, 0, 1, 1}}};
    const char *morphs[] = {"smile", "smile"};
    return mt_rig_build(&(mt_rig_data){joints, 2, morphs, 2}, NULL, (mt_rig **)state);
}

static int free_arm(void **state) {
    mt_rig_free(*state);
    return 0;
}

static mt_status add(mt_rig *rig, mt_clip_data data, diagnostic_log *log, mt_bind_result *result) {
    mt_clip *clip;
    mt_context *context = log_begin(log);
    context->notes = true;
    MT_TRY(mt_clip_build(&data, context, &clip));
    const mt_status status = mt_rig_add_clip(rig, clip, NULL, context, result);
    mt_clip_free(clip);
    return status;
}

static void tracks_bind_without_prefixes_and_are_counted(void **state) {
    const mt_clip_track tracks[] = {
        {"A|B:hand", MT_CHANNEL_TRANSLATION, 2, times, moves, MT_LINEAR},
        {"other:arm", MT_CHANNEL_TRANSLATION, 2, times, moves, MT_LINEAR},
        {"arm", MT_CHANNEL_ROTATION, 2, times, turns, MT_STEP},
        {"smile", MT_CHANNEL_MORPH, 2, times, FLOATS(0, 1), MT_LINEAR}};
    const mt_clip_data data = {"wave", tracks, 4, NULL, false};
    diagnostic_log log;
    mt_bind_result result;
    assert_ok(add(*state, data, &log, &result));
    assert_int_equal(result.bound_tracks, 3);
    assert_logged(&log, "unbound-name", "'other:arm'");
    assert_logged(&log, "bound-tracks", "3 of the 4 tracks");

    mt_transform locals[2];
    float weights[2];
    assert_ok(mt_rig_sample(*state, 0, 0.5, locals, weights, NULL));
    assert_floats_near(locals[0].translation, FLOATS(1, 0, 0), 3, 0);
    assert_floats_near(locals[1].translation, FLOATS(0, 0, 0), 3, 0);
    assert_floats_near(locals[1].rotation, FLOATS(0, 0, 0, 1), 4, 0);
    assert_floats_near(weights, FLOATS(0.25F, 0.25F), 2, 0);

    assert_ok(add(*state, data, &log, &result));
    assert_string_equal(mt_rig_animation_name(*state, result.animation), "wave#1");
}

static void relative_clips_and_poses_go_on_top_of_rest(void **state) {
    const mt_clip_track tracks[] = {{"hand", MT_CHANNEL_TRANSLATION, 2, times, moves, MT_LINEAR},
                                    {"arm", MT_CHANNEL_ROTATION, 2, times, turns, MT_LINEAR}};
    diagnostic_log log;
    mat4s got[2];
    assert_ok(add(*state, (mt_clip_data){NULL, tracks, 2, NULL, true}, &log, NULL));
    pose_joints(*state, 2, got);
    assert_floats_near(got[0].raw[3], FLOATS(-5, 0, 0), 3, 1e-5);

    const mt_input file = text_input(
        "a.json",
        "{\"poses\": [{\"relative\": true, \"joints\": {\"arm\": {\"euler\": [0, 0, 180], "
        "\"scale\": [2, 2, 2]}, \"rig:hand\": {\"translation\": [2, 0, 0]}}}]}");
    mt_poses *poses;
    assert_ok(mt_poses_create(*state, NULL, &poses));
    assert_ok(mt_poses_read(poses, &file, NULL));
    assert_ok(mt_poses_evaluate_joints(poses, 0, 1, (float *)got, NULL));
    assert_floats_near(got[0].raw[3], FLOATS(0, -6, 0), 3, 1e-5);
    mt_poses_free(poses);
}

static void bad_arrays_and_strangers_are_refused(void **state) {
    const struct {
        mt_clip_track track;
        const char *code, *words;
    } cases[] = {
        {{"leg", MT_CHANNEL_SCALE, 2, times, moves, MT_LINEAR}, "nothing-bound", "no 'leg'"},
        {{"arm", MT_CHANNEL_SCALE, 2, FLOATS(1, 0), moves, MT_LINEAR}, "bad-pose", "in order"},
        {{"arm", MT_CHANNEL_SCALE, 1, FLOATS(-1), moves, MT_LINEAR}, "bad-pose", "not negative"},
        {{"arm", MT_CHANNEL_MORPH, 1, times, FLOATS(NAN), MT_LINEAR}, "bad-pose", "not finite"},
        {{"arm", MT_CHANNEL_SCALE, 0, times, moves, MT_LINEAR}, "bad-pose", "a key"}};
    diagnostic_log log;
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        const mt_clip_data data = {.tracks = &cases[i].track, .track_count = 1};
        assert_int_equal(add(*state, data, &log, NULL), MT_INVALID_INPUT);
        assert_logged(&log, cases[i].code, cases[i].words);
    }
    assert_int_equal(mt_rig_animation_count(*state), 0);

    const mt_joint cycle[] = {{.name = "a", .parent = 1}, {.name = "b"}};
    mt_rig *rig;
    assert_int_equal(mt_rig_build(&(mt_rig_data){cycle, 2, NULL, 0}, log_begin(&log), &rig),
                     MT_INVALID_INPUT);
    assert_logged(&log, "bad-rig", "cycle");
    assert_null(rig);
}

static void other_bone_lengths_draw_a_warning(void **state) {
    mt_clip *clip = make_step();
    for (int scale = 1; scale <= 2; scale++) {
        mt_rig *rig = make_figure((figure_shape){.scale = (float)scale});
        diagnostic_log log;
        assert_ok(mt_rig_add_clip(rig, clip, NULL, log_begin(&log), NULL));
        assert_int_equal(log_find(&log, "other-skeleton") != NULL, scale == 2);
        mt_rig_free(rig);
    }
    mt_clip_free(clip);
}

static void blending_goes_part_of_the_way(void **state) {
    mt_transform a = MT_IDENTITY_TRANSFORM;
    const mt_transform b = {{4, 0, 0}, {0, 0, 1, 0}, {3, 3, 3}};
    mt_blend_transforms(&a, &b, 1, 0.5F, &a);
    assert_floats_near(a.translation, FLOATS(2, 0, 0), 3, 0);
    assert_floats_near(a.rotation, FLOATS(0, 0, HALF_ROOT, HALF_ROOT), 4, 1e-6);
    assert_floats_near(a.scale, FLOATS(2, 2, 2), 3, 0);
}

static void the_steps_agree_with_a_list_of_poses_when_placed(void **state) {
    enum { JOINTS = 9 };
    for (uint64_t seed = 1; seed < 20; seed += 2) {
        uint64_t random = seed;
        mt_rig *rig = random_rig(&random, JOINTS);
        mt_rig_place(rig, &(mt_axis_map){{2, 0, 1}, {2, -2, 2}, {1, 2, 3}});
        mt_transform locals[JOINTS];
        float stepped[16 * JOINTS], listed[2][16 * JOINTS];
        mat4s joints[JOINTS];
        assert_ok(mt_rig_sample(rig, 0, 0.3, locals, NULL, NULL));
        mt_rig_palette(rig, locals, stepped);
        mt_poses *poses;
        assert_ok(mt_poses_create(rig, NULL, &poses));
        assert_ok(mt_poses_add_time(poses, 0, 0.3, NULL));
        assert_ok(mt_poses_add_palette(poses, stepped, NULL, NULL));
        assert_ok(mt_poses_evaluate(poses, 0, 2, listed[0], NULL, NULL));
        assert_floats_near(listed[0], stepped, MT_LENGTH(stepped), 2e-3);
        assert_floats_near(listed[1], stepped, MT_LENGTH(stepped), 2e-3);
        pose_joints(rig, 0.3, joints);
        for (size_t i = 0; i < JOINTS; i++) {
            const mt_joint placed = mt_rig_placed_joint(rig, i);
            const mat4s skin = mt_affine_multiply(joints[i], mt_mat4_load(placed.inverse_bind));
            assert_floats_near((const float *)skin.raw, stepped + 16 * i, 16, 2e-3);
        }
        mt_poses_free(poses);
        mt_rig_free(rig);
    }
}

static void a_scene_gains_a_clip_and_keeps_its_nodes(void **state) {
    const mt_input file = text_input(
        "a.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": "
                  "[{\"children\": [1], \"translation\": [0, 7, 0]}, {\"name\": \"hand\"}]}");
    const mt_clip_track track = {"hand", MT_CHANNEL_TRANSLATION, 2, times, moves, MT_LINEAR};
    mt_scene *scene;
    mt_clip *clip;
    mt_model *model;
    assert_ok(mt_scene_read(&file, NULL, NULL, &scene));
    assert_ok(mt_clip_build(&(mt_clip_data){"go", &track, 1, NULL, false}, NULL, &clip));
    assert_ok(mt_scene_add_clip(scene, clip, NULL, NULL, NULL));
    assert_ok(mt_scene_add_clip(scene, clip, NULL, NULL, NULL));
    assert_ok(mt_scene_hold_in_place(scene, 0, NULL));
    assert_ok(mt_scene_flatten(scene, NULL, &model));
    const mt_rig *rig = mt_model_rig(model);
    const uint32_t hand = mt_names_find(&rig->joint_names, "hand", 4);
    mt_transform locals[2];
    assert_ok(mt_rig_sample(rig, 0, 1, locals, NULL, NULL));
    assert_floats_near(locals[hand].translation, FLOATS(0, 0, 0), 3, 0);
    mat4s got[2];
    pose_joints(rig, 1, got);
    assert_floats_near(got[hand].raw[3], FLOATS(2, 7, 0), 3, 0);
    mt_model_free(model);
    mt_clip_free(clip);
}

#define with_arm(test) cmocka_unit_test_setup_teardown(test, make_arm, free_arm)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_arm(tracks_bind_without_prefixes_and_are_counted),
        with_arm(relative_clips_and_poses_go_on_top_of_rest),
        with_arm(bad_arrays_and_strangers_are_refused),
        cmocka_unit_test(other_bone_lengths_draw_a_warning),
        cmocka_unit_test(blending_goes_part_of_the_way),
        cmocka_unit_test(the_steps_agree_with_a_list_of_poses_when_placed),
        cmocka_unit_test(a_scene_gains_a_clip_and_keeps_its_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
