/* Running a job for each input. */
#include "cli/print/terminal.h"
#include "cli/run/interrupt.h"
#include "cli/run/job.h"

#include <pthread.h>

typedef struct queued_job {
    job work;
    char *printed; /* held until the earlier jobs have printed theirs */
    size_t printed_size;
    bool done;
} queued_job;

typedef struct batch_run {
    const settings *given;
    const batch *plan;
    mt_pool *pool;
    mt_device *device;
    mt_transaction *outputs;

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t job_ended;
    queued_job *queue; /* NULL when the jobs run in turn */
    size_t begun;
    size_t ended;
    size_t done;
    exit_code code;
} batch_run;

static job job_for(batch_run *run, size_t index) {
    return (job){.given = run->given,
                 .input = run->plan->inputs[index],
                 .index = index,
                 .shared = run->plan->shared,
                 .device = run->device,
                 .batch = run};
}

/* One bar serves the whole batch. */
static void show_inputs_done(const batch_run *run, double count) {
    if (!run->given->quiet) {
        show_progress(count / (double)run->plan->count);
    }
}

static void note_progress(void *user, uint64_t done, uint64_t total) {
    const job *work = user;
    if (total > 0 && done <= total) {
        show_inputs_done(work->batch, (double)work->index + (double)done / (double)total);
    }
}

static void run_in_turn(batch_run *run) {
    for (size_t i = 0; i < run->plan->count; i++) {
        job work = job_for(run, i);
        work.context.pool = run->pool;
        work.context.on_progress = note_progress;
        work.out = stdout;
        run->code = worse_of(run->code, run_job(&work, run->plan, run->plan->run, run->outputs));
        end_job(&work);
        show_inputs_done(run, (double)(i + 1));
    }
}

void await_earlier_jobs(const job *work) {
    batch_run *run = work->batch;
    pthread_mutex_lock(&run->lock);
    while (run->queue && run->ended < work->index) {
        pthread_cond_wait(&run->job_ended, &run->lock);
    }
    pthread_mutex_unlock(&run->lock);
}

/* Jobs begin in input order, whatever the pool's, so none waits for one that has no thread. */
static void run_queued(void *user, size_t begin, size_t end, unsigned worker) {
    (void)begin, (void)end, (void)worker;
    batch_run *run = user;
    pthread_mutex_lock(&run->lock);
    const size_t index = run->begun++;
    pthread_mutex_unlock(&run->lock);

    queued_job *queued = &run->queue[index];
    queued->work = job_for(run, index);
    queued->work.out = must(open_memstream(&queued->printed, &queued->printed_size));
    const exit_code code = run_job(&queued->work, run->plan, run->plan->run, run->outputs);
    const bool is_whole = !ferror(queued->work.out);
    must(fclose(queued->work.out) == 0 && is_whole ? queued->printed : NULL);

    pthread_mutex_lock(&run->lock);
    queued->done = true;
    run->code = worse_of(run->code, code);
    for (; run->ended < run->plan->count && run->queue[run->ended].done; run->ended++) {
        queued_job *next = &run->queue[run->ended];
        if (next->printed_size > 0) {
            hide_progress();
            fwrite(next->printed, 1, next->printed_size, stdout);
        }
        free(next->printed);
        end_job(&next->work);
    }
    pthread_cond_broadcast(&run->job_ended);
    show_inputs_done(run, (double)++run->done);
    pthread_mutex_unlock(&run->lock);
}

static mt_status set_up(job *work) {
    batch_run *run = work->shared;
    work->shared = run->plan->shared;
    if (run->plan->set_up) {
        TRY(run->plan->set_up(work));
    }
    return work->given->device.value ? mt_device_open(&work->context, &run->device) : MT_OK;
}

exit_code run_batch(const settings *given, const batch *plan) {
    batch_run run = {.given = given,
                     .plan = plan,
                     .outputs = given->output ? begin_outputs() : NULL,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .job_ended = PTHREAD_COND_INITIALIZER};
    mt_pool_create((unsigned)given->threads.value, &run.pool);
    must(run.pool);

    job first = {.given = given, .shared = &run};
    run.code = run_job(&first, NULL, set_up, NULL);
    end_job(&first);

    /* A few inputs are done sooner with the whole pool on each, and a device serves one. */
    const bool is_few = plan->count < 2 * mt_pool_size(run.pool) || mt_pool_size(run.pool) == 1;
    /* Of two textures with one name, the earlier input's must be the one to keep it. */
    const bool order_matters = given->textures.value == MT_TEXTURES_COPY;
    if (run.code == EXIT_DONE && (is_few || run.device || order_matters)) {
        run_in_turn(&run);
    } else if (run.code == EXIT_DONE) {
        run.queue = must(calloc(plan->count, sizeof *run.queue));
        mt_parallel_for(run.pool, plan->count, 1, run_queued, &run);
        free(run.queue);
    }
    hide_progress();
    if (run.device) {
        mt_device_free(run.device);
    }
    mt_pool_free(run.pool);
    end_outputs();
    return run.code;
}
