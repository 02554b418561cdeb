/* Reading through callbacks, writing to memory, and finding the files that a model names. */
#include "base/array.h"
#include "base/io/locate.h"
#include "base/io/path.h"
#include "base/io/sink.h"
#include "support/conversions.h"

#include <meshtool/meshtool.h>

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The files of a transaction in memory serve as an archive to read from. */
typedef struct archive {
    mt_transaction *files;
    int open_count;
} archive;

static archive empty_archive(void) {
    archive made = {0};
    assert_ok(mt_transaction_begin(&(mt_transaction_options){.in_memory = true}, &made.files));
    return made;
}

static void add(archive *to, const char *path, const void *data, size_t size) {
    assert_ok(mt_transaction_write(to->files, path, data, size, NULL));
}

static mt_memory_file find(const archive *in, const char *path) {
    mt_memory_file file = mt_transaction_file(in->files, 0);
    for (size_t i = 1; file.path && strcmp(file.path, path) != 0; i++) {
        file = mt_transaction_file(in->files, i);
    }
    return file;
}

static bool open_member(void *user, const char *path, mt_input *input) {
    archive *self = user;
    const mt_memory_file file = find(self, path);
    *input = (mt_input){.data = file.data, .size = file.size};
    self->open_count += file.path != NULL;
    return file.path != NULL;
}

static void close_member(void *user, const mt_input *input) {
    ((archive *)user)->open_count--;
}

static mt_context *reading_from(archive *source, diagnostic_log *log) {
    mt_context *context = log_begin(log);
    assert_ok(
        mt_files_create(&(mt_file_callbacks){open_member, close_member, source}, &context->files));
    return context;
}

static void models_go_from_memory_to_memory(void **state) {
    static const char obj[] = "mtllib ../common/a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                              "vt 0 0\nf 1/1 2/1 3/1\n";
    static const char mtl[] = "newmtl m\nmap_Kd .\\maps\\a.png\n";
    size_t png_size;
    char *png = read_file(SOURCE_ROOT "/samples/robot.png", &png_size);
    archive source = empty_archive();
    add(&source, "models/a.obj", obj, strlen(obj));
    add(&source, "common/a.mtl", mtl, strlen(mtl));
    add(&source, "common/maps/a.png", png, png_size);

    /* Each result is the source of the next. */
    static const char *const paths[] = {"models/a.obj", "one/a.gltf", "two/a.obj", "three/a.glb"};
    for (size_t i = 1; i < MT_LENGTH(paths); i++) {
        diagnostic_log log;
        mt_context *context = reading_from(&source, &log);
        mt_model *model = load_file(paths[i - 1], context);
        const archive result = empty_archive();
        const mt_write_options options = {.transaction = result.files,
                                          .textures = MT_TEXTURES_COPY};
        assert_ok(mt_model_write(model, paths[i], &options, context));
        assert_null(log_find(&log, "missing-texture"));
        assert_int_equal(source.open_count, 0);
        mt_model_free(model);
        mt_files_free(context->files);
        mt_transaction_free(source.files);
        source = result;
    }
    const mt_memory_file glb = find(&source, "three/a.glb");
    assert_non_null(memmem(glb.data, glb.size, png, png_size));
    assert_false(file_exists("one") || file_exists("two") || file_exists("three"));
    mt_transaction_free(source.files);
    free(png);
}

static void callbacks_hide_the_disk(void **state) {
    write_text("on-disk.obj", "v 0 0 0\n");
    archive source = empty_archive();
    diagnostic_log log;
    mt_context *context = reading_from(&source, &log);
    mt_model *model;
    assert_int_equal(mt_model_read(&(mt_input){.path = "on-disk.obj"}, NULL, context, &model),
                     MT_IO_ERROR);
    char *found;
    assert_ok(mt_locate("ON-DISK.obj", MT_NOWHERE, NULL, context, &found));
    assert_null(found);
    mt_files_free(context->files);
    mt_transaction_free(source.files);
}

/* The disk is written first, so that files there cannot be seen to change what memory gets. */
static void memory_gets_the_same_files_as_the_disk(void **state) {
    mt_model *model = load_file(SOURCE_ROOT "/samples/robot.obj", NULL);
    static const char *const paths[] = {"a.obj", "b.gltf", "c.glb", "d.ply", "e.stl", "f.mtl"};
    static const size_t counts[] = {3, 3, 1, 1, 1, 2};
    for (size_t i = 0; i < MT_LENGTH(paths); i++) {
        mt_write_options options = {.textures = MT_TEXTURES_COPY};
        assert_ok(mt_model_write(model, paths[i], &options, NULL));
        options.transaction = empty_archive().files;
        assert_ok(mt_model_write(model, paths[i], &options, NULL));
        assert_ok(mt_transaction_commit(options.transaction, NULL));
        size_t count = 0;
        for (mt_memory_file file; (file = mt_transaction_file(options.transaction, count)).path;
             count++) {
            size_t size;
            char *expected = read_file(file.path, &size);
            assert_int_equal(file.size, size);
            assert_memory_equal(file.data, expected, size);
            free(expected);
        }
        assert_int_equal(count, counts[i]);
        mt_transaction_free(options.transaction);
    }
    mt_model_free(model);
}

