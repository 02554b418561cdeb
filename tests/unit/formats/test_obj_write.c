/* The OBJ and MTL writers. */
#include "material/material.h"
#include "support/conversions.h"

#include <stdio.h>

static diagnostic_log log_;

static void convert(const char *from, const char *to, const mt_write_options *options) {
    mt_model *model = load_file(from, NULL);
    assert_ok(mt_model_write(model, to, options, log_begin(&log_)));
    mt_model_free(model);
}

static void assert_becomes(const char *text, const char *expected) {
    write_text("in.obj", text);
    convert("in.obj", "out.obj", NULL);
    assert_file_is("out.obj", expected);
    assert_int_equal(log_.count, 0);
}

static void text_in_the_written_form_is_unchanged(void **state) {
    static const char *const texts[] = {
        "# one\n#two\n" TRIANGLE_POSITIONS "v 4500000.123456789 -0 1e-30\nv nan inf 0\nf 1 2 3\n",
        TRIANGLE_POSITIONS "vt 0.1 0.2\nvt 7 8\nvn 0 0 1\nf 1/1/1 2//1 3/1 1\nl 1/1 2/1 3\np 3 1\n",
        TRIANGLE_POSITIONS "vt 0 1 0.5\nvw 0 1 0.25 2 0.75\nvw 2 0 1\nf 1/1 2/1 3/1\n",
        TRIANGLE_POSITIONS "f 1 2 3\no a b\ng x y\nusemtl Material #25\ns 4\nf 1 2 3\n"
                           "o c\ng x y\nf 1 2 3\ng y x\nf 1 2 3\no\ng\nusemtl\ns off\nf 1 2 3\n",
        "v 0 0 0 1 0.5 0\nv 1 0 0 0.1 0.2 0.3\n",
        "v 0 0 0 1 0.5 0 0.25\nv 1 0 0 1 1 1 1\n",
        "v 0 0 0 510 0 255\n",
        TRIANGLE_POSITIONS "o a\\\ng b\\\nusemtl c\\\nf 1 2 3\n",
        "v 0 0 0\nv 1 0 0\nvn 0 0 1\nvn 0 1 0\no scan\n",
        "v 0 0 0\nv 1 0 0\nvn 0 0 1\nvn 0 1 0\np 1 2\n",
        "v 0 0 0\nv 1 0 0\np 2 1\n",
        "v 0 0 0\nv 1 0 0\np 1 2\n",
    };
    for (size_t i = 0; i < MT_LENGTH(texts); i++) {
        assert_becomes(texts[i], texts[i]);
    }
}

static void other_spellings_become_the_plain_one(void **state) {
    assert_becomes("v 1.500 +2 .25 255 0 51\r\nv 1E2 0 0\r\n# later\r\ns 0\r\nl -1 -2",
                   "v 1.5 2 0.25 1 0 0.2\nv 100 0 0 1 1 1\ns off\nl 2 1\n");
}

static void a_precision_gives_fixed_decimals(void **state) {
    write_text("in.obj", "v 1 -0.0001 2.3456\nvn 0.5 0 1\n");
    convert("in.obj", "out.obj", &(mt_write_options){.fixed_decimals = true, .decimals = 2});
    assert_file_is("out.obj", "v 1.00 0.00 2.35\nvn 0.50 0.00 1.00\n");
    mt_model *model = load_file("in.obj", NULL);
    const mt_write_options too_fine = {.fixed_decimals = true, .decimals = 18};
    assert_int_equal(mt_model_write(model, "out.obj", &too_fine, NULL), MT_BAD_REQUEST);
    mt_model_free(model);
}

static void another_formats_conventions_become_objs(void **state) {
    mt_model *model = load_text("a.obj", "v 0 0 0 1 1 1 0.5\nvt 0.5 0.25\n", NULL);
    model->format = MT_FORMAT_GLB;
    model->uv_top_left = model->float_positions = true;
    model->positions[0].x = 0.1f;
    add_plain_rig(model);
    assert_ok(mt_model_write(model, "out.obj", NULL, log_begin(&log_)));
    assert_file_is("out.obj", "v 0.1 0 0 1 1 1\nvt 0.5 0.75\n");
    assert_logged(&log_, "lost-in-output", "vertex alpha, rig and morphs");
    const mt_write_options with_rig = {.rig_goes_along = true};
    assert_ok(mt_model_write(model, "out.obj", &with_rig, log_begin(&log_)));
    assert_null(strstr(assert_logged(&log_, "lost-in-output", "alpha")->message, "rig"));
    mt_model_free(model);
}

