/* Single vertices on two joints, with answers worked out from the geometry. */
#include "support/skin_fixture.h"

#include <math.h>

#define HALF_ROOT 0.70710678f
#define ONES FLOATS(1, 1, 1)
#define ORIGIN FLOATS(0, 0, 0)
#define NO_TURN FLOATS(0, 0, 0, 1)
#define QUARTER_ABOUT_Z FLOATS(0, 0, HALF_ROOT, HALF_ROOT)

typedef struct vertex {
    float position[3], normal[3], tangent[4], texcoord[2];
} vertex;

typedef struct problem {
    vertex in;
    float weights[4];
    float joints[2][16];
    mt_blending blending;
    mt_skin_method method;
    mt_morph_target *morph_targets;
    float morph_weights[2];
} problem;

static problem at_rest(vertex in, float first_weight, float second_weight) {
    problem p = {.in = in, .weights = {first_weight, second_weight}};
    compose_matrix(p.joints[0], ONES, NO_TURN, ORIGIN);
    compose_matrix(p.joints[1], ONES, NO_TURN, ORIGIN);
    return p;
}

static vertex solve(problem p) {
    const struct mt_deformers deformers = {p.morph_targets, &p.blending};
    const mt_indexed_mesh mesh = {1,
                                  p.in.position,
                                  p.in.normal,
                                  p.in.tangent,
                                  p.in.texcoord,
                                  .joints = (const uint16_t[]){0, 1, 0, 0},
                                  .weights = p.weights,
                                  .deformers = &deformers};
    const mt_vertex_descriptor layout =
        layout_of("position:float32x3,normal:float32x3,tangent:float32x4,texcoord:float32x2");
    mt_skinner *skinner;
    vertex out;
    assert_ok(
        mt_skinner_create(&mesh, &(mt_skinner_options){2, 2, .method = p.method}, NULL, &skinner));
    assert_ok(mt_skin(&(mt_skin_job){skinner, 1, (const float *)p.joints, p.morph_weights, &layout,
                                     .buffers = {&out}},
                      NULL));
    mt_skinner_free(skinner);
    return out;
}

#define assert_solves_to(p, ...)                                                                   \
    do {                                                                                           \
        const vertex got = solve(p), want = {__VA_ARGS__};                                         \
        assert_floats_near((const float *)&got, (const float *)&want, 12, 1e-6);                   \
    } while (0)

static const vertex on_x = {{1, 0, 0}, {1, 0, 0}, {0, 1, 0, 1}, {0, 0}};

static void linear_blending_takes_the_chord(void **state) {
    problem p = at_rest(on_x, 0.5f, 0.5f);
    compose_matrix(p.joints[1], ONES, QUARTER_ABOUT_Z, FLOATS(0, 0, 4));
    assert_solves_to(p, {0.5f, 0.5f, 2}, {HALF_ROOT, HALF_ROOT, 0}, {-HALF_ROOT, HALF_ROOT, 0, 1},
                     {0});
}

/* A quarter turn with a rise of 4 is a screw, and half of it is an eighth of a turn, 2 up. */
static void qdef_takes_the_screw(void **state) {
    problem p = at_rest(on_x, 0.5f, 0.5f);
    compose_matrix(p.joints[1], ONES, QUARTER_ABOUT_Z, FLOATS(0, 0, 4));
    p.blending.blend = MT_BLEND_DUAL_QUATERNION;
    assert_solves_to(p, {HALF_ROOT, HALF_ROOT, 2}, {HALF_ROOT, HALF_ROOT, 0},
                     {-HALF_ROOT, HALF_ROOT, 0, 1}, {0});
    p.method = MT_SKIN_LINEAR;
    assert_near(solve(p).position[0], 0.5, 1e-6);
}

/* A third of a quarter turn is 30 degrees, where normalising the blended quaternion gives 29.3. The
 * anchors go to (0, 1, 0) and (-3, 0, 0), so the centre goes to (-1, 2/3, 0). */
static void sdef_slerps_about_its_centre(void **state) {
    problem p = at_rest((vertex){{1, 2, 0}, {1, 0, 0}, {0, 1, 0, -1}, {0}}, 2 / 3.0f, 1 / 3.0f);
    compose_matrix(p.joints[1], ONES, QUARTER_ABOUT_Z, ORIGIN);
    p.blending = (mt_blending){MT_BLEND_SDEF, {0, 2, 0}, {{0, 1, 0}, {0, 3, 0}}};
    const float c = sqrtf(0.75f);
    assert_solves_to(p, {c - 1, 0.5f + 2 / 3.0f, 0}, {c, 0.5f, 0}, {-0.5f, c, 0, -1}, {0});
}

