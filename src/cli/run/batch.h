/* Running a job for each input. */
#ifndef MT_CLI_RUN_BATCH_H
#define MT_CLI_RUN_BATCH_H

#include "cli/run/job.h"

typedef struct batch {
    const char *const *inputs;
    size_t count;
    void *shared;
    job_function *set_up; /* optional: runs first, and once; a failure ends the batch */
    job_function *run;
    /* Optional: runs last in each job, with its outcome. */
    void (*report)(job *work, bool succeeded);
} batch;

/* Tries every input, several at once, and prints what they say in input order. */
exit_code run_batch(const settings *given, const batch *plan);

static inline batch batch_of_operands(const settings *given, job_function *run) {
    return (batch){.inputs = given->operands, .count = arrlenu(given->operands), .run = run};
}

/* Where to print data: stdout, cleared of the progress bar, or a file that waits its turn. */
FILE *job_output(const job *work);

/* Waits until the jobs of all earlier inputs have finished. */
void await_earlier_jobs(const job *work);

#endif
