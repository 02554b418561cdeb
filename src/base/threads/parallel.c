/* mt_parallel_for, one block at a time and with a status. */
#include "base/threads/parallel.h"

#include <stdatomic.h>

typedef struct block_loop {
    size_t block;
    mt_block_task *task;
    void *user;
    _Atomic mt_status status;
} block_loop;

static void run_blocks(void *user, size_t begin, size_t end, unsigned worker) {
    block_loop *loop = user;
    for (; begin < end && loop->status == MT_OK; begin += loop->block) {
        const size_t stop = end - begin > loop->block ? begin + loop->block : end;
        const mt_status status = loop->task(loop->user, begin, stop, worker);
        if (status != MT_OK) {
            loop->status = status;
        }
    }
}

mt_status mt_for_blocks(mt_pool *pool, size_t count, size_t block, mt_block_task *task,
                        void *user) {
    block_loop loop = {.block = block, .task = task, .user = user};
    mt_parallel_for(pool, count, block, run_blocks, &loop);
    return loop.status;
}
