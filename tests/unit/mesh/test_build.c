/* Models from a program's arrays, and the views of them. */
#include "support/conversions.h"

#include <meshtool/meshtool.h>

static const float square[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};

#define SQUARE .positions = {square, 4}, .indices = {triangles, 6}

static void polygons_and_materials_come_back(void **state) {
    const mt_mesh_data data = {.positions = {square, 4},
                               .indices = {(uint32_t[]){0, 1, 2, 3, 2, 1, 0}, 7},
                               .face_sizes = {(uint32_t[]){4, 3}, 2},
                               .texcoords = FLOATS(0, 0, 1, 0, 1, 1, 0, 1),
                               .material_names = (const char *[]){"skin"},
                               .material_count = 1,
                               .face_materials = (uint32_t[]){MT_NONE, 0}};
    mt_model *model;
    assert_ok(mt_model_build(&data, NULL, &model));
    const mt_geometry geometry = mt_model_geometry(model);
    assert_int_equal(geometry.face_count, 2);
    assert_int_equal(geometry.face_starts[1], 4);
    assert_near(geometry.positions[3 * geometry.corners[4] + 1], 1, 0);
    assert_null(geometry.weight_starts);
    assert_int_equal(geometry.stream_count, 1);
    const mt_stream_info uvs = mt_model_stream_at(model, 0);
    assert_int_equal(uvs.array.meaning, MT_TEXCOORD);
    assert_floats_near(uvs.array.values + 2 * uvs.indices[5], FLOATS(1, 0), 2, 0);
    assert_null(mt_model_stream_at(model, 1).array.values);
    assert_int_equal(mt_model_face_at(model, 0).material, MT_NONE);
    assert_string_equal(mt_model_material(model, mt_model_face_at(model, 1).material)->name,
                        "skin");
    mt_model_free(model);
}

static void weights_are_sorted_and_get_a_rig(void **state) {
    const mt_mesh_data data = {SQUARE, .joints = (uint16_t[]){0, 2, 1, 9, 1, 1, 0, 0},
                               .weights = FLOATS(0.25F, 0.75F, 1, 0, 0.5F, 0.5F, 1, 0),
                               .weights_per_vertex = 2};
    mt_model *model;
    assert_ok(mt_model_build(&data, NULL, &model));
    const mt_geometry geometry = mt_model_geometry(model);
    assert_memory_equal(geometry.weight_starts, ((uint32_t[]){0, 2, 3, 4, 5}), 20);
    assert_memory_equal(geometry.joints, ((uint16_t[]){2, 0, 1, 1, 0}), 10);
    assert_floats_near(geometry.weights, FLOATS(0.75F, 0.25F, 1, 1, 1), 5, 0);
    assert_int_equal(mt_rig_joint_count(mt_model_rig(model)), 3);
    mt_model_free(model);
}

