/* Conjugate gradients with a diagonal preconditioner. All joints share one matrix, so a task solves
 * for several at once, one in each lane. */
#include "autorig/diffuse.h"

#include "base/threads/parallel.h"
#include "mesh/buckets.h"

enum { LANES = 4, MOST_ITERATIONS = 1000 };

/* Solving stops when no node is this far from what its neighbours and its source ask of it. */
#define TOLERANCE 1e-5
#define LEAST_WEIGHT 4e-3

typedef struct lanes {
    double at[LANES];
} lanes;

typedef struct diffusion {
    const mt_surface_graph *surface;
    const mt_weight_table *sources;
    size_t count;              /* of nodes */
    double *pulls, *diagonal;  /* per node: heat times area, and that plus its conductances */
    uint32_t *joints;          /* those that are a source anywhere */
    size_t first_group;        /* of LANES joints, in the wave that is being solved */
    mt_source_weight **solved; /* per group, by node */
    uint32_t *nodes;           /* these two list all that was solved */
    mt_joint_weight *pairs;
    mt_buckets by_node;
} diffusion;

typedef struct vectors {
    lanes *weights, *residual, *direction, *product;
} vectors;

/* Multiplies by the matrix, and returns the dot product of `in` and `out`. */
static lanes multiply(const diffusion *job, const lanes *restrict in, lanes *restrict out) {
    const uint32_t *starts = job->surface->link_starts;
    const mt_link *links = job->surface->links;
    lanes dot = {0};
    for (size_t node = 0; node < job->count; node++) {
        lanes sum;
        for (int k = 0; k < LANES; k++) {
            sum.at[k] = job->diagonal[node] * in[node].at[k];
        }
        for (uint32_t i = starts[node]; i < starts[node + 1]; i++) {
            for (int k = 0; k < LANES; k++) {
                sum.at[k] -= links[i].conductance * in[links[i].node].at[k];
            }
        }
        for (int k = 0; k < LANES; k++) {
            dot.at[k] += sum.at[k] * in[node].at[k];
        }
        out[node] = sum;
    }
    return dot;
}

static lanes quotient(lanes above, lanes below) {
    for (int k = 0; k < LANES; k++) {
        above.at[k] = below.at[k] > 0 ? above.at[k] / below.at[k] : 0;
    }
    return above;
}

/* Moves along the direction, and returns the preconditioned residual's dot product with itself.
 * Until the next product, `product` holds that residual. */
static lanes advance(const diffusion *job, const vectors *v, lanes step, bool *converged) {
    lanes dot = {0}, worst = {0};
    for (size_t node = 0; node < job->count; node++) {
        const double inverse = 1 / job->diagonal[node];
        lanes weight = v->weights[node], residual = v->residual[node], scaled;
        for (int k = 0; k < LANES; k++) {
            weight.at[k] += step.at[k] * v->direction[node].at[k];
            residual.at[k] -= step.at[k] * v->product[node].at[k];
            scaled.at[k] = residual.at[k] * inverse;
            dot.at[k] += residual.at[k] * scaled.at[k];
            worst.at[k] = MT_MAX(worst.at[k], fabs(scaled.at[k]));
        }
        v->weights[node] = weight;
        v->residual[node] = residual;
        v->product[node] = scaled;
    }
    *converged = true;
    for (int k = 0; k < LANES; k++) {
        *converged &= worst.at[k] < TOLERANCE;
    }
    return dot;
}

/* `weights` starts as the sources, which are also the first guess. */
static void solve(const diffusion *job, const vectors *v) {
    multiply(job, v->weights, v->product);
    for (size_t node = 0; node < job->count; node++) {
        for (int k = 0; k < LANES; k++) {
            v->residual[node].at[k] =
                job->pulls[node] * v->weights[node].at[k] - v->product[node].at[k];
        }
    }
    lanes step = {0}, previous = {0};
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        bool converged;
        const lanes dot = advance(job, v, step, &converged);
        if (converged) {
            return;
        }
        const lanes kept = quotient(dot, previous);
        for (size_t node = 0; node < job->count; node++) {
            lanes next = v->product[node];
            for (int k = 0; k < LANES; k++) {
                next.at[k] += kept.at[k] * v->direction[node].at[k];
            }
            v->direction[node] = next;
        }
        step = quotient(dot, multiply(job, v->direction, v->product));
        previous = dot;
    }
}

static mt_status solve_group(void *user, size_t index, size_t end, unsigned worker) {
    (void)end, (void)worker;
    const diffusion *job = user;
    const size_t group = job->first_group + index, count = job->count;
    const uint32_t *joints = job->joints + group * LANES;
    const size_t used = MT_MIN(mt_count(job->joints) - group * LANES, LANES);
    lanes *memory = NULL;
    MT_TRY(mt_resize_zeroed(memory, 4 * count));
    const vectors v = {memory, memory + count, memory + 2 * count, memory + 3 * count};
    for (size_t node = 0; node < count; node++) {
        const mt_influences row = mt_influences_at(job->sources, node);
        for (uint32_t i = 0; i < row.count; i++) {
            for (size_t k = 0; k < used; k++) {
                v.weights[node].at[k] += row.joints[i] == joints[k] ? row.weights[i] : 0;
            }
        }
    }
    solve(job, &v);
    mt_status status = MT_OK;
    for (uint32_t node = 0; node < count; node++) {
        for (size_t k = 0; k < used && status == MT_OK; k++) {
            if (v.weights[node].at[k] > LEAST_WEIGHT) {
                status = mt_push(job->solved[group],
                                 (mt_source_weight){node, joints[k], (float)v.weights[node].at[k]});
            }
        }
    }
    mt_release(memory);
    return status;
}

