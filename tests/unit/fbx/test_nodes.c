/* Transforms, units, axes and the three ways to inherit. */
#include "base/math/trig.h"
#include "formats/fbx/nodes/rotation.h"
#include "support/fbx_files.h"

/* clang-format off */

#define ORIGIN ((mt_dvec3){0, 0, 0})
#define X_AXIS ((mt_dvec3){1, 0, 0})
#define Y_AXIS ((mt_dvec3){0, 1, 0})

/* Where a point of the node called "a" rests. */
static mt_dvec3 resting(void **state, const char *text, mt_dvec3 point) {
    mt_scene *scene = read_fbx(state, text, NULL);
    point = point_of_node(scene, node_named(scene, "a"), FBX_AT_REST, point);
    mt_scene_free(scene);
    return point;
}

static void pivots_and_offsets_apply_in_order(void **state) {
    const char *text = FBX_FILE("", FBX_NODE(1, "a",
        FBX_P("Lcl Translation", "100,0,0") FBX_P("Lcl Rotation", "0,0,90")
        FBX_P("Lcl Scaling", "2,2,2") FBX_P("ScalingPivot", "3,0,0") FBX_P("ScalingOffset", "0,0,5")
        FBX_P("RotationPivot", "1,0,0") FBX_P("RotationOffset", "0,10,0")), "");
    /* Scaled about x = 3 to (-1, 0, 0), moved to (-1, 0, 5), and turned to (1, -2, 5). */
    assert_point_near(resting(state, text, X_AXIS), 101, 8, 5);
}

#define TURNED(active) FBX_FILE("", FBX_NODE(1, "a",                                               \
    FBX_P("RotationActive", active) FBX_P("RotationOrder", "5") FBX_P("Lcl Rotation", "90,0,90")   \
    FBX_P("PreRotation", "0,90,0") FBX_P("PostRotation", "0,0,90")), "")

static void one_switch_governs_the_order_and_extra_rotations(void **state) {
    /* +Y goes back about Z to +X, about Z to +Y, about X to +Z, and about Y to +X. */
    assert_point_near(resting(state, TURNED("1"), Y_AXIS), 1, 0, 0);
    assert_point_near(resting(state, TURNED("0"), Y_AXIS), 0, 0, 1);
}

static void templates_give_what_a_node_leaves_out(void **state) {
    const char *text = FBX_FILE("", FBX_NODE(1, "a", FBX_P("Lcl Scaling", "3,3,3")), "")
        "Definitions: { ObjectType: 'Model' { PropertyTemplate: 'FbxNode' {\n"
        FBX_PROPERTIES(FBX_P("Lcl Scaling", "5,5,5") FBX_P("Lcl Translation", "0,7,0")) "} } }\n";
    assert_point_near(resting(state, text, X_AXIS), 3, 7, 0);
}

#define Z_UP(front_sign) FBX_FILE(                                                                 \
    FBX_P("UnitScaleFactor", "10") FBX_P("CoordAxis", "0") FBX_P("UpAxis", "2")                    \
    FBX_P("FrontAxis", "1") FBX_P("FrontAxisSign", front_sign),                                    \
    FBX_NODE(1, "a", FBX_P("Lcl Translation", "10,20,30")), "")

static void units_and_axes_become_metres_and_y_up(void **state) {
    assert_point_near(resting(state, Z_UP("-1"), ORIGIN), 1, 3, -2);
    assert_point_near(resting(state, Z_UP("-1"), Y_AXIS), 1, 3, -3);
    assert_point_near(resting(state, Z_UP("1"), Y_AXIS), 1, 3, 3);
}

#define CHILD(type, parent_scale) FBX_FILE("",                                                     \
    FBX_NODE(1, "parent", FBX_P("Lcl Scaling", parent_scale))                                      \
    FBX_NODE(2, "a", FBX_P("InheritType", type) FBX_P("Lcl Translation", "1,0,0")                  \
                     FBX_P("Lcl Rotation", "0,0,90")), FBX_LINK(2, 1))

static void a_parents_scale_reaches_its_child_in_three_ways(void **state) {
    /* The child's X lies along the parent's Y. */
    assert_point_near(resting(state, CHILD("1", "2,3,1"), X_AXIS), 2, 3, 0);
    assert_point_near(resting(state, CHILD("0", "2,3,1"), X_AXIS), 2, 2, 0);
    assert_point_near(resting(state, CHILD("2", "2,3,1"), X_AXIS), 2, 1, 0);
    assert_point_near(resting(state, CHILD("2", "0,0,0"), X_AXIS), 0, 1, 0);

    mt_scene *scene = read_fbx(state, CHILD("2", "4,4,4"), NULL);
    assert_int_equal(mt_count(scene->nodes), 2);
    assert_point_near(point_of_node(scene, 1, FBX_AT_REST, X_AXIS), 4, 1, 0);
    mt_scene_free(scene);
}

