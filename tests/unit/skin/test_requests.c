/* Meshes, poses and jobs that a skinner must refuse, and the barest that it must take. */
#include "skin/skinner.h"
#include "support/skin_fixture.h"

#include <math.h>

static const mt_skinner_options fitting = {.joint_count = FIXTURE_JOINTS, FIXTURE_MORPHS};

static void assert_mesh_refused(mt_indexed_mesh mesh, mt_skinner_options options, const char *code,
                                const char *words) {
    diagnostic_log log;
    mt_skinner *skinner;
    assert_true(mt_skinner_create(&mesh, &options, log_begin(&log), &skinner) != MT_OK);
    assert_null(skinner);
    assert_logged(&log, code, words);
}

static void bad_meshes_are_refused(void **state) {
    const mt_indexed_mesh good = {1, FLOATS(1, 2, 3), .joints = (const uint16_t[]){0, 5, 0, 0},
                                  .weights = FLOATS(0.5f, 0.5f, 0, 0)};
    assert_mesh_refused(good, (mt_skinner_options){.joint_count = 5}, "bad-rig",
                        "vertex 0 follows joint 5");
    assert_mesh_refused(good, (mt_skinner_options){.joint_count = 65536}, "bad-argument", "65535");
    assert_mesh_refused(good, (mt_skinner_options){.method = 3}, "bad-argument", "method 3");

    const float bad_weights[][4] = {{0.5f, 0.4f}, {1.5f, -0.5f}, {1, NAN}};
    mt_indexed_mesh mesh = good;
    for (size_t i = 0; i < MT_LENGTH(bad_weights); i++) {
        mesh.weights = bad_weights[i];
        assert_mesh_refused(mesh, fitting, "bad-rig", "sum to 1");
    }
    mesh.joints = NULL;
    assert_mesh_refused(mesh, fitting, "bad-argument", "no joints");
    assert_mesh_refused((mt_indexed_mesh){.vertex_count = 1}, fitting, "bad-argument", "positions");
    assert_mesh_refused((mt_indexed_mesh){1, .positions = FLOATS(0, NAN, 1)}, fitting,
                        "bad-position", "finite");

    skin_fixture *fixture = make_skin_fixture(1, 10, 1, WITH_MORPHS);
    assert_mesh_refused(fixture->mesh, (mt_skinner_options){FIXTURE_JOINTS, .morph_count = 2},
                        "bad-argument", "3 morphs");
    free_skin_fixture(fixture);
}

static void bad_extra_weights_are_refused(void **state) {
    mt_indexed_mesh mesh = {1, FLOATS(1, 2, 3), .joints = (const uint16_t[]){0, 1, 2, 3},
                            .weights = FLOATS(0.2f, 0.2f, 0.2f, 0.2f),
                            .extra_starts = (const uint32_t[]){0, 1}};
    assert_mesh_refused(mesh, fitting, "bad-argument", "extra_joints");
    mesh.extra_joints = (const uint16_t[]){7};
    mesh.extra_weights = FLOATS(0.1f);
    assert_mesh_refused(mesh, fitting, "bad-rig", "sum to 1");
    mesh.extra_weights = FLOATS(0.2f);
    assert_mesh_refused(mesh, (mt_skinner_options){.joint_count = 7}, "bad-rig", "follows joint 7");
    mesh.extra_starts = (const uint32_t[]){1, 0};
    assert_mesh_refused(mesh, fitting, "bad-rig", "run from 1 to 0");
}

static void assert_job_refused(mt_skin_job job, const char *code, const char *words) {
    diagnostic_log log;
    assert_true(mt_skin(&job, log_begin(&log)) != MT_OK);
    assert_logged(&log, code, words);
}

static void bad_jobs_are_refused(void **state) {
    static uint8_t out[11 * 10 * 4];
    skin_fixture *fixture = make_skin_fixture(2, 10, 11, WITH_MORPHS);
    mt_skinner *skinner;
    assert_ok(mt_skinner_create(&fixture->mesh, &fitting, NULL, &skinner));
    assert_job_refused((mt_skin_job){0}, "bad-argument", "skinner");
    assert_job_refused((mt_skin_job){skinner, .pose_count = 1}, "bad-argument", "palettes");

    mt_vertex_descriptor layout = layout_of("color:unorm8x4");
    mt_skin_job job = {skinner,         11, fixture->palettes, fixture->morph_weights, &layout,
                       .buffers = {out}};
    assert_job_refused(job, "missing-attribute", "color");
    layout = layout_of("position:snorm8x4");
    assert_job_refused(job, "out-of-range", "position of vertex 0");
    layout.strides[0] = 2;
    assert_job_refused(job, "bad-layout", "");

    job.layout = NULL;
    job.first_pose = 100;
    fixture->palettes[10 * FIXTURE_JOINTS * 16] = 1e38f;
    assert_job_refused(job, "bad-pose", "pose 110 ");
    fixture->palettes[9 * FIXTURE_JOINTS * 16 + 13] = NAN;
    assert_job_refused(job, "bad-pose", "pose 109 ");
    fixture->morph_weights[3 * FIXTURE_MORPHS + 2] = INFINITY;
    assert_job_refused(job, "bad-pose", "pose 103 ");
    mt_skinner_free(skinner);
    free_skin_fixture(fixture);
}

static void a_mesh_without_a_rig_passes_through(void **state) {
    const mt_indexed_mesh mesh = {2, FLOATS(1, -2, 3, 4, 5, -6),
                                  .normals = FLOATS(0, 2, 0, 3, 0, 4)};
    const mt_vertex_descriptor layout = layout_of("position:float32x3 normal:float32x3");
    mt_skinner *skinner;
    float normals[6];
    mt_bounds bounds;
    assert_ok(mt_skinner_create(&mesh, NULL, NULL, &skinner));
    assert_ok(
        mt_skin(&(mt_skin_job){skinner, 1, .layout = &layout, {NULL, normals}, &bounds}, NULL));
    assert_floats_near(normals, FLOATS(0, 1, 0, 0.6f, 0, 0.8f), 6, 1e-7);
    assert_memory_equal(&bounds, (&(mt_bounds){{1, -2, -6}, {4, 5, 3}}), sizeof bounds);
    assert_ok(mt_skin(&(mt_skin_job){skinner, 0, .layout = &layout}, NULL));
    mt_skinner_free(skinner);
    mt_skinner_free(NULL);
}

static void texcoords_are_posed_only_if_a_morph_moves_them(void **state) {
    for (int with = 0; with <= WITH_MORPHS; with += WITH_MORPHS) {
        skin_fixture *fixture = make_skin_fixture(3, 30, 1, with);
        mt_skinner *skinner;
        assert_ok(mt_skinner_create(&fixture->mesh, &fitting, NULL, &skinner));
        const uint32_t posed = mt_skinner_posed_attributes(skinner);
        assert_true(posed & MT_BIT(MT_BITANGENT));
        assert_int_equal((posed & MT_BIT(MT_TEXCOORD)) != 0, with == WITH_MORPHS);
        mt_skinner_free(skinner);
        free_skin_fixture(fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_meshes_are_refused),
        cmocka_unit_test(bad_extra_weights_are_refused),
        cmocka_unit_test(bad_jobs_are_refused),
        cmocka_unit_test(a_mesh_without_a_rig_passes_through),
        cmocka_unit_test(texcoords_are_posed_only_if_a_morph_moves_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
