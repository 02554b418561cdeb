/* Curves, layers and takes. Clips have 24 frames a second, so each eighth of a second is a frame.
 */
#include "rig/track.h"
#include "support/fbx_files.h"

/* clang-format off */
/* These macros join strings. NOLINTBEGIN(bugprone-macro-parentheses) */

#define S1 "141120000"
#define S2 "282240000"
#define S4 "564480000"
#define STEP "2"
#define LINEAR "4"
#define GIVEN "1032"
#define AUTOMATIC "264"

#define CURVE(id, times, values, flags, data, more) FBX_OBJECT("AnimationCurve", id, "", "",       \
    FBX_ARRAY("KeyTime", times) FBX_ARRAY("KeyValueFloat", values) FBX_ARRAY("KeyAttrFlags", flags)\
    FBX_ARRAY("KeyAttrDataFloat", data) FBX_ARRAY("KeyAttrRefCount", "9") more)
#define RAMP(id, values, more) CURVE(id, "0," S1, values, LINEAR, "0,0,0,0", more)
#define STACK(start, stop) FBX_OBJECT("AnimationStack", 10, "walk", "",                            \
    FBX_PROPERTIES(FBX_P("LocalStart", start) FBX_P("LocalStop", stop)))                           \
    FBX_OBJECT("AnimationLayer", 11, "", "", "") FBX_OBJECT("AnimationCurveNode", 12, "", "", "")
#define STACK_LINKS(target, property, axis)                                                        \
    FBX_LINK(11, 10) FBX_LINK(12, 11) FBX_LINK_TO(12, target, property) FBX_LINK_TO(13, 12, axis)
#define SLIDE(curve) FBX_FILE("", FBX_NODE(1, "a", "") STACK("0", S4) curve,                       \
                              STACK_LINKS(1, "Lcl Translation", "d|X"))

static double x_at(void **state, const char *text, double time) {
    mt_scene *scene = read_fbx(state, text, NULL);
    const double x = point_of_node(scene, 0, time, (mt_dvec3){0}).x;
    mt_scene_free(scene);
    return x;
}

static void a_clip_runs_from_its_start_and_keeps_few_keys(void **state) {
    mt_scene *scene = read_fbx(state, FBX_FILE("",
        FBX_NODE(1, "a", FBX_P("Lcl Translation", "0,7,0")) STACK(S1, S2)
        CURVE(13, "0," S4, "0,8", LINEAR, "0,0,0,0", "")
            FBX_OBJECT("AnimationStack", 14, "empty", "", ""),
        STACK_LINKS(1, "Lcl Translation", "d|X")), NULL);
    assert_int_equal(mt_count(scene->clips), 1);
    const mt_animation *clip = &scene->clips->animation;
    assert_string_equal(clip->name, "walk");
    assert_near(clip->duration, 1, 0);
    assert_int_equal(mt_count(clip->tracks), 1);
    assert_int_equal(mt_count(clip->tracks->times), 2);
    assert_floats_near(clip->tracks->values, FLOATS(2, 7, 0, 4, 7, 0), 6, 1e-6);
    mt_scene_free(scene);
}

static void steps_hold_until_the_next_key_or_take_it_at_once(void **state) {
    const char *late = SLIDE(CURVE(13, "0," S1, "1,5", STEP, "0,0,0,0", ""));
    assert_near(x_at(state, late, 0.999), 1, 1e-6);
    assert_near(x_at(state, late, 1), 5, 1e-6);
    assert_near(x_at(state, SLIDE(CURVE(13, "0," S1, "1,5", "258", "0,0,0,0", "")), 0.001), 5,
        1e-6);
}