static void a_twisted_tube_keeps_its_radius_only_with_dual_quaternions(void **state) {
    const float half_twist = 179 * 3.14159265f / 360;
    for (int ring = 0; ring <= 8; ring++) {
        for (int side = 0; side < 6; side++) {
            const float along = (float)ring / 8, x = cosf((float)side), y = sinf((float)side);
            problem p =
                at_rest((vertex){{x, y, along}, {x, y, 0}, {0, 0, 1, 1}, {0}}, 1 - along, along);
            compose_matrix(p.joints[1], ONES, FLOATS(0, 0, sinf(half_twist), cosf(half_twist)),
                           ORIGIN);
            if (ring == 4) {
                const vertex pinched = solve(p);
                assert_near(hypotf(pinched.position[0], pinched.position[1]), cosf(half_twist),
                            1e-6);
            }
            p.method = MT_SKIN_DUAL_QUATERNION;
            const vertex kept = solve(p);
            assert_near(hypotf(kept.position[0], kept.position[1]), 1, 1e-6);
            assert_near(kept.position[2], along, 1e-6);
            assert_floats_near(kept.normal, kept.position, 2, 1e-6);
        }
    }
}

/* Turns of 170 and -170 degrees are 20 apart, and meet at 180. */
static void dual_quaternions_take_the_short_way(void **state) {
    const float half = 170 * 3.14159265f / 360;
    problem p = at_rest(on_x, 0.5f, 0.5f);
    compose_matrix(p.joints[0], ONES, FLOATS(0, 0, sinf(half), cosf(half)), ORIGIN);
    compose_matrix(p.joints[1], ONES, FLOATS(0, 0, -sinf(half), cosf(half)), ORIGIN);
    p.method = MT_SKIN_DUAL_QUATERNION;
    assert_solves_to(p, {-1, 0, 0}, {-1, 0, 0}, {0, -1, 0, 1}, {0});
}

/* The plane x + y = 2, stretched to 4/3 in x, is 3x + 4y = 8. */
static void uneven_scale_uses_the_inverse_transpose(void **state) {
    problem p = at_rest((vertex){{1.5f, 0.5f, 0}, {1, 1, 0}, {-1, 1, 0, 1}, {0}}, 0.5f, 0.5f);
    compose_matrix(p.joints[0], FLOATS(4 / 3.0f, 1, 1), NO_TURN, ORIGIN);
    compose_matrix(p.joints[1], FLOATS(4 / 3.0f, 1, 1), NO_TURN, ORIGIN);
    for (p.method = MT_SKIN_LINEAR; p.method <= MT_SKIN_DUAL_QUATERNION; p.method++) {
        assert_solves_to(p, {2, 0.5f, 0}, {0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0, 1}, {0});
    }
}

/* The normal (1, 1, 0) becomes (1/2, 1/2, 0) under an even 2, and (1, 1/4, 0) under (1, 4, 1). A
 * quarter and three quarters of those make (14, 5, 0) / 16. The tangent takes the matrices. */
static void even_and_uneven_joints_blend_as_inverse_transposes(void **state) {
    problem p = at_rest((vertex){{0, 0, 0}, {1, 1, 0}, {-1, 1, 0, 1}, {0}}, 0.25f, 0.75f);
    compose_matrix(p.joints[0], FLOATS(2, 2, 2), NO_TURN, ORIGIN);
    compose_matrix(p.joints[1], FLOATS(1, 4, 1), NO_TURN, ORIGIN);
    const float length = sqrtf(221);
    assert_solves_to(p, {0, 0, 0}, {14 / length, 5 / length, 0}, {-5 / length, 14 / length, 0, 1},
                     {0});
}

/* Scales of 3 and 4 at right angles: by their inverse transposes the normal would be (4, 3, 0). */
static void even_joints_alone_turn_normals_by_their_matrices(void **state) {
    problem p = at_rest(on_x, 0.5f, 0.5f);
    compose_matrix(p.joints[0], FLOATS(3, 3, 3), NO_TURN, ORIGIN);
    compose_matrix(p.joints[1], FLOATS(4, 4, 4), QUARTER_ABOUT_Z, ORIGIN);
    assert_solves_to(p, {1.5f, 2, 0}, {0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0, 1}, {0});
}

/* The second joint stretches threefold along the diagonal and turns a quarter, which takes (1, 1)
 * to (-3, 3). So does a quarter turn about (-2, 0), and half of that is an eighth of a turn. */
static void dual_quaternions_take_a_stretch_as_the_turn_that_matches_it(void **state) {
    problem p = at_rest((vertex){{1, 1, 0}, {0, 0, 1}, {0, 0, 1, 1}, {0}}, 0.5f, 0.5f);
    memcpy(p.joints[1], FLOATS(-1, 2, 0, 0, -2, 1, 0, 0), sizeof(float[8]));
    p.method = MT_SKIN_DUAL_QUATERNION;
    assert_solves_to(p, {2 * HALF_ROOT - 2, 4 * HALF_ROOT, 0}, {0, 0, 1}, {0, 0, 1, 1}, {0});
}

