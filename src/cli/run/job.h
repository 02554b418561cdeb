/* A job is a command's work on one input: its messages, its output and its files. */
#ifndef MT_CLI_RUN_JOB_H
#define MT_CLI_RUN_JOB_H

#include "cli/options/settings.h"
#include "cli/run/depfile.h"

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
    mt_transaction *transaction; /* takes the job's files; NULL if the command writes none */
    mt_diagnostic *messages;
    dependencies depends;
    bool rejected; /* the answer is no, though nothing failed */
};

/* Calls `run` with the job's context in place, and gives the exit code for its result. */
exit_code run_job(job *work, job_function *run);

/* Calls `run` with a new transaction under `parent`, and adds the depfiles. It does not commit. */
mt_status stage_outputs(job *work, job_function *run, mt_transaction *parent);

/* Prints the job's messages, and frees what it holds. */
void end_job(job *work);

/* The input as messages name it. */
const char *input_name(const job *work);

/* Adds an error, and returns `status`. */
mt_status job_fail(job *work, mt_status status, const char *code, const char *format, ...)
    MT_PRINTF(4, 5);

void job_note(job *work, const char *code, const char *message);

/* Fails under --strict if there has been a warning. Call it before printing or writing. */
mt_status require_no_warnings(job *work);

/* Lists the output that -o gives with these names in its depfile. */
void record_output(job *work, const mt_path_names *names);

#endif
