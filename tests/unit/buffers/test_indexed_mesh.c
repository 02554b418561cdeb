#include "buffers/index/deformers.h"
#include "support/sketch.h"

#include <meshtool/skin.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static mt_status try_build(const char *obj, mt_mesh_options options, diagnostic_log *log) {
    mt_model *model = sketch(obj);
    mt_indexed_mesh *mesh;
    const mt_status status = mt_indexed_mesh_build(model, &options, log_begin(log), &mesh);
    assert_true((status == MT_OK) == (mesh != NULL));
    mt_indexed_mesh_free(mesh);
    mt_model_free(model);
    return status;
}

static void vertices_go_by_position_then_first_use(void **state) {
    mt_indexed_mesh *mesh = mesh_of(sketch("v 9 9 9\n" TRIANGLE "vt 0.25 0.5\nvt 0.25 0.5\n"
                                           "f 4/2 2/2 3/1\nf 2/1 3/1 4\n"),
                                    MT_BIT(MT_TEXCOORD) | MT_BIT(MT_SOURCE_INDEX));
    assert_int_equal(mesh->vertex_count, 5);
    assert_memory_equal(mesh->indices, ((uint32_t[]){3, 0, 2, 1, 2, 4}), 24);
    assert_memory_equal(mesh->source_indices, ((uint32_t[]){1, 1, 2, 3, 3}), 20);
    assert_floats_near(mesh->texcoords + 6, FLOATS(0.25, 0.5, 0, 0), 4, 0);
    assert_memory_equal(&mesh->bounds, (&(mt_bounds){{0, 0, 0}, {1, 1, 0}}), sizeof(mt_bounds));
    mt_indexed_mesh_free(mesh);
}

static void the_layout_does_not_change_the_vertices(void **state) {
    mt_indexed_mesh *mesh =
        mesh_of(sketch(TRIANGLE "vn 0 0 1\nvn 0 0 -1\nf 1//1 2//1 3//1\nf 3//2 2//2 1//2\n"),
                MT_BIT(MT_POSITION));
    assert_int_equal(mesh->vertex_count, 6);
    assert_null(mesh->normals);
    mt_indexed_mesh_free(mesh);
}

static void the_uv_origin_flips_only_texcoords_that_exist(void **state) {
    mt_model *model = sketch(TRIANGLE "vt 0.5 0.25\nf 1/1 2 3\n");
    for (int i = 0; i < 6; i++) {
        const mt_uv_origin origin = i / 2;
        model->uv_top_left = i % 2;
        const bool flipped = origin == (i % 2 ? MT_UV_BOTTOM_LEFT : MT_UV_TOP_LEFT);
        mt_indexed_mesh *mesh;
        assert_ok(
            mt_indexed_mesh_build(model, &(mt_mesh_options){.uv_origin = origin}, NULL, &mesh));
        assert_floats_near(mesh->texcoords, FLOATS(0.5, flipped ? 0.75 : 0.25, 0, 0), 4, 0);
        mt_indexed_mesh_free(mesh);
    }
    mt_model_free(model);
}

static void only_unusable_normals_are_replaced(void **state) {
    mt_indexed_mesh *mesh =
        mesh_of(sketch(TRIANGLE "v 1 1 0\nv 5 5 5\nvn 0 3 4\nvn 0 0 0\nvn nan 0 1\n"
                                "f 1//1 2//2 4//3 3\nl 3 5\n"),
                0);
    assert_int_equal(mesh->vertex_count, 5);
    assert_floats_near(mesh->normals, FLOATS(0, 3, 4, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0), 15, 0);
    mt_indexed_mesh_free(mesh);
}

static void missing_normals_follow_smoothing_groups(void **state) {
    mt_indexed_mesh *mesh = mesh_of(sketch(CUBE_POSITIONS CUBE_FACES), MT_BIT(MT_NORMAL));
    assert_int_equal(mesh->vertex_count, 8);
    for (size_t i = 0; i < 24; i++) {
        assert_near(mesh->normals[i], mesh->positions[i] / sqrt(3), 1e-7);
    }
    mt_indexed_mesh_free(mesh);
    mesh = mesh_of(sketch(CUBE_POSITIONS "s off\n" CUBE_FACES), MT_BIT(MT_NORMAL));
    assert_int_equal(mesh->vertex_count, 24);
    mt_indexed_mesh_free(mesh);
}

static void an_attribute_that_cannot_be_derived_is_refused(void **state) {
    const mt_attribute missing[] = {MT_TANGENT, MT_TEXCOORD, MT_TEXCOORD1,
                                    MT_COLOR,   MT_JOINTS,   MT_WEIGHTS};
    for (size_t i = 0; i < MT_LENGTH(missing); i++) {
        diagnostic_log log;
        const mt_mesh_options options = {.attributes = MT_BIT(missing[i])};
        assert_int_equal(try_build(TRIANGLE "f 1 2 3\n", options, &log), MT_INVALID_INPUT);
        assert_logged(&log, "missing-attribute", mt_attribute_name(missing[i]));
    }
    assert_null(mt_attribute_name(MT_NO_ATTRIBUTE));
    assert_null(mt_attribute_name(MT_COLOR1 + 1));
}

