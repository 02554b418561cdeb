/* Differences between small models, with errors worked out by arithmetic. */
#include "base/image/image.h"
#include "mesh/model.h"
#include "support/conversions.h"
#include "support/testing.h"

#include <meshtool/inspect.h>
#include <stdio.h>

#define POINTS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define TRIANGLE POINTS "f 1 2 3\n"
#define WITH_NORMAL(xyz) POINTS "vn 0 0 1\nvn " xyz "\nf 1//1 2//2 3//1\n"
#define WITH_TEXCOORD(uv) POINTS "vt " uv "\nf 1/1 2/1 3/1\n"

static mt_difference *result;

static mt_model *obj(const char *text) {
    return load_text("a.obj", text, NULL);
}

/* Frees the models, so the result cannot lean on them. */
static bool equal_within(mt_model *a, mt_model *b, mt_attribute attribute, double limit) {
    const mt_diff_options options = {.tolerances = &(mt_tolerance){attribute, limit},
                                     .tolerance_count = attribute ? 1 : 0};
    diagnostic_log log;
    mt_difference_free(result);
    assert_ok(mt_diff(a, b, &options, log_begin(&log), &result));
    assert_int_equal(log.count, 0);
    mt_model_free(a);
    mt_model_free(b);
    return result->equal;
}

static bool equal(mt_model *a, mt_model *b) {
    return equal_within(a, b, MT_NO_ATTRIBUTE, 0);
}

static mt_attribute_difference of(mt_attribute attribute) {
    size_t i = 0;
    while (i < result->attribute_count && result->attributes[i].attribute != attribute) {
        i++;
    }
    assert_true(i < result->attribute_count);
    return result->attributes[i];
}

static void assert_mismatch(mt_model *a, mt_model *b, const char *kind, const char *words) {
    assert_false(equal(a, b));
    assert_true(result->mismatch_count > 0);
    assert_string_equal(result->mismatches[0].kind, kind);
    if (!strstr(result->mismatches[0].message, words)) {
        fail_msg("'%s' lacks '%s'", result->mismatches[0].message, words);
    }
}

static void numbering_does_not_matter(void **state) {
    assert_true(equal(obj(TRIANGLE), obj("v 0 1 0\nv 7 7 7\nv 0 0 0\nv 1 0 0\nf 3 4 1\n")));
    assert_int_equal(of(MT_POSITION).compared, 3);
    assert_null(of(MT_POSITION).worst_pose);
    assert_false(equal(obj(TRIANGLE), obj(POINTS "f 1 3 2\n")));
}

static void measures_largest_and_rms_distance(void **state) {
    const char *moved = "v 0 0 0\nv 1 0 1\nv 0 4 4\nf 1 2 3\n";
    assert_false(equal_within(obj(TRIANGLE), obj(moved), MT_POSITION, 4.99));
    assert_near(of(MT_POSITION).max_error, 5, 0);
    assert_near(of(MT_POSITION).rms_error, sqrt((0 + 1 + 25) / 3.0), 1e-15);
    assert_int_equal(of(MT_POSITION).worst_vertex, 2);
    assert_true(equal_within(obj(TRIANGLE), obj(moved), MT_POSITION, 5));
}

static void map_coordinates_count(void **state) {
#define ON_A_MAP(x) "v " x " 4000000 0\nv 5000001 4000000 0\nv 5000000 4000001 0\nf 1 2 3\n"
    assert_false(equal(obj(ON_A_MAP("5000000")), obj(ON_A_MAP("5000000.001"))));
    assert_near(of(MT_POSITION).max_error, 0.001, 1e-9);
    assert_true(equal(obj(ON_A_MAP("5000000")), obj(ON_A_MAP("5000000.000009"))));
}

static void a_nudge_does_not_flip_a_diagonal(void **state) {
#define DART(y) "v 0 0 0\nv 1 " y " 0\nv 2 0 0\nv 1 1 0\nf 1 2 3 4\n"
    assert_true(equal(obj(DART("-0.000001")), obj(DART("0.000001"))));
}