static void faces_without_a_smoothing_group_get_one_when_they_must(void **state) {
    mt_model *model = load_text("a.obj", TRIANGLE_POSITIONS "s 3\nf 1 2 3\ns 1\nf 3 2 1\n", NULL);
    model->runs[1].smoothing = MT_SMOOTHING_UNSET;
    assert_obj_is(model, TRIANGLE_POSITIONS "s 3\nf 1 2 3\ns 4\nf 3 2 1\n");
    mt_model_free(model);
}

static void names_that_obj_cannot_spell_stay_distinct_text(void **state) {
    static const char *const names[] = {"a\nv 9 9 9", "b\\", "c # d", " e ", "", "b_", "f g"};
    mt_model *model = load_text("a.obj", "v 0 0 0\np 1\n", NULL);
    model->format = MT_FORMAT_GLB;
    for (uint32_t i = 0; i < MT_LENGTH(names); i++) {
        mt_run run = {.primitive = MT_POINTS, .first_group = i, .group_count = 1};
        uint32_t group;
        assert_ok(mt_model_intern_material(model, names[i], strlen(names[i]), &run.material));
        assert_ok(mt_names_intern(&model->objects, names[i], strlen(names[i]), &run.object));
        assert_ok(mt_names_intern(&model->groups, names[i], strlen(names[i]), &group));
        assert_ok(mt_push(model->run_groups, group));
        model->materials[i].defined = true;
        assert_ok(mt_model_begin_run(model, run));
        assert_ok(mt_model_add_face(model, (const uint32_t[]){0}, 1));
    }
    assert_ok(mt_model_write(model, "names.obj", NULL, log_begin(&log_)));
    assert_int_equal(assert_logged(&log_, "renamed", "object name")->count, 5);
    assert_int_equal(assert_logged(&log_, "renamed", "group name")->count, 6);
    mt_model_free(model);

    model = load_file("names.obj", log_begin(&log_));
    static const char *const read[] = {"a_v 9 9 9", "b__2", "c _ d", "_e_", "unnamed", "b_", "f g"};
    assert_int_equal(log_.count, 0);
    assert_int_equal(mt_count(model->positions), 1);
    assert_int_equal(mt_count(model->groups.list), MT_LENGTH(read));
    for (size_t i = 0; i < MT_LENGTH(read); i++) {
        assert_string_equal(model->objects.list[i], read[i]);
        assert_string_equal(model->materials[i].name, read[i]);
    }
    assert_string_equal(model->groups.list[6], "f_g");
    mt_model_free(model);
}

#define USES_RED TRIANGLE_POSITIONS "usemtl red\nf 1 2 3\n"

static void every_key_and_option_is_kept_and_undefined_stays_so(void **state) {
    static const char library[] = "newmtl unused\n\nnewmtl red\nKd 0.1 0.2 0.3\nillum 2\n"
                                  "shader my shader\ntwo_sided\nfolder c:\\maps\\\n"
                                  "part 007\nguid 12345678901234567890\n"
                                  "map_Ks -flag \"my gloss.png\"\n"
                                  "map_Kd -s 2 2 1 -clamp on -odd 3 my wood.png\nnorm n.png\n";
    write_text("lib.mtl", library);
    assert_becomes("mtllib lib.mtl\n" USES_RED "usemtl gone\nf 1 2 3\n",
                   "mtllib out.mtl\n" USES_RED "usemtl gone\nf 1 2 3\n");
    assert_file_is("out.mtl", library);
    convert("in.obj", "alone.mtl", NULL);
    assert_file_is("alone.mtl", library);

    mt_model *model = load_text("a.obj", USES_RED, NULL);
    assert_ok(mt_model_write(model, "bare.obj", NULL, NULL));
    assert_int_equal(mt_model_write(model, "bare.mtl", NULL, NULL), MT_INVALID_INPUT);
    assert_false(file_exists("bare.mtl"));
    mt_model_free(model);

    model = load_file("lib.mtl", NULL);
    assert_int_equal(mt_model_write(model, "empty.obj", NULL, NULL), MT_INVALID_INPUT);
    mt_model_free(model);
}

