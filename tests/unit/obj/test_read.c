/* What the OBJ reader makes of each kind of statement. */
#include "support/obj_reading.h"

#include <stdio.h>

static diagnostic_log reports;

static mt_model *read_silently(const char *text) {
    mt_model *model = read_model_text("a.obj", text, &reports);
    if (reports.count > 0) {
        fail_msg("%s\n%s", reports.entries[0].message, text);
    }
    return model;
}

static void reads_one_triangle_however_it_is_laid_out(void **state) {
    static const char *const texts[] = {
        THREE_POSITIONS "f 1 2 3",
        "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
        "\tv\t0\t0\t0\t\r\n  v  1  0  0 \r\n\r\nv 0 1 0\f\r\nf  1  2  3 \r\n",
        "V 0 0 0\nV 1 0 0\nV 0 1 0\nFO +1 002 -1\n",
        "v 0 0\\\n0\nv\\\r\n 1 \\ \n0 0\nv 0 1 0 \\\n\nf 1 2 3 \\\n",
        "v 0 0 0 # a \\\nv 1 0 0 #b\n  # c \\\nv 0 1 0 \\\n#d\nf 1/ 2// 3/ #",
        "v 0 0 0\n\xEF\xBB\xBFv 1 0 0\n\xC2\xA0v 0 1 0\nf 1 2 3\n",
        THREE_POSITIONS "f 1// 2 3/\n",
        "f 1 2 3\nv 0 1e-400 0 2\nv 100e-2 0 0\nv 0 1.000000000000000000000001 0\n",
    };
    for (size_t i = 0; i < MT_LENGTH(texts); i++) {
        mt_model *model = read_silently(texts[i]);
        assert_int_equal(mt_count(model->positions), 3);
        assert_memory_equal(model->positions, ((double[]){0, 0, 0, 1, 0, 0, 0, 1, 0}),
                            9 * sizeof(double));
        assert_indices(model->corner_positions, 0, 1, 2);
        assert_indices(model->face_starts, 0, 3);
        assert_null(model->streams[MT_STREAM_TEXCOORD].indices);
        assert_null(model->streams[MT_STREAM_COLOR].values);
        mt_model_free(model);
    }
}

static void keeps_attributes_and_mixed_corners(void **state) {
    mt_model *model =
        read_silently(THREE_POSITIONS "vt 0.25\nvt 0.5 0.75 2\nvn 0 0 -3\nvn 7.038531e-26 0 1\n"
                                      "f 1/2 2//-2 -1/-2/2\nl 1/3 2\np 3\nvt 1 1\n");
    assert_values(model->streams[MT_STREAM_TEXCOORD].values, 0.25F, 0, 0.5F, 0.75F, 1, 1);
    assert_values(model->texcoord_depths, 0, 2, 0);
    assert_values(model->streams[MT_STREAM_NORMAL].values, 0, 0, -3, 7.038531e-26F, 0, 1);
    assert_indices(model->corner_positions, 0, 1, 2, 0, 1, 2);
    assert_indices(model->streams[MT_STREAM_TEXCOORD].indices, 1, MT_NONE, 0, 2, MT_NONE, MT_NONE);
    assert_indices(model->streams[MT_STREAM_NORMAL].indices, MT_NONE, 0, 1, MT_NONE, MT_NONE,
                   MT_NONE);
    assert_indices(model->face_starts, 0, 3, 5, 6);
    assert_int_equal(model->runs[1].primitive, MT_LINES);
    assert_int_equal(model->runs[2].primitive, MT_POINTS);
    assert_memory_equal(model->face_lines, ((uint64_t[]){8, 9, 10}), 3 * sizeof(uint64_t));
    assert_int_equal(model->position_lines[2], 3);
    mt_model_free(model);
}