static void a_geometric_transform_spares_the_children(void **state) {
    mt_scene *scene = read_fbx(state, FBX_FILE("",
        FBX_NODE(1, "box", FBX_P("GeometricTranslation", "0,0,4")) FBX_NODE(2, "a", "")
        FBX_TRIANGLE(3), FBX_LINK(2, 1) FBX_LINK(3, 1)), NULL);
    assert_int_equal(scene->nodes[2].mesh, 0);
    assert_string_equal(scene->nodes[2].name, "box");
    assert_point_near(point_of_node(scene, 2, FBX_AT_REST, X_AXIS), 1, 0, 4);
    assert_point_near(point_of_node(scene, 1, FBX_AT_REST, X_AXIS), 1, 0, 0);
    mt_scene_free(scene);
}

static void cameras_and_lights_keep_their_aim(void **state) {
    mt_scene *scene = read_fbx(state, FBX_FILE("", FBX_NODE(1, "a", "")
        FBX_OBJECT("NodeAttribute", 2, "", "Camera", FBX_PROPERTIES(
            FBX_P("ApertureMode", "3") FBX_P("FilmHeight", "1") FBX_P("FocalLength", "12.7")))
        FBX_OBJECT("NodeAttribute", 3, "", "Light", FBX_PROPERTIES(
            FBX_P("LightType", "2") FBX_P("OuterAngle", "60") FBX_P("Intensity", "250"))),
        FBX_LINK(2, 1) FBX_LINK(3, 1)), NULL);
    const mt_dvec3 ahead = {0, 0, -1};
    assert_int_equal(scene->nodes[1].camera, 0);
    assert_point_near(point_of_node(scene, 1, FBX_AT_REST, ahead), 1, 0, 0);
    assert_near(scene->cameras->y_fov, MT_PI / 2, 1e-9);
    assert_int_equal(scene->nodes[2].light, 0);
    assert_point_near(point_of_node(scene, 2, FBX_AT_REST, ahead), 0, -1, 0);
    assert_near(scene->lights->outer_cone, MT_PI / 6, 1e-9);
    assert_near(scene->lights->intensity, 2.5, 0);
    mt_scene_free(scene);
}

static void cycles_and_endless_numbers_are_refused(void **state) {
    diagnostic_log log;
    refuse_fbx(state, FBX_FILE("", FBX_NODE(1, "a", "") FBX_NODE(2, "b", ""),
                               FBX_LINK(1, 2) FBX_LINK(2, 1)), &log);
    assert_logged(&log, "bad-reference", "ancestor");
    refuse_fbx(state, FBX_FILE("", FBX_NODE(1, "a", FBX_P("Lcl Scaling", "1e300,1,1")), ""), &log);
    assert_logged(&log, "bad-number", "transform");
}

/* clang-format on */

static mt_dvec3 turn_about(int axis, double degrees, mt_dvec3 point) {
    double v[3] = {point.x, point.y, point.z};
    const double c = cos(degrees * MT_PI / 180), s = sin(degrees * MT_PI / 180);
    const double a = v[(axis + 1) % 3], b = v[(axis + 2) % 3];
    v[(axis + 1) % 3] = a * c - b * s;
    v[(axis + 2) % 3] = a * s + b * c;
    return (mt_dvec3){v[0], v[1], v[2]};
}

static void the_fast_series_agree_with_the_shared_ones(void **state) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 2000; trial++) {
        const double degrees = random_between(&seed, -1, 1) * (trial % 2 ? 1e3 : 1e10);
        const fbx_quat q = mt_fbx_quat_of_euler((double[]){0, degrees, 0}, FBX_XYZ);
        assert_near(q.xyzw[1], mt_sin_cos_degrees(degrees / 2).sin, 1e-15);
        assert_near(q.xyzw[3], mt_sin_cos_degrees(degrees / 2).cos, 1e-15);
    }
}

static void euler_angles_go_both_ways_in_every_order(void **state) {
    static const char *const orders[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    uint64_t seed = 1;
    for (int trial = 0; trial < 600; trial++) {
        const fbx_order order = trial % 6;
        double degrees[3];
        mt_dvec3 point = {1, 2, 3};
        for (int i = 0; i < 3; i++) {
            const int axis = orders[order][i] - 'X';
            degrees[axis] =
                trial < 300 ? random_between(&seed, -400, 400) : 45.0 * random_below(&seed, 8);
            point = turn_about(axis, degrees[axis], point);
        }
        for (int pass = 0; pass < 2; pass++) {
            const fbx_quat q = mt_fbx_quat_of_euler(degrees, order);
            assert_point_near(mt_fbx_rotate(q, (mt_dvec3){1, 2, 3}), point.x, point.y, point.z);
            mt_fbx_euler_of_quat(q, order, degrees);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pivots_and_offsets_apply_in_order),
        cmocka_unit_test(one_switch_governs_the_order_and_extra_rotations),
        cmocka_unit_test(templates_give_what_a_node_leaves_out),
        cmocka_unit_test(units_and_axes_become_metres_and_y_up),
        cmocka_unit_test(a_parents_scale_reaches_its_child_in_three_ways),
        cmocka_unit_test(a_geometric_transform_spares_the_children),
        cmocka_unit_test(cameras_and_lights_keep_their_aim),
        cmocka_unit_test(cycles_and_endless_numbers_are_refused),
        cmocka_unit_test(the_fast_series_agree_with_the_shared_ones),
        cmocka_unit_test(euler_angles_go_both_ways_in_every_order),
    };
    return run_in_each_fbx_encoding(tests, MT_LENGTH(tests));
}