static void a_missing_library_is_still_named(void **state) {
    assert_becomes("mtllib gone.mtl\n" USES_RED, "mtllib gone.mtl\n" USES_RED);
    write_text("lib.mtl", "newmtl red\n");
    write_text("m/in.obj", "mtllib x\\gone.mtl ../lib.mtl y/NEW.mtl\n" USES_RED);
    convert("m/in.obj", "m/new.obj", NULL);
    assert_file_is("m/new.obj", "mtllib new.mtl\nmtllib x/gone.mtl\n" USES_RED);
}

static void awkward_texture_paths_read_back(void **state) {
    static const char *const paths[] = {"2 a.png", "-s",    "a -bm 2", " a.png ",
                                        "'a'",     "\"a\"", "#1.png",  "a -b.png",
                                        "7",       "a # b", "\" # b",  "a\nKd 1 1 1"};
    for (size_t i = 0; i < MT_LENGTH(paths); i++) {
        mt_model *model = load_text("a.mtl", "newmtl red\n", NULL);
        mt_texture *texture;
        assert_ok(mt_material_add_texture(&model->materials[0], "map_Kd", paths[i], &texture));
        assert_ok(mt_texture_add_option(texture, &(mt_property){"s", NULL, &(double){3}, 1}));
        assert_ok(mt_model_write(model, "paths.mtl", NULL, log_begin(&log_)));
        mt_model_free(model);
        model = load_file("paths.mtl", NULL);
        const bool spellable = i + 2 < MT_LENGTH(paths);
        assert_int_equal(log_find(&log_, "renamed") == NULL, spellable);
        assert_int_equal(strcmp(model->materials[0].textures[0].path, paths[i]) == 0, spellable);
        assert_int_equal(model->materials[0].textures[0].options[0].number_count, 1);
        assert_int_equal(model->materials[0].value_count, 0);
        mt_model_free(model);
    }
}

static void a_source_library_is_never_destroyed(void **state) {
    static const char own[] = "# by hand\nnewmtl red\nKd 1.000 0 0\n";
    write_text("s/a.mtl", own);
    write_text("s/a.obj", "mtllib a.mtl\n" USES_RED);
    convert("s/a.obj", "s/a.obj", NULL);
    assert_int_equal(log_.count, 0);
    assert_file_is("s/a.obj", "mtllib a.mtl\n" USES_RED);
    assert_file_is("s/a.mtl", own);

    write_text("s/a-2.mtl", "newmtl blue\n");
    write_text("s/two.obj", "mtllib a.mtl a-2.mtl\n" USES_RED);
    convert("s/two.obj", "s/../s/a.obj", NULL);
    assert_logged(&log_, "renamed", "a-3.mtl");
    assert_file_is("s/a.obj", "mtllib a-3.mtl\n" USES_RED);
    assert_file_is("s/a.mtl", own);
    assert_file_is("s/a-2.mtl", "newmtl blue\n");
    assert_file_is("s/a-3.mtl", "newmtl red\nKd 1 0 0\n\nnewmtl blue\n");

    convert("s/a.obj", "s/a.obj", NULL); /* which no longer names a.mtl */
    assert_file_is("s/a.obj", "mtllib a-3.mtl\n" USES_RED);
    assert_file_is("s/a.mtl", own);
}

static void any_output_name_finds_its_library(void **state) {
    static const char *const names[] = {"a b.obj", "plain", "a # b.obj", "a\\b.obj", "odd.mtl"};
    write_text("lib.mtl", "newmtl red\n");
    write_text("in.obj", "mtllib lib.mtl\n" USES_RED);
    for (size_t i = 0; i < MT_LENGTH(names); i++) {
        convert("in.obj", names[i], &(mt_write_options){.format = MT_FORMAT_OBJ});
        mt_model *model;
        assert_ok(mt_model_read(&(mt_input){.path = names[i]},
                                &(mt_read_options){.format = MT_FORMAT_OBJ}, NULL, &model));
        assert_true(model->materials[0].defined);
        mt_model_free(model);
    }
}

