#include "cli/run/batch.h"

#include "base/os.h"
#include "cli/print/terminal.h"
#include "cli/run/interrupt.h"
#include "cli/system/heap.h"

typedef struct queued_job {
    job work;
    FILE *out;     /* a scratch file, once the job prints */
    char *printed; /* held until the earlier jobs have printed theirs */
    size_t printed_size;
    bool done;
} queued_job;

typedef struct batch_run {
    const settings *given;
    const batch *plan;
    mt_pool *pool;
    mt_device *device;
    mt_files *files;             /* every file that any job has read, which no output may replace */
    mt_transaction *outputs;     /* the parent of the jobs' transactions; NULL if they need none */
    mt_transaction **pending;    /* for each input, its files if they still await their commit */
    dependencies shared_depends; /* what setting up has read */

    mt_lock lock; /* guards all below */
    mt_condition job_ended;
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
                 .batch = run,
                 .context.files = run->files};
}

/* A file that exists may be one that a later input needs, and only reading that input will tell.
 * So in a batch, a commit that replaces files waits until all inputs have been read. */
static mt_status run_and_commit(job *work) {
    const batch_run *run = work->batch;
    for (size_t i = 0; i < arrlenu(run->shared_depends.inputs); i++) {
        add_dependency(&work->depends, run->shared_depends.inputs[i]);
    }
    MT_TRY(stage_outputs(work, run->plan->run, run->outputs));
    if (run->plan->count == 1 || !mt_transaction_replaces_files(work->transaction)) {
        return mt_transaction_commit(work->transaction, &work->context);
    }
    run->pending[work->index] = work->transaction;
    work->transaction = NULL;
    return MT_OK;
}

static mt_status commit_pending(job *work) {
    work->transaction = work->batch->pending[work->index];
    return mt_transaction_commit(work->transaction, &work->context);
}

static void commit_all_pending(batch_run *run) {
    for (size_t i = 0; i < run->plan->count; i++) {
        if (run->pending[i]) {
            job work = job_for(run, i);
            run->code = worse_of(run->code, run_job(&work, commit_pending));
            end_job(&work);
        }
    }
}

static exit_code run_input(job *work) {
    const batch_run *run = work->batch;
    const exit_code code = run_job(work, run->outputs ? run_and_commit : run->plan->run);
    if (run->plan->report) {
        run->plan->report(work, code == EXIT_DONE);
    }
    return code;
}

/* One bar serves the whole batch. */
static void show_inputs_done(const batch_run *run, double count) {
    if (!run->given->quiet) {
        show_progress(count / (double)run->plan->count);
    }
}

static void show_job_progress(void *user, uint64_t done, uint64_t total) {
    const job *work = user;
    if (total > 0 && done <= total) {
        show_inputs_done(work->batch, (double)work->index + (double)done / (double)total);
    }
}

static void run_in_turn(batch_run *run) {
    for (size_t i = 0; i < run->plan->count; i++) {
        job work = job_for(run, i);
        work.context.pool = run->pool;
        work.context.on_progress = show_job_progress;

        run->code = worse_of(run->code, run_input(&work));
        end_job(&work);
        show_inputs_done(run, (double)(i + 1));
    }
}

void await_earlier_jobs(const job *work) {
    batch_run *run = work->batch;
    mt_os_lock(&run->lock);
    while (run->queue && run->ended < work->index) {
        mt_os_wait(&run->job_ended, &run->lock);
    }
    mt_os_unlock(&run->lock);
}

FILE *job_output(const job *work) {
    if (!work->batch->queue) {
        hide_progress();
        return stdout;
    }
    queued_job *queued = &work->batch->queue[work->index];
    return queued->out ? queued->out : (queued->out = must(fdopen(open_scratch_file(), "w+b")));
}

/* Thousands of jobs may wait behind a slow one, and each cannot keep a file open. */
static void keep_printed(queued_job *queued) {
    const int file = fileno(queued->out);
    const bool is_whole = fflush(queued->out) == 0 && !ferror(queued->out);
    queued->printed_size = mt_os_descriptor_info(file).size;
    queued->printed = must(malloc(queued->printed_size + 1));
    must(is_whole && mt_os_read_at(file, 0, queued->printed, queued->printed_size) == 0
             ? queued->printed
             : NULL);
    fclose(queued->out);
}

/* Jobs begin in input order, whatever the pool's, so none waits for one that has no thread. */
static void run_queued(void *user, size_t begin, size_t end, unsigned worker) {
    (void)begin, (void)end, (void)worker;
    batch_run *run = user;
    mt_os_lock(&run->lock);
    const size_t index = run->begun++;
    mt_os_unlock(&run->lock);

    queued_job *queued = &run->queue[index];
    queued->work = job_for(run, index);

    const exit_code code = run_input(&queued->work);
    if (queued->out) {
        keep_printed(queued);
    }

    mt_os_lock(&run->lock);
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
    mt_os_wake_all(&run->job_ended);
    show_inputs_done(run, (double)++run->done);
    mt_os_unlock(&run->lock);
}

static mt_status set_up(job *work) {
    batch_run *run = work->batch;
    for (size_t i = 0; run->outputs && i < run->plan->count; i++) {
        if (strcmp(run->plan->inputs[i], "-") != 0) {
            MT_TRY(mt_files_protect(run->files, run->plan->inputs[i]));
        }
    }
    if (run->plan->set_up) {
        MT_TRY(run->plan->set_up(work));
    }
    run->shared_depends = work->depends;
    work->depends = (dependencies){0};
    return work->given->device.value ? mt_device_open(&work->context, &run->device) : MT_OK;
}

exit_code run_batch(const settings *given, const batch *plan) {
    const bool writes_files = given->output || given->write_joint_map || given->image;
    batch_run run = {.given = given,
                     .plan = plan,
                     .outputs = writes_files ? must(begin_outputs()) : NULL,
                     .pending = must(calloc(plan->count + 1, sizeof(mt_transaction *))),
                     .lock = MT_NEW_LOCK,
                     .job_ended = MT_NEW_CONDITION};
    if (plan->count > 1) {
        keep_freed_memory();
    } else if (plan->count == 1 && writes_files) {
        suit_heap_to_input(plan->inputs[0]);
    }
    mt_pool_create((unsigned)given->threads.value, &run.pool);
    mt_files_create(NULL, &run.files);
    must(run.pool);
    must(run.files);

    job first = {.given = given, .shared = plan->shared, .batch = &run, .context.files = run.files};
    run.code = run_job(&first, set_up);
    end_job(&first);

    /* A few inputs are done sooner with the whole pool on each, and a device serves one. */
    const bool is_few = plan->count < 2 * mt_pool_size(run.pool) || mt_pool_size(run.pool) == 1;
    /* Of two textures with one name, the earlier input's must be the one to keep it. */
    const bool order_matters =
        given->textures.value >= MT_TEXTURES_COPY || given->max_texture_size.given;
    if (run.code == EXIT_DONE && (is_few || run.device || order_matters)) {
        run_in_turn(&run);
    } else if (run.code == EXIT_DONE) {
        run.queue = must(calloc(plan->count, sizeof *run.queue));
        mt_parallel_for(run.pool, plan->count, 1, run_queued, &run);
        free(run.queue);
        run.queue = NULL;
    }
    commit_all_pending(&run);
    hide_progress();
    free(run.pending);
    free_dependencies(&run.shared_depends);
    mt_device_free(run.device);
    mt_files_free(run.files);
    mt_pool_free(run.pool);
    end_outputs();
    return run.code;
}