/* A tiny part has next to no pull, and thousands of them would take the most iterations. This much
 * pull still leaves such a part with nearly even weights. */
static mt_status find_pulls(diffusion *job, const double *heat) {
    const double least_total = 0.5;
    const mt_surface_graph *surface = job->surface;
    double *totals = NULL;
    MT_TRY(mt_resize(job->pulls, job->count));
    MT_TRY(mt_resize_zeroed(totals, surface->part_count));
    for (size_t node = 0; node < job->count; node++) {
        job->pulls[node] = heat[node] * surface->areas[node];
        totals[surface->parts[node]] += job->pulls[node];
    }
    for (size_t node = 0; node < job->count; node++) {
        job->pulls[node] *= MT_MAX(least_total / totals[surface->parts[node]], 1);
    }
    mt_release(totals);
    return MT_OK;
}

static mt_status set_up(diffusion *job, const double *heat) {
    const mt_surface_graph *surface = job->surface;
    MT_TRY(find_pulls(job, heat));
    MT_TRY(mt_resize(job->diagonal, job->count));
    for (size_t node = 0; node < job->count; node++) {
        job->diagonal[node] = job->pulls[node];
        for (uint32_t i = surface->link_starts[node]; i < surface->link_starts[node + 1]; i++) {
            job->diagonal[node] += surface->links[i].conductance;
        }
    }
    uint8_t seen[(UINT16_MAX + 1) / 8] = {0};
    for (size_t i = 0; i < mt_count(job->sources->joints); i++) {
        const uint16_t joint = job->sources->joints[i];
        if (!(seen[joint / 8] >> joint % 8 & 1)) {
            seen[joint / 8] |= (uint8_t)(1 << joint % 8);
            MT_TRY(mt_push(job->joints, joint));
        }
    }
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    return mt_resize_zeroed(job->solved, mt_block_count(mt_count(job->joints), LANES));
}

/* Groups are solved in waves, between which the calling thread reports progress. */
static mt_status solve_groups(diffusion *job, const mt_context *context) {
    mt_pool *pool = mt_pool_of(context);
    const size_t groups = mt_count(job->solved), wave = 2 * (size_t)mt_pool_size(pool);
    for (; job->first_group < groups; job->first_group += wave) {
        const size_t done = (MT_AFTER_DIFFUSION - MT_BEFORE_DIFFUSION) * job->first_group / groups;
        mt_report_progress(context, MT_BEFORE_DIFFUSION + done, MT_RIGGED);
        MT_TRY(mt_for_blocks(pool, MT_MIN(wave, groups - job->first_group), 1, solve_group, job));
    }
    mt_report_progress(context, MT_AFTER_DIFFUSION, MT_RIGGED);
    for (size_t group = 0; group < groups; group++) {
        for (size_t i = 0; i < mt_count(job->solved[group]); i++) {
            const mt_source_weight found = job->solved[group][i];
            MT_TRY(mt_push(job->nodes, found.position));
            MT_TRY(mt_push(job->pairs, (mt_joint_weight){found.joint, found.weight}));
        }
    }
    return mt_buckets_fill(&job->by_node, job->nodes, mt_count(job->nodes), job->count);
}

static void gather_row(const void *user, size_t node, mt_mix *mix) {
    const diffusion *job = user;
    for (uint32_t i = job->by_node.starts[node]; i < job->by_node.starts[node + 1]; i++) {
        const mt_joint_weight pair = job->pairs[job->by_node.items[i]];
        mt_mix_add(mix, pair.joint, pair.weight);
    }
    if (mix->count == 0) { /* hundreds of joints have an equal share */
        mt_mix_add_row(mix, mt_influences_at(job->sources, node), 1);
    }
}

mt_status mt_diffuse(const mt_surface_graph *surface, const mt_weight_table *sources,
                     const double *heat, const mt_context *context, mt_weight_table *rows) {
    diffusion job = {.surface = surface, .sources = sources, .count = mt_count(surface->points)};
    mt_status status = set_up(&job, heat);
    status = status == MT_OK ? solve_groups(&job, context) : status;
    if (status == MT_OK) {
        status = mt_make_rows(job.count, gather_row, &job, mt_pool_of(context), rows);
    }
    for (size_t group = 0; group < mt_count(job.solved); group++) {
        mt_release(job.solved[group]);
    }
    mt_release(job.solved);
    mt_release(job.pulls);
    mt_release(job.diagonal);
    mt_release(job.joints);
    mt_release(job.nodes);
    mt_release(job.pairs);
    mt_buckets_free(&job.by_node);
    return status;
}