static void directions_differ_by_degrees(void **state) {
    assert_true(equal(obj(WITH_NORMAL("0 0 1")), obj(WITH_NORMAL("0 0 7"))));
    assert_true(equal(obj(WITH_NORMAL("0 0 1")), obj(WITH_NORMAL("0.0017 0 1"))));
    assert_false(equal(obj(WITH_NORMAL("0 0 1")), obj(WITH_NORMAL("0.0018 0 1"))));
    assert_false(equal(obj(WITH_NORMAL("0 0 1")), obj(WITH_NORMAL("1 0 1"))));
    assert_near(of(MT_NORMAL).max_error, 45, 1e-12);
    assert_true(of(MT_NORMAL).in_degrees);
    assert_false(equal(obj(WITH_NORMAL("0 0 1")), obj(WITH_NORMAL("0 0 -1"))));
    assert_near(of(MT_NORMAL).max_error, 180, 0);
}

static mt_model *with_value(mt_attribute meaning, uint32_t set, const float *value) {
    mt_model *model = obj(WITH_NORMAL("0 0 1"));
    uint32_t kind;
    assert_ok(mt_model_add_stream(model, meaning, set, &kind));
    assert_ok(mt_append(model->streams[kind].values, value, model->streams[kind].width));
    assert_ok(mt_resize_zeroed(model->streams[kind].indices, 3));
    return model;
}

static void compares_the_other_attributes(void **state) {
    assert_false(equal(with_value(MT_TANGENT, 0, FLOATS(1, 0, 0, 1)),
                       with_value(MT_TANGENT, 0, FLOATS(1, 0, 0, -1))));
    assert_near(of(MT_TANGENT).max_error, 180, 0);
    assert_false(equal(with_value(MT_TEXCOORD, 1, FLOATS(0, 0)),
                       with_value(MT_TEXCOORD, 1, FLOATS(0.25, -0.5))));
    assert_near(of(MT_TEXCOORD1).max_error, 0.5, 0);
    assert_false(equal(obj("v 0 0 0 1 0 0\n"), obj("v 0 0 0 1 0 0.25\n")));
    assert_near(of(MT_COLOR).max_error, 0.25, 0);
}

static void allows_for_the_uv_origin(void **state) {
    mt_model *flipped = obj(WITH_TEXCOORD("0.5 0.75"));
    flipped->uv_top_left = true;
    assert_true(equal(obj(WITH_TEXCOORD("0.5 0.25")), flipped));
    assert_false(equal(obj(WITH_TEXCOORD("0.5 0.25")), obj(WITH_TEXCOORD("0.5 0.75"))));
}

static mt_model *with_nan_normal(void) {
    mt_model *model = obj(WITH_NORMAL("0 0 1"));
    model->streams[MT_STREAM_NORMAL].values[3] = NAN;
    return model;
}

static void nan_is_never_equal(void **state) {
    assert_false(equal_within(with_nan_normal(), with_nan_normal(), MT_NORMAL, INFINITY));
    assert_false(equal(obj(WITH_NORMAL("0 0 1")), with_nan_normal()));
    assert_true(isinf(of(MT_NORMAL).max_error));
    assert_int_equal(of(MT_NORMAL).worst_vertex, 1);
}

static void reports_topology_and_missing_attributes(void **state) {
    assert_mismatch(obj(TRIANGLE), obj(TRIANGLE "f 3 2 1\n"), "topology", "and 2 triangles");
    assert_int_equal(of(MT_POSITION).compared, 0);
    assert_mismatch(obj(TRIANGLE), obj(POINTS "p 1 2 3\n"), "topology", "and 3 points");
    assert_mismatch(obj(TRIANGLE "l 1 2\n"), obj(TRIANGLE), "topology", "is 2 in the first");
    assert_mismatch(obj(TRIANGLE), obj(WITH_NORMAL("0 0 1")), "attribute", "only the second");
    assert_true(equal_within(obj(TRIANGLE), obj(WITH_NORMAL("0 0 1")), MT_NORMAL, INFINITY));
}

static mt_model *painted(const char *statements) {
    char text[256];
    snprintf(text, sizeof text, "newmtl paint\n%s\n", statements);
    write_text("paint.mtl", text);
    return obj("mtllib paint.mtl\nusemtl paint\n" TRIANGLE);
}

static mt_model *from_glb(mt_model *model) {
    assert_ok(mt_model_write(model, "paint.glb", NULL, NULL));
    mt_model_free(model);
    assert_ok(mt_model_read(&(mt_input){.path = "paint.glb"}, NULL, NULL, &model));
    return model;
}

