#include "support/conversions.h"

#include <meshtool/edit.h>

#include <float.h>

static void assert_welds(const char *text, double epsilon, const char *expected) {
    mt_model *model = load_text("a.obj", text, NULL);
    assert_ok(mt_model_weld(model, epsilon, NULL));
    assert_obj_is(model, expected);
    mt_model_free(model);
}

static void equal_values_merge(void **state) {
    assert_welds("v 0 0 0\nv 1 0 0\nv -0 0 0\nv nan 0 0\nvt 1 2\nvt 1 2 3\nvt 1 2\n"
                 "vn 0 0 1\nvn -0 0 1\nl 1/1/2 2/2 3/3/1\n",
                 0,
                 "v 0 0 0\nv 1 0 0\nv nan 0 0\nvt 1 2 0\nvt 1 2 3\nvn 0 0 1\nl 1/1/1 2/2 1/1/1\n");
}

static void a_chain_of_near_points_does_not_collapse(void **state) {
    assert_welds("v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nl 1 2 3 4\n", 1,
                 "v 0 0 0\nv 2 0 0\nl 1 1 2 2\n");
}

static void colours_and_weights_keep_positions_apart(void **state) {
    assert_welds("v 0 0 0 1 0 0\nv 0 0 0 0 1 0\nv 0 0 0 1 0 0\nl 1 2 3\n", 1,
                 "v 0 0 0 1 0 0\nv 0 0 0 0 1 0\nl 1 2 1\n");
    assert_welds("v 0 0 0\nv 0 0 0\nv 0 0 0\nvw 0 1 1 2 3\nvw 1 2 1 1 3\nvw 2 2 3 1 1\nl 1 2 3\n",
                 0, "v 0 0 0\nv 0 0 0\nvw 0 1 1 2 3\nvw 1 2 1 1 3\nl 1 2 1\n");
}

static mt_model *cloud_of(const mt_dvec3 *points, uint32_t count) {
    mt_model *model;
    assert_ok(mt_model_create(NULL, &model));
    assert_ok(mt_append(model->positions, points, count));
    mt_run run = MT_PLAIN_RUN;
    run.primitive = MT_POINTS;
    assert_ok(mt_model_begin_run(model, run));
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(mt_model_add_face(model, &i, 1));
    }
    return model;
}

static void so_does_all_that_a_rig_gives_them(void **state) {
    mt_model *model = cloud_of((const mt_dvec3[7]){0}, 7);
    add_plain_rig(model);
    model->weights.joints[1] = 1;
    assert_ok(mt_resize_zeroed(model->blendings, 7));
    model->blendings[2].blend = MT_BLEND_DUAL_QUATERNION;
    mt_morph_target *smile = &model->morph_targets[0];
    assert_ok(mt_append(smile->elements, ((const uint32_t[]){3, 4, 5}), 3));
    assert_ok(mt_append(smile->positions, FLOATS(0, 0, 0, 0, 0, 1, 0, 0, 1), 9));
    assert_ok(mt_resize_zeroed(model->frames, 1));
    assert_ok(mt_resize_zeroed(model->frames[0].positions, 7));
    model->frames[0].positions[6].y = 1;
    assert_ok(mt_model_weld(model, 0, NULL));
    assert_memory_equal(model->corner_positions, ((uint32_t[]){0, 1, 2, 0, 3, 3, 4}), 28);
    assert_int_equal(mt_count(smile->elements), 1);
    assert_int_equal(smile->elements[0], 3);
    mt_model_free(model);
}

static void the_grid_agrees_with_trying_every_pair(void **state) {
    enum { COUNT = 400 };
    static const struct {
        double origin, step, epsilon;
    } cases[] = {{0, 1, 0},
                 {0, 0.1, 0.25},
                 {0, 1, 2},
                 {1e15, 0.125, 0.13},
                 {1e16, 2, 0.25},
                 {1e16, 2, 2},
                 {1e300, 1e285, 1e-300},
                 {0, 1, DBL_MAX},
                 {0, 1e-320, 0},
                 {0, 1e-200, 1.5e-200}};
    uint64_t seed = 5;
    for (size_t c = 0; c < MT_LENGTH(cases); c++) {
        double coordinates[3 * COUNT];
        for (size_t i = 0; i < MT_LENGTH(coordinates); i++) {
            coordinates[i] = cases[c].origin + cases[c].step * (random_below(&seed, 12) - 6.0);
        }
        mt_dvec3 points[COUNT], keepers[COUNT];
        memcpy(points, coordinates, sizeof points);
        mt_model *model = cloud_of(points, COUNT);
        assert_ok(mt_model_weld(model, cases[c].epsilon, NULL));
        size_t kept = 0;
        for (size_t i = 0; i < COUNT; i++) {
            size_t keeper = 0;
            for (; keeper < kept; keeper++) {
                const mt_dvec3 gap = mt_dvec3_sub(points[i], keepers[keeper]);
                if (hypot(hypot(gap.x, gap.y), gap.z) <= cases[c].epsilon) {
                    break;
                }
            }
            if (keeper == kept) {
                keepers[kept++] = points[i];
            }
            assert_int_equal(model->corner_positions[i], keeper);
        }
        assert_int_equal(mt_model_weld(model, -1, NULL), MT_BAD_REQUEST);
        mt_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_values_merge),
        cmocka_unit_test(a_chain_of_near_points_does_not_collapse),
        cmocka_unit_test(colours_and_weights_keep_positions_apart),
        cmocka_unit_test(so_does_all_that_a_rig_gives_them),
        cmocka_unit_test(the_grid_agrees_with_trying_every_pair),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
