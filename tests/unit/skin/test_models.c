/* Posing models with their polygons, baking the rest pose, and the bounds of a list of poses. */
#include "support/rigs.h"
#include "support/sketch.h"

#include "base/report.h"

#include <meshtool/edit.h>
#include <meshtool/skin.h>

#include <stdio.h>

/* A quad with one normal, whose far edge follows the second joint; then an unused position. */
#define HINGE                                                                                      \
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 5 0\nvt 0 0 7\nvn 0 0 1\nvn 0 0 0\n"                  \
    "f 1/1/1 2/1/1 3/1/1 4/1/1\nf 1//2 2//2 3\n"
#define HINGE_WEIGHTS "\"weights\": [[[0, 1]], [[0, 1]], [[1, 1]], [[1, 1]], [[1, 1]]]"
#define HINGE_RIG(flap)                                                                            \
    "{\"schema\": 1, \"joints\": [{\"name\": \"base\", \"parent\": null},"                         \
    "{\"name\": \"flap\", \"parent\": \"base\"" flap "}], " HINGE_WEIGHTS "}"

static mt_model *rigged(const char *obj, const char *rig) {
    mt_model *model = sketch(obj);
    const mt_input input = text_input("rig.json", rig);
    assert_ok(mt_model_read_rig(model, &input, NULL));
    return model;
}

static mt_poses *one_pose(const mt_model *model, const char *members) {
    char text[256];
    snprintf(text, sizeof text, "{\"schema\": 1, \"poses\": [{%s}]}", members);
    const mt_input input = text_input("poses.json", text);
    mt_poses *poses;
    assert_ok(mt_poses_create(model->rig, NULL, &poses));
    assert_ok(mt_poses_read(poses, &input, NULL));
    return poses;
}

static mt_status keep_copy(void *user, size_t pose, const mt_model *posed,
                           const mt_context *context) {
    assert_true(posed->float_positions && !posed->rig && !posed->weights.starts);
    assert_ok(mt_model_create(NULL, user));
    mt_model *copy = *(mt_model **)user;
    copy->float_positions = true;
    assert_ok(mt_append_all(copy->positions, posed->positions));
    assert_ok(mt_append(copy->face_starts, posed->face_starts + 1, mt_face_count(posed)));
    for (size_t kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        assert_ok(mt_append_all(copy->streams[kind].values, posed->streams[kind].values));
        assert_ok(mt_append_all(copy->streams[kind].indices, posed->streams[kind].indices));
    }
    assert_ok(mt_append_all(copy->corner_positions, posed->corner_positions));
    return mt_append_all(copy->texcoord_depths, posed->texcoord_depths);
}

/* Frees the model. */
static mt_model *posed_as(mt_model *model, const char *members) {
    mt_poses *poses = one_pose(model, members);
    mt_model *posed = NULL;
    assert_ok(mt_model_for_each_pose(model, poses, NULL, keep_copy, &posed, NULL));
    mt_poses_free(poses);
    mt_model_free(model);
    return posed;
}

static void assert_position(const mt_model *model, size_t position, const float *expected) {
    float actual[3];
    mt_dvec3_to_floats(model->positions[position], actual);
    assert_floats_near(actual, expected, 3, 1e-6);
}

static void assert_corner(const mt_model *model, uint32_t kind, size_t corner,
                          const float *expected) {
    const float *value = mt_corner_value(model, kind, corner);
    assert_non_null(value);
    assert_floats_near(value, expected, model->streams[kind].width, 1e-6);
}

static void assert_flap_is_up(const mt_model *model) {
    assert_true(model->float_positions && !model->rig && !model->weights.starts);
    assert_int_equal(mt_face_size(model, 0), 4);
    assert_position(model, 1, FLOATS(1, 0, 0));
    assert_position(model, 2, FLOATS(1, 0, 1));
    assert_position(model, 4, FLOATS(0, 0, 5));
    assert_int_equal(mt_value_count(&model->streams[MT_STREAM_NORMAL]),
                     3); /* one copy, for both far corners */
    assert_corner(model, MT_STREAM_NORMAL, 1, FLOATS(0, 0, 1));
    assert_corner(model, MT_STREAM_NORMAL, 2, FLOATS(0, -1, 0));
    assert_corner(model, MT_STREAM_NORMAL, 3, FLOATS(0, -1, 0));
    assert_corner(model, MT_STREAM_NORMAL, 4, FLOATS(0, 0, 0));
    assert_null(mt_corner_value(model, MT_STREAM_NORMAL, 6));
}

static void a_pose_keeps_polygons_and_splits_shared_normals(void **state) {
    mt_model *posed =
        posed_as(rigged(HINGE, HINGE_RIG("")), "\"joints\": {\"flap\": {\"euler\": [90, 0, 0]}}");
    assert_flap_is_up(posed);
    mt_model_free(posed);
}

