/* Poses to skin matrices or joint matrices, on the pool. */
#include "base/threads/pipeline.h"
#include "rig/pose_state.h"

#include <inttypes.h>

/* About 50 microseconds of work, which is worth waking a thread for. */
enum { JOINTS_PER_BLOCK = 1024 };

typedef struct evaluator {
    mt_pose_state state;
    size_t first_bad_pose;
} evaluator;

typedef struct evaluation {
    const mt_poses *poses;
    size_t first;
    float *palettes;
    float *joint_matrices;
    float *morph_weights;
    evaluator *workers;
} evaluation;

static void multiply_out(const mt_pose_state *state, float *palette) {
    const mt_rig *rig = state->rig;
    for (size_t i = 0, count = mt_count(rig->order); i < count; i++) {
        const size_t index = rig->order[i];
        const mt_joint *joint = &rig->joints[index];
        const mat4s posed = mt_model_space(&state->locals[index], joint->parent, state->matrices);
        state->matrices[index] = posed;
        mt_mat4_store(palette + 16 * index,
                      mt_affine_multiply(posed, mt_mat4_load(joint->inverse_bind)));
    }
}

/* Returns whether it is finite. */
static bool fill_palette(const mt_pose_state *state, const mt_pose_span *span, float *palette) {
    const mt_rig *rig = state->rig;
    const size_t joint_count = mt_count(rig->joints);
    if (span->given.palette) {
        memcpy(palette, span->given.palette, 16 * joint_count * sizeof *palette);
    } else if (span->kind == MT_SPAN_REST && rig->rest_is_bind) {
        for (size_t i = 0; i < joint_count; i++) {
            mt_mat4_store(palette + 16 * i, glms_mat4_identity());
        }
    } else {
        multiply_out(state, palette);
    }
    bool finite = true;
    for (size_t i = 0; i < joint_count; i++) {
        if (rig->placed) {
            mt_rig_place_skin_matrix(rig, palette + 16 * i);
        }
        finite &= mt_floats_are_finite(palette + 16 * i, 16);
    }
    return finite;
}

/* Returns whether they are finite. */
static bool fill_joint_matrices(const mt_pose_state *state, const mt_pose_span *span, float *out) {
    const mt_rig *rig = state->rig;
    for (size_t i = 0; i < mt_count(rig->joints); i++) {
        const size_t index = rig->order[i];
        const mt_joint *joint = &rig->joints[index];
        mat4s *posed = &state->matrices[index];
        if (span->given.palette) {
            mt_affine_invert(mt_mat4_load(joint->inverse_bind), posed);
            *posed = mt_affine_multiply(mt_mat4_load(span->given.palette + 16 * index), *posed);
        } else {
            *posed = mt_model_space(&state->locals[index], joint->parent, state->matrices);
        }
        mt_mat4_store(out + 16 * index, *posed);
        if (rig->placed) {
            mt_rig_place_joint_matrix(rig, out + 16 * index);
        }
    }
    return mt_floats_are_finite(out, 16 * mt_count(rig->joints));
}

static void evaluate_range(void *user, size_t begin, size_t end, unsigned worker) {
    const evaluation *job = user;
    evaluator *self = &job->workers[worker];
    const size_t joint_count = mt_count(job->poses->rig->joints);
    const size_t morph_count = mt_count(job->poses->rig->morphs);
    for (size_t i = begin; i < end; i++) {
        const size_t pose = job->first + i;
        mt_pose_state_load(&self->state, job->poses, pose);
        bool finite = mt_floats_are_finite(self->state.morph_weights, morph_count);
        if (job->morph_weights) {
            memcpy(job->morph_weights + i * morph_count, self->state.morph_weights,
                   morph_count * sizeof(float));
        }
        if (job->palettes) {
            finite &= fill_palette(&self->state, mt_poses_span(job->poses, pose),
                                   job->palettes + 16 * i * joint_count);
        }
        if (job->joint_matrices) {
            finite &= fill_joint_matrices(&self->state, mt_poses_span(job->poses, pose),
                                          job->joint_matrices + 16 * i * joint_count);
        }
        if (!finite) {
            self->first_bad_pose = MT_MIN(self->first_bad_pose, pose);
        }
    }
}

mt_status mt_fail_infinite_pose(const mt_poses *poses, size_t pose, const mt_context *context) {
    const mt_pose_info info = mt_poses_info(poses, pose);
    if (info.name) {
        return mt_fail(context, MT_E_BAD_POSE, MT_NOWHERE,
                       "pose '%s' gives a joint matrix or morph weight that is not finite",
                       info.name);
    }
    return mt_fail(context, MT_E_BAD_POSE, MT_NOWHERE,
                   "pose %" PRIu64 " gives a joint matrix or morph weight that is not finite",
                   info.number);
}

static mt_status run(evaluation *job, size_t count, const mt_context *context) {
    const mt_rig *rig = job->poses->rig;
    const size_t block = 1 + JOINTS_PER_BLOCK / (1 + mt_count(rig->joints));
    mt_pool *pool = count > block ? mt_pool_of(context) : NULL;
    MT_TRY(mt_resize_zeroed(job->workers, mt_pool_size(pool)));
    for (size_t i = 0; i < mt_count(job->workers); i++) {
        job->workers[i].first_bad_pose = SIZE_MAX;
        MT_TRY(mt_pose_state_init(&job->workers[i].state, rig));
    }
    mt_parallel_for(pool, count, block, evaluate_range, job);

    size_t bad_pose = SIZE_MAX;
    for (size_t i = 0; i < mt_count(job->workers); i++) {
        bad_pose = MT_MIN(bad_pose, job->workers[i].first_bad_pose);
    }
    return bad_pose == SIZE_MAX ? MT_OK : mt_fail_infinite_pose(job->poses, bad_pose, context);
}

static mt_status evaluate(evaluation job, size_t count, const mt_context *context) {
    if (job.first > job.poses->count || count > job.poses->count - job.first) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a list of %zu poses does not have %zu from pose %zu", job.poses->count,
                       count, job.first);
    }
    const mt_status status = run(&job, count, context);
    for (size_t i = 0; i < mt_count(job.workers); i++) {
        mt_pose_state_clear(&job.workers[i].state);
    }
    mt_release(job.workers);
    return status;
}

mt_status mt_poses_evaluate(const mt_poses *poses, size_t first, size_t count, float *palettes,
                            float *morph_weights, const mt_context *context) {
    const evaluation job = {poses, first, .palettes = palettes, .morph_weights = morph_weights};
    return evaluate(job, count, context);
}

mt_status mt_poses_evaluate_joints(const mt_poses *poses, size_t first, size_t count,
                                   float *matrices, const mt_context *context) {
    return evaluate((evaluation){poses, first, .joint_matrices = matrices}, count, context);
}

mt_status mt_evaluate_rest_pose(const mt_rig *rig, float *palette, float *morph_weights,
                                const mt_context *context) {
    mt_poses *rest;
    mt_status status = mt_poses_of_rest(rig, &rest);
    if (status == MT_OK) {
        status = mt_poses_evaluate(rest, 0, 1, palette, morph_weights, context);
    }
    mt_poses_free(rest);
    return status;
}
