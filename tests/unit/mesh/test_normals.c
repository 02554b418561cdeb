#include "support/sketch.h"

#include <meshtool/edit.h>

static mt_model *smoothed(const char *obj, double crease) {
    mt_model *model = sketch(obj);
    assert_ok(mt_model_set_normals(model, MT_NORMALS_SMOOTH, crease, NULL));
    return model;
}

static void check_normal(const mt_model *model, size_t corner, mt_dvec3 direction) {
    float expected[3];
    mt_dvec3_to_floats(mt_dvec3_unit(direction), expected);
    assert_floats_near(mt_corner_value(model, MT_STREAM_NORMAL, corner), expected, 3, 2e-7);
}

static void check_round_cube(mt_model *model) {
    assert_int_equal(mt_value_count(&model->streams[MT_STREAM_NORMAL]), 8);
    for (size_t c = 0; c < mt_count(model->corner_positions); c++) {
        check_normal(model, c, model->positions[model->corner_positions[c]]);
    }
    mt_model_free(model);
}

static void check_flat_cube(mt_model *model) {
    const mt_dvec3 sides[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    const size_t count = mt_count(model->corner_positions);
    for (size_t c = 0; c < count; c++) {
        check_normal(model, c, sides[c * 6 / count]);
    }
    mt_model_free(model);
}

static void how_faces_are_cut_or_numbered_does_not_show(void **state) {
    check_round_cube(smoothed(CUBE_POSITIONS CUBE_FACES, 180));
    /* Triangles, a repeated corner, and a face on positions of its own. */
    check_round_cube(smoothed(CUBE_POSITIONS CUBE_POSITIONS
                              "f 5 6 7\nf 5 7 8\nf 4 3 3 2 1 4\n"
                              "f 10 11 15 14\nf 1 5 8 4\nf 4 8 7 3\nf 1 2 6 5\n",
                              100));
}

static void a_concave_corner_counts_its_whole_angle(void **state) {
    mt_model *model =
        smoothed("v 0 0 0\nv 0 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nv 1 0 0\nv 0 0 -1\n"
                 "f 1 2 3 4 5 6\nf 1 6 7\n",
                 180);
    check_normal(model, 0, (mt_dvec3){0, 90, 270});
    mt_model_free(model);
}

static void creases_break_only_sharper_edges(void **state) {
    check_flat_cube(smoothed(CUBE_POSITIONS CUBE_FACES, 89.9));
    check_round_cube(smoothed(CUBE_POSITIONS CUBE_FACES, 90));
    mt_model *model = sketch(CUBE_POSITIONS CUBE_FACES);
    diagnostic_log log;
    assert_int_equal(mt_model_set_normals(model, MT_NORMALS_SMOOTH, NAN, log_begin(&log)),
                     MT_BAD_REQUEST);
    assert_logged(&log, "bad-argument", "crease");
    mt_model_free(model);
}

static void smoothing_groups_keep_apart(void **state) {
    check_flat_cube(smoothed(CUBE_POSITIONS "s off\n" CUBE_FACES, 180));
    for (int crease = 100; crease <= 180; crease += 80) {
        mt_model *model =
            smoothed(CUBE_POSITIONS "s 1\nf 5 6 7 8\ns 2\nf 2 3 7 6\ns 1\nf 4 8 7 3\n", crease);
        check_normal(model, 2, (mt_dvec3){0, 1, 1});
        check_normal(model, 6, (mt_dvec3){1, 0, 0});
        mt_model_free(model);
    }
}

static void flat_faces_that_look_one_way_share_a_normal(void **state) {
    mt_model *model = sketch(CUBE_POSITIONS CUBE_FACES);
    assert_ok(mt_model_set_primitive(model, MT_TRIANGLES, NULL));
    assert_ok(mt_model_set_normals(model, MT_NORMALS_FLAT, 0, NULL));
    assert_int_equal(mt_value_count(&model->streams[MT_STREAM_NORMAL]), 6);
    check_flat_cube(model);
}

static void faces_that_cancel_or_have_no_area_still_get_a_direction(void **state) {
    mt_model *model = smoothed(CUBE_POSITIONS "f 5 6 7\nf 7 6 5\nf 1 1 1\nl 1 2\n", 180);
    check_normal(model, 0, (mt_dvec3){0, 0, 1});
    check_normal(model, 3, (mt_dvec3){0, 0, -1});
    check_normal(model, 6, (mt_dvec3){0, 1, 0});
    assert_null(mt_corner_value(model, MT_STREAM_NORMAL, 9));
    mt_model_free(model);
}

static void a_point_may_have_very_many_faces(void **state) {
    mt_model *model = sketch("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n");
    for (int i = 1; i < 40000; i++) {
        assert_ok(mt_model_add_face(model, (uint32_t[]){0, 1 + i % 2, 2 + i % 2}, 3));
    }
    assert_ok(mt_model_set_normals(model, MT_NORMALS_SMOOTH, 120, NULL));
    check_normal(model, 0, (mt_dvec3){1, 0, 1});
    mt_model_free(model);
}

static void what_depended_on_the_old_normals_goes(void **state) {
    mt_model *model = smoothed(CUBE_POSITIONS CUBE_FACES, 180);
    assert_ok(mt_resize_zeroed(model->streams[MT_STREAM_TANGENT].values, 4));
    assert_ok(mt_resize_zeroed(model->streams[MT_STREAM_TANGENT].indices, 24));
    assert_ok(mt_resize_zeroed(model->morph_targets, 1));
    assert_ok(mt_push(model->morph_targets->elements, 0));
    assert_ok(mt_resize_zeroed(model->morph_targets->positions, 3));
    assert_ok(mt_resize_zeroed(model->morph_targets->normals, 3));
    assert_ok(mt_model_set_normals(model, MT_NORMALS_NONE, 0, NULL));
    assert_int_equal(mt_model_attributes(model), MT_BIT(MT_POSITION));
    assert_true(model->morph_targets->positions && !model->morph_targets->normals);
    mt_model_free(model);
}

/* A lone face in a second smoothing group sends the whole model the general way. */
static void a_wholly_smooth_model_gets_what_fans_would_give(void **state) {
    mt_model *models[2];
    mt_context context = {0};
    assert_ok(mt_pool_create(7, &context.pool));
    for (uint32_t i = 0; i < 2; i++) {
        mt_model *model = models[i] = sketch_sheet(100, "s 2");
        mt_stream_clear(&model->streams[MT_STREAM_TEXCOORD]);
        mt_run run = MT_PLAIN_RUN;
        run.smoothing = 2;
        assert_ok(mt_model_begin_run(model, run));
        const uint32_t lone = (uint32_t)mt_count(model->positions);
        const mt_dvec3 more[] = {{-1, 0, 9}, {0, -1, 9}, {0, 0, 9}, model->positions[5]};
        assert_ok(mt_append(model->positions, more, 4));
        assert_ok(mt_model_add_face(model, (uint32_t[]){lone + 3, 5, 300, 300, 700}, 5));
        assert_ok(mt_model_add_face(model, (uint32_t[]){7, 7, 8}, 3));
        run.smoothing += i;
        assert_ok(mt_model_begin_run(model, run));
        assert_ok(mt_model_add_face(model, (uint32_t[]){lone, lone + 1, lone + 2}, 3));
        assert_ok(mt_model_set_normals(model, MT_NORMALS_SMOOTH, 180, i ? NULL : &context));
    }
    for (size_t c = 0; c < mt_count(models[0]->corner_positions); c++) {
        assert_memory_equal(mt_corner_value(models[0], MT_STREAM_NORMAL, c),
                            mt_corner_value(models[1], MT_STREAM_NORMAL, c), 3 * sizeof(float));
    }
    mt_model_free(models[0]);
    mt_model_free(models[1]);
    mt_pool_free(context.pool);
}

static void threads_do_not_show(void **state) {
    mt_indexed_mesh *meshes[2];
    for (unsigned i = 0; i < 2; i++) {
        mt_context context = {0};
        assert_ok(mt_pool_create(1 + 6 * i, &context.pool));
        mt_model *model = sketch_sheet(130, "s 2");
        assert_ok(mt_model_set_normals(model, MT_NORMALS_SMOOTH, 30, &context));
        const mt_mesh_options options = {.attributes = MT_BIT(MT_BITANGENT)};
        assert_ok(mt_indexed_mesh_build(model, &options, &context, &meshes[i]));
        mt_model_free(model);
        mt_pool_free(context.pool);
    }
    assert_int_equal(meshes[0]->vertex_count, meshes[1]->vertex_count);
    assert_memory_equal(meshes[0]->normals, meshes[1]->normals, 12 * meshes[0]->vertex_count);
    assert_memory_equal(meshes[0]->tangents, meshes[1]->tangents, 16 * meshes[0]->vertex_count);
    mt_indexed_mesh_free(meshes[0]);
    mt_indexed_mesh_free(meshes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(how_faces_are_cut_or_numbered_does_not_show),
        cmocka_unit_test(a_concave_corner_counts_its_whole_angle),
        cmocka_unit_test(creases_break_only_sharper_edges),
        cmocka_unit_test(smoothing_groups_keep_apart),
        cmocka_unit_test(flat_faces_that_look_one_way_share_a_normal),
        cmocka_unit_test(faces_that_cancel_or_have_no_area_still_get_a_direction),
        cmocka_unit_test(a_point_may_have_very_many_faces),
        cmocka_unit_test(what_depended_on_the_old_normals_goes),
        cmocka_unit_test(a_wholly_smooth_model_gets_what_fans_would_give),
        cmocka_unit_test(threads_do_not_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