static void paths_are_normalized_by_their_text(void **state) {
    static const char *const cases[][2] = {
        {"a/./b//c", "a/b/c"}, {"a/b/../../c", "c"}, {"../a/../../b", "../../b"},
        {"/../a/..", "/"},     {"./", ""},           {"a/.../b", "a/.../b"}};
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        char *plain = mt_path_normalized(cases[i][0]);
        assert_string_equal(plain, cases[i][1]);
        free(plain);
    }
}

static void assert_found_as(const char *name, const mt_context *context, const char *expected) {
    char *found;
    assert_ok(mt_locate(name, mt_in_file("case/m.obj"), NULL, context, &found));
    assert_string_equal(found ? found : "", expected);
    free(found);
}

static void a_folder_is_read_once(void **state) {
    write_text("case/Maps/a.png", "");
    write_text("case/Maps/twin.png", "");
    write_text("case/Maps/Twin.png", "");
    mt_context context = {0};
    assert_ok(mt_files_create(NULL, &context.files));
    assert_found_as("MAPS/A.PNG", &context, "case/Maps/a.png");
    assert_found_as("Maps/TWIN.png", &context, "");
    write_text("case/Maps/later.png", "");
    assert_found_as("Maps/../Maps/LATER.png", &context, "");
    assert_found_as("Maps/later.png", &context, "case/Maps/later.png");
    assert_found_as("Maps/LATER.png", NULL, "case/Maps/later.png");
    mt_files_free(context.files);
}

static mt_status replace_in_place(const char *path, const char *text, const mt_context *context) {
    mt_transaction *transaction;
    assert_ok(mt_transaction_begin(NULL, &transaction));
    assert_ok(mt_transaction_allow_source(transaction, path));
    assert_ok(mt_transaction_write(transaction, path, text, strlen(text), NULL));
    const mt_status status = mt_transaction_commit(transaction, context);
    mt_transaction_free(transaction);
    return status;
}

static void a_file_that_two_models_name_is_never_replaced(void **state) {
    write_text("case/m.bin", "old");
    mt_context context = {0};
    assert_ok(mt_files_create(NULL, &context.files));
    assert_found_as("m.bin", &context, "case/m.bin");
    assert_ok(replace_in_place("case/m.bin", "new", &context));
    char *found;
    assert_ok(mt_locate("case/m.bin", mt_in_file("other.gltf"), NULL, &context, &found));
    assert_int_equal(replace_in_place(found, "newer", &context), MT_BAD_REQUEST);
    free(found);
    mt_files_free(context.files);
}

static void confinement_tells_nothing_of_what_is_outside(void **state) {
    write_text("jail/t.png", "");
    assert_int_equal(symlink("../outside/secret", "jail/file"), 0);
    assert_int_equal(symlink("../outside", "jail/folder"), 0);
    static const struct {
        const char *name;
        mt_status status;
    } cases[] = {{"../outside/secret", MT_INVALID_INPUT},
                 {"../outside/../jail/t.png", MT_INVALID_INPUT},
                 {"../outside/back/t.png", MT_INVALID_INPUT},
                 {"file", MT_INVALID_INPUT},
                 {"FILE", MT_INVALID_INPUT},
                 {"gone/file", MT_INVALID_INPUT},
                 {"FOLDER/secret", MT_INVALID_INPUT},
                 {"folder/../jail/t.png", MT_INVALID_INPUT},
                 {"secret", MT_OK},
                 {"SECRET", MT_OK}};
    const char *const search_path = "outside";
    const mt_read_options options = {
        .confine = "jail", .search_paths = &search_path, .search_path_count = 1};
    char *found;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < MT_LENGTH(cases); i++) {
            assert_int_equal(
                mt_locate(cases[i].name, mt_in_file("jail/m.obj"), &options, NULL, &found),
                cases[i].status);
            assert_null(found);
        }
        write_text("outside/secret", "");
        assert_true(pass == 1 || symlink("../jail", "outside/back") == 0);
    }
    assert_ok(mt_locate("../jail/T.png", mt_in_file("jail/m.obj"), &options, NULL, &found));
    assert_string_equal(found, "jail/../jail/t.png");
    free(found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_go_from_memory_to_memory),
        cmocka_unit_test(callbacks_hide_the_disk),
        cmocka_unit_test(memory_gets_the_same_files_as_the_disk),
        cmocka_unit_test(paths_are_normalized_by_their_text),
        cmocka_unit_test(a_folder_is_read_once),
        cmocka_unit_test(a_file_that_two_models_name_is_never_replaced),
        cmocka_unit_test(confinement_tells_nothing_of_what_is_outside),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
