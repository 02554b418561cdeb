/* The thread pool. */
#include "base/array.h"
#include "base/os.h"
#include "base/threads/pipeline.h"

#include <stdatomic.h>

typedef struct job {
    mt_task *task;
    void *user;
    size_t count;
    size_t block;
    atomic_size_t next; /* the start of the first unclaimed range */
} job;

struct mt_pool {
    unsigned size;
    atomic_bool busy;
    mt_thread_start start;
    mt_thread *threads; /* only whoever set `busy` may start more */

    mt_lock lock; /* guards changes to all below */
    mt_condition job_opened;
    mt_condition helpers_left;
    job *open_job;
    _Atomic uint64_t jobs_opened;
    atomic_uint helping;
    unsigned last_worker;
    atomic_bool closing;
};

static void run_ranges(job *work, unsigned worker) {
    size_t begin;
    while ((begin = atomic_fetch_add(&work->next, work->block)) < work->count) {
        work->task(work->user, begin, begin + MT_MIN(work->block, work->count - begin), worker);
    }
}

/* The next job usually comes sooner than a sleeping thread could be woken for it. */
static void linger(const mt_pool *pool, uint64_t last_job) {
    for (int i = 0; i < MT_YIELDS_BEFORE_SLEEP && pool->jobs_opened == last_job && !pool->closing;
         i++) {
        mt_os_yield();
    }
}

static void serve(void *argument) {
    mt_pool *pool = argument;
    mt_os_lock(&pool->lock);
    const unsigned worker = ++pool->last_worker;
    uint64_t last_job = 0;
    while (!pool->closing) {
        job *work = pool->open_job;
        if (!work || last_job == pool->jobs_opened) {
            mt_os_wait(&pool->job_opened, &pool->lock);
            continue;
        }
        last_job = pool->jobs_opened;
        pool->helping++;
        mt_os_unlock(&pool->lock);
        run_ranges(work, worker);
        mt_os_lock(&pool->lock);
        if (--pool->helping == 0) {
            mt_os_wake_all(&pool->helpers_left);
        }
        mt_os_unlock(&pool->lock);
        linger(pool, last_job);
        mt_os_lock(&pool->lock);
    }
    mt_os_unlock(&pool->lock);
}

static void start_threads(mt_pool *pool, size_t wanted) {
    for (size_t i = mt_count(pool->threads); i < wanted; i++) {
        if (mt_os_start_thread(&pool->start, &pool->threads[i]) != 0) {
            return;
        }
        mt_truncate(pool->threads, i + 1);
    }
}

/* The caller works too, and waits only for threads that woke in time to help. */
static void run_shared(mt_pool *pool, job *work) {
    mt_os_lock(&pool->lock);
    pool->open_job = work;
    pool->jobs_opened++;
    mt_os_unlock(&pool->lock);
    mt_os_wake_all(&pool->job_opened);
    start_threads(pool, MT_MIN(pool->size - 1, (work->count - 1) / work->block));

    run_ranges(work, 0);
    for (int i = 0; i < MT_YIELDS_BEFORE_SLEEP && pool->helping > 0; i++) {
        mt_os_yield();
    }

    mt_os_lock(&pool->lock);
    pool->open_job = NULL;
    while (pool->helping > 0) {
        mt_os_wait(&pool->helpers_left, &pool->lock);
    }
    mt_os_unlock(&pool->lock);
}

void mt_parallel_for(mt_pool *pool, size_t count, size_t block, mt_task *task, void *user) {
    job work = {.task = task, .user = user, .count = count, .block = MT_MAX(block, 1)};
    if (mt_pool_size(pool) > 1 && count > work.block && !atomic_exchange(&pool->busy, true)) {
        run_shared(pool, &work);
        atomic_store(&pool->busy, false);
    } else {
        run_ranges(&work, 0);
    }
}

mt_status mt_pool_create(unsigned threads, mt_pool **pool) {
    *pool = malloc(sizeof **pool);
    MT_TRY(mt_allocated(*pool));
    **pool = (mt_pool){.size = threads ? threads : mt_os_usable_cpus(),
                       .start = {serve, *pool},
                       .lock = MT_NEW_LOCK,
                       .job_opened = MT_NEW_CONDITION,
                       .helpers_left = MT_NEW_CONDITION};
    const mt_status status = mt_reserve((*pool)->threads, (*pool)->size);
    if (status != MT_OK) {
        free(*pool);
        *pool = NULL;
    }
    return status;
}

void mt_pool_free(mt_pool *pool) {
    if (!pool) {
        return;
    }
    mt_os_lock(&pool->lock);
    pool->closing = true;
    mt_os_unlock(&pool->lock);
    mt_os_wake_all(&pool->job_opened);
    for (size_t i = 0; i < mt_count(pool->threads); i++) {
        mt_os_join_thread(pool->threads[i]);
    }
    mt_release(pool->threads);
    free(pool);
}

unsigned mt_pool_size(const mt_pool *pool) {
    return pool ? pool->size : 1;
}
