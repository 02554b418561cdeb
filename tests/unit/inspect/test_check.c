/* Each geometric rule, on a mesh that breaks it and on a near miss that does not. */
#include "mesh/model.h"
#include "support/testing.h"

#include <meshtool/inspect.h>
#include <stdio.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define TETRAHEDRON "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\n"

static diagnostic_log found;

static void check_with(const char *name, const char *text, const mt_check_options *options) {
    const mt_input input = text ? text_input(name, text) : (mt_input){.path = name};
    mt_model *model;
    assert_ok(mt_model_read(&input, &(mt_read_options){.keep_lines = true}, NULL, &model));
    assert_ok(mt_check(model, options, log_begin(&found)));
    mt_model_free(model);
}

/* `expected` lists every finding but open edges, as "rule:line*count ". */
static void expect(const char *text, const char *expected) {
    check_with("a.obj", text, NULL);
    char actual[256] = "";
    for (const logged *entry = found.entries; entry < found.entries + found.count; entry++) {
        if (strcmp(entry->code, "open-edge") != 0) {
            const size_t used = strlen(actual);
            snprintf(actual + used, sizeof actual - used, "%s:%d*%d ", entry->code,
                     (int)entry->line, (int)entry->count);
        }
    }
    assert_string_equal(actual, expected);
}

static uint64_t open_edges(void) {
    const logged *entry = log_find(&found, "open-edge");
    return entry ? entry->count : 0;
}

/* Appends a cube of 14 lines. With `seams`, each face has its own positions instead. */
static void add_cube(FILE *obj, mt_dvec3 center, double half, bool inwards, bool seams) {
    static const int faces[6][4] = {{4, 5, 7, 6}, {1, 0, 2, 3}, {5, 1, 3, 7},
                                    {0, 4, 6, 2}, {6, 7, 3, 2}, {0, 1, 5, 4}};
    for (int face = 0; face < 6; face++) {
        for (int i = 0; i < (seams ? 4 : face == 0 ? 8 : 0); i++) {
            const int bits = seams ? faces[face][i] : i;
            fprintf(obj, "v %.17g %.17g %.17g\n", center.x + (bits & 1 ? half : -half),
                    center.y + (bits & 2 ? half : -half), center.z + (bits & 4 ? half : -half));
        }
        fputs("f", obj);
        for (int i = 0; i < 4; i++) {
            const int corner = inwards ? 3 - i : i;
            fprintf(obj, " %d", seams ? corner - 4 : faces[face][corner] - 8);
        }
        fputs("\n", obj);
    }
}

typedef struct cube {
    mt_dvec3 center;
    double half;
    bool inwards, seams;
} cube;

static void expect_of_cubes(const cube *cubes, size_t count, const char *expected) {
    FILE *obj = tmpfile();
    for (const cube *one = cubes; one < cubes + count; one++) {
        add_cube(obj, one->center, one->half, one->inwards, one->seams);
    }
    size_t size;
    char *text = take_written(obj, &size);
    expect(text, expected);
    assert_int_equal(open_edges(), 0);
    free(text);
}

static void finds_degenerate_faces(void **state) {
    expect(SQUARE "f 1 2 3 4\nf 1 1 2\n", "degenerate-face:6*1 ");
    expect("v 1 1 1\nv 1.1 1.2 1.3\nv 1.3 1.6 1.9\nf 1 2 3\n", "degenerate-face:4*1 ");
    expect("v 0 0 0\nv 1 0 0\nv 0.5 1e-9 0\nf 1 2 3\n", "");
    expect("v 0 0 0\nv 1e-20 0 0\nv 0 1e-20 0\nf 1 2 3\n", "");
    expect("v 5e6 4e6 0\nv 5000000.001 4e6 0\nv 5e6 4000000.001 0\nf 1 2 3\n", "");
    expect(SQUARE "l 1 2 3\np 4\n", "");
}