static void narrowing_warns_or_refuses_when_it_hurts(void **state) {
    diagnostic_log log;
    const mt_mesh_options plain = {0};
    assert_ok(try_build("v 6000000.1 0 0\nv 6000001 0 0\nv 6000000 1 0\nf 1 2 3\n", plain, &log));
    assert_logged(&log, "precision-loss", "float32");
    assert_ok(try_build("v 6000000.1 0 0\nv 0 0 0\nv 0 1 0\nv 1e300 0 0\nf 1 2 3\n", plain, &log));
    assert_int_equal(log.count, 0);
    assert_ok(try_build("v 0.1 0.1 0.1\np 1\n", plain, &log));
    assert_int_equal(log.count, 0);
    assert_int_equal(try_build(TRIANGLE "v 0 0 -1e39\nf 1 2 4\n", plain, &log), MT_INVALID_INPUT);
    assert_logged(&log, "out-of-range", "float32");

    mt_indexed_mesh *mesh = mesh_of(sketch(TRIANGLE "v 0 16777217 0\nf 1 2 4\n"), 0);
    assert_near(mesh->position_error, 1, 0);
    assert_near(mesh->bounds.max[1], 16777216, 0);
    mt_indexed_mesh_free(mesh);
}

static void what_belongs_to_a_position_reaches_all_its_vertices(void **state) {
    mt_model *model = sketch("v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nv 7 7 7 1 1 1\n"
                             "vt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 3/1 2/2 1/1\n");
    for (uint16_t i = 0; i < 4; i++) {
        assert_ok(mt_weight_table_add(&model->weights, (mt_joint_weight[]){{i, 0.75}, {9, 0.25}}, 2,
                                      NULL));
        assert_ok(mt_push(model->blendings, (mt_blending){.center = {i}}));
        assert_ok(mt_push(model->source_indices, 10 + i));
    }
    assert_ok(mt_resize_zeroed(model->morph_targets, 2));
    mt_morph_target *target = &model->morph_targets[1];
    assert_ok(mt_append(target->elements, ((const uint32_t[]){1, 3}), 2));
    assert_ok(mt_append(target->positions, FLOATS(1, 2, 3, 4, 5, 6), 6));
    assert_ok(mt_append(target->texcoords, FLOATS(1, 2, 3, 4), 4));
    const mt_mesh_options options = {mt_model_attributes(model) | MT_BIT(MT_SOURCE_INDEX),
                                     .uv_origin = MT_UV_TOP_LEFT};
    mt_indexed_mesh *mesh;
    assert_ok(mt_indexed_mesh_build(model, &options, NULL, &mesh));
    mt_model_free(model);

    const size_t positions[] = {0, 1, 1, 2};
    for (size_t v = 0; v < 4; v++) {
        assert_near(mesh->colors[4 * v + positions[v]], 1, 0);
        assert_int_equal(mesh->joints[4 * v], positions[v]);
        assert_floats_near(mesh->weights + 4 * v, FLOATS(0.75, 0.25, 0, 0), 4, 0);
        assert_near(mesh->deformers->blendings[v].center[0], positions[v], 0);
        assert_int_equal(mesh->source_indices[v], 10 + positions[v]);
    }
    assert_null(mesh->deformers->morph_targets[0].elements);
    target = &mesh->deformers->morph_targets[1];
    assert_int_equal(mt_count(target->elements), 2);
    assert_memory_equal(target->elements, ((uint32_t[]){1, 2}), 8);
    assert_floats_near(target->positions, FLOATS(1, 2, 3, 1, 2, 3), 6, 0);
    assert_floats_near(target->texcoords, FLOATS(1, -2, 1, -2), 4, 0);
    mt_indexed_mesh_free(mesh);
}

/* Returns how many ranges there are. */
static size_t check_split(mt_model *model, uint32_t attributes) {
    mt_indexed_mesh *split;
    assert_ok(
        mt_indexed_mesh_build(model, &(mt_mesh_options){attributes, .split = true}, NULL, &split));
    mt_indexed_mesh *whole = mesh_of(model, attributes);
    const mt_submesh *source = whole->submeshes;
    size_t at = 0;
    for (const mt_submesh *range = split->submeshes; at < whole->index_count; range++) {
        source += at == source->first_index + source->index_count;
        assert_true(range->first_index == at && range->index_count % (3 - range->primitive) == 0);
        assert_true(range->material == source->material && range->primitive == source->primitive);
        for (; at < range->first_index + range->index_count; at++) {
            const size_t copy = range->base_vertex + split->indices[at],
                         vertex = whole->indices[at];
            assert_true(split->indices[at] < 0xFFFF && copy < split->vertex_count);
            assert_floats_near(split->positions + 3 * copy, whole->positions + 3 * vertex, 3, 0);
            if (whole->tangents) {
                assert_floats_near(split->tangents + 4 * copy, whole->tangents + 4 * vertex, 4, 0);
            }
        }
    }
    const size_t count = split->submesh_count;
    mt_indexed_mesh_free(split);
    mt_indexed_mesh_free(whole);
    return count;
}