static void scales_colours_by_the_whole_file(void **state) {
    static const struct {
        const char *text;
        float colors[8];
    } cases[] = {
        {"v 0 0 0\nv 0 0 0 51 0 1\n", {1, 1, 1, 1, 0.2F, 0, 1 / 255.0F, 1}},
        {"v 0 0 0 1 0 1\nv 0 0 0\n", {1, 0, 1, 1, 1, 1, 1, 1}},
        {"v 0 0 0 2 0 0\nv 0 0 0 0.5 0 0\n", {2, 0, 0, 1, 0.5F, 0, 0, 1}},
        {"v 0 0 0 255 0 0 0.5\nv 0 0 0 0 0 0\n", {1, 0, 0, 0.5F, 0, 0, 0, 1}},
        {"v 0 0 0 255 0 0 51\nv 0 0 0 0 0 0 255\n", {1, 0, 0, 0.2F, 0, 0, 0, 1}},
        {"v 0 0 0\nv 0 0 0\n#MRGB block: MMRRGGBB\n#MRGB 00FF3300\n", {1, 0.2F, 0, 1, 1, 1, 1, 1}},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        mt_model *model = read_silently(cases[i].text);
        assert_floats_near(model->streams[MT_STREAM_COLOR].values, cases[i].colors, 8, 0);
        mt_model_free(model);
    }
}

static void keeps_names_in_runs(void **state) {
    mt_model *model = read_model_text("a.obj",
                                      "# one\n\n#two\n" THREE_POSITIONS "# late\no unused\n"
                                      "o a \\\n  b #1 # c\ng x y x\nf 1 2 3\ng x y\nf 1 2 3\n"
                                      "usemtl C:\\\ns 4\ng y\nf 1 2 3\n"
                                      "o\ng\nusemtl\ns off\nf 1 2 3\ns on\nf 1 2 3\ng unused\n",
                                      &reports);
    assert_string_equal(model->comment, "# one\n#two\n");
    assert_int_equal(mt_count(model->objects.list), 1);
    assert_string_equal(model->objects.list[0], "a b #1");
    assert_int_equal(mt_count(model->groups.list), 2);
    assert_string_equal(model->materials[0].name, "C:\\");
    assert_indices(model->run_groups, 0, 1, 1);
    const mt_run runs[] = {{0, MT_TRIANGLES, MT_NONE, 0, 0, 2, MT_SMOOTHING_UNSET},
                           {2, MT_TRIANGLES, 0, 0, 2, 1, 4},
                           {3, MT_TRIANGLES, MT_NONE, MT_NONE, 0, 0, 0},
                           {4, MT_TRIANGLES, MT_NONE, MT_NONE, 0, 0, 1}};
    assert_int_equal(mt_count(model->runs), MT_LENGTH(runs));
    assert_memory_equal(model->runs, runs, sizeof runs);
    assert_int_equal(assert_logged(&reports, "missing-material", "C:\\")->line, 15);
    mt_model_free(model);
}

static void keeps_weights_as_written(void **state) {
    mt_model *model = read_model_text(
        "a.obj", "vw 2 0 0.25 7 2\nvw 3 0 1\n" THREE_POSITIONS "vw 0 1 1\n", &reports);
    const mt_source_weight weights[] = {{2, 0, 0.25F}, {2, 7, 2}, {0, 1, 1}};
    assert_int_equal(mt_count(model->source_weights), 3);
    assert_memory_equal(model->source_weights, weights, sizeof weights);
    assert_int_equal(assert_logged(&reports, "broken-reference", "'vw'")->line, 2);
    mt_model_free(model);
}

static void pairs_a_point_cloud_with_its_normals(void **state) {
    mt_model *model = read_silently("vn 0 0 1\nv 1 2 3\nvn 0 1 0\nv 4 5 6\nvt 0 0\n");
    assert_int_equal(model->runs[0].primitive, MT_POINTS);
    assert_indices(model->corner_positions, 0, 1);
    assert_indices(model->streams[MT_STREAM_NORMAL].indices, 0, 1);
    assert_null(model->streams[MT_STREAM_TEXCOORD].indices);
    mt_model_free(model);
}

