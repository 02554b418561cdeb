/* A job is a command's work on one input: its messages, its output and its files. */
#ifndef MT_CLI_RUN_JOB_H
#define MT_CLI_RUN_JOB_H

#include "cli/options/settings.h"

#include <stdio.h>

typedef struct job job;
typedef mt_status job_function(job *work);

struct job {
    const settings *given;
    const char *input; /* NULL while setting up */
    size_t index;      /* among the inputs */
    void *shared;      /* the command's own */
    mt_device *device;
    struct batch_run *batch;
    mt_context context;          /* reports into this job */
    FILE *out;                   /* for job_output */
    mt_transaction *transaction; /* committed if the job succeeds; NULL without -o */
    mt_diagnostic *messages;
    char **files_read;
    struct written_file *files_written;
    bool rejected; /* the answer is no, though nothing failed */
};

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

/* Waits until the jobs of all earlier inputs have finished. */
void await_earlier_jobs(const job *work);

/* The stages of one job. `work` comes with its first six fields, its pool and `out`. */
exit_code run_job(job *work, const batch *plan, job_function *run, mt_transaction *parent);
void end_job(job *work);

/* The input as messages name it. */
const char *input_name(const job *work);

/* Where to print data: stdout, cleared of the progress bar, or a buffer that waits its turn. */
FILE *job_output(const job *work);

/* Adds an error, and returns `status`. */
mt_status job_fail(job *work, mt_status status, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Fails under --strict if there has been a warning. Call it before printing or writing. */
mt_status require_no_warnings(job *work);

/* How `check` treats a warning's code. */
mt_rule_level level_of_rule(const settings *given, const char *rule);

#endif
