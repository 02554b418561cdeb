/* What the command line cannot easily reach. tests/cli/test_gltf_*.py have the rest. */
#include "formats/gltf/write/keys.h"
#include "formats/gltf/write/writer.h"
#include "support/conversions.h"

static void a_glb_stops_short_of_4_gb(void **state) {
    diagnostic_log log;
    mt_gltf_writer writer = {.path = "a.glb", .context = log_begin(&log), .is_glb = true};
    uint32_t view;
    assert_ok(mt_gltf_check_size(&writer, UINT32_MAX));
    assert_int_equal(mt_gltf_add_view(&writer, "", (size_t)1 << 32, &view), MT_INVALID_INPUT);
    assert_logged(&log, "too-large", "4 GB");
    writer.is_glb = false;
    assert_ok(mt_gltf_check_size(&writer, UINT64_C(1) << 32));
}

static void add_track(mt_model *model, mt_track track, const float *times, const float *values) {
    assert_ok(mt_append(track.times, times, 2));
    assert_ok(mt_append(track.values, values, 2));
    assert_ok(mt_push(model->rig->animations[0].tracks, track));
}

/* features.glb's one morph follows a spline. Two more that change nothing join its mesh. */
static mt_model *three_morphs(void) {
    mt_model *model = load_file(SOURCE_ROOT "/tests/data/gltf/features.glb", NULL);
    for (int i = 0; i < 2; i++) {
        assert_ok(mt_push(model->morph_targets, (mt_morph_target){0}));
        assert_ok(mt_push(model->rig->morphs, (mt_morph){strdup("more"), 0.75F}));
    }
    return model;
}

static void assert_written_weights(mt_model *model, diagnostic_log *log, double time,
                                   const float *expected) {
    assert_ok(mt_model_write(model, "a.glb", NULL, log_begin(log)));
    mt_model_free(model);
    model = load_file("a.glb", NULL);
    mt_poses *poses;
    float palette[16 * 4];
    float weights[3];
    assert_int_equal(mt_rig_joint_count(model->rig), 3);
    assert_ok(mt_poses_create(model->rig, NULL, &poses));
    assert_ok(mt_poses_add_time(poses, 0, time, NULL));
    assert_ok(mt_poses_evaluate(poses, 0, 1, palette, weights, NULL));
    assert_floats_near(weights, expected, 3, 1e-6);
    mt_poses_free(poses);
    mt_model_free(model);
}

/* A quarter of the way along, the spline with slopes of 1 from 0 to 1 is at 0.25. */
static void morphs_without_keys_rest_beside_a_spline(void **state) {
    diagnostic_log log;
    assert_written_weights(three_morphs(), &log, 0.25, FLOATS(0.25F, 0.75F, 0.75F));
    assert_int_equal(log.count, 0);
}

static void morphs_with_different_keys_share_one_channel(void **state) {
    diagnostic_log log;
    mt_model *model = three_morphs();
    add_track(model,
              (mt_track){.channel = MT_CHANNEL_MORPH, .target = 1, .interpolation = MT_LINEAR},
              FLOATS(0.5F, 1), FLOATS(2, 4));
    assert_written_weights(model, &log, 0.75, FLOATS(0.75F, 3, 0.75F));
    assert_logged(&log, "lost-in-output", "morph curves");
}

static void sdef_is_warned_of_and_an_infinite_rig_refused(void **state) {
    diagnostic_log log;
    mt_model *model = three_morphs();
    assert_ok(mt_resize_zeroed(model->blendings, mt_count(model->positions)));
    model->blendings[0].blend = MT_BLEND_SDEF;
    assert_ok(mt_model_write(model, "b.glb", NULL, log_begin(&log)));
    assert_logged(&log, "lost-in-output", "SDEF");
    model->rig->joints[0].inverse_bind[12] = INFINITY;
    assert_int_equal(mt_model_write(model, "c.glb", NULL, log_begin(&log)), MT_INVALID_INPUT);
    assert_logged(&log, "cannot-represent", "too large");
    assert_false(file_exists("c.glb"));
    mt_model_free(model);
}

/* The curve is t cubed, whose value and slope are 0 at time 0, and 8 and 12 at time 2. */
static void a_spline_is_cut_at_time_zero(void **state) {
    mt_track track = {.channel = MT_CHANNEL_MORPH, .interpolation = MT_CUBIC_SPLINE};
    assert_ok(mt_append(track.times, FLOATS(-2, -1, 2), 3));
    assert_ok(mt_append(track.values, FLOATS(12, -8, 12, 3, -1, 3, 12, 8, 12), 9));
    mt_track cut;
    assert_ok(mt_gltf_fit_track(&track, &cut));
    assert_int_equal(mt_count(cut.times), 2);
    assert_floats_near(cut.times, FLOATS(0, 2), 2, 0);
    assert_floats_near(cut.values + 1, FLOATS(0, 0, 12, 8), 4, 1e-5);
    mt_release(track.times);
    mt_release(track.values);
    mt_release(cut.times);
    mt_release(cut.values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glb_stops_short_of_4_gb),
        cmocka_unit_test(a_spline_is_cut_at_time_zero),
        cmocka_unit_test(morphs_without_keys_rest_beside_a_spline),
        cmocka_unit_test(morphs_with_different_keys_share_one_channel),
        cmocka_unit_test(sdef_is_warned_of_and_an_infinite_rig_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
