/* Running a skin job on the CPU's threads. Poses are taken in groups of one per SIMD lane, and a
 * task is one block of vertices in one group. */
#include "skin/cpu_job.h"

#include "base/threads/parallel.h"
#include "skin/kernels/joints.h"

typedef struct worker {
    mt_output_scratch scratch;
    float positions[MT_MAX_GROUP_POSES][3 * MT_BLOCK_SIZE];
    float normals[MT_MAX_GROUP_POSES][3 * MT_BLOCK_SIZE];
    float tangents[MT_MAX_GROUP_POSES][4 * MT_BLOCK_SIZE];
    mt_box *boxes; /* one per pose of the job, or NULL */
    size_t invalid_pose;
    void *block; /* to free; Windows has no aligned_alloc */

    /* The group that it has prepared. */
    size_t first_pose, pose_count;
    int features[MT_MAX_GROUP_POSES];
    int group_features;
    bool interleaved;                            /* whether `lane_joints` has been filled */
    mt_joint_record *joints;                     /* [pose][joint] */
    _Alignas(MT_CACHE_LINE) float lane_joints[]; /* [joint][MT_RECORD_FLOATS][lane] */
} worker;

typedef struct cpu_job {
    const mt_skin_job *job;
    mt_skin_output output;
    mt_skin_kernel kernel;
    bool past_cache;
    worker **workers;
} cpu_job;

static mt_skin_kernel kernel_for(const mt_context *context) {
    switch (mt_kernel_of(context)) {
#ifdef MT_HAVE_AVX2
    case MT_KERNEL_AVX2:
        return mt_uses_avx512(context) ? mt_skin_kernel_avx512() : mt_skin_kernel_avx2();
#endif
#ifdef MT_HAVE_NEON
    case MT_KERNEL_NEON:
        return mt_skin_kernel_neon();
#endif
    default:
        return mt_skin_kernel_scalar();
    }
}

/* With half of the lanes or more to spare, poses go faster one at a time. */
static bool fills_lanes(const cpu_job *run, size_t pose_count) {
    return run->kernel.pose_per_lane && 2 * pose_count > run->kernel.lanes;
}

static const float *interleaved_joints(const cpu_job *run, worker *self) {
    const size_t count = mt_record_count(run->job->skinner), lanes = run->kernel.lanes;
    for (size_t joint = 0; !self->interleaved && joint < count; joint++) {
        float *to = self->lane_joints + joint * MT_RECORD_FLOATS * lanes;
        for (size_t lane = 0; lane < lanes; lane++) {
            const size_t pose = MT_MIN(lane, self->pose_count - 1);
            const float *from = (const float *)&self->joints[pose * count + joint];
#pragma GCC unroll 28
            for (size_t i = 0; i < MT_RECORD_FLOATS; i++) {
                to[i * lanes + lane] = from[i];
            }
        }
    }
    self->interleaved = true;
    return self->lane_joints;
}

static bool prepare_group(const cpu_job *run, worker *self, size_t first_pose) {
    const size_t size = mt_record_count(run->job->skinner);
    self->first_pose = SIZE_MAX;
    self->pose_count = MT_MIN(run->kernel.lanes, run->job->pose_count - first_pose);
    self->group_features = 0;
    for (size_t i = 0; i < self->pose_count; i++) {
        self->features[i] = run->output.features;
        if (!mt_prepare_joints(run->job, first_pose + i, self->joints + i * size,
                               &self->features[i])) {
            self->invalid_pose = MT_MIN(self->invalid_pose, first_pose + i);
            return false;
        }
        self->group_features |= self->features[i];
    }
    self->interleaved = false;
    self->first_pose = first_pose;
    return true;
}

/* The job's buffer if it is written in place, else the worker's scratch array. */
static mt_destination destination(mt_destination in_place, size_t pose, size_t block,
                                  float *scratch, mt_attribute semantic) {
    if (!in_place.first) {
        const size_t stride = (semantic == MT_TANGENT ? 4 : 3) * sizeof *scratch;
        return (mt_destination){.first = (uint8_t *)scratch,
                                .stride = stride,
                                .pose_stride = stride * MT_BLOCK_SIZE,
                                .buffer = semantic - MT_POSITION};
    }
    in_place.first += pose * in_place.pose_stride + block * MT_BLOCK_SIZE * in_place.stride;
    return in_place;
}