static void broken_attributes_keep_their_slots(void **state) {
    mt_model *model =
        read_model_text("a.obj",
                        "v nan 0 0\n" THREE_POSITIONS "vn 1 2\nvn 1e39 0 0\nvn 0 1 0\n"
                        "vt\nvt 1 -1.#IND00\nvt 1 x\nvt 0,5 1\nf 2/4/3 3/5/0 4/-5/x\n",
                        &reports);
    assert_values(model->streams[MT_STREAM_NORMAL].values, 0, 0, 0, 0, 0, 0, 0, 1, 0);
    assert_values(model->streams[MT_STREAM_TEXCOORD].values, 0, 0, 0, 0, 0, 0, 0.5F, 1);
    assert_indices(model->streams[MT_STREAM_TEXCOORD].indices, 3, MT_NONE, MT_NONE);
    assert_indices(model->streams[MT_STREAM_NORMAL].indices, 2, MT_NONE, MT_NONE);
    assert_int_equal(assert_logged(&reports, "unusable-statement", "'vn'")->count, 3);
    assert_int_equal(assert_logged(&reports, "non-finite-attribute", "1e39")->count, 2);
    assert_int_equal(assert_logged(&reports, "bad-attribute-index", "corner")->count, 4);
    mt_model_free(model);
}

static void warns_once_with_the_first_line(void **state) {
    static const char *const cases[][3] = {
        {"t crease 2/1/0", "unknown-statement", "'t'"},
        {"\\par", "unknown-statement", "'\\par'"},
        {"usemap wood", "ignored-data", "'usemap'"},
        {"curv 0 1 1 2", "free-form", "'curv'"},
        {"s smooth", "unusable-statement", "'s'"},
        {"vw 0 0 -1", "unusable-statement", "'vw'"},
        {"vw 0 1", "unusable-statement", "'vw'"},
        {"l 1", "short-face", "'l'"},
        {"v 1 2 3 4 5", "ignored-data", "'v'"},
        {"v 1 2 3 0 0 1 9 9 9", "ignored-data", "'v'"},
        {"v 1 2 3 inf 0 0", "non-finite-attribute", "'inf'"},
        {"v 1 2 -3,5e1", "decimal-comma", "'-3,5e1'"},
        {"vn 0 0 1 0", "ignored-data", "'vn'"},
        {"f 1///1 2 3", "ignored-data", "'f'"},
        {"f 1/9999999999 2 3", "bad-attribute-index", "corner"},
        {"#MRGB ff00", "ignored-data", "'#MRGB'"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, THREE_POSITIONS "f 1 2 3\n%s\n%s\n", cases[i][0], cases[i][0]);
        mt_model_free(read_model_text("a.obj", text, &reports));
        const logged *warning = assert_logged(&reports, cases[i][1], cases[i][2]);
        assert_int_equal(reports.count, 1);
        assert_int_equal(warning->line, 5);
        assert_int_equal(warning->count, 2);
    }
}