static void bad_arrays_are_refused(void **state) {
    const mt_vertex_array twice = {MT_NORMAL, 0, NULL, 3, square};
    const struct {
        mt_mesh_data data;
        const char *code;
    } cases[] = {
        {{.indices = {triangles, 6}}, "bad-argument"},
        {{.positions = {FLOATS(0, NAN, 0), 1}}, "bad-number"},
        {{.positions = {square, 3}, .indices = {triangles, 6}}, "bad-index"},
        {{.positions = {square, 4}}, "malformed"},
        {{SQUARE, .face_sizes = {(uint32_t[]){2, 4}, 2}}, "malformed"},
        {{SQUARE, .face_sizes = {(uint32_t[]){7}, 1}}, "malformed"},
        {{SQUARE, .face_materials = triangles}, "bad-index"},
        {{SQUARE, .weights = square}, "bad-argument"},
        {{SQUARE, .material_count = 1}, "bad-argument"},
        {{SQUARE, .array_count = 1}, "bad-argument"},
        {{SQUARE, .normals = square, .arrays = &twice, .array_count = 1}, "bad-argument"},
        {{SQUARE, .joints = (uint16_t[4]){0}, .weights = FLOATS(1, 1, -1, 1),
          .weights_per_vertex = 1},
         "bad-rig"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        diagnostic_log log;
        mt_model *model;
        assert_int_not_equal(mt_model_build(&cases[i].data, log_begin(&log), &model), MT_OK);
        assert_logged(&log, cases[i].code, "");
        assert_null(model);
    }
}

/* Each further set holds a multiple of the position's x, which any linear edit keeps true. */
static void further_sets_follow_every_edit(void **state) {
    const mt_vertex_array arrays[] = {
        {MT_TEXCOORD, 5, NULL, 2, FLOATS(0, 0, 2, 0, 2, 0, 0, 0)},
        {MT_COLOR, 1, NULL, 4, FLOATS(0, 0, 0, 1, 3, 0, 0, 1, 3, 0, 0, 1, 0, 0, 0, 1)},
        {MT_NO_ATTRIBUTE, 0, "_HEAT", 1, FLOATS(0, 4, 4, 0)},
    };
    mt_model *model, *part;
    assert_ok(
        mt_model_build(&(mt_mesh_data){SQUARE, .arrays = arrays, .array_count = 3}, NULL, &model));
    mt_model_flip_winding(model);
    assert_ok(mt_model_weld(model, 0, NULL));
    assert_ok(mt_model_optimize(model, NULL));
    assert_ok(mt_model_extract(model, MT_NONE, MT_TRIANGLES, &part));
    mt_indexed_mesh *mesh;
    assert_ok(mt_indexed_mesh_build(part, &(mt_mesh_options){.all_sets = true}, NULL, &mesh));
    assert_int_equal(mesh->array_count, 3);
    assert_string_equal(mesh->arrays[2].name, "_HEAT");
    for (size_t i = 0; i < 3; i++) {
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            assert_near(mesh->arrays[i].values[vertex * arrays[i].width],
                        (i + 2) * mesh->positions[3 * vertex], 0);
        }
    }
    assert_ok(mt_model_subdivide(part, 1, NULL));
    const mt_stream_info heat = mt_model_stream_at(part, 3);
    assert_int_equal(heat.value_count, 4 + 5 + 2);
    /* The triangles' middles are at a third and at two thirds of the way. */
    assert_near(heat.array.values[9] * heat.array.values[10], 4.0 / 3 * 8 / 3, 1e-6);
    mt_indexed_mesh_free(mesh);
    mt_model_free(part);
    mt_model_free(model);
}

/* By IEC 61966-2-1, the linear 0.2140411 is the sRGB 0.5. */
static void obj_and_ply_get_srgb_colours(void **state) {
    const float colors[] = {0.2140411F, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1};
    mt_model *model;
    assert_ok(mt_model_build(
        &(mt_mesh_data){.positions = {square, 3}, .colors = colors, .linear_colors = true}, NULL,
        &model));
    for (int per_corner = 0; per_corner < 2; per_corner++) {
        for (int ply = 0; ply < 2; ply++) {
            assert_ok(mt_model_write(model, ply ? "a.ply" : "a.obj", NULL, NULL));
            mt_model *back = load_file(ply ? "a.ply" : "a.obj", NULL);
            assert_floats_near(mt_corner_value(back, MT_STREAM_COLOR, 0), FLOATS(0.5F, 0, 1, 1), 4,
                               1e-6);
            mt_model_free(back);
        }
        assert_ok(mt_stream_index_by_corner(model, &model->streams[MT_STREAM_COLOR]));
    }
    mt_model_free(model);
}

static void a_mesh_without_a_model_is_written_as_a_blob(void **state) {
    const mt_submesh submesh = {.material = MT_NONE, .index_count = 6};
    const mt_indexed_mesh mesh = {.vertex_count = 4,
                                  .positions = square,
                                  .indices = triangles,
                                  .index_count = 6,
                                  .submeshes = &submesh,
                                  .submesh_count = 1};
    mt_vertex_descriptor layout;
    mt_layout_default(MT_BIT(MT_POSITION), false, &layout);
    assert_ok(
        mt_blob_write(&(mt_blob_job){.mesh = &mesh, .layout = &layout, .path = "a.meshbin"}, NULL));
    mt_model *back = load_file("a.meshbin", NULL);
    assert_obj_is(back, "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n");
    assert_int_equal(mt_blob_write(&(mt_blob_job){.path = "a.bin"}, NULL), MT_BAD_REQUEST);
    mt_model_free(back);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polygons_and_materials_come_back),
        cmocka_unit_test(weights_are_sorted_and_get_a_rig),
        cmocka_unit_test(bad_arrays_are_refused),
        cmocka_unit_test(further_sets_follow_every_edit),
        cmocka_unit_test(obj_and_ply_get_srgb_colours),
        cmocka_unit_test(a_mesh_without_a_model_is_written_as_a_blob),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
