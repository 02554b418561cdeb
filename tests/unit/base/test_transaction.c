#include "base/io/sink.h"
#include "support/testing.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

static mt_transaction *begin(mt_transaction_options options) {
    mt_transaction *transaction;
    assert_ok(mt_transaction_begin(&options, &transaction));
    return transaction;
}

static mt_status put(mt_transaction *transaction, const char *path, const char *text) {
    return mt_transaction_write(transaction, path, text, strlen(text), NULL);
}

static void assert_holds(const char *path, const char *expected) {
    char *text = read_file(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static void assert_no_temporary_file(void) {
    glob_t found;
    assert_int_equal(glob(".meshtool*", 0, NULL, &found), GLOB_NOMATCH);
}

static struct stat status_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status;
}

static void files_appear_only_on_commit(void **state) {
    write_text("a", "old");
    chmod("a", 0640);
    assert_int_equal(symlink("a", "link"), 0);
    mt_transaction *transaction = begin((mt_transaction_options){0});
    assert_ok(put(transaction, "link", "new"));
    assert_ok(put(transaction, "made/deep/b", "b"));
    assert_holds("a", "old");
    assert_false(file_exists("made/deep/b"));
    assert_ok(mt_transaction_commit(transaction, NULL));
    mt_transaction_free(transaction);
    assert_holds("a", "new");
    assert_int_equal(status_of("a").st_mode & 0777, 0640);
    assert_holds("made/deep/b", "b");
    assert_no_temporary_file();
}

static void a_failed_commit_brings_the_old_files_back(void **state) {
    write_text("kept", "old");
    mt_transaction *transaction = begin((mt_transaction_options){0});
    assert_ok(put(transaction, "kept", "new"));
    assert_ok(put(transaction, "fresh", "new"));
    assert_ok(put(transaction, "blocked", "new"));
    assert_int_equal(mkdir("blocked", 0777), 0);
    assert_int_equal(mt_transaction_commit(transaction, NULL), MT_IO_ERROR);
    mt_transaction_free(transaction);
    assert_holds("kept", "old");
    assert_false(file_exists("fresh"));
    assert_no_temporary_file();
}

static void cancelling_a_parent_leaves_nothing(void **state) {
    mt_transaction *parent = begin((mt_transaction_options){0});
    mt_transaction *child = begin((mt_transaction_options){.parent = parent});
    assert_ok(put(child, "never/made/a", "a"));
    mt_transaction_cancel(parent);
    assert_false(file_exists("never"));
    assert_int_equal(put(child, "b", "b"), MT_IO_ERROR);
    assert_int_equal(mt_transaction_commit(child, NULL), MT_IO_ERROR);
    mt_transaction_free(child);
    mt_transaction_free(parent);
}

static void a_name_has_one_writer_unless_the_bytes_are_shared(void **state) {
    mt_transaction *parent = begin((mt_transaction_options){0});
    mt_transaction *one = begin((mt_transaction_options){.parent = parent});
    mt_transaction *other = begin((mt_transaction_options){.parent = parent});
    assert_ok(put(one, "mine", "1"));
    assert_int_equal(put(other, "./x/../mine", "1"), MT_BAD_REQUEST);
    assert_ok(mt_transaction_write_shared(one, "ours", "png", 3, NULL));
    assert_ok(mt_transaction_write_shared(one, "ours", "png", 3, NULL));
    assert_ok(mt_transaction_write_shared(other, "ours", "png", 3, NULL));
    assert_int_equal(mt_transaction_write_shared(other, "ours", "jpg", 3, NULL), MT_BAD_REQUEST);
    mt_transaction_free(one);
    assert_ok(mt_transaction_commit(other, NULL));
    assert_holds("ours", "png");
    mt_transaction_free(other);
    mt_transaction_free(parent);
}

static void an_unchanged_file_is_left_alone(void **state) {
    write_text("same", "text");
    write_text("longer", "text and more");
    const ino_t inode = status_of("same").st_ino;
    mt_transaction *transaction = begin((mt_transaction_options){.only_if_changed = true});
    assert_ok(put(transaction, "same", "text"));
    assert_ok(put(transaction, "longer", "text"));
    assert_ok(mt_transaction_commit(transaction, NULL));
    mt_transaction_free(transaction);
    assert_int_equal(status_of("same").st_ino, inode);
    assert_holds("longer", "text");
    assert_no_temporary_file();
}

static void a_file_that_was_given_up_blocks_the_commit(void **state) {
    mt_transaction *transaction = begin((mt_transaction_options){0});
    mt_sink *sink;
    assert_ok(mt_sink_open(transaction, "half", NULL, &sink));
    mt_sink_print(sink, "%d", 1);
    assert_int_equal(mt_sink_close(sink, MT_INVALID_INPUT, NULL), MT_INVALID_INPUT);
    assert_int_equal(mt_transaction_commit(transaction, NULL), MT_IO_ERROR);
    assert_false(file_exists("half"));
    assert_int_equal(put(transaction, "/dev/full", "x"), MT_IO_ERROR);
    assert_int_equal(put(transaction, "folder/", "x"), MT_IO_ERROR);
    mt_transaction_free(transaction);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_appear_only_on_commit),
        cmocka_unit_test(a_failed_commit_brings_the_old_files_back),
        cmocka_unit_test(cancelling_a_parent_leaves_nothing),
        cmocka_unit_test(a_name_has_one_writer_unless_the_bytes_are_shared),
        cmocka_unit_test(an_unchanged_file_is_left_alone),
        cmocka_unit_test(a_file_that_was_given_up_blocks_the_commit),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