static void a_mirror_flips_the_tangents_sign(void **state) {
    problem p =
        at_rest((vertex){{1, 2, 3}, {0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0, 1}, {0}}, 0.75f, 0.25f);
    compose_matrix(p.joints[0], FLOATS(-1, 1, 1), NO_TURN, ORIGIN);
    compose_matrix(p.joints[1], FLOATS(-1, 1, 1), NO_TURN, ORIGIN);
    for (p.method = MT_SKIN_LINEAR; p.method <= MT_SKIN_DUAL_QUATERNION; p.method++) {
        assert_solves_to(p, {-1, 2, 3}, {-0.6f, 0.8f, 0}, {0.8f, 0.6f, 0, -1}, {0});
    }
}

static void collapsed_joints_still_give_directions(void **state) {
    problem p = at_rest((vertex){{1, 2, 3}, {0.6f, -0.8f, 0}, {0.8f, 0.6f, 0, 1}, {0}}, 1, 0);
    compose_matrix(p.joints[0], FLOATS(1, 0, 1), NO_TURN, ORIGIN);
    assert_solves_to(p, {1, 0, 3}, {0, -1, 0}, {1, 0, 0, 1}, {0});
    compose_matrix(p.joints[0], ORIGIN, NO_TURN, FLOATS(7, 8, 9));
    assert_solves_to(p, {7, 8, 9}, {0, 0, 1}, {1, 0, 0, 1}, {0});
    p = at_rest((vertex){{1, 2, 3}, {NAN, 0, 0}, {0, INFINITY, 0, 1}, {0}}, 1, 0);
    assert_solves_to(p, {1, 2, 3}, {0, 0, 1}, {1, 0, 0, 1}, {0});
}

static void an_unweighted_vertex_stays_put(void **state) {
    problem p = at_rest((vertex){{1, 2, 3}, {0, 5, 0}, {2, 0, 0, -1}, {0}}, 0, 0);
    compose_matrix(p.joints[0], FLOATS(-1, 2, 3), QUARTER_ABOUT_Z, ONES);
    for (p.method = MT_SKIN_AUTO; p.method <= MT_SKIN_DUAL_QUATERNION; p.method++) {
        assert_solves_to(p, {1, 2, 3}, {0, 1, 0}, {1, 0, 0, -1}, {0});
    }
}

static void morphs_come_before_skinning(void **state) {
    problem p = at_rest(on_x, 1, 0);
    compose_matrix(p.joints[0], ONES, QUARTER_ABOUT_Z, ORIGIN);
    assert_ok(mt_resize_zeroed(p.morph_targets, 2));
    mt_morph_target *swell = &p.morph_targets[0], *slide = &p.morph_targets[1];
    assert_ok(mt_push(swell->elements, 0));
    assert_ok(mt_append(swell->positions, FLOATS(4, 0, 0), 3));
    assert_ok(mt_append(swell->normals, FLOATS(-2, 0, 2), 3));
    assert_ok(mt_append(swell->tangents, FLOATS(2, -2, 0), 3));
    assert_ok(mt_push(slide->elements, 0));
    assert_ok(mt_append(slide->positions, FLOATS(0, 1, 0), 3));
    assert_ok(mt_append(slide->texcoords, FLOATS(0.25f, -0.5f), 2));
    p.morph_weights[0] = 0.5f;
    p.morph_weights[1] = -1;
    assert_solves_to(p, {1, 3, 0}, {0, 0, 1}, {0, 1, 0, 1}, {-0.25f, 0.5f});
    mt_morph_targets_free(p.morph_targets);
}

/* 1 + 2^-24 (1 + 2^-11)(1 - 2^-11 + 2^-22) is 2^-57 above a tie, which a double cannot see. */
static void a_multiply_add_rounds_once(void **state) {
    problem p = at_rest(on_x, 1, 0);
    p.in.position[0] = 0x1p-24f * (1 + 0x1p-11f);
    p.joints[0][0] = 1 - 0x1p-11f + 0x1p-22f;
    p.joints[0][12] = 1;
    assert_true(solve(p).position[0] == 1 + 0x1p-23f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_blending_takes_the_chord),
        cmocka_unit_test(qdef_takes_the_screw),
        cmocka_unit_test(sdef_slerps_about_its_centre),
        cmocka_unit_test(a_twisted_tube_keeps_its_radius_only_with_dual_quaternions),
        cmocka_unit_test(dual_quaternions_take_the_short_way),
        cmocka_unit_test(uneven_scale_uses_the_inverse_transpose),
        cmocka_unit_test(even_and_uneven_joints_blend_as_inverse_transposes),
        cmocka_unit_test(even_joints_alone_turn_normals_by_their_matrices),
        cmocka_unit_test(dual_quaternions_take_a_stretch_as_the_turn_that_matches_it),
        cmocka_unit_test(a_mirror_flips_the_tangents_sign),
        cmocka_unit_test(collapsed_joints_still_give_directions),
        cmocka_unit_test(an_unweighted_vertex_stays_put),
        cmocka_unit_test(morphs_come_before_skinning),
        cmocka_unit_test(a_multiply_add_rounds_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
