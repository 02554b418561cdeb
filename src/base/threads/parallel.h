/* Parallel loops whose blocks can fail. */
#ifndef MT_BASE_THREADS_PARALLEL_H
#define MT_BASE_THREADS_PARALLEL_H

#include "base/threads/pipeline.h"

/* Each call gets exactly one block, so `begin / block` can index a result per block. */
typedef mt_status mt_block_task(void *user, size_t begin, size_t end, unsigned worker);

/* Like mt_parallel_for. After a failure, blocks that have not begun are skipped. */
mt_status mt_for_blocks(mt_pool *pool, size_t count, size_t block, mt_block_task *task, void *user);

static inline size_t mt_block_count(size_t count, size_t block) {
    return (count + block - 1) / block;
}

#endif
