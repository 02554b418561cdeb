/* Reading and writing BVH. */
#include "mesh/model.h"
#include "support/figures.h"

#define ONE_BONE(channels)                                                                         \
    "HIERARCHY\nROOT a\n{\nOFFSET 1 2 3\nCHANNELS " channels "\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n"
#define FRAMES(count) "MOTION\nFrames: " count "\nFrame Time: 0.5\n"

static mt_status read_bvh(const char *text, diagnostic_log *log, mt_model **model) {
    const mt_input input = text_input("take.bvh", text);
    return mt_model_read(&input, NULL, log_begin(log), model);
}

static void assert_ends_at(const char *text, const float *point) {
    diagnostic_log log;
    mt_model *model;
    mat4s got[2];
    assert_ok(read_bvh(text, &log, &model));
    assert_int_equal(mt_rig_joint_count(model->rig), 2);
    pose_joints(model->rig, 0, got);
    assert_floats_near(got[1].raw[3], point, 3, 1e-6);
    mt_model_free(model);
}

static void the_last_rotation_applies_first_and_positions_replace_offsets(void **state) {
    assert_ends_at(ONE_BONE("2 Zrotation Xrotation") FRAMES("1") "90 90", FLOATS(1, 2, 4));
    assert_ends_at(ONE_BONE("2 Xrotation Zrotation") FRAMES("1") "90 90", FLOATS(0, 2, 3));
    assert_ends_at(ONE_BONE("2 Zrotation Yposition") FRAMES("1") "90 7", FLOATS(0, 7, 3));
    assert_ends_at(ONE_BONE("1 Yscale") FRAMES("1") "3", FLOATS(1, 5, 3));
}

static void dialects_are_read(void **state) {
    assert_ends_at("\xEF\xBB\xBFhierarchy\r\rroot Left Leg{channels 1 XPOSITION offset 1 2e0 .3e1 "
                   "end effector{offset 0 1 0}} motion frames :1\rframe time:0\r\r-4\x1A",
                   FLOATS(-4, 3, 3));
    diagnostic_log log;
    mt_model *model;
    assert_ok(read_bvh("HIERARCHY ROOT Left Leg {\n} ROOT Left Leg\n{ }", &log, &model));
    assert_string_equal(mt_rig_joint(model->rig, 1)->name, "Left Leg#1");
    assert_int_equal(mt_rig_animation_count(model->rig), 0);
    mt_model_free(model);

    assert_ok(read_bvh(ONE_BONE("1 Xposition") FRAMES("2") "1\n2\n3\n", &log, &model));
    assert_logged(&log, "repaired", "states 2 frames, but has 3");
    assert_string_equal(mt_rig_animation_name(model->rig, 0), "take");
    assert_near(mt_rig_animation_duration(model->rig, 0), 1, 0);
    mt_model_free(model);
}

static void faults_are_named_with_their_line(void **state) {
    static const struct {
        const char *text, *code, *words;
        int line;
    } cases[] = {
        {"v 0 0 0", "malformed", "HIERARCHY", 1},
        {"HIERARCHY\nROOT a\n{\n", "truncated", "closing brace", 4},
        {ONE_BONE("2 Xrotation"), "malformed", "a channel", 6},
        {ONE_BONE("10"), "too-large", "from 0 to 9", 5},
        {ONE_BONE("1 Xrotation") FRAMES("1e9"), "too-large", "10000000", 12},
        {ONE_BONE("1 Xrotation") FRAMES("2") "1\n2 3\n", "malformed", "should have 1", 15},
        {ONE_BONE("1 Xrotation") FRAMES("1") "nan\n", "malformed", "'nan'", 14},
        {ONE_BONE("1 Xrotation") FRAMES("5") "1\n", "truncated", "1 of its 5", 15},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        diagnostic_log log;
        mt_model *model;
        assert_int_equal(read_bvh(cases[i].text, &log, &model), MT_INVALID_INPUT);
        assert_int_equal(assert_logged(&log, cases[i].code, cases[i].words)->line, cases[i].line);
    }
}

static mt_model *written_and_read(mt_model *model) {
    mt_model *copy;
    assert_ok(mt_model_write(model, "out.bvh", NULL, NULL));
    assert_ok(mt_model_read(&(mt_input){.path = "out.bvh"}, NULL, NULL, &copy));
    return copy;
}

static void every_joint_of_a_placed_rig_keeps_its_path(void **state) {
    mt_model *model;
    mt_clip *clip = make_step();
    assert_ok(mt_model_create(NULL, &model));
    model->rig = make_figure((figure_shape){.arm_drop = 40, .axes = 3});
    assert_ok(mt_model_add_clip(model, clip, &(mt_bind_options){.retarget = true}, NULL, NULL));
    mt_rig_place(model->rig, &(mt_axis_map){{0, 2, 1}, {2, 2, 2}, {1, 0, 0}});
    mt_model *copy = written_and_read(model);
    assert_int_equal(mt_rig_joint_count(copy->rig), FIGURE_JOINTS);
    for (int frame = 0; frame <= 30; frame += 5) {
        mat4s want[FIGURE_JOINTS], got[FIGURE_JOINTS];
        pose_joints(model->rig, frame / 30.0, want);
        pose_joints(copy->rig, frame / 30.0, got);
        for (size_t i = 0; i < FIGURE_JOINTS; i++) {
            const char *name = model->rig->joints[i].name;
            const uint32_t same = mt_names_find(&copy->rig->joint_names, name, strlen(name));
            assert_floats_near(got[same].raw[3], want[i].raw[3], 3, 1e-4);
        }
    }
    mt_model_free(copy);
    mt_model_free(model);
    mt_clip_free(clip);
}

static void gimbal_lock_and_end_sites_survive(void **state) {
    diagnostic_log log;
    mt_model *model;
    assert_ok(
        read_bvh(ONE_BONE("3 Zrotation Xrotation Yrotation") FRAMES("1") "30 90 40", &log, &model));
    mt_model *copy = written_and_read(model);
    assert_int_equal(mt_rig_joint_count(copy->rig), 2);
    mat4s want[2], got[2];
    pose_joints(model->rig, 0, want);
    pose_joints(copy->rig, 0, got);
    assert_floats_near((float *)got, (float *)want, 32, 1e-5);
    mt_model_free(copy);
    mt_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_rotation_applies_first_and_positions_replace_offsets),
        cmocka_unit_test(dialects_are_read),
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(every_joint_of_a_placed_rig_keeps_its_path),
        cmocka_unit_test(gimbal_lock_and_end_sites_survive),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
