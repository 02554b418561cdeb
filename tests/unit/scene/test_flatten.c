/* Flattening and summarizing scenes that are built in memory. */
#include "scene/scene.h"
#include "support/testing.h"

#include <meshtool/inspect.h>

/* A unit square as one polygon, with a normal for each corner. */
static mt_model *add_square(mt_scene *scene) {
    static const mt_dvec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    static const uint32_t corners[] = {0, 1, 2, 3}, normals[] = {0, 0, 0, 1};
    assert_ok(mt_scene_add_mesh(scene, "square"));
    mt_model *mesh = mt_last(scene->meshes).geometry;
    assert_ok(mt_append(mesh->positions, positions, 4));
    assert_ok(mt_model_begin_run(mesh, MT_PLAIN_RUN));
    assert_ok(mt_model_add_face(mesh, corners, 4));
    assert_ok(mt_append(mesh->streams[MT_STREAM_NORMAL].values, FLOATS(0, 0, 1, 1, 0, 0), 6));
    assert_ok(mt_append(mesh->streams[MT_STREAM_NORMAL].indices, normals, 4));
    return mesh;
}

static mt_scene_node *add_node(mt_scene *scene, uint32_t mesh, mt_daffine local) {
    assert_ok(mt_scene_add_node(scene, NULL));
    assert_true(mt_scene_node_set_matrix(&mt_last(scene->nodes), &local));
    if (mesh != MT_NONE) {
        assert_ok(mt_scene_attach_mesh(scene, (uint32_t)mt_count(scene->nodes) - 1, mesh));
    }
    return &mt_last(scene->nodes);
}

static mt_scene *empty_scene(void) {
    mt_scene *scene;
    assert_ok(mt_scene_create(NULL, &scene));
    return scene;
}

static mt_model *flattened(mt_scene *scene) {
    mt_model *model;
    assert_ok(mt_scene_finish(scene, NULL));
    assert_ok(mt_scene_flatten(scene, NULL, &model));
    return model;
}

static void a_lone_instance_hands_over_its_arrays(void **state) {
    mt_scene *scene = empty_scene();
    const mt_dvec3 *positions = add_square(scene)->positions;
    add_node(scene, 0, MT_DAFFINE_IDENTITY);
    mt_model *model = flattened(scene);
    assert_ptr_equal(model->positions, positions);
    assert_null(model->rig);
    mt_model_free(model);
}

static void a_mirrored_polygon_is_reversed_with_its_corners(void **state) {
    mt_scene *scene = empty_scene();
    add_square(scene);
    add_node(scene, 0, MT_DAFFINE_IDENTITY);
    add_node(scene, 0, (mt_daffine){.x.x = -2, .y.y = 1, .z.z = 1});
    mt_model *model = flattened(scene);
    static const uint32_t corners[] = {0, 1, 2, 3, 4, 7, 6, 5};
    assert_memory_equal(model->corner_positions, corners, sizeof corners);
    assert_near(model->positions[5].x, -2, 0);
    assert_floats_near(mt_corner_value(model, MT_STREAM_NORMAL, 5), FLOATS(-1, 0, 0), 3, 0);
    assert_floats_near(mt_corner_value(model, MT_STREAM_NORMAL, 7), FLOATS(0, 0, 1), 3, 0);
    assert_string_equal(model->objects.list[1], "square#1");
    mt_model_free(model);
}

static void colours_by_position_and_by_corner_merge(void **state) {
    mt_scene *scene = empty_scene();
    add_square(scene);
    mt_vertex_stream *by_position = &add_square(scene)->streams[MT_STREAM_COLOR];
    assert_ok(mt_resize_zeroed(by_position->values, 16));
    by_position->values[4] = 0.25F;
    mt_vertex_stream *by_corner = &add_square(scene)->streams[MT_STREAM_COLOR];
    by_corner->per_position = false;
    assert_ok(mt_append(by_corner->values, FLOATS(0.5F, 0, 0, 1), 4));
    assert_ok(mt_resize_zeroed(by_corner->indices, 4));
    static const uint32_t meshes[] = {0, 1, 2, 1};
    for (size_t i = 0; i < MT_LENGTH(meshes); i++) {
        add_node(scene, meshes[i], MT_DAFFINE_IDENTITY);
    }
    mt_model *model = flattened(scene);
    static const float reds[] = {1, 0.25F, 0.5F, 0.25F};
    for (size_t i = 0; i < MT_LENGTH(reds); i++) {
        assert_near(mt_corner_value(model, MT_STREAM_COLOR, 4 * i + 1)[0], reds[i], 0);
    }
    mt_model_free(model);
}