/* Describes a block in pose `i` of the worker's group. */
static mt_kernel_block describe(const cpu_job *run, worker *self, size_t block, size_t i,
                                const mt_block_vertices *slice) {
    const mt_skinner *skinner = run->job->skinner;
    const size_t first = block * MT_BLOCK_SIZE, pose = self->first_pose + i;
    const uint32_t *starts = skinner->extra_starts ? skinner->extra_starts + first : NULL;
    return (mt_kernel_block){
        .count = slice->count,
        .bindings = &skinner->bindings[block],
        .extra_starts = starts && starts[slice->count] > starts[0] ? starts : NULL,
        .extras = skinner->extras,
        .table = &skinner->blocks[block].table,
        .blendings = skinner->blendings ? skinner->blendings + first : NULL,
        .blends = skinner->blocks[block].blends,
        .positions = slice->positions,
        .normals = slice->normals,
        .tangents = slice->tangents,
        .features = self->features[i],
        .pose_count = 1,
        .record_count = mt_record_count(skinner),
        .joints = self->joints + i * mt_record_count(skinner),
        .position = destination(run->output.position, pose, block, self->positions[i], MT_POSITION),
        .normal = destination(run->output.normal, pose, block, self->normals[i], MT_NORMAL),
        .tangent = destination(run->output.tangent, pose, block, self->tangents[i], MT_TANGENT),
        .keep_positions = run->output.attributes & MT_BIT(MT_POSITION),
        .past_cache = run->past_cache,
        .boxes = self->boxes ? self->boxes + pose : NULL};
}

static bool group_is_morphed(const cpu_job *run, const worker *self, size_t block) {
    for (size_t i = 0; i < self->pose_count; i++) {
        const float *weights = mt_job_morph_weights(run->job, self->first_pose + i);
        if (mt_block_is_morphed(run->job->skinner, block, weights)) {
            return true;
        }
    }
    return false;
}

/* Whether the table kernel would write whole registers, and not each vertex apart. */
static bool has_packed_output(const mt_skin_output *output) {
    return output->attributes != 0 && !(output->features & MT_WITH_TANGENTS) &&
           MT_MAX(output->position.stride, output->normal.stride) <= sizeof(float[6]);
}

/* A line that is written past the cache need not be read first. That pays once the output is too
 * large to stay there anyway. */
static bool writes_past_cache(const mt_skin_output *output) {
    enum { LEAST_BYTES = 32 << 20 };
    const uintptr_t position = (uintptr_t)output->position.first,
                    normal = (uintptr_t)output->normal.first;
    const size_t vertices = output->job->pose_count * output->job->skinner->mesh->vertex_count;
    return position && normal && (position | normal) % sizeof(float) == 0 &&
           has_packed_output(output) && !output->incomplete &&
           vertices >= LEAST_BYTES / sizeof(float[6]);
}

/* A pose in each lane does SDEF only for the vertices that have it, and linear blending so cheaply
 * that only packed output beats it. */
static bool takes_table(const cpu_job *run, const worker *self, const mt_skin_block *block) {
    const bool beats_pose_per_lane =
        !(block->blends & MT_BIT(MT_BLEND_SDEF)) &&
        (block->blends != MT_BIT(MT_BLEND_LINEAR) || has_packed_output(&run->output));
    return run->kernel.from_table && block->table.count > 0 &&
           (beats_pose_per_lane || !fills_lanes(run, self->pose_count));
}

static mt_block_vertices unposed_vertices(const mt_skinner *skinner, size_t block) {
    const mt_indexed_mesh *mesh = skinner->mesh;
    const size_t first = block * MT_BLOCK_SIZE;
    return (mt_block_vertices){.count = mt_block_vertex_count(skinner, block),
                               .positions = mesh->positions + 3 * first,
                               .normals = mesh->normals ? mesh->normals + 3 * first : NULL,
                               .tangents = mesh->tangents ? mesh->tangents + 4 * first : NULL};
}

/* Poses can share a pass over a block only if no morph makes its vertices differ among them. */
static void skin_block(const cpu_job *run, worker *self, size_t block) {
    const mt_skinner *skinner = run->job->skinner;
    const mt_block_vertices unposed = unposed_vertices(skinner, block);
    const bool from_table = takes_table(run, self, &skinner->blocks[block]);
    if ((from_table || fills_lanes(run, self->pose_count)) && !group_is_morphed(run, self, block)) {
        mt_kernel_block all = describe(run, self, block, 0, &unposed);
        /* This changes no bit of a pose that needs no normal matrices: its own are copies. */
        all.features = self->group_features;
        all.pose_count = self->pose_count;
        if (from_table) {
            run->kernel.from_table(&all);
        } else {
            all.joints = interleaved_joints(run, self);
            run->kernel.pose_per_lane(&all);
        }
        return;
    }
    const uint32_t skinned = (run->output.attributes | MT_BIT(MT_POSITION)) & ~MT_BIT(MT_TEXCOORD);
    for (size_t i = 0; i < self->pose_count; i++) {
        mt_block_vertices slice = unposed;
        mt_morph_block(skinner, block, mt_job_morph_weights(run->job, self->first_pose + i),
                       skinned, &self->scratch.morphed, &slice);
        const mt_kernel_block one = describe(run, self, block, i, &slice);
        (from_table ? run->kernel.from_table : run->kernel.one_pose)(&one);
    }
}

