/* Running another project's parser in a child process, which a damaged file may crash or stall. */
#include "base/child.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16 };

static void send_bytes(void *channel, const void *bytes, size_t size) {
    for (const char *next = bytes; size > 0;) {
        const ssize_t written = write(*(const int *)channel, next, size);
        if (written <= 0) {
            _exit(EXIT_FAILURE);
        }
        next += written;
        size -= (size_t)written;
    }
}

/* The limit is on all the address space, so it starts from what the parent had. */
static void limit_memory(size_t more) {
    char text[32] = "";
    const int file = open("/proc/self/statm", O_RDONLY);
    if (read(file, text, sizeof text - 1) > 0) {
        const rlim_t most = strtoul(text, NULL, 10) * (rlim_t)getpagesize() + more;
        setrlimit(RLIMIT_AS, &(struct rlimit){most, most});
    }
    close(file);
}

/* The parent's signal handlers would clean up after the parent, and its terminal is not ours. */
static void confine_child(mt_child_limits limits, int channel) {
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++) {
        if (file != channel) {
            close(file);
        }
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){limits.seconds, limits.seconds});
    limit_memory(limits.memory);
}

static mt_status receive(int file, size_t most, uint8_t **output) {
    for (size_t size = 0; size < most;) {
        MT_TRY(mt_reserve(*output, size + READ_SIZE));
        const ssize_t got = read(file, *output + size, READ_SIZE);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            break;
        }
        size += (size_t)MT_MAX(got, 0);
        mt_truncate(*output, size);
    }
    return MT_OK;
}

static mt_status refuse(const mt_context *context) {
    return mt_fail(context, MT_E_CANNOT_READ, MT_NOWHERE, "cannot start a process to decode in: %s",
                   strerror(errno));
}

mt_status mt_run_in_child(mt_child_work *work, const void *user, mt_child_limits limits,
                          const mt_context *context, uint8_t **output) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return refuse(context);
    }
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        confine_child(limits, ends[1]);
        work(user, send_bytes, &ends[1]);
        _exit(EXIT_SUCCESS);
    }
    mt_status status = child < 0 ? refuse(context) : MT_OK;
    close(ends[1]);
    if (child > 0) {
        status = receive(ends[0], limits.output, output);
        /* Another thread's child may hold the pipe open too, so closing it would not stop this one.
         */
        if (status != MT_OK || mt_count(*output) >= limits.output) {
            kill(child, SIGKILL);
        }
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    close(ends[0]);
    return status;
}