static void finds_duplicate_faces(void **state) {
    expect(SQUARE "f 1 2 3 4\nf 2 3 4 1\nf 4 3 2 1\n", "duplicate-face:6*2 ");
    assert_logged(&found, "duplicate-face", "has the same corners as the face on line 5");
    expect(SQUARE SQUARE "f 1 2 3 4\nf 5 6 7 8\n", "duplicate-face:10*1 ");
    expect(SQUARE "f 1 2 3\nf 1 3 4\n", "");
}

static void finds_inconsistent_winding(void **state) {
    expect(SQUARE "f 1 2 3\nf 1 4 3\n", "inconsistent-winding:6*1 ");
    expect(TETRAHEDRON "f 1 3 4\n", "inconsistent-winding:8*3 ");
    expect(TETRAHEDRON "f 1 4 3\n", "");
}

static void finds_non_manifold_edges(void **state) {
    expect(SQUARE "v 0 0 1\nf 1 2 3\nf 1 3 4\nf 1 3 5\n", "non-manifold-edge:8*1 ");
    expect(SQUARE "v 0 0 1\nf 1 2 3\nf 1 3 4\nf 2 1 5\n", "");
}

static void counts_open_edges(void **state) {
    expect(SQUARE "f 1 2 3 4\n", "");
    assert_int_equal(open_edges(), 4);
    expect(TETRAHEDRON, "");
    assert_int_equal(open_edges(), 3);
    /* The bridge of a keyhole is not an edge of the surface. */
    expect(SQUARE "v .4 .4 0\nv .4 .6 0\nv .6 .4 0\nf 1 2 3 4 1 5 6 7 5\n", "");
    assert_int_equal(open_edges(), 7);
}

static void a_seam_is_not_a_hole(void **state) {
    expect_of_cubes(&(cube){.half = 1, .seams = true}, 1, "");
    expect_of_cubes(&(cube){.half = 1, .seams = true, .inwards = true}, 1, "inside-out:5*1 ");
}

static void finds_inside_out_shells_anywhere(void **state) {
    uint64_t seed = 7;
    for (int round = 0; round < 40; round++) {
        const cube one = {{random_between(&seed, -1e7, 1e7), random_between(&seed, -1e7, 1e7), 0},
                          random_between(&seed, 0.001, 2),
                          .inwards = round % 2};
        expect_of_cubes(&one, 1, one.inwards ? "inside-out:9*1 " : "");
    }
}

static void a_cavity_is_not_inside_out(void **state) {
    const cube solid = {.half = 2};
    expect_of_cubes((cube[]){solid, {.half = 1, .inwards = true}}, 2, "");
    expect_of_cubes((cube[]){solid, {{-5, 0, 0}, 1, .inwards = true}}, 2, "inside-out:23*1 ");
    expect_of_cubes((cube[]){solid, {{0, 2, 0}, 1, .inwards = true}}, 2, "inside-out:23*1 ");

    cube foam[41] = {{.half = 200}};
    for (size_t i = 1; i < MT_LENGTH(foam); i++) {
        foam[i] = (cube){{3 * (double)i, 0, 0}, 1, .inwards = true};
    }
    expect_of_cubes(foam, 41, "");
    expect_of_cubes(foam + 1, 40, "inside-out:9*40 ");
}

static void finds_bad_normals(void **state) {
#define WITH_NORMAL(xyz) SQUARE "vn " xyz "\nf 1//1 2//1 3 4\n"
    expect(WITH_NORMAL("0 0 0"), "bad-normal:6*1 ");
    expect(WITH_NORMAL("1 0 -0.1"), "bad-normal:6*1 ");
    expect(WITH_NORMAL("1 0 0.1"), "");
    expect(WITH_NORMAL("1 0 0"), "");
}

