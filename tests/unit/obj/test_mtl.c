/* Material libraries: their statements, and how an OBJ finds them. */
#include "support/obj_reading.h"

#include <stdio.h>

static diagnostic_log reports;

static void print_properties(FILE *out, const char *prefix, const mt_property *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s%s", prefix, list[i].key);
        if (list[i].text) {
            fprintf(out, " '%s'", list[i].text);
        }
        for (size_t k = 0; k < list[i].number_count; k++) {
            fprintf(out, " %.15g", list[i].numbers[k]);
        }
    }
}

/* Reads the statements as one material, which `expected` spells out. */
static void check_material(const char *statements, const char *expected) {
    char text[512];
    snprintf(text, sizeof text, "newmtl m\n%s", statements);
    mt_model *model = read_model_text("a.mtl", text, &reports);
    const mt_material *material = &model->materials[0];
    FILE *out = tmpfile();
    print_properties(out, "|", material->values, material->value_count);
    for (size_t i = 0; i < material->texture_count; i++) {
        const mt_texture *texture = &material->textures[i];
        fprintf(out, "|%s <%s>", texture->key, texture->path);
        print_properties(out, " -", texture->options, texture->option_count);
    }
    char *actual = take_written(out, NULL);
    assert_string_equal(actual, expected);
    free(actual);
    mt_model_free(model);
}