static void run_tasks(void *user, size_t begin, size_t end, unsigned worker_index) {
    const cpu_job *run = user;
    worker *self = run->workers[worker_index];
    const size_t block_count = run->job->skinner->block_count;
    for (size_t task = begin; task < end; task++) {
        const size_t first_pose = task / block_count * run->kernel.lanes;
        const size_t block = task % block_count;
        if (first_pose != self->first_pose && !prepare_group(run, self, first_pose)) {
            break;
        }
        skin_block(run, self, block);
        const mt_skinned_block skinned = {.block = block,
                                          .first_pose = first_pose,
                                          .pose_count = self->pose_count,
                                          .positions = self->positions[0],
                                          .normals = self->normals[0],
                                          .tangents = self->tangents[0],
                                          .vertex_stride = MT_BLOCK_SIZE};
        mt_skin_output_complete(&run->output, &skinned, &self->scratch);
    }
    if (run->past_cache && run->kernel.flush) {
        run->kernel.flush();
    }
}

/* A worker is one allocation, most of which a small job never touches. */
static worker *create_worker(const cpu_job *run) {
    const mt_skin_job *job = run->job;
    const size_t count = mt_record_count(job->skinner), lanes = run->kernel.lanes;
    const size_t lane_floats =
        fills_lanes(run, job->pose_count) ? count * MT_RECORD_FLOATS * lanes : 0;
    const size_t records = count * MT_MIN(lanes, job->pose_count);
    const size_t box_count = job->bounds ? job->pose_count : 0;
    const size_t bytes = sizeof(worker) + lane_floats * sizeof(float) +
                         records * sizeof(mt_joint_record) + box_count * sizeof(mt_box);
    char *block = malloc(bytes + MT_CACHE_LINE);
    if (!block) {
        return NULL;
    }
    worker *self = (worker *)(block + MT_CACHE_LINE - (uintptr_t)block % MT_CACHE_LINE);
    self->block = block;
    self->scratch.report = (mt_pack_report){0};
    self->first_pose = self->invalid_pose = SIZE_MAX;
    self->joints = (mt_joint_record *)(self->lane_joints + lane_floats);
    self->boxes = job->bounds ? (mt_box *)(self->joints + records) : NULL;
    for (size_t pose = 0; pose < box_count; pose++) {
        self->boxes[pose] = MT_EMPTY_BOX;
    }
    return self;
}

static void collect(const worker *self, size_t pose_count, mt_skin_findings *findings) {
    mt_pack_report_merge(&findings->report, &self->scratch.report);
    findings->invalid_pose = MT_MIN(findings->invalid_pose, self->invalid_pose);
    for (size_t pose = 0; self->boxes && pose < pose_count; pose++) {
        findings->boxes[pose] = mt_box_union(findings->boxes[pose], self->boxes[pose]);
    }
}

mt_status mt_cpu_skin(const mt_skin_job *job, mt_skin_findings *findings,
                      const mt_context *context) {
    cpu_job run = {.job = job, .output = mt_skin_output_plan(job, true, context)};
    run.kernel = kernel_for(context);
    run.past_cache = writes_past_cache(&run.output);
    const size_t groups = mt_block_count(job->pose_count, run.kernel.lanes);
    const size_t tasks = groups * job->skinner->block_count;

    /* A thread must prepare each group that it touches, so it claims long runs of tasks. Sixteen
     * claims for each thread are still enough to balance the load. */
    const size_t claim = MT_MAX(tasks / (16 * (size_t)mt_pool_size(mt_pool_of(context))), 16);
    mt_pool *pool = tasks > claim ? mt_pool_of(context) : NULL;
    run.workers = calloc(mt_pool_size(pool), sizeof(worker *));
    MT_TRY(mt_allocated(run.workers));
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < mt_pool_size(pool); i++) {
        run.workers[i] = create_worker(&run);
        status = mt_allocated(run.workers[i]);
    }
    if (status == MT_OK) {
        mt_parallel_for(pool, tasks, claim, run_tasks, &run);
    }
    for (size_t i = 0; i < mt_pool_size(pool) && run.workers[i]; i++) {
        collect(run.workers[i], job->pose_count, findings);
        free(run.workers[i]->block);
    }
    free(run.workers);
    return status;
}
