/* system.h's on_interruption on POSIX systems. */
#include "cli/system.h"

#include <signal.h>
#include <unistd.h>

static void (*clean_up_first)(void);
static sigset_t fatal_signals;
static pthread_t waiter;

static void die_of(int number) {
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &fatal_signals, NULL);
    raise(number);
}

/* This is a thread, because a signal handler may not take the transaction's lock. */
static void *await_signal(void *unused) {
    int received = SIGTERM;
    sigwait(&fatal_signals, &received);
    clean_up_first();
    die_of(received);
    return unused;
}

/* If another process sent the signal, this thread carries on, and so releases any lock that
 * cleaning up needs. After a real fault it cannot, so the wait for the cleaning has a limit. */
static void hand_over_fault(int number, siginfo_t *origin, void *unused) {
    (void)unused;
    pthread_kill(waiter, number);
    if (origin->si_code != SI_USER && origin->si_code != SI_QUEUE) {
        sleep(2);
        die_of(number);
    }
}

/* A signal that is ignored, or that a sanitizer or profiler handles, is left as it is. */
static bool would_end_the_process(int number) {
    const bool is_harmless = number == SIGCHLD || number == SIGCONT || number == SIGURG ||
                             number == SIGWINCH || number == SIGTSTP || number == SIGTTIN ||
                             number == SIGTTOU;
    struct sigaction action;
    return !is_harmless && sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

/* A fault goes to the thread that caused it, and cannot be blocked there. */
static void catch_faults(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    const struct sigaction action = {.sa_sigaction = hand_over_fault,
                                     .sa_flags = SA_SIGINFO | SA_RESTART};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        if (sigismember(&fatal_signals, faults[i])) {
            sigaction(faults[i], &action, NULL);
            sigaddset(&caught, faults[i]);
        }
    }
    pthread_sigmask(SIG_UNBLOCK, &caught, NULL);
}

/* Later threads inherit the mask, so only the waiter receives these signals. */
void on_interruption(void (*clean_up)(void)) {
    clean_up_first = clean_up;
    sigemptyset(&fatal_signals);
    for (int number = 1; number < NSIG; number++) {
        if (would_end_the_process(number)) {
            sigaddset(&fatal_signals, number);
        }
    }
    sigset_t earlier;
    pthread_sigmask(SIG_BLOCK, &fatal_signals, &earlier);
    if (pthread_create(&waiter, NULL, await_signal, NULL) == 0) {
        pthread_detach(waiter);
        catch_faults();
    } else {
        pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    }
}