static void finds_what_nothing_uses(void **state) {
    expect(SQUARE "v 9 9 9\nf 1 3 4\n", "unused-vertex:2*2 ");
    write_text("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl spare\nKd 0 0 0\n");
    expect("mtllib a.mtl\n" SQUARE "usemtl red\nf 1 2 3 4\n", "unused-material:3*1 ");
    assert_string_equal(assert_logged(&found, "unused-material", "'spare'")->file, "a.mtl");
    expect("mtllib a.mtl\n" SQUARE "usemtl red\nf 1 2 3\nusemtl spare\nf 1 3 4\n", "");
}

static void finds_textures_that_are_not_images(void **state) {
    write_text("b.mtl", "newmtl wood\nmap_Kd wood.png\n");
    const char *obj = "mtllib b.mtl\n" SQUARE "usemtl wood\nf 1 2 3 4\n";
    expect(obj, ""); /* that it is missing is the reader's to say */
    write_text("wood.png", "version https://git-lfs.github.com/spec/v1\n");
    expect(obj, "bad-texture:1*1 ");
    write_text("wood.png", "\x89PNG\r\n\x1A\n");
    expect(obj, "");
}

static void holds_a_model_to_budgets(void **state) {
    const char *cube_path = SOURCE_ROOT "/samples/cube.obj";
    uint64_t triangles = 12, vertices = 24, submeshes = 1;
    const mt_check_options budgets = {
        .max_triangles = &triangles, .max_vertices = &vertices, .max_submeshes = &submeshes};
    check_with(cube_path, NULL, &budgets);
    assert_int_equal(found.count, 0);
    triangles--, vertices--, submeshes--;
    check_with(cube_path, NULL, &budgets);
    assert_logged(&found, "max-triangles", "is 12, and the budget is 11");
    assert_logged(&found, "max-vertices", "is 24, and the budget is 23");
    assert_logged(&found, "max-submeshes", "is 1, and the budget is 0");
}

static void names_faces_by_number_without_lines(void **state) {
    const mt_input input = text_input("a.obj", SQUARE "f 1 2 3\nf 1 4 3\n");
    mt_model *model;
    assert_ok(mt_model_read(&input, NULL, NULL, &model));
    assert_ok(mt_check(model, NULL, log_begin(&found)));
    assert_int_equal(assert_logged(&found, "inconsistent-winding", "neighbour, face 1")->line, 0);
    mt_model_free(model);

    assert_ok(mt_model_create(NULL, &model));
    assert_ok(mt_check(model, NULL, log_begin(&found)));
    assert_int_equal(found.count, 0);
    mt_model_free(model);
}

static void every_warning_is_a_rule(void **state) {
    assert_null(mt_rule_at(MT_WARNING_CODE_COUNT));
    assert_string_equal(mt_rule_at(MT_W_OPEN_EDGE)->name, "open-edge");
    assert_int_equal(mt_rule_at(MT_W_OPEN_EDGE)->level, MT_RULE_OFF);
    assert_int_equal(mt_rule_at(MT_W_MISSING_TEXTURE)->level, MT_RULE_DENY);
    assert_int_equal(mt_rule_at(MT_W_FLATTENED)->level, MT_RULE_NOTE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_degenerate_faces),
        cmocka_unit_test(finds_duplicate_faces),
        cmocka_unit_test(finds_inconsistent_winding),
        cmocka_unit_test(finds_non_manifold_edges),
        cmocka_unit_test(counts_open_edges),
        cmocka_unit_test(a_seam_is_not_a_hole),
        cmocka_unit_test(finds_inside_out_shells_anywhere),
        cmocka_unit_test(a_cavity_is_not_inside_out),
        cmocka_unit_test(finds_bad_normals),
        cmocka_unit_test(finds_what_nothing_uses),
        cmocka_unit_test(finds_textures_that_are_not_images),
        cmocka_unit_test(holds_a_model_to_budgets),
        cmocka_unit_test(names_faces_by_number_without_lines),
        cmocka_unit_test(every_warning_is_a_rule),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