static void reports_materials(void **state) {
    assert_true(equal(painted("Kd 1 0 0.1\nillum 2"), painted("illum 2\nKd 1 0 0.100000001")));
    assert_mismatch(painted("Kd 1 0 0"), painted("Kd 1 0 0.1"), "material", "Kd differs");
    assert_mismatch(painted("finish matt"), painted("finish gloss"), "material", "finish differs");
    assert_mismatch(painted(""), painted("Ns 9"), "material", "only the second gives");
    assert_mismatch(painted(""), obj(TRIANGLE), "material", "only the first gives submesh 0");
    assert_mismatch(painted(""), obj("usemtl ink\n" TRIANGLE), "material", "'ink' in the second");

    assert_true(equal(obj("usemtl gr\xFCn\n" TRIANGLE), obj("usemtl gr\\xfcn\n" TRIANGLE)));
    assert_true(equal(painted("Ns 9\nmap_Ks a.png"), from_glb(painted("Ns 8\nPr 1\nd 1"))));
    assert_mismatch(painted("d 0.5"), from_glb(painted("d 1")), "material", "d differs");
    assert_mismatch(painted("map_Kd a.png"), from_glb(painted("Kd 1")), "material", "a map_Kd");
    assert_mismatch(painted(""), from_glb(painted("d 0.5")), "material", "a d");
}

static mt_model *library(const char *text) {
    const mt_input input = text_input("a.mtl", text);
    mt_model *model;
    assert_ok(mt_model_read(&input, NULL, NULL, &model));
    return model;
}

static void compares_libraries_by_name(void **state) {
    const char *both = "newmtl a\nd 1\nnewmtl b\nd 0.5\n";
    assert_true(equal(library(both), library("newmtl b\nd 0.5\nnewmtl a\nd 1\n")));
    assert_mismatch(library("newmtl a\nd 1\n"), library(both), "material",
                    "second has material 'b'");
    assert_mismatch(library("newmtl a\nd 0\n"), library(both), "material", "d differs");
}

static void write_pixel(const char *path, uint8_t red) {
    uint8_t *png = NULL;
    assert_ok(mt_image_encode_png(&(mt_image){1, 1, (uint8_t[]){red, 0, 0, 255}}, &png));
    write_bytes(path, png, mt_count(png));
    mt_release(png);
}

static void compares_textures_by_content(void **state) {
    write_pixel("red.png", 255);
    write_pixel("copy.png", 255);
    write_pixel("dark.png", 9);
    write_bytes("red.tga", (uint8_t[21]){[2] = 2, [12] = 1, [14] = 1, [16] = 24, [20] = 255}, 21);
    write_text("junk.png", "junk");
    assert_true(equal(painted("map_Kd red.png"), painted("map_Kd copy.png")));
    assert_true(equal(painted("map_Kd red.png"), painted("map_Kd red.tga")));
    assert_true(equal(painted("map_Kd a/lost.png"), painted("map_Kd b/lost.png")));
    assert_mismatch(painted("map_Kd red.png"), painted("map_Kd dark.png"), "material", "another");
    assert_mismatch(painted("map_Kd red.png"), painted("map_Kd junk.png"), "material", "another");
    assert_mismatch(painted("map_Kd -s 2 2 red.png"), painted("map_Kd -s 3 3 red.png"), "material",
                    "options");
}

static mt_model *rigged(const char *first, const char *second, const char *row) {
    char text[256];
    snprintf(text, sizeof text,
             "{\"schema\": 1, \"joints\": [{\"name\": \"%s\", \"parent\": null}, "
             "{\"name\": \"%s\", \"parent\": null}], \"weights\": [%s]}",
             first, second, row);
    const mt_input input = text_input("rig.json", text);
    mt_model *model = obj("v 0 0 0\n");
    assert_ok(mt_model_read_rig(model, &input, NULL));
    return model;
}

static void matches_weights_by_joint_name(void **state) {
    const char *row = "[[0, 0.75], [1, 0.25]]";
    assert_true(equal(rigged("a", "b", row), rigged("b", "a", "[[0, 0.25], [1, 0.75]]")));
    assert_false(equal(rigged("a", "b", row), rigged("b", "a", row)));
    assert_near(of(MT_WEIGHTS).max_error, 0.5, 0);
}

/* Pose k is named by letter k, lifts the last position by lifts[k], and has that as its normal's x.
 */
