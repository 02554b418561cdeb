/* What a child process can and cannot do. */
#include "base/array.h"
#include "base/child.h"
#include "support/testing.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static void assert_sends(mt_child_work *work, const void *user, const char *expected) {
    uint8_t *output = NULL;
    assert_ok(mt_run_in_child(work, user, (mt_child_limits){1 << 20, 1 << 26, 1}, NULL, &output));
    assert_int_equal(mt_count(output), strlen(expected));
    assert_memory_equal(output, expected, strlen(expected));
    mt_release(output);
}

static void try_files(const void *user, mt_child_sender *send, void *channel) {
    send(channel, open("file", O_RDONLY) < 0 ? "n" : "y", 1);
    send(channel, fcntl(*(const int *)user, F_GETFD) < 0 ? "n" : "y", 1);
}

static void has_no_files(void **state) {
    const int file = open("file", O_CREAT | O_RDWR, 0600);
    assert_true(file > STDERR_FILENO);
    assert_sends(try_files, &file, "nn");
    close(file);
}

static void crash(const void *user, mt_child_sender *send, void *channel) {
    send(channel, "before", 6);
    raise(SIGSEGV);
    send(channel, "after", 5);
}

static void spin(const void *user, mt_child_sender *send, void *channel) {
    send(channel, "before", 6);
    for (volatile bool going = true; going;) {
    }
}

static void a_crash_or_a_loop_ends_only_the_child(void **state) {
    assert_sends(crash, NULL, "before");
    assert_sends(spin, NULL, "before");
}

static void chatter(const void *user, mt_child_sender *send, void *channel) {
    for (;;) {
        send(channel, "0123456789", 10);
    }
}

static void is_stopped_at_its_limit_on_output(void **state) {
    uint8_t *output = NULL;
    assert_ok(mt_run_in_child(chatter, NULL, (mt_child_limits){100, 1 << 26, 60}, NULL, &output));
    assert_in_range(mt_count(output), 100, 100 + 65536);
    mt_release(output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(has_no_files),
        cmocka_unit_test(a_crash_or_a_loop_ends_only_the_child),
        cmocka_unit_test(is_stopped_at_its_limit_on_output),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
