/* The two parsers: what they accept, and where they say that a file is wrong. */
#include "formats/fbx/syntax/plain_numbers.h"
#include "support/fbx_files.h"

#include <stdio.h>

#define ONE_TRIANGLE FBX_FILE("", FBX_NODE(1, "a", "") FBX_TRIANGLE(2), FBX_LINK(2, 1))

static mt_status read_bytes(const void *bytes, size_t size, diagnostic_log *log) {
    mt_scene *scene;
    const mt_status status = mt_scene_read(
        &(mt_input){.path = "test.fbx", .data = bytes, .size = size}, NULL, log_begin(log), &scene);
    mt_scene_free(scene);
    return status;
}

static void every_cut_is_refused_with_its_place(void **state) {
    const fbx_encoding *encoding = *state;
    uint8_t *bytes = encode_fbx(ONE_TRIANGLE, *encoding);
    diagnostic_log log;
    /* Text can lose its last line break. */
    for (size_t size = 27; size < mt_count(bytes) - !encoding->binary; size++) {
        const bool ends_in_name = !encoding->binary && size < mt_count(bytes) &&
                                  memmem(bytes + size - 13, 13, "Connections:", 12);
        if (!ends_in_name) {
            assert_int_equal(read_bytes(bytes, size, &log), MT_INVALID_INPUT);
            assert_true(encoding->binary ? log.entries[0].offset >= 27 : log.entries[0].line >= 2);
        }
    }
    mt_release(bytes);
}

static void old_versions_are_refused_by_name(void **state) {
    diagnostic_log log;
    refuse_fbx(state, "; FBX 5.8.0 project file\nObjects: { }\n", &log);
    assert_logged(&log, "unsupported", "version 5800");
}

static void nesting_has_a_limit(void **state) {
    char text[512] = "; FBX 7.4.0 project file\n";
    char *end = text + strlen(text);
    for (int i = 0; i < 66; i++) {
        end = stpcpy(end, i < 33 ? "A: { " : "} ");
    }
    diagnostic_log log;
    refuse_fbx(state, text, &log);
    assert_logged(&log, "too-large", "32 deep");
}

static void a_count_is_checked_against_its_bytes(void **state) {
    const fbx_encoding *encoding = *state;
    uint8_t *bytes = encode_fbx(FBX_FILE("",
                                         FBX_NODE(1, "a", "") "Geometry: 2, '', 'Mesh' {\n"
                                                              "Vertices: *2000000000 { a: 0,0,0 }\n"
                                                              "PolygonVertexIndex: 0,0,-1 }\n",
                                         FBX_LINK(2, 1)),
                                *encoding);
    if (encoding->binary) {
        memset((char *)memmem(bytes, mt_count(bytes), "Verticesd", 9) + 9, 0x70, 4);
    }
    diagnostic_log log;
    assert_int_equal(read_bytes(bytes, mt_count(bytes), &log), MT_INVALID_INPUT);
    const logged *error = assert_logged(&log, "malformed", "too short for its count");
    assert_int_equal(error->line, encoding->binary ? 0 : 13);
    mt_release(bytes);
}

static void text_has_comments_and_escapes(void **state) {
    const char *text =
        FBX_FILE("",
                 FBX_NODE(1, "&quot;a&b&quot;", "")
                     FBX_GEOMETRY(2, "0,0,0, ; a } in a comment\n 1e1,0,0\n,0,+.5,0", "0,1,-3", ""),
                 FBX_LINK(2, 1));
    mt_scene *scene = read_fbx(&(void *){&(fbx_encoding){0}}, text, NULL);
    assert_string_equal(scene->nodes[0].name, "\"a&b\"");
    assert_point_near(scene->meshes->geometry->positions[1], 10, 0, 0);
    assert_point_near(scene->meshes->geometry->positions[2], 0, 0.5, 0);
    mt_scene_free(scene);
}

static void the_fast_way_reads_numbers_as_libc_does(void **state) {
    uint64_t seed = 3;
    size_t taken = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char text[128] = "-";
        char *end = text + random_below(&seed, 2);
        const uint32_t digits = 1 + random_below(&seed, 26), point = random_below(&seed, 30);
        for (uint32_t i = 0; i < digits; i++) {
            end = stpcpy(end, i == point ? "." : "");
            *end++ = (char)('0' + random_below(&seed, 10));
        }
        *end = ',';
        fbx_bytes bytes = {text, text + sizeof text};
        double number;
        if (mt_fbx_parse_plain_numbers(&bytes, &number, 1) == 1) {
            assert_true(number == strtod(text, NULL));
            assert_ptr_equal(bytes.at, end + 1);
            taken++;
        }
    }
    /* 18 of the 26 lengths are short enough. */
    assert_in_range(taken, 13000, 14500);
}

