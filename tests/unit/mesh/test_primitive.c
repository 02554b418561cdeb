#include "support/sketch.h"

#include <meshtool/edit.h>

static mt_indexed_mesh *converted(const char *obj, mt_primitive primitive) {
    mt_model *model = sketch(obj);
    assert_ok(mt_model_set_primitive(model, primitive, NULL));
    return mesh_of(model, 0);
}

static void triangulating_keeps_lines_and_points(void **state) {
    mt_model *model = sketch(CUBE_POSITIONS "l 1 2 3\nf 5 6 7 8\np 4\n");
    assert_ok(mt_model_set_primitive(model, MT_TRIANGLES, NULL));
    assert_int_equal(mt_face_count(model), 4);
    assert_memory_equal(model->corner_positions, ((uint32_t[]){0, 1, 2, 4, 5, 6, 4, 6, 7, 3}), 40);
    mt_model_free(model);
}

static void a_cube_has_twelve_edges_and_no_diagonals(void **state) {
    mt_indexed_mesh *mesh = converted(CUBE_POSITIONS CUBE_FACES "f 1 1 2\n", MT_LINES);
    assert_true(mesh->submesh_count == 1 && mesh->submeshes[0].primitive == MT_LINES);
    assert_int_equal(mesh->index_count, 24);
    unsigned edges_at[8] = {0};
    for (size_t i = 0; i < 24; i++) {
        const mt_dvec3 a = mt_dvec3_of_floats(mesh->positions + 3 * mesh->indices[i]);
        const mt_dvec3 b = mt_dvec3_of_floats(mesh->positions + 3 * mesh->indices[i ^ 1]);
        assert_near(mt_dvec3_length(mt_dvec3_sub(a, b)), 2, 0);
        assert_true(++edges_at[mesh->indices[i]] <= 3);
    }
    mt_indexed_mesh_free(mesh);
}

static void what_is_shared_goes_to_the_first_material(void **state) {
    const char *obj = CUBE_POSITIONS "usemtl a\nf 5 6 7 8\nusemtl b\nf 2 3 7 6\nl 1 2\n";
    mt_indexed_mesh *lines = converted(obj, MT_LINES), *points = converted(obj, MT_POINTS);
    assert_true(lines->submeshes[0].index_count == 8 && lines->submeshes[1].index_count == 8);
    assert_true(points->submeshes[0].index_count == 4 && points->submeshes[1].index_count == 3);
    assert_true(points->submesh_count == 2 && points->submeshes[1].primitive == MT_POINTS);
    mt_indexed_mesh_free(lines);
    mt_indexed_mesh_free(points);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangulating_keeps_lines_and_points),
        cmocka_unit_test(a_cube_has_twelve_edges_and_no_diagonals),
        cmocka_unit_test(what_is_shared_goes_to_the_first_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
