#include "base/threads/pipeline.h"

#include "base/os.h"

#include <stdatomic.h>

typedef struct run {
    const mt_pipeline *pipeline;
    mt_follow_up *follow_up;

    mt_lock take_lock;
    size_t taken;
    bool exhausted;

    mt_lock turn_lock;
    mt_condition turn_passed;
    atomic_size_t finished;
    _Atomic mt_status status;
} run;

static bool take_next(run *state, unsigned slot, size_t *item) {
    mt_os_lock(&state->take_lock);
    *item = state->taken++;
    state->exhausted = state->exhausted || state->status != MT_OK ||
                       !state->pipeline->take(state->pipeline->user, *item, slot);
    const bool taken = !state->exhausted;
    mt_os_unlock(&state->take_lock);
    return taken;
}

static void await_turn(run *state, size_t item) {
    for (int i = 0; i < MT_YIELDS_BEFORE_SLEEP; i++) {
        if (state->finished == item) {
            return;
        }
        mt_os_yield();
    }
    mt_os_lock(&state->turn_lock);
    while (state->finished != item) {
        mt_os_wait(&state->turn_passed, &state->turn_lock);
    }
    mt_os_unlock(&state->turn_lock);
}

static void complete(run *state, unsigned slot, size_t item) {
    const mt_pipeline *pipeline = state->pipeline;
    pipeline->work(pipeline->user, slot);
    await_turn(state, item);
    if (state->status == MT_OK) {
        state->status = pipeline->finish(pipeline->user, slot);
    }
    const bool succeeded = state->status == MT_OK;
    mt_os_lock(&state->turn_lock);
    state->finished = item + 1;
    mt_os_unlock(&state->turn_lock);
    mt_os_wake_all(&state->turn_passed);
    if (succeeded && state->follow_up) {
        state->follow_up(pipeline->user, slot);
    }
}

static void serve_slot(void *user, size_t slot, size_t end, unsigned worker) {
    (void)end, (void)worker;
    run *state = user;
    size_t item = 1; /* slot 0 has taken this item already */
    for (bool in_hand = slot == 0; in_hand || take_next(state, (unsigned)slot, &item);
         in_hand = false) {
        complete(state, (unsigned)slot, item);
    }
}

mt_status mt_pipeline_run(mt_pool *pool, const mt_pipeline *pipeline) {
    return mt_pipeline_run_following_up(pool, pipeline, NULL);
}

mt_status mt_pipeline_run_following_up(mt_pool *pool, const mt_pipeline *pipeline,
                                       mt_follow_up *follow_up) {
    run state = {.pipeline = pipeline,
                 .follow_up = follow_up,
                 .take_lock = MT_NEW_LOCK,
                 .turn_lock = MT_NEW_LOCK,
                 .turn_passed = MT_NEW_CONDITION};
    size_t item;
    if (take_next(&state, 0, &item)) {
        complete(&state, 0, item);
    }
    if (take_next(&state, 0, &item)) {
        mt_parallel_for(pool, mt_pool_size(pool), 1, serve_slot, &state);
    }
    return state.status;
}
