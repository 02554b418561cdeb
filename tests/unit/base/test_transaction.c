#include "base/io/sink.h"
#include "support/testing.h"

#include <meshtool/files.h>

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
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

/* Writes one file in a transaction of its own. */
static mt_status commit_one(mt_transaction_options options, const char *path, const char *text,
                            const mt_context *context) {
    mt_transaction *transaction = begin(options);
    mt_status status = put(transaction, path, text);
    if (status == MT_OK) {
        status = mt_transaction_commit(transaction, context);
    }
    mt_transaction_free(transaction);
    return status;
}

static const mt_transaction_options plain;

static void a_link_that_leads_nowhere_is_written_through(void **state) {
    assert_int_equal(symlink("second", "first"), 0);
    assert_int_equal(symlink("far/real", "second"), 0);
    assert_ok(commit_one(plain, "first", "text", NULL));
    assert_holds("far/real", "text");
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_int_equal(commit_one(plain, "loop", "text", NULL), MT_IO_ERROR);
}

static void a_descriptor_is_written_where_it_stands(void **state) {
    write_text("log", "1");
    const int descriptor = open("log", O_WRONLY | O_APPEND);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    assert_ok(commit_one(plain, path, "2", NULL));
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    assert_int_equal(symlink(path, "to-log"), 0);
    assert_ok(commit_one(plain, "to-log", "3", NULL));
    assert_holds("log", "123");
    close(descriptor);
    assert_int_equal(commit_one(plain, path, "4", NULL), MT_IO_ERROR);
    assert_false(mt_is_direct_output("1"));
}

static void a_read_only_file_is_kept(void **state) {
    write_text("locked", "old");
    chmod("locked", 0444);
    assert_int_equal(commit_one(plain, "locked", "new", NULL), MT_IO_ERROR);
    assert_holds("locked", "old");
    assert_ok(commit_one((mt_transaction_options){.only_if_changed = true}, "locked", "old", NULL));
    assert_no_temporary_file();
}

static void a_recorded_file_is_kept_under_any_name(void **state) {
    write_text("input", "old");
    assert_int_equal(symlink("input", "soft"), 0);
    assert_int_equal(link("input", "hard"), 0);
    mt_context context = {0};
    assert_ok(mt_files_create(NULL, &context.files));

    /* The record counts as it is at the commit. */
    mt_transaction *early = begin(plain);
    assert_ok(put(early, "unrelated", "new"));
    assert_false(mt_transaction_replaces_files(early));
    assert_ok(put(early, "input", "new"));
    assert_true(mt_transaction_replaces_files(early));
    assert_ok(mt_files_protect(context.files, "soft"));
    assert_int_equal(mt_transaction_commit(early, &context), MT_BAD_REQUEST);
    mt_transaction_free(early);
    assert_false(file_exists("unrelated"));

    assert_int_equal(commit_one(plain, "hard", "new", &context), MT_BAD_REQUEST);
    assert_ok(commit_one(plain, "input", "old", &context));
    write_text("saved", "edited");
    assert_int_equal(rename("saved", "input"), 0);
    assert_int_equal(commit_one(plain, "./input", "new", &context), MT_BAD_REQUEST);
    assert_holds("input", "edited");
    mt_files_free(context.files);
}

static bool is_granted(mt_transaction *transaction, const char *path, const char *text) {
    bool granted;
    assert_ok(
        mt_transaction_write_if_absent(transaction, path, text, strlen(text), NULL, &granted));
    return granted;
}

/* Transactions without a parent know no more of each other than two processes do. */
static void a_free_name_goes_to_the_first_who_asks(void **state) {
    write_text("there", "red");
    assert_int_equal(symlink("elsewhere", "trap"), 0);
    mt_transaction *first = begin(plain), *alike = begin(plain), *rival = begin(plain);
    assert_false(is_granted(first, "there", "blue"));
    assert_true(is_granted(first, "there", "red"));
    assert_false(is_granted(first, "trap", "red"));
    assert_true(is_granted(first, "free", "red"));
    assert_false(is_granted(first, "free", "blue"));
    assert_true(is_granted(alike, "free", "red"));
    assert_false(is_granted(rival, "free", "blue"));
    assert_true(is_granted(rival, "free-2", "blue"));
    mt_transaction_free(first);
    assert_ok(mt_transaction_commit(rival, NULL));
    assert_ok(mt_transaction_commit(alike, NULL));
    assert_holds("free", "red");
    assert_holds("free-2", "blue");

    assert_true(is_granted(rival, "late", "blue"));
    write_text("late", "the user's");
    assert_int_equal(mt_transaction_commit(rival, NULL), MT_IO_ERROR);
    assert_holds("late", "the user's");
    mt_transaction_free(alike);
    mt_transaction_free(rival);
    assert_no_temporary_file();
}

/* Another run holds the folder, and replaces the file that this one had found unchanged. */
static void a_commit_waits_for_another_run_and_then_wins_whole(void **state) {
    write_text("pair.bin", "ours");
    mt_transaction *transaction = begin((mt_transaction_options){.only_if_changed = true});
    assert_ok(put(transaction, "pair.bin", "ours"));
    assert_ok(put(transaction, "pair.gltf", "ours"));
    write_text("their.bin", "theirs");
    write_text("their.gltf", "theirs");
    const int folder = open(".", O_RDONLY);
    assert_int_equal(flock(folder, LOCK_EX), 0);
    const pid_t other = fork();
    if (other == 0) {
        usleep(50000); /* long enough for a commit that did not wait to finish first */
        _exit(rename("their.bin", "pair.bin") != 0 || rename("their.gltf", "pair.gltf") != 0);
    }
    close(folder);
    assert_ok(mt_transaction_commit(transaction, NULL));
    int status;
    assert_int_equal(waitpid(other, &status, 0), other);
    assert_int_equal(status, 0);
    mt_transaction_free(transaction);
    assert_holds("pair.bin", "ours");
    assert_holds("pair.gltf", "ours");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_appear_only_on_commit),
        cmocka_unit_test(a_failed_commit_brings_the_old_files_back),
        cmocka_unit_test(cancelling_a_parent_leaves_nothing),
        cmocka_unit_test(a_name_has_one_writer_unless_the_bytes_are_shared),
        cmocka_unit_test(an_unchanged_file_is_left_alone),
        cmocka_unit_test(a_file_that_was_given_up_blocks_the_commit),
        cmocka_unit_test(a_link_that_leads_nowhere_is_written_through),
        cmocka_unit_test(a_descriptor_is_written_where_it_stands),
        cmocka_unit_test(a_read_only_file_is_kept),
        cmocka_unit_test(a_recorded_file_is_kept_under_any_name),
        cmocka_unit_test(a_free_name_goes_to_the_first_who_asks),
        cmocka_unit_test(a_commit_waits_for_another_run_and_then_wins_whole),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
