/* Recognising humanoids, retargeting, and holding in place. */
#include "rig/humanoid/humanoid.h"
#include "rig/humanoid/labels.h"
#include "rig/rotation.h"
#include "support/figures.h"

enum { UNREAL = 1, NAMELESS = 8, MOST_JOINTS = FIGURE_JOINTS + 2 };

static const mt_bind_options retargeting = {.retarget = true};

static mt_rig *stepping(mt_rig *rig, const mt_bind_options *options) {
    mt_clip *clip = make_step();
    assert_ok(mt_rig_add_clip(rig, clip, options, NULL, NULL));
    mt_clip_free(clip);
    return rig;
}

static void pose_source(double seconds, mat4s *matrices) {
    mt_rig *source = stepping(make_figure((figure_shape){0}), NULL);
    pose_joints(source, seconds, matrices);
    mt_rig_free(source);
}

/* For a figure with the source's bone lengths, every joint's place is known. */
static void assert_moves_as_source(mt_rig *rig, float scale, const float turn[3]) {
    for (int quarter = 0; quarter <= 4; quarter++) {
        mat4s want[MOST_JOINTS], got[MOST_JOINTS];
        pose_source(quarter / 4.0, want);
        pose_joints(rig, quarter / 4.0, got);
        for (int i = 0; i < FIGURE_JOINTS; i++) {
            const vec3s point = glms_vec3_scale(
                glms_quat_rotatev(mt_quat_of_euler(turn), point_of(want[i])), scale);
            assert_floats_near(got[i].raw[3], point.raw, 3, 5e-3 * scale);
        }
    }
    mt_rig_free(rig);
}

static void add_joint(mt_rig *rig, const char *name, uint32_t parent, vec3s offset) {
    assert_ok(mt_rig_add_joint(rig, name, 0, MT_NOWHERE, NULL));
    mt_last(rig->joints).parent = parent;
    mt_vec3_store(mt_last(rig->joints).rest.translation, offset);
    assert_ok(mt_rig_finish(rig, MT_NOWHERE, NULL));
}

static void every_scheme_names_its_limbs(void **state) {
    static const int parts[] = {SHOULDER, ELBOW, WRIST, HIP, KNEE, ANKLE};
    for (int scheme = 0; namings[scheme].sides[0]; scheme++) {
        /* Turned so that the shape cannot help, unless it has to. */
        const float lean = scheme == NAMELESS ? 0 : 90;
        mt_rig *rig = make_figure((figure_shape){scheme, .turn = {0, 0, lean}});
        mt_joint_tree tree;
        mt_humanoid found = mt_humanoid_none();
        assert_ok(mt_joint_tree_init(&tree, rig));
        assert_ok(mt_humanoid_find(&tree, &found));
        for (int i = 0; i < 6; i++) {
            assert_int_equal(found.limbs[MT_LEFT][i / 3][i % 3], LEFT(parts[i]));
            assert_int_equal(found.limbs[MT_RIGHT][i / 3][i % 3], RIGHT(parts[i]));
        }
        assert_int_equal(found.hips, HIPS);
        assert_int_equal(found.chest, CHEST);
        assert_int_equal(found.head, HEAD);
        assert_int_equal(found.clavicles[MT_RIGHT], RIGHT(CLAVICLE));
        assert_int_equal(found.toes[MT_LEFT], LEFT(TOES));
        mt_joint_tree_clear(&tree);
        mt_rig_free(rig);
    }
}

static void helpers_are_no_limbs_and_fingers_are_told_apart(void **state) {
    static const char *const helpers[] = {"ik_foot_l", "thigh_twist_01_l", "MCH-shin.L", "左足ＩＫ",
                                          "左足D",     "LeftHandEnd",      "kneeIK.l"};
    for (size_t i = 0; i < MT_LENGTH(helpers); i++) {
        assert_int_equal(mt_label_of(helpers[i]).meanings, 0);
    }
    assert_int_equal(mt_label_of("LeftHandPinky2").finger, MT_LITTLE);
    assert_int_equal(mt_label_of("Bip01 R Finger21").finger, MT_MIDDLE);
    assert_int_equal(mt_label_of("右人指１").finger, MT_INDEX);
    assert_int_equal(mt_label_of("index_metacarpal_l").finger, MT_FINGERS);
    assert_int_equal(mt_label_of("leftThumbMetacarpal").finger, MT_THUMB);
}

static void rest_pose_axes_units_and_facing_make_no_difference(void **state) {
    uint64_t seed = 19;
    for (int i = 0; i < 36; i++) {
        figure_shape shape = {i % 9, (float)random_between(&seed, 0.01, 100),
                              .arm_drop = (float)random_between(&seed, -20, 70), .axes = i + 1};
        shape.turn[0] = i % 2 ? 90 : 0; /* Z up */
        shape.turn[i % 2 ? 2 : 1] = 90.0F * (float)random_below(&seed, 4);
        assert_moves_as_source(stepping(make_figure(shape), &retargeting), shape.scale, shape.turn);
    }
}