/* Far more than a window holds, as an array and as version 6100's bare list. */
static char *strip_of(size_t count, bool old) {
    FILE *out = tmpfile();
    fputs(old ? "; FBX 6.1.0 project file\nObjects: { Model: 'Model::a', 'Mesh' { Vertices: "
              : "; FBX 7.4.0 project file\nObjects: { Model: 1, '', '' Geometry: 2, '', 'Mesh' {\n"
                "Vertices: *0 { a: ",
          out);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s%zu.25,-%zu,1e2%s", i ? "," : "", i, i, i % 50 ? "" : "\n");
    }
    fputs(old ? "\nPolygonVertexIndex: " : "}\nPolygonVertexIndex: *0 { a: ", out);
    for (size_t i = 0; i + 2 < count; i++) {
        fprintf(out, "%s%zu,%zu,-%zu", i ? "," : "", i, i + 1, i + 3);
    }
    fputs(old ? "} } Connections: { }" : "} } } Connections: { C: 'OO', 2, 1 }", out);
    size_t size;
    char *text = take_written(out, &size);
    return text;
}

static void long_lists_are_read_whole_on_a_pool(void **state) {
    enum { COUNT = 20000 };
    mt_context context = {0};
    assert_ok(mt_pool_create(3, &context.pool));
    for (int old = 0; old < 2; old++) {
        char *text = strip_of(COUNT, old);
        uint8_t *bytes = encode_fbx(text, *(fbx_encoding *)*state);
        write_bytes("strip.fbx", bytes, mt_count(bytes));
        mt_scene *scene;
        assert_ok(mt_scene_read(&(mt_input){.path = "strip.fbx"}, NULL, &context, &scene));
        const mt_model *mesh = scene->meshes->geometry;
        assert_int_equal(mt_count(mesh->positions), COUNT);
        assert_int_equal(mt_face_count(mesh), COUNT - 2);
        for (size_t i = 0; i + 2 < COUNT; i++) {
            assert_near(mesh->positions[i].x, (i + 0.25) / 100, 1e-12);
            assert_near(mesh->positions[i].y, i / -100.0, 1e-12);
            assert_int_equal(mesh->corner_positions[3 * i + 2], i + 2);
        }
        mt_scene_free(scene);
        mt_release(bytes);
        free(text);
    }
    mt_pool_free(context.pool);
}

/* One curve of over two hours is connected to a node again and again. */
static void a_small_file_cannot_ask_for_endless_work(void **state) {
    FILE *out = tmpfile();
    fputs("; FBX 7.4.0 project file\nObjects: { AnimationLayer: 1, '', ''\n"
          "AnimationStack: 2, '', '' {" FBX_PROPERTIES(FBX_P(
              "LocalStop",
              "400000000000000")) "}\n"
                                  "AnimationCurveNode: 3, '', '' Model: 4, '', '' AnimationCurve: "
                                  "5, '', '' {\n"
                                  "KeyTime: 0,400000000000000 KeyValueFloat: 0,1 KeyAttrFlags: 4 "
                                  "KeyAttrRefCount: 2\n"
                                  "KeyAttrDataFloat: 0,0,0,0 } }\nConnections: {" FBX_LINK(1, 2)
                                      FBX_LINK(3, 1) FBX_LINK_TO(5, 3, "d|X"),
          out);
    for (int i = 0; i < 200; i++) {
        fputs(FBX_LINK_TO(3, 4, "Lcl Rotation"), out);
    }
    fputs("}", out);
    size_t size;
    char *text = take_written(out, &size);
    diagnostic_log log;
    refuse_fbx(state, text, &log);
    assert_logged(&log, "too-large", "256 times its size");
    free(text);
}

static void what_is_skipped_draws_one_message(void **state) {
    diagnostic_log log;
    mt_scene_free(read_fbx(state,
                           FBX_FILE("",
                                    FBX_OBJECT("Geometry", 1, "", "NurbsSurface", "")
                                        FBX_OBJECT("Geometry", 2, "", "NurbsCurve", "")
                                            FBX_OBJECT("Constraint", 3, "", "Aim", ""),
                                    ""),
                           &log));
    assert_int_equal(log.count, 1);
    assert_logged(&log, "ignored-data", "NURBS; constraints");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_is_refused_with_its_place),
        cmocka_unit_test(old_versions_are_refused_by_name),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(a_count_is_checked_against_its_bytes),
        cmocka_unit_test(text_has_comments_and_escapes),
        cmocka_unit_test(the_fast_way_reads_numbers_as_libc_does),
        cmocka_unit_test(long_lists_are_read_whole_on_a_pool),
        cmocka_unit_test(a_small_file_cannot_ask_for_endless_work),
        cmocka_unit_test(what_is_skipped_draws_one_message),
    };
    return run_in_each_fbx_encoding(tests, MT_LENGTH(tests));
}
