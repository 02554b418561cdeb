/* mt_export as a program calls it. tests/cli/test_export.py covers its decisions. */
#include "support/conversions.h"

#include <meshtool/export.h>

static mt_scene *triangle(void) {
    mt_scene *scene;
    assert_ok(mt_scene_of_model(load_text("a.obj", TRIANGLE_POSITIONS "f 1 2 3\n", NULL), &scene));
    return scene;
}

static void a_scene_is_edited_and_written_to_memory(void **state) {
    mt_transaction *memory;
    assert_ok(mt_transaction_begin(&(mt_transaction_options){.in_memory = true}, &memory));
    const mt_export_options options = {.path = "{folder}/{stem}.bin",
                                       .source = "art/oak.obj.gz",
                                       .write.transaction = memory,
                                       .edits.placement.scale = 2};
    assert_ok(mt_export(triangle(), &options, NULL));
    const mt_memory_file file = mt_transaction_file(memory, 0);
    assert_string_equal(file.path, "art/oak.bin");
    assert_floats_near(file.data, FLOATS(0, 0, 0, 2, 0, 0, 0, 2, 0), 9, 0);
    assert_false(file_exists("art"));
    mt_transaction_free(memory);
}

static mt_status refuse_second(void *count, const mt_export_output *output) {
    return ++*(int *)count == 2 ? MT_IO_ERROR : MT_OK;
}

static void a_stopped_export_leaves_no_file(void **state) {
    mt_scene *scene;
    const char *text = TRIANGLE_POSITIONS "f 1 2 3\nl 1 2\n";
    assert_ok(mt_scene_of_model(load_text("a.obj", text, NULL), &scene));
    int count = 0;
    const mt_export_options options = {
        .path = "{submesh}.obj", .before_output = refuse_second, .user = &count};
    assert_int_equal(mt_export(scene, &options, NULL), MT_IO_ERROR);
    assert_int_equal(count, 2);
    assert_false(file_exists("none.obj"));
}

static void requests_that_make_no_sense_are_refused(void **state) {
    const char *const clip = "Walk";
    const mt_motion walking = {.animations = &clip, .animation_count = 1};
    const mt_export_options requests[] = {
        {0},
        {.path = "a.pmx"},
        {.path = "a.stl", .rig_path = "a.json"},
        {.path = "a.obj", .rig_path = "a.json", .skin = true},
        {.path = "a.obj", .motion = walking},
    };
    for (size_t i = 0; i < MT_LENGTH(requests); i++) {
        diagnostic_log log;
        assert_int_equal(mt_export(triangle(), &requests[i], log_begin(&log)), MT_BAD_REQUEST);
        assert_non_null(log_find(&log, "bad-argument"));
    }
}

static void assert_expands(const char *pattern, mt_path_names names, const char *expected) {
    char *path = mt_path_expand(pattern, &names);
    assert_string_equal(path, expected);
    free(path);
}

static void names_add_no_folder_and_never_become_stdout(void **state) {
    assert_expands("{animation}/{pose}", (mt_path_names){.animation = "../a"}, "_._a/{pose}");
    assert_expands("{pose}{submesh}", (mt_path_names){.pose = "{submesh}", .submesh = "s"},
                   "{submesh}s");
    assert_expands("{pose}", (mt_path_names){.pose = "-"}, "./-");
    assert_expands("{folder}{stem}", (mt_path_names){.source = "-"}, "_stdin");
}

static void a_clips_path_ends_at_a_known_extension(void **state) {
    assert_int_equal(mt_clip_path_length("Armature|mixamo.com"), 0);
    assert_int_equal(mt_clip_path_length("dance.VMD"), 9);
    assert_int_equal(mt_clip_path_length("a#b/c.glb.gz#d.glb"), 12);
    assert_int_equal(mt_clip_path_length(""), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_is_edited_and_written_to_memory),
        cmocka_unit_test(a_stopped_export_leaves_no_file),
        cmocka_unit_test(requests_that_make_no_sense_are_refused),
        cmocka_unit_test(names_add_no_folder_and_never_become_stdout),
        cmocka_unit_test(a_clips_path_ends_at_a_known_extension),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