static void refuses_what_leaves_the_shape_in_doubt(void **state) {
    static const char *const cases[][2] = {{"f 1 2 4\nf 1 2 9\n", "bad-index"},
                                           {"f 1 2 -4\n", "bad-index"},
                                           {"f 1 2 0\n", "bad-index"},
                                           {"f 1 2 3.0\n", "bad-index"},
                                           {"f 1 2 /1\n", "bad-index"},
                                           {"p 4294967297\n", "bad-index"},
                                           {"f 1 2 -0\n", "bad-index"},
                                           {"v 1 2\n", "malformed"},
                                           {"v1 2 3\n", "malformed"},
                                           {"f,1,2,3\n", "malformed"},
                                           {"f 1// 1 2// 1 3// 1\n", "malformed"},
                                           {"f 1/ 1/ 1 2/ 2/ 1 3/ 3/ 1\n", "malformed"},
                                           {"v 1,2,3\n", "bad-number"},
                                           {"v 1, 2, 3\n", "bad-number"},
                                           {"v 1 2 3.1+e2\n", "bad-number"},
                                           {"v 1 2 0x10\n", "bad-number"},
                                           {"v 1e999 0 0\np 4\n", "bad-position"},
                                           {"v 0 0 nan\n", "bad-position"},
                                           {"surf 0 1 0 1 1 2 3\n", "unsupported"},
                                           {"f 1 2", "truncated"},
                                           {"f", "truncated"},
                                           {"f 1//1 2//1 3//", "truncated"},
                                           {"f 1/1 2/1 3", "truncated"},
                                           {"f 1 2 3 -", "truncated"},
                                           {"f 1 2 3 \\", "truncated"},
                                           {"v 1 2", "truncated"},
                                           {"v 1 2 3e-", "truncated"},
                                           {"v 1 2 3 1 0", "truncated"},
                                           {"vn 0 0", "truncated"},
                                           {"vt", "truncated"},
                                           {"vw 0 0", "truncated"},
                                           {"usem", "truncated"},
                                           {"usemtl ", "truncated"},
                                           {"s of", "truncated"}};
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, THREE_POSITIONS "%s", cases[i][0]);
        const mt_input input = text_input("a.obj", text);
        const logged *error = refusal_of(&input, &reports);
        assert_string_equal(error->code, cases[i][1]);
        assert_int_equal(error->line, 4);
    }
}

static void refuses_faces_without_vertices_at_their_line(void **state) {
    const mt_input input = text_input("a.obj", "g a\nf 1 2 3\n");
    refusal_of(&input, &reports);
    assert_int_equal(assert_logged(&reports, "bad-index", "has 0")->line, 2);
}

static void a_statement_before_a_comment_is_not_cut(void **state) {
    mt_model_free(read_model_text("a.obj", THREE_POSITIONS "f 1 2 3\nf 1 2 # edge", &reports));
    assert_logged(&reports, "short-face", "'f'");
}

#define BYTES(text)                                                                                \
    { .path = "a.obj", .data = (text), .size = sizeof(text) - 1 }

static void says_what_a_file_is_instead(void **state) {
    static const struct {
        mt_input input;
        const char *words;
    } cases[] = {{BYTES(""), "empty"},
                 {BYTES("# only a comment\n"), "empty"},
                 {BYTES("ply\nformat ascii 1.0\n"), "'ply'"},
                 {BYTES("\177ELF\2\1\1\0\0"), "compiler"},
                 {BYTES("<!DOCTYPE html>\n"), "web page"},
                 {BYTES("v\0 \0001\0"), "UTF-16"},
                 {BYTES(THREE_POSITIONS "\0\0\0\0\nf 1 2 3\n"), "NUL"}};
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        refusal_of(&cases[i].input, &reports);
        assert_logged(&reports, "not-a-mesh", cases[i].words);
    }
    const mt_input padded_after_a_cut = BYTES(THREE_POSITIONS "f 1 2\0\0\0\n");
    assert_string_equal(refusal_of(&padded_after_a_cut, &reports)->code, "truncated");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_one_triangle_however_it_is_laid_out),
        cmocka_unit_test(keeps_attributes_and_mixed_corners),
        cmocka_unit_test(scales_colours_by_the_whole_file),
        cmocka_unit_test(keeps_names_in_runs),
        cmocka_unit_test(keeps_weights_as_written),
        cmocka_unit_test(pairs_a_point_cloud_with_its_normals),
        cmocka_unit_test(broken_attributes_keep_their_slots),
        cmocka_unit_test(warns_once_with_the_first_line),
        cmocka_unit_test(refuses_what_leaves_the_shape_in_doubt),
        cmocka_unit_test(refuses_faces_without_vertices_at_their_line),
        cmocka_unit_test(a_statement_before_a_comment_is_not_cut),
        cmocka_unit_test(says_what_a_file_is_instead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