static void add_morph(mt_model *model, float rest_weight) {
    mt_morph_target target = {0};
    assert_ok(mt_append(target.elements, ((const uint32_t[]){1, 3}), 2));
    assert_ok(mt_append(target.positions, FLOATS(2, 0, 0, 0, 4, 0), 6));
    assert_ok(mt_append(target.normals, FLOATS(2, 0, -2, 0, 2, -2), 6));
    assert_ok(mt_append(target.tangents, FLOATS(-2, 0, -2, 0, 0, 0), 6));
    assert_ok(mt_append(target.texcoords, FLOATS(1, 0, 0, 1), 4));
    assert_ok(mt_push(model->morph_targets, target));
    assert_ok(mt_push(model->rig->morphs, (mt_morph){strdup("bulge"), rest_weight}));
    mt_vertex_stream *tangents = &model->streams[MT_STREAM_TANGENT];
    assert_ok(mt_append(tangents->values, FLOATS(1, 0, 0, -1), 4));
    assert_ok(mt_resize_zeroed(tangents->indices, mt_count(model->corner_positions)));
}

static void assert_half_bulged(const mt_model *model) {
    assert_position(model, 1, FLOATS(2, 0, 0));
    assert_position(model, 3, FLOATS(0, 3, 0));
    assert_corner(model, MT_STREAM_NORMAL, 0, FLOATS(0, 0, 1));
    assert_corner(model, MT_STREAM_NORMAL, 1, FLOATS(1, 0, 0));
    assert_corner(model, MT_STREAM_NORMAL, 3, FLOATS(0, 1, 0));
    assert_corner(model, MT_STREAM_TANGENT, 1, FLOATS(0, 0, -1, -1));
    assert_corner(model, MT_STREAM_TANGENT, 2, FLOATS(1, 0, 0, -1));
    assert_corner(model, MT_STREAM_TEXCOORD, 1, FLOATS(0.5f, 0));
    assert_corner(model, MT_STREAM_TEXCOORD, 2, FLOATS(0, 0));
    assert_corner(model, MT_STREAM_TEXCOORD, 3, FLOATS(0, 0.5f));
    assert_int_equal(mt_count(model->texcoord_depths), 3);
    assert_floats_near(model->texcoord_depths, FLOATS(7, 7, 7), 3, 0);
}

static void morphs_split_the_values_that_they_move(void **state) {
    mt_model *model = rigged(HINGE, HINGE_RIG(""));
    add_morph(model, 0);
    model = posed_as(model, "\"morphs\": {\"bulge\": 0.5}");
    assert_half_bulged(model);
    mt_model_free(model);
}

static void generated_normals_follow_a_morph(void **state) {
    mt_model *model = rigged(HINGE, HINGE_RIG(""));
    mt_morph_target target = {0};
    assert_ok(mt_append(target.elements, ((const uint32_t[]){1, 2}), 2));
    assert_ok(mt_append(target.positions, FLOATS(-1, 0, -1, -1, 0, -1), 6));
    assert_ok(mt_push(model->morph_targets, target));
    assert_ok(mt_push(model->rig->morphs, (mt_morph){strdup("turn"), 0}));
    assert_ok(mt_model_set_normals(model, MT_NORMALS_SMOOTH, 180, NULL));
    model = posed_as(model, "\"morphs\": {\"turn\": 1}");
    assert_corner(model, MT_STREAM_NORMAL, 0, FLOATS(1, 0, 0));
    mt_model_free(model);
}

static void assert_corner_positions(mt_model *model, const uint32_t expected[7]) {
    assert_memory_equal(model->corner_positions, expected, sizeof(uint32_t[7]));
    mt_model_free(model);
}

#define MIRROR "\"scale\": [-1, 1, 1]"

static void mirrored_faces_are_reversed(void **state) {
    static const uint32_t kept[] = {0, 1, 2, 3, 0, 1, 2}, reversed[] = {0, 3, 2, 1, 0, 2, 1};
    mt_model *model =
        posed_as(rigged(HINGE, HINGE_RIG("")), "\"joints\": {\"base\": {" MIRROR "}}");
    assert_position(model, 1, FLOATS(-1, 0, 0));
    assert_corner(model, MT_STREAM_NORMAL, 1, FLOATS(0, 0, 1));
    assert_null(mt_corner_value(model, MT_STREAM_NORMAL, 5)); /* the corner that had none */
    assert_corner_positions(model, reversed);

    /* The flap mirrors back, which leaves half of the quad and two thirds of the triangle. */
    model = posed_as(rigged(HINGE, HINGE_RIG("")),
                     "\"joints\": {\"base\": {" MIRROR "}, \"flap\": {" MIRROR "}}");
    assert_corner_positions(model, (const uint32_t[]){0, 1, 2, 3, 0, 2, 1});

    model = rigged(HINGE, HINGE_RIG(""));
    for (size_t joint = 0; joint < 2; joint++) { /* a mirror at rest is part of the model */
        model->rig->joints[joint].inverse_bind[0] = -1;
    }
    model->rig->rest_is_bind = false;
    assert_corner_positions(posed_as(model, ""), kept);
}