static mt_model *string_of(uint32_t count, mt_primitive primitive) {
    mt_model *model = sketch("v 0 0 0\np 1\n");
    for (uint32_t i = 1; i < count; i++) {
        assert_ok(mt_push(model->positions, (mt_dvec3){i, 0, 0}));
        assert_ok(mt_push(model->corner_positions, i));
    }
    model->face_starts[1] = count;
    model->runs[0].primitive = primitive;
    return model;
}

static void splitting_keeps_every_primitive_in_its_place(void **state) {
    assert_int_equal(check_split(sketch_sheet(257, "usemtl b"), MT_BIT(MT_TANGENT)), 3);
    assert_int_equal(check_split(string_of(0xFFFF, MT_POINTS), 0), 1);
    assert_int_equal(check_split(string_of(0x10000, MT_POINTS), 0), 2);
    assert_int_equal(check_split(string_of(140000, MT_LINES), 0), 3);
}

static void check_lazy_packing(mt_model *model, const char *buffer) {
    mt_vertex_descriptor layout = {0};
    assert_ok(mt_layout_add_buffer(&layout, buffer, NULL));
    mt_indexed_mesh *meshes[2];
    void *bytes[2];
    for (int lazy = 0; lazy < 2; lazy++) {
        const mt_mesh_options options = {
            .attributes = mt_layout_attributes(&layout), .uv_origin = MT_UV_TOP_LEFT, .lazy = lazy};
        assert_ok(mt_indexed_mesh_build(model, &options, NULL, &meshes[lazy]));
        bytes[lazy] = calloc(meshes[0]->vertex_count, layout.strides[0]);
        assert_ok(mt_pack(meshes[lazy], &layout, &bytes[lazy], NULL, NULL));
    }
    assert_memory_equal(bytes[0], bytes[1], meshes[0]->vertex_count * layout.strides[0]);
    assert_int_equal(meshes[0]->index_count, meshes[1]->index_count);
    assert_memory_equal(meshes[0]->indices, meshes[1]->indices, 4 * meshes[0]->index_count);
    assert_ok(mt_layout_add_buffer(&layout, "texcoord1:float32x2", NULL));
    assert_int_equal(mt_pack(meshes[1], &layout, (void *[]){NULL, NULL}, NULL, NULL),
                     MT_INVALID_INPUT);
    mt_skinner *skinner;
    diagnostic_log log;
    assert_int_equal(mt_skinner_create(meshes[1], NULL, log_begin(&log), &skinner), MT_BAD_REQUEST);
    assert_logged(&log, "bad-argument", "lazy");
    for (int lazy = 0; lazy < 2; lazy++) {
        mt_indexed_mesh_free(meshes[lazy]);
        free(bytes[lazy]);
    }
    mt_model_free(model);
}

static void a_lazy_mesh_packs_to_the_same_bytes(void **state) {
    mt_model *model = sketch_sheet(20, "s off");
    for (size_t i = 0; i < mt_count(model->positions); i++) {
        assert_ok(mt_weight_table_add(&model->weights, &(mt_joint_weight){i, 1}, 1, NULL));
        assert_ok(mt_append(model->streams[MT_STREAM_COLOR].values, FLOATS(i, 0, 1, 1), 4));
    }
    check_lazy_packing(model,
                       "texcoord:float16x2,bitangent:float32x3,joints:uint16x4,color:float32x4,"
                       "source_index:uint32");
    /* The model's corners are the indices in the first case only. */
    check_lazy_packing(sketch(TRIANGLE "f 1 2 3\nl 3 1\n"), "position:float32x3");
    check_lazy_packing(sketch(TRIANGLE "f 1 2 3\nl 3 1\nf 3 2 1\n"), "position:float32x3");
    check_lazy_packing(sketch(TRIANGLE "l 1 2 3\n"), "position:float32x3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_go_by_position_then_first_use),
        cmocka_unit_test(the_layout_does_not_change_the_vertices),
        cmocka_unit_test(the_uv_origin_flips_only_texcoords_that_exist),
        cmocka_unit_test(only_unusable_normals_are_replaced),
        cmocka_unit_test(missing_normals_follow_smoothing_groups),
        cmocka_unit_test(an_attribute_that_cannot_be_derived_is_refused),
        cmocka_unit_test(narrowing_warns_or_refuses_when_it_hurts),
        cmocka_unit_test(what_belongs_to_a_position_reaches_all_its_vertices),
        cmocka_unit_test(splitting_keeps_every_primitive_in_its_place),
        cmocka_unit_test(a_lazy_mesh_packs_to_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