static void print_random_faces(FILE *file, uint64_t *seed, uint32_t count) {
    for (uint32_t face = 0; face < 2 * count; face++) {
        static const char *const namings[] = {"o o", "g g", "usemtl m", "s "};
        if (random_below(seed, 8) == 0) {
            fprintf(file, "%s%u\n", namings[random_below(seed, 4)], random_below(seed, 5));
        }
        fputc("ffffflp"[random_below(seed, 7)], file);
        for (uint32_t corners = 3 + random_below(seed, 3); corners > 0; corners--) {
            const uint32_t form = random_below(seed, 4);
            fprintf(file, " %u", 1 + random_below(seed, count));
            fprintf(file, "/%.0u", form & 1 ? 1 + random_below(seed, count) : 0);
            fprintf(file, "/%.0u", form & 2 ? 1 + random_below(seed, count) : 0);
        }
        fputc('\n', file);
    }
}

#define assert_same_array(a, b)                                                                    \
    (assert_int_equal(mt_count(a), mt_count(b)),                                                   \
     assert_memory_equal(a, b, mt_count(a) * sizeof *(a)))

static void a_random_mesh_survives_on_any_number_of_threads(void **state) {
    enum { COUNT = 5000 }; /* several blocks */
    uint64_t seed = 7;
    FILE *file = fopen("random.obj", "w");
    assert_non_null(file);
    for (int i = 0; i < COUNT; i++) {
        double numbers[4];
        for (size_t n = 0; n < MT_LENGTH(numbers); n++) {
            numbers[n] = ldexp(random_between(&seed, -1, 1), (int)random_below(&seed, 60) - 30);
        }
        fprintf(file, "v %.17g %.6f %g\n", numbers[0], numbers[1], numbers[2]);
        fprintf(file, "vt %.9g %f\nvn %g 0 1\n", numbers[3], numbers[0], numbers[1]);
    }
    print_random_faces(file, &seed, COUNT);
    fclose(file);

    mt_context threaded = {0};
    assert_ok(mt_pool_create(3, &threaded.pool));
    mt_model *before = load_file("random.obj", NULL);
    assert_ok(mt_model_write(before, "first.obj", NULL, &threaded));
    mt_model *after = load_file("first.obj", NULL);
    assert_same_array(before->positions, after->positions);
    assert_same_array(before->corner_positions, after->corner_positions);
    assert_same_array(before->face_starts, after->face_starts);
    assert_same_array(before->runs, after->runs);
    assert_same_array(before->run_groups, after->run_groups);
    for (int kind = MT_STREAM_TEXCOORD; kind <= MT_STREAM_NORMAL; kind++) {
        assert_same_array(before->streams[kind].values, after->streams[kind].values);
        assert_same_array(before->streams[kind].indices, after->streams[kind].indices);
    }
    char *first = read_file("first.obj", NULL);
    assert_obj_is(after, first);
    free(first);
    mt_model_free(before);
    mt_model_free(after);
    mt_pool_free(threaded.pool);
}

static void devices_get_no_library_and_report_a_full_disk(void **state) {
    mt_model *model = load_text("a.obj", USES_RED, NULL);
    model->materials[0].defined = true;
    assert_ok(mt_model_write(model, "/dev/null", NULL, log_begin(&log_)));
    assert_logged(&log_, "lost-in-output", "only their names");
    assert_int_equal(mt_model_write(model, "/dev/full", NULL, log_begin(&log_)), MT_IO_ERROR);
    assert_logged(&log_, "cannot-write", "space");
    mt_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_in_the_written_form_is_unchanged),
        cmocka_unit_test(other_spellings_become_the_plain_one),
        cmocka_unit_test(a_precision_gives_fixed_decimals),
        cmocka_unit_test(another_formats_conventions_become_objs),
        cmocka_unit_test(faces_without_a_smoothing_group_get_one_when_they_must),
        cmocka_unit_test(names_that_obj_cannot_spell_stay_distinct_text),
        cmocka_unit_test(every_key_and_option_is_kept_and_undefined_stays_so),
        cmocka_unit_test(a_missing_library_is_still_named),
        cmocka_unit_test(awkward_texture_paths_read_back),
        cmocka_unit_test(a_source_library_is_never_destroyed),
        cmocka_unit_test(any_output_name_finds_its_library),
        cmocka_unit_test(a_random_mesh_survives_on_any_number_of_threads),
        cmocka_unit_test(devices_get_no_library_and_report_a_full_disk),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
