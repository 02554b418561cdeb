#include "mesh/triangulate/triangulate.h"
#include "rig/rig.h"
#include "support/conversions.h"

#include <meshtool/edit.h>

static const char triangle[] = TRIANGLE_POSITIONS "vn 0 0 1\nf 1//1 2//1 3//1\n";

static void assert_placed(mt_placement placement, const char *expected) {
    mt_model *model = load_text("a.obj", triangle, NULL);
    assert_ok(mt_model_place(model, &placement, NULL));
    assert_obj_is(model, expected);
    mt_model_free(model);
}

static void the_steps_apply_in_order(void **state) {
    assert_placed((mt_placement){0}, triangle);
    assert_placed((mt_placement){.axes = {1, 3, -2}, .scale = 2, .translation = {10, 0, 0}},
                  "v 10 0 0\nv 12 0 0\nv 10 0 -2\nvn 0 1 0\nf 1//1 2//1 3//1\n");
    assert_placed((mt_placement){.scale = 4, .translation = {9, 9, 9}, .center = true},
                  "v -2 -2 0\nv 2 -2 0\nv -2 2 0\nvn 0 0 1\nf 1//1 2//1 3//1\n");
    assert_placed((mt_placement){.scale = -1},
                  "v 0 0 0\nv -1 0 0\nv 0 -1 0\nvn 0 0 -1\nf 1//1 3//1 2//1\n");
}

static mt_dvec3 corner_vector(const mt_model *model, uint32_t kind) {
    return mt_dvec3_of_floats(model->streams[kind].values);
}

/* The tangent runs along the edge to position 1, and the bitangent along that to position 2. */
static void every_choice_of_axes_keeps_the_tangent_frame_true(void **state) {
    int accepted = 0;
    for (int code = 0; code < 7 * 7 * 7; code++) {
        const mt_placement placement = {.axes = {code % 7 - 3, code / 7 % 7 - 3, code / 49 - 3}};
        mt_model *model = load_text("a.obj", triangle, NULL);
        assert_ok(mt_append(model->streams[MT_STREAM_TANGENT].values, FLOATS(1, 0, 0, 1), 4));
        if (mt_model_place(model, &placement, NULL) == MT_OK) {
            accepted++;
            const mt_dvec3 normal = corner_vector(model, MT_STREAM_NORMAL);
            const mt_dvec3 tangent = corner_vector(model, MT_STREAM_TANGENT);
            const double sign = model->streams[MT_STREAM_TANGENT].values[3];
            assert_near(mt_dvec3_dot(mt_face_area_vector(model, 0), normal), 1, 0);
            assert_near(mt_dvec3_dot(tangent, model->positions[1]), 1, 0);
            assert_near(mt_dvec3_dot(mt_dvec3_cross(normal, tangent), model->positions[2]), sign,
                        0);
        }
        mt_model_free(model);
    }
    assert_int_equal(accepted, 48 + 1); /* the signed permutations, and all zeros */
}

static void morphs_sdef_frames_and_the_rig_follow(void **state) {
    mt_model *model = load_text("a.obj", triangle, NULL);
    add_plain_rig(model);
    mt_morph_target *smile = &model->morph_targets[0];
    assert_ok(mt_push(smile->elements, 0));
    assert_ok(mt_append(smile->positions, FLOATS(1, 2, 3), 3));
    assert_ok(mt_append(smile->normals, FLOATS(1, 2, 3), 3));
    assert_ok(mt_resize_zeroed(model->blendings, 3));
    model->blendings[1] = (mt_blending){MT_BLEND_SDEF, {1, 2, 3}, {{0, 0, 0}, {1, 1, 1}}};
    assert_ok(mt_resize_zeroed(model->frames, 1));
    assert_ok(mt_push(model->frames[0].positions, (mt_dvec3){1, 2, 3}));

    const mt_placement placement = {.axes = {2, -1, 3}, .scale = 2, .translation = {0, 0, 10}};
    assert_ok(mt_model_place(model, &placement, NULL));
    assert_floats_near(smile->positions, FLOATS(4, -2, 6), 3, 0);
    assert_floats_near(smile->normals, FLOATS(2, -1, 3), 3, 0);
    assert_floats_near(model->blendings[1].center, FLOATS(4, -2, 16), 3, 0);
    assert_floats_near(model->blendings[1].anchors[1], FLOATS(2, -2, 12), 3, 0);
    assert_near(model->frames[0].positions[0].z, 16, 0);

    float step_along_x[16] = {[0] = 1, [5] = 1, [10] = 1, [12] = 1, [15] = 1};
    mt_rig_place_skin_matrix(model->rig, step_along_x);
    assert_floats_near(&step_along_x[12], FLOATS(0, -2, 0), 3, 0);
    assert_int_equal(mt_model_place(model, &(mt_placement){.scale = 1e39}, NULL), MT_INVALID_INPUT);
    mt_model_free(model);
}

static void floats_stay_floats_unless_that_would_hurt(void **state) {
    mt_model *model = load_text("a.obj", "v 1 0 0\nv 0 0 0\n", NULL);
    model->float_positions = true;
    assert_ok(mt_model_place(model, &(mt_placement){.scale = 0.1}, NULL));
    assert_true(model->float_positions && model->positions[0].x == 0.1f);
    assert_ok(mt_model_place(model, &(mt_placement){.translation = {1e7}}, NULL));
    assert_true(!model->float_positions && model->positions[0].x == 1e7 + 0.1f);
    mt_model_free(model);
}

static void overflow_and_nonsense_are_refused(void **state) {
    diagnostic_log log;
    mt_model *model = load_text("a.obj", "v 1e300 0 0\nv nan 0 0\np 1\n", NULL);
    assert_int_equal(mt_model_place(model, &(mt_placement){.scale = NAN}, NULL), MT_BAD_REQUEST);
    assert_int_equal(mt_model_place(model, &(mt_placement){.axes = {4, 1, 2}}, NULL),
                     MT_BAD_REQUEST);
    assert_ok(mt_model_place(model, &(mt_placement){.scale = 2}, NULL));
    assert_int_equal(mt_model_place(model, &(mt_placement){.scale = 1e9}, log_begin(&log)),
                     MT_INVALID_INPUT);
    assert_logged(&log, "out-of-range", "scale");
    mt_model_free(model);
}

static void flipping_turns_only_polygons(void **state) {
    mt_model *model =
        load_text("a.obj", TRIANGLE_POSITIONS "v 1 1 0\nvt 0 0\nf 1 2/1 4 3\nl 1 2 3\n", NULL);
    mt_model_flip_winding(model);
    assert_obj_is(model, TRIANGLE_POSITIONS "v 1 1 0\nvt 0 0\nf 1 3 4 2/1\nl 1 2 3\n");
    mt_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_steps_apply_in_order),
        cmocka_unit_test(every_choice_of_axes_keeps_the_tangent_frame_true),
        cmocka_unit_test(morphs_sdef_frames_and_the_rig_follow),
        cmocka_unit_test(floats_stay_floats_unless_that_would_hurt),
        cmocka_unit_test(overflow_and_nonsense_are_refused),
        cmocka_unit_test(flipping_turns_only_polygons),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
