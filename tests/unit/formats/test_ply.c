/* The PLY reader and writer. Models are stated as OBJ text. */
#include "support/conversions.h"

#include <stdio.h>

static diagnostic_log log_;

#define ASCII "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define VERTICES "element vertex 3\n" XYZ
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define DATA "end_header\n0 0 0\n1 0 0\n0 1 0\n"

static void assert_reads_as(const char *text, const char *expected, const char *warning) {
    mt_model *model = load_text("a.ply", text, log_begin(&log_));
    assert_obj_is(model, expected);
    assert_string_equal(log_.count ? log_.entries[0].code : "", warning);
    mt_model_free(model);
}

static void properties_come_in_any_order_and_spelling(void **state) {
    assert_reads_as("PLY\r\nformat ascii 1.0\r\ncomment by hand\r\nobj_info\r\nelement vertex 1\r\n"
                    "property uint8 alpha\nproperty ushort blue\nproperty double z\n"
                    "property float green\nproperty int y\nproperty short red\nproperty float x\n"
                    "property float texture_v\nproperty float texture_u\n"
                    "property float nz\nproperty float ny\nproperty float nx\nend_header\n\n"
                    "255 65535 3 0.5 2 51 4500000.125 0.25 0.75 1 0 0",
                    "# by hand\n#\nv 4500000.125 2 3 0.2 0.5 1\nvt 0.75 0.25\nvn 0 0 1\n", "");
}

static void float_colours_may_run_to_255(void **state) {
#define FLOAT_COLOR                                                                                \
    "element vertex 1\n" XYZ                                                                       \
    "property float r\nproperty float g\nproperty float b\nproperty float a\nend_header\n0 0 0 "
    assert_reads_as(ASCII FLOAT_COLOR "255 51 0 1", "v 0 0 0 1 0.2 0\n", "");
    assert_reads_as(ASCII FLOAT_COLOR "2.5 1 0 255", "v 0 0 0 2.5 1 0\n", "");
}

static void faces_edges_and_strips_are_read(void **state) {
    assert_reads_as(ASCII VERTICES FACES(4) DATA "4 0 1 2 0\n2 0 1\n0\n1 2\n",
                    TRIANGLE_POSITIONS "f 1 2 3 1\nl 1 2\np 3\n", "short-face");
    assert_reads_as(ASCII "element edge 1\nproperty int vertex2\nproperty int vertex1\n" VERTICES
                          "end_header\n2 1\n0 0 0\n1 0 0\n0 1 0\n",
                    TRIANGLE_POSITIONS "l 2 3\n", "");
    assert_reads_as(ASCII VERTICES
                    "element tristrips 1\nproperty list int int vertex_indices\n" DATA
                    "9 0 1 2 0 0 -1 2 1 0\n",
                    TRIANGLE_POSITIONS "f 1 2 3\nf 3 2 1\nf 3 2 1\n", "");
}

static void faces_may_carry_texcoords_and_a_comment_their_texture(void **state) {
    assert_reads_as(ASCII "comment TextureFile my skin.png\n" VERTICES FACES(
                        3) "property list uchar float texcoord\n" DATA
                           "3 0 1 2 0\n3 0 1 2 6 1 2 3 4 5 6\n3 0 1 2 1 9\n",
                    "mtllib out.mtl\n" TRIANGLE_POSITIONS "vt 1 2\nvt 3 4\nvt 5 6\n"
                    "usemtl texture\nf 1 2 3\nf 1/1 2/2 3/3\nf 1 2 3\n",
                    "missing-texture");
    assert_file_is("out.mtl", "newmtl texture\nKd 1 1 1\nmap_Kd my skin.png\n");
    assert_logged(&log_, "ignored-data", "two texcoord numbers");
}

static void a_texture_name_follows_the_encoding(void **state) {
    const mt_input input =
        text_input("a.ply", ASCII "comment TextureFile \xE9.png\n" VERTICES DATA);
    mt_model *model;
    assert_ok(mt_model_read(&input, &(mt_read_options){.encoding = "latin1"}, NULL, &model));
    assert_string_equal(model->materials[0].textures[0].path, "\xC3\xA9.png");
    mt_model_free(model);
    assert_ok(mt_model_read(&input, NULL, log_begin(&log_), &model));
    assert_logged(&log_, "non-utf8-name", "not UTF-8");
    mt_model_free(model);
}

static void a_missing_texcoord_is_zero_whatever_the_origin(void **state) {
    mt_model *model = load_text("a.obj", "v 0 0 0\nv 1 0 0\nvt 0.5 0.25\nl 1/1 2\n", NULL);
    model->uv_top_left = true;
    assert_ok(mt_model_write(model, "a.ply", NULL, NULL));
    mt_model_free(model);
    model = load_file("a.ply", NULL);
    assert_obj_is(model, "v 0 0 0\nv 1 0 0\nvt 0.5 0.75\nvt 0 0\nl 1/1 2/2\n");
    mt_model_free(model);
}

