/* os.h's child processes on POSIX systems.
 *
 * A forked child has one thread, so a lock that another thread held stays held. fork() resets the C
 * library's own, which are all that our threads take outside our code. Should a child wait for a
 * lock of the calling program's, it falls silent, and the parent ends it. */
#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__

static int open_pipe(int ends[2]) {
    return pipe2(ends, O_CLOEXEC);
}

static void close_from(int first) {
    closefrom(first);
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

#else

static int open_pipe(int ends[2]) {
    return pipe(ends) || fcntl(ends[0], F_SETFD, FD_CLOEXEC) || fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

static void close_from(int first) {
    for (int file = first, end = getdtablesize(); file < end; file++) {
        close(file);
    }
}

static void limit_memory(size_t more) {
    (void)more;
}

#endif

/* The parent's signal handlers would clean up after the parent. Its descriptors would keep its
 * locks held, and other children's pipes open. Returns the pipe's new descriptor. */
static int confine(int output, size_t memory, unsigned seconds) {
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    dup2(output, 0);
    close_from(1);
    limit_memory(memory);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
    return 0;
}

int mt_os_start_child(void (*run)(const void *user, int output), const void *user, size_t memory,
                      unsigned seconds, mt_os_child *child) {
    int ends[2];
    if (open_pipe(ends) != 0) {
        return errno;
    }
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    const pid_t process = fork();
    if (process == 0) {
        run(user, confine(ends[1], memory, seconds));
        _exit(EXIT_SUCCESS);
    }
    const int error = process < 0 ? errno : 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    close(ends[1]);
    if (error) {
        close(ends[0]);
    }
    *child = (mt_os_child){process, ends[0]};
    return error;
}

bool mt_os_child_speaks(const mt_os_child *child, unsigned seconds) {
    const int milliseconds = seconds < INT_MAX / 1000 ? 1000 * (int)seconds : INT_MAX;
    int ready;
    do {
        ready = poll(&(struct pollfd){.fd = child->output, .events = POLLIN}, 1, milliseconds);
    } while (ready < 0 && errno == EINTR);
    return ready > 0;
}

/* The calling program may reap children itself, and the id may then be another process's. */
void mt_os_end_child(const mt_os_child *child) {
    const pid_t process = (pid_t)child->process;
    if (waitpid(process, NULL, WNOHANG) == 0) {
        kill(process, SIGKILL);
        while (waitpid(process, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    close(child->output);
}
