#include "support/sketch.h"

#include <meshtool/inspect.h>

static void counts_follow_objects_groups_and_materials(void **state) {
    mt_model *model =
        sketch(CUBE_POSITIONS "v 9 9 9\nvt 0 0\no box\ng lid top\nusemtl red\nf 4 8 7 3\n"
                              "g side\nusemtl blue\nf 5/1 6/1 7/1\nl 1 2 3\np 1 2\n"
                              "o rest\ng lid\nusemtl red\nf 1 2 6 5\n");
    mt_summary *s;
    assert_ok(mt_summarize(model, NULL, &s));
    assert_true(s->source.positions == 9 && s->source.texcoords == 1 && s->source.faces == 3);
    assert_true(s->triangles == 5 && s->lines == 2 && s->points == 2 && s->vertices == 11);
    assert_int_equal(s->attributes, MT_BIT(MT_POSITION) | MT_BIT(MT_TEXCOORD));
    assert_true(s->object_count == 2 && s->objects[0].triangles == 3 &&
                s->objects[1].triangles == 2);
    assert_true(s->group_count == 3 && s->groups[0].triangles == 4 && s->groups[1].triangles == 2);
    assert_string_equal(s->groups[2].name, "side");
    assert_true(s->submesh_count == 4 && s->submeshes[0].index_count == 12);
    assert_true(s->submeshes[2].primitive == MT_LINES && s->submeshes[2].first_index == 15);
    assert_memory_equal(&s->bounds, (&(mt_bounds){{-1, -1, -1}, {1, 1, 1}}), sizeof(mt_bounds));
    assert_near(s->area, 10, 0);
    mt_summary_free(s);
    mt_model_free(model);
}

static double area_of(mt_model *model, unsigned threads) {
    mt_context context = {0};
    assert_ok(mt_pool_create(threads, &context.pool));
    mt_summary *summary;
    assert_ok(mt_summarize(model, &context, &summary));
    const double area = summary->area;
    mt_summary_free(summary);
    mt_pool_free(context.pool);
    mt_model_free(model);
    return area;
}

static void area_survives_any_scale_and_thread_count(void **state) {
    assert_near(area_of(sketch("v 0 0 0\nv 2e100 0 0\nv 0 1e100 0\nf 1 2 3\n"), 1), 1e200, 1e185);
    assert_near(area_of(sketch("v 0 0 0\nv 2e-100 0 0\nv 0 1e-100 0\nf 1 2 3\n"), 1), 1e-200,
                1e-215);
    assert_near(area_of(sketch("v 0 0 0\nf 1 1 1\n"), 1), 0, 0);
    assert_near(area_of(sketch_sheet(190, ""), 7), area_of(sketch_sheet(190, ""), 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_follow_objects_groups_and_materials),
        cmocka_unit_test(area_survives_any_scale_and_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
