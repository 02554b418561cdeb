#include "cli/run/interrupt.h"

#include "cli/memory.h"

#include <pthread.h>
#include <signal.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static mt_transaction *outputs;
static sigset_t stop_signals;

void abandon_outputs(void) {
    pthread_mutex_lock(&lock);
    if (outputs) {
        mt_transaction_cancel(outputs);
    }
}

/* A thread, because a signal handler may not take the transaction's lock. */
static void *await_stop(void *unused) {
    int received = SIGTERM;
    sigwait(&stop_signals, &received);
    abandon_outputs();
    pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
    raise(received);
    return unused;
}

mt_transaction *begin_outputs(void) {
    mt_transaction *root;
    mt_transaction_begin(NULL, &root);
    outputs = must(root);

    static const int candidates[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigemptyset(&stop_signals);
    for (size_t i = 0; i < LENGTH(candidates); i++) {
        struct sigaction action;
        if (sigaction(candidates[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&stop_signals, candidates[i]);
        }
    }
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    pthread_t thread;
    if (pthread_create(&thread, NULL, await_stop, NULL) == 0) {
        pthread_detach(thread);
    } else {
        pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
    }
    return root;
}

void end_outputs(void) {
    pthread_mutex_lock(&lock);
    mt_transaction_free(outputs);
    outputs = NULL;
    pthread_mutex_unlock(&lock);
}
