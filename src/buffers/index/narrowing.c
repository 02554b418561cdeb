/* Measuring the used positions, and what narrowing them to float costs. */
#include "base/threads/parallel.h"
#include "buffers/index/lazy_mesh.h"
#include "mesh/bounds.h"
#include "mesh/losses.h"

enum { BLOCK_POSITIONS = 1 << 13 };

typedef struct extent {
    mt_bounds bounds;
    double error;
} extent;

typedef struct measuring {
    const mt_dvec3 *positions;
    const uint32_t *firsts;
    bool are_floats;
    extent *blocks;
} measuring;

static double narrowing_error(mt_dvec3 exact) {
    const mt_dvec3 error = mt_dvec3_sub(exact, mt_dvec3_narrowed(exact));
    const double x = fabs(error.x), y = fabs(error.y), z = fabs(error.z);
    return MT_MAX(MT_MAX(x, y), z);
}

static mt_status measure_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const measuring *job = user;
    const uint32_t *firsts = job->firsts;
    extent own = {MT_EMPTY_BOUNDS, 0};
    for (size_t i = begin; i < end; i++) {
        if (!firsts || firsts[i] < firsts[i + 1]) {
            mt_bounds_add(&own.bounds, job->positions[i]);
            const double error = job->are_floats ? 0 : narrowing_error(job->positions[i]);
            own.error = MT_MAX(own.error, error);
        }
    }
    job->blocks[begin / BLOCK_POSITIONS] = own;
    return MT_OK;
}

static mt_status judge(extent all, mt_place place, const mt_context *context,
                       mt_indexed_mesh *mesh) {
    if (!isfinite(all.error)) {
        return mt_fail(context, MT_E_OUT_OF_RANGE, place, "a position is too large for float32");
    }
    mesh->bounds = mt_bounds_narrowed(all.bounds);
    mesh->position_error = all.error;
    const double diagonal = mt_bounds_diagonal(all.bounds);
    if (diagonal > 0 && all.error > MT_VISIBLE_NARROWING * diagonal) {
        mt_warn(context, MT_W_PRECISION_LOSS, place,
                "float32 moves positions by up to %.3g in a model that is %.3g across", all.error,
                diagonal);
    }
    return MT_OK;
}

mt_status mt_measure_positions(const mt_model *model, const mt_numbering *numbering,
                               const mt_context *context, mt_indexed_mesh *mesh) {
    if (numbering->vertex_count == 0) {
        return MT_OK;
    }
    const size_t count = mt_count(model->positions);
    measuring job = {.positions = model->positions,
                     .firsts = numbering->firsts,
                     .are_floats = model->float_positions};
    MT_TRY(mt_resize_zeroed(job.blocks, mt_block_count(count, BLOCK_POSITIONS)));
    const mt_status status =
        mt_for_blocks(mt_pool_of(context), count, BLOCK_POSITIONS, measure_block, &job);
    extent all = {.bounds = MT_EMPTY_BOUNDS};
    for (size_t i = 0; i < mt_count(job.blocks); i++) {
        mt_bounds_merge(&all.bounds, &job.blocks[i].bounds);
        all.error = MT_MAX(all.error, job.blocks[i].error);
    }
    mt_release(job.blocks);
    MT_TRY(status);
    return judge(all, mt_in_file(model->path), context, mesh);
}
