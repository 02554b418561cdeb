/* Ordered parallel work on a stream of items, one item per worker at a time. */
#ifndef MT_BASE_THREADS_PIPELINE_H
#define MT_BASE_THREADS_PIPELINE_H

#include <meshtool/core.h>

/* A thread yields a few times before it sleeps, because its turn usually comes sooner than it
 * could be woken. */
enum { MT_YIELDS_BEFORE_SLEEP = 200 };

/* Each worker keeps its item in its own slot, indexed by `worker` < mt_pool_size(pool), from `take`
 * to `finish`, so that the item stays in one core's cache. */
typedef struct mt_pipeline {
    /* One at a time. Fills the slot with item number `item`, or returns false at the end. A failure
     * should be stored in the slot and returned by `finish`, which keeps errors in order. */
    bool (*take)(void *user, size_t item, unsigned worker);
    /* In parallel. */
    void (*work)(void *user, unsigned worker);
    /* One at a time, in the order of `take`. A failure ends the run, and no later item finishes. */
    mt_status (*finish)(void *user, unsigned worker);
    void *user;
} mt_pipeline;

/* The first item runs before any thread is woken, so a one-item stream costs no threads. */
mt_status mt_pipeline_run(mt_pool *pool, const mt_pipeline *pipeline);

/* The same, with a stage that is parallel again after each `finish` that succeeds. */
typedef void mt_follow_up(void *user, unsigned worker);
mt_status mt_pipeline_run_following_up(mt_pool *pool, const mt_pipeline *pipeline,
                                       mt_follow_up *follow_up);

static inline mt_pool *mt_pool_of(const mt_context *context) {
    return context ? context->pool : NULL;
}

#endif