static void a_posed_model_follows_every_weight(void **state) {
    static const char rig[] =
        "{\"schema\": 1, \"joints\": [{\"name\": \"a\", \"parent\": null},"
        "{\"name\": \"b\", \"parent\": null}, {\"name\": \"c\", \"parent\": null},"
        "{\"name\": \"d\", \"parent\": null}, {\"name\": \"e\", \"parent\": null}], \"weights\":"
        "[[[0, 1]], [[0, 0.3], [1, 0.2], [2, 0.2], [3, 0.2], [4, 0.1]], [[0, 1]]]}";
    mt_model *model = sketch("v 0 0 0\nv 0 1 0\nv 1 1 0\nvn 0 0 1\nvn 1 0 0\nf 1//1 2//1 3//1\n");
    const mt_input input = text_input("rig.json", rig);
    model->max_weights = MT_ALL_WEIGHTS;
    assert_ok(mt_model_read_rig(model, &input, NULL));
    model = posed_as(model,
                     "\"joints\": {\"e\": {\"euler\": [0, 90, 0], \"translation\": [10, 0, 0]}}");
    assert_position(model, 1, FLOATS(1, 1, 0));
    assert_corner(model, MT_STREAM_NORMAL, 0, FLOATS(0, 0, 1));
    assert_corner(model, MT_STREAM_NORMAL, 1, FLOATS(1 / sqrtf(82), 0, 9 / sqrtf(82)));
    mt_model_free(model);
}

static void baking_moves_to_the_rest_pose(void **state) {
    mt_model *model =
        rigged(HINGE, HINGE_RIG(", \"inverse_bind\": [1,0,0,0, 0,0,1,0, 0,-1,0,0, 0,0,0,1]"));
    assert_ok(mt_model_bake_rest_pose(model, NULL));
    assert_flap_is_up(model);
    assert_ok(mt_model_bake_rest_pose(model, NULL));
    assert_flap_is_up(model);
    mt_model_free(model);

    model = rigged(HINGE, HINGE_RIG(""));
    add_morph(model, 0.5f);
    assert_ok(mt_model_bake_rest_pose(model, NULL));
    assert_half_bulged(model);
    assert_null(model->morph_targets);
    mt_model_free(model);

    model = rigged(HINGE, HINGE_RIG(""));
    add_morph(model, 0.5f);
    assert_ok(mt_model_bake_keeping_weights(model, NULL));
    assert_half_bulged(model);
    assert_int_equal(mt_influences_at(&model->weights, 2).joints[0], 1);
    mt_model_free(model);
}

static void map_coordinates_survive_baking_and_draw_a_warning_when_posed(void **state) {
    mt_model *model = rigged(
        HINGE, HINGE_RIG(", \"translation\": [0.1, 0.2, 0.3], \"rotation\": [0.6, 0, 0, 0.8]"));
    model->rig->rest_is_bind = false;
    for (size_t i = 0; i < mt_count(model->positions); i++) {
        model->positions[i].x += 4500000.123;
    }
    diagnostic_log log;
    mt_model *posed = NULL;
    mt_poses *poses = one_pose(model, "");
    assert_ok(mt_model_for_each_pose(model, poses, NULL, keep_copy, &posed, log_begin(&log)));
    assert_logged(&log, "precision-loss", "posing in float32");
    model->positions[1].y = 1e300;
    assert_int_equal(mt_model_for_each_pose(model, poses, NULL, keep_copy, NULL, log_begin(&log)),
                     MT_INVALID_INPUT);
    assert_logged(&log, "out-of-range", "float32");
    mt_poses_free(poses);
    mt_model_free(posed);

    model->positions[1].y = 0;
    assert_ok(mt_model_bake_rest_pose(model, NULL));
    assert_true(!model->rig && !model->float_positions);
    assert_near(model->positions[3].x, 4500000.123, 0);
    mt_model_free(model);
}

static void an_unused_position_may_be_anything(void **state) {
    mt_model *model = rigged(HINGE, HINGE_RIG(""));
    model->positions[4].x = NAN;
    model = posed_as(model, "\"joints\": {\"flap\": {\"translation\": [0, 0, 1]}}");
    assert_position(model, 2, FLOATS(1, 1, 1));
    assert_true(isnan(model->positions[4].x));
    mt_model_free(model);
}

enum { FRAMES = 2100, FAILING_FRAME = 20 };