static void bones_without_a_mesh_make_a_rig(void **state) {
    mt_scene *scene = empty_scene();
    add_node(scene, MT_NONE, MT_DAFFINE_IDENTITY)->is_joint = true;
    add_node(scene, MT_NONE, MT_DAFFINE_IDENTITY);
    add_node(scene, MT_NONE, MT_DAFFINE_IDENTITY)->is_joint = true;
    scene->nodes[0].parent = 1;
    scene->nodes[1].parent = 2;
    mt_model *model = flattened(scene);
    assert_int_equal(mt_rig_joint_count(model->rig), 2);
    assert_int_equal(mt_rig_joint(model->rig, 0)->parent, 1);
    mt_model_free(model);
}

/* Every other node only scales, evenly, which the summary has a shortcut for. */
static mt_scene *random_scene(uint64_t seed) {
    mt_scene *scene = empty_scene();
    add_square(scene);
    add_square(scene)->positions[2].x = 3;
    for (uint32_t i = 0; i < 20; i++) {
        double n[12];
        for (size_t k = 0; k < MT_LENGTH(n); k++) {
            n[k] = random_between(&seed, -2, 2);
        }
        const mt_dvec3 origin = {n[9], n[10], n[11]};
        const mt_daffine even = {.x.x = n[0], .y.y = n[0], .z.z = n[0], .origin = origin};
        const mt_daffine any = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]}, origin};
        mt_scene_node *node = add_node(scene, random_below(&seed, 2), i % 2 ? even : any);
        node->parent = i % 3 == 0 ? MT_NONE : i - 1;
    }
    assert_ok(mt_scene_finish(scene, NULL));
    return scene;
}

static void a_summary_is_that_of_the_flattened_scene(void **state) {
    for (uint64_t seed = 1; seed <= 50; seed++) {
        mt_model *model = flattened(random_scene(seed)), *outline;
        mt_summary *want, *got;
        assert_ok(mt_summarize(model, NULL, &want));
        assert_ok(mt_scene_summarize(random_scene(seed), NULL, &outline, &got));
        assert_int_equal(mt_count(outline->positions), 0);
        assert_int_equal(got->triangles, 40);
        assert_int_equal(got->vertices, want->vertices);
        assert_int_equal(got->attributes, want->attributes);
        assert_memory_equal(&got->source, &want->source, sizeof got->source);
        assert_memory_equal(&got->bounds, &want->bounds, sizeof got->bounds);
        assert_near(got->area, want->area, 1e-5 * want->area);
        assert_int_equal(got->submeshes[0].index_count, 120);
        assert_string_equal(got->objects[19].name, want->objects[19].name);
        mt_summary_free(want);
        mt_summary_free(got);
        mt_model_free(model);
        mt_model_free(outline);
    }
}

static void nodes_are_ordered_depth_first(void **state) {
    static const uint32_t parents[] = {MT_NONE, MT_NONE, 4, 1, 0, 0}, order[] = {0, 4, 2, 5, 1, 3};
    mt_scene *scene = empty_scene();
    for (size_t i = 0; i < MT_LENGTH(parents); i++) {
        add_node(scene, MT_NONE, MT_DAFFINE_IDENTITY)->parent = parents[i];
    }
    assert_ok(mt_scene_finish(scene, NULL));
    assert_memory_equal(scene->order, order, sizeof order);
    mt_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_instance_hands_over_its_arrays),
        cmocka_unit_test(a_mirrored_polygon_is_reversed_with_its_corners),
        cmocka_unit_test(colours_by_position_and_by_corner_merge),
        cmocka_unit_test(nodes_are_ordered_depth_first),
        cmocka_unit_test(bones_without_a_mesh_make_a_rig),
        cmocka_unit_test(a_summary_is_that_of_the_flattened_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