static void a_clip_from_an_odd_skeleton_comes_back_the_same(void **state) {
    const figure_shape odd = {UNREAL, 100, .arm_drop = 45, .turn = {90, 0, 180}, .axes = 7};
    mt_rig *between = stepping(make_figure(odd), &retargeting),
           *rig = make_figure((figure_shape){0});
    mt_clips *clips;
    assert_ok(mt_clips_of_rig(between, &clips));
    assert_ok(mt_rig_add_clip(rig, mt_clips_at(clips, 0), &retargeting, NULL, NULL));
    assert_moves_as_source(rig, 1, FLOATS(0, 0, 0));
    mt_clips_free(clips);
    mt_rig_free(between);
}

static void a_planted_foot_stays_put_on_other_proportions(void **state) {
    mt_rig *rig = stepping(make_figure((figure_shape){.wider_hips = 0.1F, .higher_knee = 0.12F}),
                           &retargeting);
    for (int frame = 0; frame <= 30; frame++) {
        mat4s got[MOST_JOINTS];
        pose_joints(rig, frame / 30.0, got);
        assert_floats_near(got[LEFT(ANKLE)].raw[3], FLOATS(0.2F, 0.1F, 0), 3, 2e-3);
        assert_near(glms_vec3_distance(point_of(got[RIGHT(HIP)]), point_of(got[RIGHT(KNEE)])), 0.33,
                    1e-5);
    }
    mt_rig_free(rig);
}

static void feet_that_hang_from_the_root_and_doubles_follow_the_leg(void **state) {
    mt_rig *rig = make_figure((figure_shape){.naming = UNREAL});
    rig->joints[RIGHT(ANKLE)].parent = MT_NONE;
    mt_vec3_store(rig->joints[RIGHT(ANKLE)].rest.translation, (vec3s){{-0.1F, 0.1F, 0}});
    add_joint(rig, "double", HIPS, (vec3s){{-0.1F, -0.5F, 0}});
    mat4s got[MOST_JOINTS];
    pose_joints(stepping(rig, &retargeting), 1, got);
    assert_floats_near((float *)got[FIGURE_JOINTS].raw, (float *)got[RIGHT(KNEE)].raw, 16, 1e-5);
    assert_moves_as_source(rig, 1, FLOATS(0, 0, 0));
}

static double degrees_between(mat4s a, mat4s b) {
    const float cosine = glms_quat_dot(mt_orientation_of(a), mt_orientation_of(b));
    return 2 * mt_acos(fabsf(cosine)) * 180 / MT_PI;
}

static void twist_joints_and_longer_spines_take_a_share(void **state) {
    mt_rig *rig = make_figure((figure_shape){.naming = UNREAL});
    add_joint(rig, "lowerarm_twist_01_l", LEFT(ELBOW), (vec3s){{0.125F, 0, 0}});
    rig->joints[SPINE].parent = FIGURE_JOINTS + 1;
    add_joint(rig, "spine_00", HIPS, glms_vec3_zero());
    mat4s want[MOST_JOINTS], got[MOST_JOINTS];
    pose_joints(stepping(rig, &retargeting), 1, got);
    pose_source(1, want);
    assert_near(degrees_between(got[LEFT(ELBOW)], got[FIGURE_JOINTS]), 60.0 / 2, 0.1);
    /* The first of three joints is two thirds of the way to the first of two. */
    assert_near(degrees_between(got[HIPS], got[FIGURE_JOINTS + 1]),
                degrees_between(want[HIPS], want[SPINE]) * 2 / 3, 0.1);
    mt_rig_free(rig);
}

static void a_written_map_changes_nothing_and_null_frees_a_joint(void **state) {
    const figure_shape shape = {.naming = NAMELESS};
    mt_joint_map *used, *read;
    assert_ok(mt_joint_map_create(&used));
    mt_rig *guessed =
        stepping(make_figure(shape), &(mt_bind_options){.retarget = true, .used_joint_map = used});
    assert_int_equal(mt_joint_map_count(used), FIGURE_JOINTS);
    assert_ok(mt_joint_map_write(used, "map.json", NULL, NULL));
    assert_ok(mt_joint_map_read(&(mt_input){.path = "map.json"}, NULL, &read));
    mt_rig *mapped = stepping(make_figure(shape), &(mt_bind_options){.joint_map = read});
    mat4s a[MOST_JOINTS], b[MOST_JOINTS];
    pose_joints(guessed, 0.7, a);
    pose_joints(mapped, 0.7, b);
    assert_memory_equal(a, b, FIGURE_JOINTS * sizeof *a);

    assert_ok(mt_joint_map_add(read, (mt_joint_pair){"LeftHand", NULL}));
    pose_joints(stepping(mapped, &(mt_bind_options){.joint_map = read}), 1, b);
    assert_near(degrees_between(b[LEFT(ELBOW)], b[LEFT(WRIST)]), 0, 0.1);
    mt_joint_map_free(used);
    mt_joint_map_free(read);
    mt_rig_free(guessed);
    mt_rig_free(mapped);
}