/* The hinge on a random rig, with an animation. */
typedef struct clip {
    mt_model *model;
    mt_poses *poses;
    mt_bounds bounds[FRAMES];
    size_t visits;
    uint64_t progress;
} clip;

static void open_clip(clip *walk, size_t frames) {
    uint64_t seed = 9;
    *walk = (clip){.model = rigged(HINGE, HINGE_RIG(""))};
    add_morph(walk->model, 0);
    mt_rig_free(walk->model->rig);
    walk->model->rig = random_rig(&seed, 5);
    assert_ok(mt_poses_create(walk->model->rig, NULL, &walk->poses));
    assert_ok(mt_poses_add_frames(walk->poses, 0, (double)frames, 0, frames - 1, NULL));
}

static void close_clip(clip *walk) {
    mt_poses_free(walk->poses);
    mt_model_free(walk->model);
}

static mt_status warn_then_fail(void *user, size_t pose, const mt_model *posed,
                                const mt_context *context) {
    mt_warn(context, MT_W_RENAMED, mt_at_line("pose", pose), "seen");
    return pose >= FAILING_FRAME ? MT_IO_ERROR : MT_OK;
}

static void reports_come_in_order_up_to_a_failure(void **state) {
    static clip walk;
    open_clip(&walk, 40);
    diagnostic_log log;
    mt_context *context = log_begin(&log);
    assert_ok(mt_pool_create(7, &context->pool));
    assert_int_equal(
        mt_model_for_each_pose(walk.model, walk.poses, NULL, warn_then_fail, NULL, context),
        MT_IO_ERROR);
    assert_int_equal(log.count, FAILING_FRAME + 1);
    for (size_t i = 0; i < log.count; i++) {
        assert_int_equal(log.entries[i].line, i);
    }
    mt_pool_free(context->pool);

    mt_model *other = rigged(HINGE, HINGE_RIG(""));
    assert_int_equal(
        mt_model_for_each_pose(other, walk.poses, NULL, warn_then_fail, NULL, log_begin(&log)),
        MT_BAD_REQUEST);
    assert_logged(&log, "bad-argument", "5 joints");
    mt_model_free(other);
    close_clip(&walk);
}

static mt_status measure_model(void *user, size_t pose, const mt_model *posed,
                               const mt_context *context) {
    ((clip *)user)->bounds[pose] = mt_model_bounds(posed);
    return MT_OK;
}

static mt_status compare_bounds(void *user, size_t pose, const mt_bounds *bounds) {
    clip *walk = user;
    assert_int_equal(pose, walk->visits++);
    assert_memory_equal(bounds, &walk->bounds[pose], sizeof *bounds);
    return MT_OK;
}

static void note_progress(void *user, uint64_t done, uint64_t total) {
    ((clip *)user)->progress = total == FRAMES ? done : 0;
}

/* More frames than one batch holds. */
static void posed_models_and_skinned_meshes_have_the_same_bounds(void **state) {
    static clip walk;
    open_clip(&walk, FRAMES);
    const mt_skinner_options options = {5, 1, .method = MT_SKIN_DUAL_QUATERNION};
    mt_context context = {.on_progress = note_progress, .user = &walk};
    assert_ok(mt_pool_create(2, &context.pool));
    assert_ok(
        mt_model_for_each_pose(walk.model, walk.poses, &options, measure_model, &walk, &context));
    assert_int_equal(walk.progress, FRAMES);

    mt_indexed_mesh *mesh;
    mt_skinner *skinner;
    walk.progress = 0;
    assert_ok(mt_indexed_mesh_build(walk.model, NULL, NULL, &mesh));
    assert_ok(mt_skinner_create(mesh, &options, NULL, &skinner));
    assert_ok(mt_skin_bounds(skinner, walk.poses, compare_bounds, &walk, &context));
    assert_true(walk.visits == FRAMES && walk.progress == FRAMES);
    mt_skinner_free(skinner);
    mt_indexed_mesh_free(mesh);
    mt_pool_free(context.pool);
    close_clip(&walk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pose_keeps_polygons_and_splits_shared_normals),
        cmocka_unit_test(morphs_split_the_values_that_they_move),
        cmocka_unit_test(generated_normals_follow_a_morph),
        cmocka_unit_test(mirrored_faces_are_reversed),
        cmocka_unit_test(a_posed_model_follows_every_weight),
        cmocka_unit_test(baking_moves_to_the_rest_pose),
        cmocka_unit_test(map_coordinates_survive_baking_and_draw_a_warning_when_posed),
        cmocka_unit_test(an_unused_position_may_be_anything),
        cmocka_unit_test(reports_come_in_order_up_to_a_failure),
        cmocka_unit_test(posed_models_and_skinned_meshes_have_the_same_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