static void cubic_spans_follow_their_slopes(void **state) {
    /* Slopes of 0 and 3, whose bits these are, make t cubed. */
    assert_near(x_at(state, SLIDE(CURVE(13, "0," S1, "0,1", GIVEN, "0,1077936128,0,0", "")), 0.5),
                0.125, 1e-5);
    /* Flat handles that reach 0.75 and 0.25 of the way are at time 11/16 for the parameter 1/2. */
    assert_near(x_at(state, SLIDE(CURVE(13, "0," S2, "0,1", "50332680", "0,0,163847500,0", "")),
                     1.375), 0.5, 1e-5);
    /* Automatic slopes are the first chord's 1, and then the mean of 1 and 3. */
    assert_near(x_at(state, SLIDE(CURVE(13, "0," S1 "," S2, "0,1,4", AUTOMATIC, "0,0,0,0", "")),
        0.5),
                0.5 + (1 - 2) / 8.0, 1e-5);
    /* Kept from overshooting, the slopes at an end and at a peak are flat. */
    assert_near(x_at(state, SLIDE(CURVE(13, "0," S1 "," S2, "0,1,-9", "24840", "0,0,0,0", "")),
        0.25),
                5.0 / 32, 1e-5);
    /* So is every slope at a tension of 1. */
    assert_near(x_at(state, SLIDE(CURVE(13, "0," S1, "0,1", "520", "1065353216,0,0,0", "")), 0.25),
                5.0 / 32, 1e-5);
}

#define AFTER(type, cycles)                                                                        \
    SLIDE(RAMP(13, "0,8", "Post-Extrapolation: { Type: " type " Repetition: " cycles " }\n"))

static void curves_go_on_past_their_keys(void **state) {
    assert_near(x_at(state, AFTER("C", "-1"), 1.25), 8, 1e-4);
    assert_near(x_at(state, AFTER("K", "-1"), 3.25), 26, 1e-4);
    assert_near(x_at(state, AFTER("R", "-1"), 2.25), 2, 1e-4);
    assert_near(x_at(state, AFTER("M", "-1"), 1.25), 6, 1e-4);
    assert_near(x_at(state, AFTER("A", "-1"), 2.25), 18, 1e-4);
    assert_near(x_at(state, AFTER("A", "1"), 3.25), 16, 1e-4);
}

static void a_whole_turn_is_not_cut_short(void **state) {
    mt_scene *scene = read_fbx(state, FBX_FILE("",
        FBX_NODE(1, "a", FBX_P("RotationPivot", "1,0,0")) STACK("0", S1) RAMP(13, "0,360", ""),
        STACK_LINKS(1, "Lcl Rotation", "d|Z")), NULL);
    assert_point_near(point_of_node(scene, 0, 0.25, (mt_dvec3){0}), 1, -1, 0);
    assert_point_near(point_of_node(scene, 0, 0.75, (mt_dvec3){3, 0, 0}), 1, -2, 0);
    assert_in_range(mt_count(track_of(scene, 0, MT_CHANNEL_ROTATION)->times), 4, 5);
    mt_scene_free(scene);
}

#define LAYERED(property, mode, below, above) FBX_FILE("",                                         \
    FBX_NODE(1, "a", "") STACK("0", S1) RAMP(13, below "," below, "")                              \
    FBX_OBJECT("AnimationLayer", 14, "", "",                                                       \
               FBX_PROPERTIES(FBX_P("BlendMode", mode) FBX_P("Weight", "50")))                     \
    FBX_OBJECT("AnimationCurveNode", 15, "", "", FBX_PROPERTIES(above)),                           \
    STACK_LINKS(1, property, "d|X") FBX_LINK(14, 10) FBX_LINK(15, 14) FBX_LINK_TO(15, 1, property))

static mt_dvec3 layered(void **state, const char *text, mt_dvec3 point) {
    mt_scene *scene = read_fbx(state, text, NULL);
    point = point_of_node(scene, 0, 0.5, point);
    mt_scene_free(scene);
    return point;
}

static void layers_add_replace_and_mix(void **state) {
    const mt_dvec3 origin = {0}, x = {1, 0, 0};
    assert_near(layered(state, LAYERED("Lcl Translation", "0", "2", FBX_P("d|X", "10")),
        origin).x, 7, 1e-6);
    assert_near(layered(state, LAYERED("Lcl Translation", "1", "2", FBX_P("d|X", "10")),
        origin).x, 10, 1e-6);
    assert_near(layered(state, LAYERED("Lcl Translation", "2", "2", FBX_P("d|X", "10")),
        origin).x, 6, 1e-6);
    assert_near(layered(state, LAYERED("Lcl Scaling", "0", "2", FBX_P("d|X", "9")), x).x, 6, 1e-6);
    /* Half of 120 degrees about Z, and then the lower layer's quarter turn about X. */
    assert_point_near(layered(state, LAYERED("Lcl Rotation", "0", "90", FBX_P("d|Z", "120")), x),
                      0.5, 0, sqrt(0.75));
}

