/* The STL reader and writer. Models are stated as OBJ text. */
#include "support/conversions.h"

static diagnostic_log log_;

#define LOOP "    outer loop\n      vertex 0 0 0\n      vertex 1 0 0\n      vertex 0 1 0\n"
#define FACET "  facet normal 0 0 1\n" LOOP "    endloop\n  endfacet\n"

static void ascii_solids_become_objects_that_share_positions(void **state) {
    mt_model *model = load_text("a.stl",
                                "\xEF\xBB\xBFsolid left part \r\n" FACET "endsolid x\n"
                                "solid empty\nendsolid\n"
                                "SOLID\nFACET NORMAL nan nan nan OUTER LOOP\nVERTEX 1.0e0 -0 0\n"
                                "VERTEX 1 1 0.1 VERTEX 0 1 0\nENDLOOP ENDFACET\nEND SOLID",
                                log_begin(&log_));
    assert_obj_is(model, TRIANGLE_POSITIONS "v 1 1 0.1\no left part\nf 1 2 3\no\nf 2 4 3\n");
    assert_int_equal(log_.count, 0);
    mt_model_free(model);
}

static void names_follow_the_encoding(void **state) {
    const mt_input input = text_input("a.stl", "solid caf\xE9\n" FACET "endsolid\n");
    const mt_read_options options = {.encoding = "ISO-8859-1", .keep_lines = true};
    mt_model *model;
    assert_ok(mt_model_read(&input, &options, NULL, &model));
    assert_string_equal(model->objects.list[0], "caf\xC3\xA9");
    assert_int_equal(model->face_lines[0], 3);
    mt_model_free(model);
}

static void broken_text_is_refused_with_its_line(void **state) {
    static const struct {
        const char *text, *code;
        uint64_t line;
    } cases[] = {
        {"", "not-a-mesh", 0},
        {FACET, "not-a-mesh", 0},
        {"solid\nendsolid\n", "not-a-mesh", 0},
        {"solid\n" FACET, "truncated", 9},
        {"solid\n" FACET "endsolid\nmore\n", "malformed", 10},
        {"solid\nfacet normal 0 0 1\nvertex 0 0 0\n", "malformed", 3},
        {"solid\nfacet\nouter loop\nvertex 0 0 0\nendloop\n", "malformed", 5},
        {"solid\nfacet\nouter loop\nvertex 0 0,5 0\n", "malformed", 4},
        {"solid\nfacet\nouter loop\nvertex 0 nan 0\n", "bad-position", 4},
        {"solid\nfacet\n" LOOP "endloop\nendsolid\n", "malformed", 8},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        const mt_input input = text_input("a.stl", cases[i].text);
        mt_model *model;
        assert_int_equal(mt_model_read(&input, NULL, log_begin(&log_), &model), MT_INVALID_INPUT);
        assert_int_equal(assert_logged(&log_, cases[i].code, "")->line, cases[i].line);
    }
}

static mt_status write_stl(const char *obj, bool ascii) {
    mt_model *model = load_text("a.obj", obj, NULL);
    const mt_status status =
        mt_model_write(model, "a.stl", &(mt_write_options){.ascii = ascii}, log_begin(&log_));
    mt_model_free(model);
    return status;
}