static void a_creature_needs_a_map(void **state) {
    const mt_joint joints[] = {{.name = "body", .parent = MT_NONE, .rest.translation = {0, 2.1F}},
                               {.name = "tail", .rest.translation = {0, 0.2F}}};
    mt_rig *rig;
    mt_joint_map *map;
    mt_clip *clip = make_step();
    diagnostic_log log;
    assert_ok(mt_rig_build(&(mt_rig_data){joints, 2, NULL, 0}, NULL, &rig));
    assert_int_equal(mt_rig_add_clip(rig, clip, &retargeting, log_begin(&log), NULL),
                     MT_INVALID_INPUT);
    assert_logged(&log, "cannot-retarget", "the model's skeleton is not a humanoid");

    assert_ok(mt_joint_map_create(&map));
    const mt_bind_options options = {.joint_map = map};
    assert_ok(mt_joint_map_add(map, (mt_joint_pair){"Hips", "body"}));
    assert_ok(mt_joint_map_add(map, (mt_joint_pair){"Spine", "tale"}));
    assert_int_equal(mt_rig_add_clip(rig, clip, &options, log_begin(&log), NULL), MT_INVALID_INPUT);
    assert_logged(&log, "unknown-name", "did you mean 'tail'?");
    assert_int_equal(mt_rig_animation_count(rig), 0);

    /* It is twice the size, so it goes twice as far. */
    assert_ok(mt_joint_map_add(map, (mt_joint_pair){"Spine", "tail"}));
    mat4s want[MOST_JOINTS], got[2];
    pose_joints(stepping(rig, &options), 1, got);
    pose_source(1, want);
    assert_floats_near(got[0].raw[3], glms_vec3_scale(point_of(want[HIPS]), 2).raw, 3, 1e-4);
    assert_near(degrees_between(got[1], want[SPINE]), 0, 0.1);
    mt_joint_map_free(map);
    mt_clip_free(clip);
    mt_rig_free(rig);
}

static void a_figure_on_all_fours_is_refused(void **state) {
    mt_rig *rig = make_figure((figure_shape){.naming = UNREAL});
    mt_quat_store(rig->joints[SPINE].rest.rotation, mt_quat_about_axis(0, 90));
    mt_clip *clip = make_step();
    diagnostic_log log;
    assert_int_equal(mt_rig_add_clip(rig, clip, &retargeting, log_begin(&log), NULL),
                     MT_INVALID_INPUT);
    assert_logged(&log, "cannot-retarget", "does not stand upright");
    mt_clip_free(clip);
    mt_rig_free(rig);
}

static void in_place_keeps_the_height_along_either_up_axis(void **state) {
    for (int up = 1; up <= 2; up++) {
        mt_rig *rig =
            stepping(make_figure((figure_shape){.turn = {90.0F * (float)(up - 1)}}), &retargeting);
        assert_ok(mt_rig_hold_in_place(rig, 0, NULL));
        mat4s got[MOST_JOINTS];
        pose_joints(rig, 1, got);
        float want[3] = {0};
        want[up] = 0.15F + 0.9F * 0.965926F;
        assert_floats_near(got[HIPS].raw[3], want, 3, 5e-3);
        assert_int_equal(mt_rig_hold_in_place(rig, 1, NULL), MT_BAD_REQUEST);
        mt_rig_free(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scheme_names_its_limbs),
        cmocka_unit_test(helpers_are_no_limbs_and_fingers_are_told_apart),
        cmocka_unit_test(rest_pose_axes_units_and_facing_make_no_difference),
        cmocka_unit_test(a_clip_from_an_odd_skeleton_comes_back_the_same),
        cmocka_unit_test(a_planted_foot_stays_put_on_other_proportions),
        cmocka_unit_test(feet_that_hang_from_the_root_and_doubles_follow_the_leg),
        cmocka_unit_test(twist_joints_and_longer_spines_take_a_share),
        cmocka_unit_test(a_written_map_changes_nothing_and_null_frees_a_joint),
        cmocka_unit_test(a_creature_needs_a_map),
        cmocka_unit_test(a_figure_on_all_fours_is_refused),
        cmocka_unit_test(in_place_keeps_the_height_along_either_up_axis),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