static void what_is_not_read_is_reported(void **state) {
    assert_reads_as(ASCII VERTICES "element void 999999999999\nelement camera 1\nproperty float a\n"
                                   "property list int float b\n" DATA "7 2 8 9\n",
                    TRIANGLE_POSITIONS, "ignored-data");
    assert_int_equal(assert_logged(&log_, "ignored-data", "'a' of 'camera'")->count, 2);
    assert_reads_as(ASCII VERTICES DATA "5 5 5\n", TRIANGLE_POSITIONS, "ignored-data");
    assert_reads_as(ASCII "Created by\n" VERTICES DATA, TRIANGLE_POSITIONS, "unknown-statement");
    assert_reads_as(ASCII "comment TextureFile a\ncomment TextureFile b\n" VERTICES DATA,
                    TRIANGLE_POSITIONS, "ignored-data");
    assert_reads_as(ASCII VERTICES "end_header\n0 0 0\nnan 0 0\n0 1 0\n", "v 0 0 0\nv 0 1 0\n",
                    "ignored-data");
    assert_reads_as(ASCII "element vertex 1\n" XYZ "property float s\nproperty double t\n"
                          "end_header\n0 0 0 1 1e300\n",
                    "v 0 0 0\nvt 1 0\n", "non-finite-attribute");
}

static void binary_has_every_type_in_both_byte_orders(void **state) {
    static const struct {
        const char *type;
        size_t size;
        uint8_t big_endian[8];
        double value;
    } cases[] = {{"char", 1, {0xFE}, -2},
                 {"uchar", 1, {'\n'}, 10},
                 {"short", 2, {0xFF, 0x00}, -256},
                 {"uint16", 2, {0xFF, 0x00}, 65280},
                 {"int", 4, {0xFF, 0xFF, 0xFF, 0x00}, -256},
                 {"uint", 4, {0x80, 0, 0, 1}, 2147483649},
                 {"int64", 8, {0, 0, 1}, 0x1p40},
                 {"float32", 4, {0xBF, 0xC0}, -1.5},
                 {"double", 8, {0x40, 0x04}, 2.5}};
    for (size_t i = 0; i < 6 * MT_LENGTH(cases); i++) {
        const bool big = i % 2;
        const char *newline = (const char *[]){"\n", "\r\n", "\r"}[i / 2 % 3];
        const char *type = cases[i / 6].type;
        const size_t size = cases[i / 6].size;
        FILE *file = fopen("a.ply", "wb");
        assert_non_null(file);
        fprintf(file, "ply%sformat binary_%s_endian 1.0\nelement vertex 1\n", newline,
                big ? "big" : "little");
        fprintf(file, "property %s x\nproperty %s y\nproperty %s z\nend_header%s", type, type, type,
                newline);
        for (size_t byte = 0; byte < 3 * size; byte++) {
            fputc(cases[i / 6].big_endian[big ? byte % size : size - 1 - byte % size], file);
        }
        fclose(file);
        mt_model *model = load_file("a.ply", NULL);
        assert_near(model->positions[0].x, cases[i / 6].value, 0);
        assert_near(model->positions[0].z, cases[i / 6].value, 0);
        mt_model_free(model);
    }
}

static void broken_files_are_refused_with_their_line(void **state) {
    static const struct {
        const char *text, *code;
        uint64_t line;
    } cases[] = {
        {"", "not-a-mesh", 0},
        {ASCII "end_header\n", "not-a-mesh", 0},
        {"ply\nformat zipped 1.0\n", "unsupported", 2},
        {"ply\n" VERTICES DATA, "malformed", 6},
        {ASCII XYZ, "malformed", 3},
        {ASCII "element vertex -1\n", "malformed", 3},
        {ASCII VERTICES "property half w\n", "malformed", 7},
        {ASCII VERTICES, "truncated", 7},
        {ASCII "element vertex 1\nproperty float x\nend_header\n0\n", "malformed", 3},
        {ASCII VERTICES VERTICES DATA, "malformed", 7},
        {ASCII "element vertex 5000000000\n" XYZ DATA, "too-large", 3},
        {ASCII "element vertex 4000000000\n" XYZ DATA, "truncated", 3},
        {ASCII VERTICES "end_header\n0 0 0\n1 0\n0 1 0\n", "malformed", 9},
        {ASCII VERTICES "end_header\n0 0 0\n1 0 0 0\n0 1 0\n", "malformed", 9},
        {ASCII VERTICES "end_header\n0 0 0\n1 0 0x\n0 1 0\n", "bad-number", 9},
        {ASCII VERTICES "end_header\n0 0 0\n1 0 0\n0 1", "truncated", 10},
        {ASCII VERTICES "element face 1\nproperty int a\n" DATA "0\n", "malformed", 7},
        {ASCII VERTICES FACES(1) DATA "3 0 1 3\n", "bad-index", 13},
        {ASCII VERTICES FACES(1) DATA "3 0 1 1.5\n", "bad-index", 13},
        {ASCII VERTICES FACES(1) DATA "-3 0 1 2\n", "malformed", 13},
        {ASCII VERTICES FACES(1) DATA "1e18 0 1 2\n", "truncated", 13},
        {ASCII VERTICES FACES(1) "end_header\n0 0 0\ninf 0 0\n0 1 0\n3 0 1 2\n", "bad-position", 0},
        {ASCII "element vertex 1\n" XYZ "end_header\nnan 0 0\n", "bad-position", 8},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        const mt_input input = text_input("a.ply", cases[i].text);
        mt_model *model;
        assert_int_equal(mt_model_read(&input, NULL, log_begin(&log_), &model), MT_INVALID_INPUT);
        assert_int_equal(assert_logged(&log_, cases[i].code, "")->line, cases[i].line);
    }
}