static void a_child_undoes_a_scale_that_moves(void **state) {
    mt_scene *scene = read_fbx(state, FBX_FILE("", FBX_NODE(1, "parent", "")
        FBX_NODE(2, "a", FBX_P("InheritType", "2") FBX_P("Lcl Translation", "1,0,0")
                         FBX_P("Lcl Rotation", "0,0,90"))
        STACK("0", S1) RAMP(13, "1,5", ""), FBX_LINK(2, 1)
            STACK_LINKS(1, "Lcl Scaling", "d|X")), NULL);
    assert_point_near(point_of_node(scene, 1, 0.5, (mt_dvec3){1, 1, 0}), 2, 1, 0);
    mt_scene_free(scene);
}

static void version_6100_has_takes(void **state) {
    mt_scene *scene = read_fbx(state, "; FBX 6.1.0 project file\n"
        "Objects: { Model: 'Model::a', 'Mesh' { Vertices: 0,0,0,1,0,0,0,1,0 "
            "PolygonVertexIndex: 0,1,-3\n"
        "Shape: 'smile' { Indexes: 1 Vertices: 0,0,100 } } } Connections: { }\n"
        "Takes: { Take: 'wave' { LocalTime: 0,92372316000 Model: 'Model::a' {\n"
        "Channel: 'smile' { Key: 0,0,L,92372316000,100,L }\n"
        "Channel: 'Transform' { Channel: 'T' { Channel: 'Y' { Default: 300 } Channel: 'X' {\n"
        "KeyVer: 4005 Key: 0,0,U,s,0,300,n,46186158000,100,C,s,92372316000,500,U,s,0,0,a,0.3,0.3\n"
        "} } } } } }\n", NULL);
    assert_point_near(point_of_node(scene, 0, 0.5, (mt_dvec3){0}), 0.125, 3, 0);
    assert_point_near(point_of_node(scene, 0, 1.5, (mt_dvec3){0}), 1, 3, 0);
    float weight;
    mt_track_sample(track_of(scene, 0, MT_CHANNEL_MORPH), 0.5F, &weight);
    assert_near(weight, 0.25, 1e-6);
    mt_scene_free(scene);
}

static void other_animation_is_told_only_if_it_moves(void **state) {
    diagnostic_log log;
    mt_scene_free(read_fbx(state,
        FBX_FILE("", FBX_NODE(1, "a", "") STACK("0", S1) RAMP(13, "1,1", ""),
                                           STACK_LINKS(1, "Visibility", "d|Visibility")), NULL));
    mt_scene_free(read_fbx(state,
        FBX_FILE("", FBX_NODE(1, "a", "") STACK("0", S1) RAMP(13, "1,0", ""),
                                           STACK_LINKS(1, "Visibility", "d|Visibility")), &log));
    assert_logged(&log, "ignored-data", "animation");
    refuse_fbx(state, SLIDE(RAMP(13, "1,2,3", "")), &log);
    assert_logged(&log, "malformed", "keys");
}

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_runs_from_its_start_and_keeps_few_keys),
        cmocka_unit_test(steps_hold_until_the_next_key_or_take_it_at_once),
        cmocka_unit_test(cubic_spans_follow_their_slopes),
        cmocka_unit_test(curves_go_on_past_their_keys),
        cmocka_unit_test(a_whole_turn_is_not_cut_short),
        cmocka_unit_test(layers_add_replace_and_mix),
        cmocka_unit_test(a_child_undoes_a_scale_that_moves),
        cmocka_unit_test(version_6100_has_takes),
        cmocka_unit_test(other_animation_is_told_only_if_it_moves),
    };
    return run_in_each_fbx_encoding(tests, MT_LENGTH(tests));
}