static mt_model *batch(const char *names, const float *lifts) {
    mt_model *model = obj(WITH_NORMAL("0 0 1"));
    for (size_t k = 0; names[k]; k++) {
        mt_frame frame = {.name = strndup(names + k, 1)};
        assert_ok(mt_append_all(frame.positions, model->positions));
        assert_ok(mt_append(frame.values[MT_STREAM_NORMAL], FLOATS(0, 0, 1, lifts[k], 0, 1), 6));
        frame.positions[2].z = lifts[k];
        assert_ok(mt_push(model->frames, frame));
    }
    return model;
}

static void finds_the_worst_pose(void **state) {
    assert_false(equal(batch("abc", FLOATS(0, 0, 0)), batch("abc", FLOATS(0.5, 1, 0))));
    assert_string_equal(of(MT_POSITION).worst_pose, "b");
    assert_int_equal(of(MT_POSITION).compared, 9);
    assert_near(of(MT_POSITION).rms_error, sqrt(1.25 / 9), 1e-15);
    assert_near(of(MT_NORMAL).max_error, 45, 1e-12);

    assert_false(equal(batch("ab", FLOATS(0, NAN)), batch("ab", FLOATS(0, NAN))));
    assert_true(isinf(of(MT_POSITION).max_error));
    assert_string_equal(of(MT_NORMAL).worst_pose, "b");

    assert_true(equal(batch("a", FLOATS(0)), obj(WITH_NORMAL("0 0 1"))));
    assert_mismatch(batch("ab", FLOATS(0, 0)), batch("a", FLOATS(0)), "poses", "number");
    assert_mismatch(batch("abcdefghijklm", (float[13]){0}), batch("ABCDEFGHIJKLM", (float[13]){0}),
                    "poses", "'a' in the first");
    assert_int_equal(result->mismatch_count, 11);
}

static void refuses_senseless_tolerances(void **state) {
    const mt_tolerance tolerances[] = {{MT_POSITION, -1}, {MT_POSITION, NAN}, {MT_JOINTS, 1}};
    mt_model *model = obj(TRIANGLE);
    for (size_t i = 0; i < MT_LENGTH(tolerances); i++) {
        mt_difference *none;
        assert_int_equal(
            mt_diff(model, model,
                    &(mt_diff_options){.tolerances = &tolerances[i], .tolerance_count = 1}, NULL,
                    &none),
            MT_BAD_REQUEST);
        assert_null(none);
    }
    mt_model_free(model);
}

static void what_was_not_compared_is_not_within_tolerance(void **state) {
    assert_false(equal(obj(TRIANGLE), obj(TRIANGLE "f 3 2 1\n")));
    assert_int_equal(of(MT_POSITION).compared, 0);
    assert_false(of(MT_POSITION).within_tolerance);
}

/* By IEC 61966-2-1, the sRGB value 0.5 is the linear 0.214041. */
static void colours_are_compared_in_one_space(void **state) {
    for (int in_doubt = 0; in_doubt < 2; in_doubt++) {
        mt_model *linear = obj("v 0 0 0 0.214041 0 1\n");
        linear->linear_colors = true;
        mt_model *same_numbers = obj("v 0 0 0 0.214041 0 1\n");
        same_numbers->colors_in_doubt = in_doubt;
        assert_int_equal(equal(linear, same_numbers), in_doubt);
    }
    mt_model *linear = obj("v 0 0 0 0.214041 0 1\n");
    linear->linear_colors = true;
    assert_true(equal(obj("v 0 0 0 0.5 0 1\n"), linear));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_was_not_compared_is_not_within_tolerance),
        cmocka_unit_test(colours_are_compared_in_one_space),

        cmocka_unit_test(numbering_does_not_matter),
        cmocka_unit_test(measures_largest_and_rms_distance),
        cmocka_unit_test(map_coordinates_count),
        cmocka_unit_test(a_nudge_does_not_flip_a_diagonal),
        cmocka_unit_test(directions_differ_by_degrees),
        cmocka_unit_test(compares_the_other_attributes),
        cmocka_unit_test(allows_for_the_uv_origin),
        cmocka_unit_test(nan_is_never_equal),
        cmocka_unit_test(reports_topology_and_missing_attributes),
        cmocka_unit_test(reports_materials),
        cmocka_unit_test(compares_libraries_by_name),
        cmocka_unit_test(compares_textures_by_content),
        cmocka_unit_test(matches_weights_by_joint_name),
        cmocka_unit_test(finds_the_worst_pose),
        cmocka_unit_test(refuses_senseless_tolerances),
    };
    const int failed = cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
    mt_difference_free(result);
    return failed;
}