static void write_ply(const char *obj, bool ascii) {
    mt_model *model = load_text("a.obj", obj, NULL);
    assert_ok(
        mt_model_write(model, "a.ply", &(mt_write_options){.ascii = ascii}, log_begin(&log_)));
    mt_model_free(model);
}

static void a_position_repeats_for_each_further_texcoord(void **state) {
    write_ply("#made here\n# TextureFile a.png\n# no end_header\n" TRIANGLE_POSITIONS
              "v 9 9 9\nvt 0.5 1\nusemtl red\n"
              "f 1/1 2 3\nl 1 2 1\np 4\n",
              true);
    assert_file_is("a.ply", ASCII "comment made here\nelement vertex 5\n" XYZ
                                  "property float s\nproperty float t\n" FACES(
                                      1) "element edge 2\nproperty int vertex1\n"
                                         "property int vertex2\nend_header\n"
                                         "0 0 0 0.5 1\n1 0 0 0 0\n0 1 0 0 0\n9 9 9 0 0\n0 0 0 0 0\n"
                                         "3 0 1 2\n4 1\n1 4\n");
    assert_int_equal(log_.count, 1);
    assert_logged(&log_, "lost-in-output", "points and materials");
}

static void unused_positions_do_not_become_points(void **state) {
    write_ply(TRIANGLE_POSITIONS "p 3 1\n", true);
    assert_file_is("a.ply", ASCII "element vertex 2\n" XYZ "end_header\n0 0 0\n0 1 0\n");
}

static void models_survive_in_both_encodings(void **state) {
    char long_face[1024] = TRIANGLE_POSITIONS "f";
    char *end = strchr(long_face, '\0');
    for (int i = 0; i < 100; i++) {
        end = stpcpy(end, i < 99 ? " 1 2 3" : " 1 2 3\n");
    }
    const char *const texts[] = {
        "v 0.1 0 0 1 0.2 0\nv 1 0 0 0 0 1\nvt 0 1\nvt 0.3 0\nvn 0 0 1\nvn 0 1 0\nl 1/1/1 2/2/2\n",
        "v 4500000.001 0 0 0.123 2 0\nv 4500000.002 0 0 0 0 0\n", "v 1e300 0 0\n",
        "v 0 0 0 510 0 255\n", long_face};
    for (size_t i = 0; i < 2 * MT_LENGTH(texts); i++) {
        write_ply(texts[i / 2], i % 2);
        assert_int_equal(log_.count, 0);
        mt_model *model = load_file("a.ply", NULL);
        assert_obj_is(model, texts[i / 2]);
        mt_model_free(model);
    }
}

static void a_binary_file_cut_anywhere_is_refused(void **state) {
    write_ply("v 0 0 0 1 1 1 0.2\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n", false);
    mt_input input = {.path = "a.ply"};
    size_t size;
    input.data = read_file("a.ply", &size);
    assert_non_null(strstr(input.data, "property uchar alpha\n"));
    for (; input.size < size; input.size++) {
        mt_model *model;
        assert_int_equal(mt_model_read(&input, NULL, NULL, &model), MT_INVALID_INPUT);
    }
    free((void *)input.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(properties_come_in_any_order_and_spelling),
        cmocka_unit_test(float_colours_may_run_to_255),
        cmocka_unit_test(faces_edges_and_strips_are_read),
        cmocka_unit_test(faces_may_carry_texcoords_and_a_comment_their_texture),
        cmocka_unit_test(a_texture_name_follows_the_encoding),
        cmocka_unit_test(a_missing_texcoord_is_zero_whatever_the_origin),
        cmocka_unit_test(what_is_not_read_is_reported),
        cmocka_unit_test(binary_has_every_type_in_both_byte_orders),
        cmocka_unit_test(broken_files_are_refused_with_their_line),
        cmocka_unit_test(a_position_repeats_for_each_further_texcoord),
        cmocka_unit_test(unused_positions_do_not_become_points),
        cmocka_unit_test(models_survive_in_both_encodings),
        cmocka_unit_test(a_binary_file_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