static void keeps_values_silently(void **state) {
    static const char *const cases[][2] = {
        {"kS 0.5\r\tNS 1e1 #shiny\rTf 1 \\\r0 0", "|Ks 0.5 0.5 0.5|Ns 10|Tf 1 0 0"},
        {"Pr .25\nps 1 0 1\nANISO 0", "|Pr 0.25|Ps 1 0 1|aniso 0"},
        {"Tr 0.9\nillum 2", "|d 0.1|illum 2"},
        {"Tr 0.25 0.25 0.25\nd 0.75", "|d 0.75"},
        {"d 0\nKd 1 0 0\nKd 1 0 0", "|d 0|Kd 1 0 0"},
        {"clearCoat 1 2\nShader glass #2 # c\nflag\nlist 1,2",
         "|clearCoat 1 2|Shader 'glass #2'|flag ''|list '1,2'"},
        {"map_aat on", "|map_aat 'on'"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        check_material(cases[i][0], cases[i][1]);
        assert_int_equal(reports.count, 0);
    }
}

static void tells_options_from_file_names(void **state) {
    static const char *const cases[][2] = {
        {"map_Kd -s 2 -o -1 .5 -t 1 2 3 a.png", "|map_Kd <a.png> -s 2 -o -1 0.5 -t 1 2 3"},
        {"BUMP a b.png -BM 2 -imfchan l", "|map_Bump <a b.png> -bm 2 -imfchan 'l'"},
        {"map_d -clamp on -mm 0 1 -texres 512 a -cc off",
         "|map_d <a> -clamp 'on' -mm 0 1 -texres 512 -cc 'off'"},
        {"norm -bm 2 01 rock - copy -2.png", "|norm <01 rock - copy -2.png> -bm 2"},
        {"map_Ka -bm 1 7", "|map_Ka <7> -bm 1"},
        {"map_Ks -wood.png", "|map_Ks <-wood.png>"},
        {"map_Ks old -dark oak.png", "|map_Ks <old -dark oak.png>"},
        {"map_ao -wrap mirror -gain 1 2 -flip a.png -late",
         "|map_ao <a.png> -wrap 'mirror' -gain 1 2 -flip '' -late ''"},
        {"disp -bm 1 \"a # b -s 1\" # c", "|disp <a # b -s 1> -bm 1"},
        {"decal maps\\a#1.png # c", "|decal <maps/a#1.png>"},
        {"map_Kd maps\\\\pale\\ ash.png", "|map_Kd <maps/pale ash.png>"},
        {"map_Kd \\\\server\\a.png", "|map_Kd <//server/a.png>"},
        {"map_bump a.png\nbump a.png", "|map_Bump <a.png>"},
        {"refl -type cube_top a\nrefl -type cube_left b",
         "|refl <a> -type 'cube_top'|refl <b> -type 'cube_left'"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        check_material(cases[i][0], cases[i][1]);
        for (size_t k = 0; k < reports.count; k++) {
            assert_string_equal(reports.entries[k].code, "missing-texture");
        }
    }
}

static void warns_of_lines_it_cannot_use(void **state) {
    static const char *const cases[][3] = {
        {"Kd 1 0", "", "unusable-statement"},
        {"Kd xyz 1 0 0", "", "unusable-statement"},
        {"Ns nan", "", "unusable-statement"},
        {"0.5 0.5", "", "unusable-statement"},
        {"// a note", "", "unusable-statement"},
        {"d 1 2", "", "unusable-statement"},
        {"map_Kd -bm 1", "", "unusable-statement"},
        {"map_Kd \"\"", "", "unusable-statement"},
        {"map_Kd -s 1 -s 2 a", "|map_Kd <a> -s 1", "unusable-statement"},
        {"newmtl\nKd 1", "", "unusable-statement"},
        {"Kd 1 0 0 1", "|Kd 1 0 0", "ignored-data"},
        {"d -halo 0.5", "|d 0.5", "ignored-data"},
        {"Kd 0,5", "|Kd 0.5 0.5 0.5", "decimal-comma"},
        {"Ns 1\nns 2", "|Ns 1", "duplicate-material"},
        {"d 1\nd 0", "|d 1", "duplicate-material"},
        {"newmtl m\nNs 2", "", "duplicate-material"},
        {"Tr 1\nd 1", "|d 1", "opacity-conflict"},
        {"Tr 1", "|d 0", "opacity-conflict"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        check_material(cases[i][0], cases[i][1]);
        assert_string_equal(reports.entries[0].code, cases[i][2]);
        assert_in_range(reports.entries[0].line, 2, 3);
    }
    mt_model_free(read_model_text("a.mtl", "Kd 1\n", &reports));
    assert_logged(&reports, "unusable-statement", "newmtl");
    const mt_input empty = text_input("a.mtl", "");
    assert_string_equal(refusal_of(&empty, &reports)->code, "not-a-mesh");
    const mt_input pointer = text_input("a.mtl", "version https://git-lfs.github.com/spec/v1\n");
    refusal_of(&pointer, &reports);
    assert_logged(&reports, "not-a-mesh", "LFS");
}

static void skips_lines_with_nuls(void **state) {
    static const char text[] = "newmtl m\n# c\0x\nNs 1\0 0\n\nNi 2\n\0";
    mt_model *model;
    assert_ok(mt_model_read(&(mt_input){.path = "a.mtl", .data = text, .size = sizeof text - 1},
                            NULL, log_begin(&reports), &model));
    assert_int_equal(reports.count, 2);
    assert_int_equal(model->materials[0].value_count, 1);
    assert_string_equal(model->materials[0].values[0].key, "Ni");
    mt_model_free(model);
}

static void warns_of_a_run_of_nuls(void **state) {
    static const char text[] = "newmtl m\nNi 2\n\0\0";
    mt_model *model;
    assert_ok(mt_model_read(&(mt_input){.path = "a.mtl", .data = text, .size = sizeof text - 1},
                            NULL, log_begin(&reports), &model));
    assert_int_equal(assert_logged(&reports, "nul-padding", "NUL")->line, 3);
    mt_model_free(model);
}

static void finds_each_library_that_a_line_names(void **state) {
    write_text("a.mtl", "newmtl a\n");
    write_text("b.mtl", "newmtl b\n");
    write_text("c d.mtl", "newmtl c\n");
    write_text("sub/E.mtl", "newmtl e\n");
    write_text("f.mtl g.mtl", "newmtl f\n");
    write_text("h", "newmtl h\n");
    write_text("lfs.mtl", "version https://git-lfs.github.com/spec/v1\n");
    static const char *const cases[][3] = {
        {"b.mtl a.mtl ./b.mtl", "ba", ""},
        {"a.mtl c d.mtl", "ac", ""},
        {"\"c d.mtl\" \"a.mtl\"", "ca", ""},
        {"c\\ d.mtl", "c", ""},
        {"SUB\\e.MTL", "e", ""},
        {"f.mtl g.mtl", "f", ""},
        {"h a.mtl", "ha", ""},
        {"x/a.mtl y/b.mtl", "ab", "guessed-path"},
        {"C:\\My Files\\c d.mtl", "c", "guessed-path"},
        {"gone.mtl b.mtl", "b", "missing-library"},
        {"sub", "", "missing-library"},
        {"lfs.mtl a.mtl", "a", "missing-library"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, THREE_POSITIONS "mtllib %s\n", cases[i][0]);
        mt_model *model = read_model_text("a.obj", text, &reports);
        assert_int_equal(mt_count(model->materials), strlen(cases[i][1]));
        assert_int_equal(mt_count(model->libraries), strlen(cases[i][1]));
        for (size_t k = 0; k < mt_count(model->materials); k++) {
            assert_int_equal(model->materials[k].name[0], cases[i][1][k]);
        }
        assert_string_equal(reports.count ? reports.entries[0].code : "", cases[i][2]);
        mt_model_free(model);
    }
}

static void finds_textures_beside_the_library_and_then_the_obj(void **state) {
    write_text("m/lib/a.mtl", "newmtl a\nmap_Ka both.png\nmap_Kd maps/b.png\nmap_Ks D:\\c.png\n");
    write_text("m/lib/both.png", "");
    write_text("m/both.png", "");
    write_text("m/maps/b.png", "");
    write_text("m/c.png", "");
    mt_model *model = read_model_text("m/a.obj", THREE_POSITIONS "mtllib lib/a.mtl\n", &reports);
    const mt_texture *textures = model->materials[0].textures;
    assert_string_equal(textures[0].found_at, "m/lib/both.png");
    assert_non_null(textures[1].found_at);
    assert_int_equal(reports.count, 1);
    assert_logged(&reports, "guessed-path", "c.png");
    mt_model_free(model);
}

static void honours_search_paths_and_confinement(void **state) {
    write_text("outside/far.mtl", "newmtl red\nmap_Kd far.png\n");
    write_text("outside/far.png", "");
    write_text("inside/a.obj", THREE_POSITIONS "usemtl red\nf 1 2 3\nmtllib far.mtl\n");
    const mt_input input = {.path = "inside/a.obj"};
    mt_read_options options = {.search_paths = (const char *[]){"outside"}, .search_path_count = 1};
    mt_model *model;
    assert_ok(mt_model_read(&input, &options, log_begin(&reports), &model));
    assert_string_equal(model->materials[model->runs[0].material].textures[0].found_at,
                        "outside/far.png");
    mt_model_free(model);
    options.confine = "inside";
    assert_ok(mt_model_read(&input, &options, log_begin(&reports), &model));
    assert_int_equal(assert_logged(&reports, "missing-library", "far.mtl")->line, 6);
    mt_model_free(model);
    write_text("inside/a.obj", THREE_POSITIONS "mtllib ../outside/far.mtl\n");
    assert_int_equal(mt_model_read(&input, &options, log_begin(&reports), &model),
                     MT_INVALID_INPUT);
    assert_int_equal(assert_logged(&reports, "bad-reference", "far.mtl")->line, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_values_silently),
        cmocka_unit_test(tells_options_from_file_names),
        cmocka_unit_test(warns_of_lines_it_cannot_use),
        cmocka_unit_test(skips_lines_with_nuls),
        cmocka_unit_test(warns_of_a_run_of_nuls),
        cmocka_unit_test(finds_each_library_that_a_line_names),
        cmocka_unit_test(finds_textures_beside_the_library_and_then_the_obj),
        cmocka_unit_test(honours_search_paths_and_confinement),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