static void binary_is_as_specified_even_when_titled_solid(void **state) {
    assert_ok(write_stl(TRIANGLE_POSITIONS "f 1 2 3\n", false));
    size_t size;
    char *written = read_file("a.stl", &size);
    char bytes[200] = "solid as some programs write\nouter loop";
    assert_int_equal(size, 134);
    assert_memory_not_equal(written, "solid", 5);
    bytes[80] = 1;
    memcpy(bytes + 84, FLOATS(0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0), 48);
    assert_memory_equal(written + 80, bytes + 80, 54);
    free(written);

    mt_input input = {.path = "a.stl", .data = bytes, .size = 134};
    mt_model *model;
    assert_ok(mt_model_read(&input, NULL, log_begin(&log_), &model));
    assert_obj_is(model, TRIANGLE_POSITIONS "f 1 2 3\n");
    assert_int_equal(log_.count, 0);
    mt_model_free(model);

    memset(bytes + 6, 0, 74);
    input.size = 133;
    assert_int_equal(mt_model_read(&input, NULL, log_begin(&log_), &model), MT_INVALID_INPUT);
    assert_logged(&log_, "truncated", "counts 1 triangles");
    input.size = sizeof bytes;
    bytes[132] = 0x1F;
    assert_ok(mt_model_read(&input, NULL, log_begin(&log_), &model));
    assert_logged(&log_, "ignored-data", "colours");
    assert_int_equal(assert_logged(&log_, "ignored-data", "66 bytes")->offset, 134);
    mt_model_free(model);
}

static void ascii_names_its_solid_and_losses_are_reported_once(void **state) {
    assert_ok(write_stl(TRIANGLE_POSITIONS "vt 0 0\no part\nusemtl red\nl 1 2\nf 1/1 2 3\n", true));
    assert_file_is("a.stl", "solid part\n" FACET "endsolid part\n");
    assert_int_equal(log_.count, 1);
    assert_logged(&log_, "lost-in-output", "lines, texcoords and materials");
    assert_ok(write_stl(TRIANGLE_POSITIONS "o a\nf 1 2 3\no b\nf 1 2 3\n", true));
    assert_file_is("a.stl", "solid \n" FACET FACET "endsolid \n");
    assert_logged(&log_, "lost-in-output", "objects");
}

static void what_binary_cannot_hold_is_reported(void **state) {
    static const char far[] = "v 4500000.1 0 0\nv 4500001.1 0 0\nv 4500000.1 1 0\nf 1 2 3\n";
    assert_ok(write_stl(far, false));
    assert_logged(&log_, "precision-loss", "text STL");
    assert_ok(write_stl(far, true));
    mt_model *model = load_file("a.stl", NULL);
    assert_obj_is(model, far);
    mt_model_free(model);
    assert_int_equal(write_stl(TRIANGLE_POSITIONS "v 1e39 0 0\nf 1 4 3\n", false),
                     MT_INVALID_INPUT);
    assert_int_equal(write_stl(TRIANGLE_POSITIONS, false), MT_INVALID_INPUT);
    assert_logged(&log_, "cannot-represent", "triangles");
}

static void small_flaws_are_read_past_with_a_warning(void **state) {
    static const struct {
        const char *text, *code;
        uint64_t line;
    } cases[] = {
        {"solid a\nfacet\n" LOOP "end loop\nend facet\nendsolid\n", "repaired", 7},
        {"solid a\nfacet\nouterloop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet "
         "endsolid",
         "repaired", 3},
        {"solid a\nsolid a\n" FACET "endsolid a\nendsolid a\n", "repaired", 2},
        {"solid a\n" FACET "endsolida\n", "repaired", 9},
        {"solida\n" FACET "endsolid\n", "repaired", 1},
        {"solid a\ncolor 1 0 0\n" FACET "endsolid\n", "ignored-data", 2},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        mt_model *model = load_text("a.stl", cases[i].text, log_begin(&log_));
        assert_obj_is(model, TRIANGLE_POSITIONS "o a\nf 1 2 3\n");
        assert_int_equal(assert_logged(&log_, cases[i].code, "")->line, cases[i].line);
        mt_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_flaws_are_read_past_with_a_warning),

        cmocka_unit_test(ascii_solids_become_objects_that_share_positions),
        cmocka_unit_test(names_follow_the_encoding),
        cmocka_unit_test(broken_text_is_refused_with_its_line),
        cmocka_unit_test(binary_is_as_specified_even_when_titled_solid),
        cmocka_unit_test(ascii_names_its_solid_and_losses_are_reported_once),
        cmocka_unit_test(what_binary_cannot_hold_is_reported),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
