#include "base/array.h"
#include "base/image/image.h"
#include "mesh/texture_export.h"
#include "support/conversions.h"

#include <unistd.h>

#define PNG "\x89PNG\r\n\x1A\n"

static diagnostic_log log_;
static mt_model model_; /* it has no name and no sources */

/* Exports each texture through an exporter of its own, as separate outputs do, and then again. */
static void assert_paths(const char *output, mt_texture_mode mode, const mt_texture *textures,
                         const char *const *expected, size_t count) {
    mt_transaction *transaction;
    assert_ok(mt_transaction_begin(NULL, &transaction));
    log_begin(&log_)->notes = true;
    for (size_t i = 0; i < count; i++) {
        mt_texture_export exporter = {.model = &model_,
                                      .output_path = output,
                                      .mode = mode,
                                      .transaction = transaction,
                                      .context = &log_.context};
        for (int time = 0; time < 2; time++) {
            const char *path;
            assert_ok(mt_texture_export_path(&exporter, &textures[i], &path));
            assert_string_equal(path, expected[i]);
        }
        mt_texture_export_free(&exporter);
    }
    assert_ok(mt_transaction_commit(transaction, NULL));
    mt_transaction_free(transaction);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__})

static mt_texture on_disk(const char *path, const char *content) {
    write_text(path, content);
    return (mt_texture){.path = "as/read.png", .found_at = path};
}

static mt_texture embedded(const char *name, const char *content) {
    return (mt_texture){.path = name, .data = content, .size = strlen(content)};
}

static void each_mode_gives_its_path(void **state) {
    const mt_texture textures[] = {on_disk("src/tex/wood.png", PNG), {.path = "gone.png"}};
    assert_paths("a/b/x.mtl", MT_TEXTURES_REBASE, textures,
                 NAMES("../../src/tex/wood.png", "gone.png"), 2);
    assert_paths("a/b/x.mtl", MT_TEXTURES_KEEP, textures, NAMES("as/read.png", "gone.png"), 2);
    assert_false(file_exists("a"));
    assert_paths("a/b/x.mtl", MT_TEXTURES_COPY, textures, NAMES("wood.png", "gone.png"), 2);
    assert_file_is("a/b/wood.png", PNG);
    assert_int_equal(log_.count, 0);
}

/* The tag is the CRC-32 of PNG "2", by Python's zlib. */
static void a_name_that_is_taken_gets_a_checksum(void **state) {
    const mt_texture textures[] = {on_disk("one/t.png", PNG "1"), on_disk("two/t.png", PNG "2"),
                                   on_disk("three/t.png", PNG "1")};
    assert_paths("both/x.mtl", MT_TEXTURES_COPY, textures,
                 NAMES("t.png", "t-cb14def5.png", "t.png"), 3);
    assert_logged(&log_, "renamed", "another file");
    assert_file_is("both/t.png", PNG "1");
    assert_file_is("both/t-cb14def5.png", PNG "2");

    write_text("linked/other", "");
    assert_int_equal(symlink("../elsewhere.png", "linked/t.png"), 0);
    assert_paths("linked/x.mtl", MT_TEXTURES_COPY, textures + 1, NAMES("t-cb14def5.png"), 1);
    assert_false(file_exists("elsewhere.png"));
}

static void embedded_images_get_safe_names_in_any_mode(void **state) {
    const mt_texture textures[] = {embedded("../../up.png", PNG), embedded(".profile", PNG),
                                   embedded("", PNG), embedded("a.JPEG", "\xFF\xD8\xFF"),
                                   embedded("run.sh", PNG)};
    const char *const *names = NAMES("up.png", "_profile.png", "image.png", "a.JPEG", "run.sh.png");
    assert_paths("e/x.mtl", MT_TEXTURES_KEEP, textures, names, 5);
    assert_file_is("e/up.png", PNG);
    assert_file_is("e/run.sh.png", PNG);
}

static void only_images_are_written_and_only_into_folders(void **state) {
    const mt_texture others[] = {on_disk("notes.png", "private"), embedded("b.png", "text")};
    assert_paths("n/x.mtl", MT_TEXTURES_COPY, others, NAMES("../notes.png", "b.png"), 2);
    assert_logged(&log_, "bad-texture", "notes.png");
    assert_false(file_exists("n"));

    const mt_texture images[] = {on_disk("in/real.png", PNG), embedded("c.png", PNG)};
    assert_paths("-", MT_TEXTURES_COPY, images, NAMES("in/real.png", "c.png"), 2);
    assert_logged(&log_, "lost-in-output", "c.png");
    assert_false(file_exists("c.png") || file_exists("real.png"));
}

static void formats_are_told_by_their_first_bytes(void **state) {
    static const struct {
        char bytes[32];
        const char *extension;
    } files[] = {{"GIF89a", "gif"},
                 {"DDS \x7C", "dds"},
                 {"RIFF....WEBPVP8 ", "webp"},
                 {"BM............\x28", "bmp"},
                 {{[2] = 10, [12] = 4, [14] = 4, [16] = 24}, "tga"},
                 {"P5\n2 2 255\n", "pgm"},
                 {"BMW parts list, page one of six", NULL},
                 {"", NULL}};
    for (size_t i = 0; i < MT_LENGTH(files); i++) {
        const char *found = mt_image_extension(files[i].bytes, sizeof files[i].bytes);
        assert_string_equal(found ? found : "", files[i].extension ? files[i].extension : "");
        assert_null(mt_image_extension(files[i].bytes, 2));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_gives_its_path),
        cmocka_unit_test(a_name_that_is_taken_gets_a_checksum),
        cmocka_unit_test(embedded_images_get_safe_names_in_any_mode),
        cmocka_unit_test(only_images_are_written_and_only_into_folders),
        cmocka_unit_test(formats_are_told_by_their_first_bytes),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
