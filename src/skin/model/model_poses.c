/* Posing a model, polygons and all, with one pose on each thread. */
#include "base/threads/pipeline.h"
#include "mesh/losses.h"
#include "skin/model/strand.h"

/* What one thread poses into. */
typedef struct slot {
    size_t pose;
    float *palette, *morph_weights;
    float *narrow_positions;
    mt_dvec3 *positions;
    float *values[MT_FIXED_STREAMS];
    mt_vertex_stream *streams;
    mt_held_reports reports;
    mt_status status;
} slot;

typedef struct posing {
    const mt_poses *poses;
    mt_pose_visitor *visit;
    void *user;
    const mt_context *context;
    mt_skinner_options options;
    mt_strand positions, streams[MT_FIXED_STREAMS];
    float *texcoord_depths; /* of the split texcoords */
    mt_model shell;         /* borrows all that every pose has in common */
    slot *slots;
} posing;

static mt_status pose_model(const posing *run, slot *self, mt_model *posed) {
    const mt_context *context = &self->reports.context;
    MT_TRY(mt_resize(self->palette, 16 * run->options.joint_count));
    MT_TRY(mt_resize(self->morph_weights, run->options.morph_count));
    MT_TRY(
        mt_poses_evaluate(run->poses, self->pose, 1, self->palette, self->morph_weights, context));
    const mt_skin_job job = {.pose_count = 1,
                             .palettes = self->palette,
                             .morph_weights = self->morph_weights,
                             .first_pose = self->pose};
    if (run->positions.skinner) {
        MT_TRY(mt_strand_pose(&run->positions, job, &self->narrow_positions, context));
        MT_TRY(mt_resize(self->positions, run->positions.mesh.vertex_count));
        for (size_t i = 0; i < run->positions.mesh.vertex_count; i++) {
            self->positions[i] = mt_dvec3_of_floats(self->narrow_positions + 3 * i);
        }
        posed->positions = self->positions;
    }
    mt_truncate(self->streams, 0);
    MT_TRY(mt_append_all(self->streams, run->shell.streams));
    posed->streams = self->streams;
    for (int kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        const mt_strand *strand = &run->streams[kind];
        if (strand->skinner) {
            MT_TRY(mt_strand_pose(strand, job, &self->values[kind], context));
            posed->streams[kind].values = self->values[kind];
            posed->streams[kind].indices = strand->split.indices;
        }
    }
    return MT_OK;
}

static bool take_pose(void *user, size_t pose, unsigned worker) {
    const posing *run = user;
    run->slots[worker].pose = pose;
    return pose < mt_poses_count(run->poses);
}

static void visit_pose(void *user, unsigned worker) {
    const posing *run = user;
    slot *self = &run->slots[worker];
    mt_held_reports_init(&self->reports, run->context);
    if (self->pose == 0) { /* it runs alone, so the threads are free to help */
        self->reports.context.pool = mt_pool_of(run->context);
    }
    mt_model posed = run->shell;
    self->status = pose_model(run, self, &posed);
    if (self->status == MT_OK) {
        self->status = run->visit(run->user, self->pose, &posed, &self->reports.context);
    }
}

static mt_status finish_pose(void *user, unsigned worker) {
    const posing *run = user;
    slot *self = &run->slots[worker];
    MT_TRY(mt_held_reports_flush(&self->reports, run->context));
    MT_TRY(self->status);
    mt_report_progress(run->context, self->pose + 1, mt_poses_count(run->poses));
    return MT_OK;
}

static mt_status make_shell(posing *run, const mt_model *model) {
    run->shell = *model;
    run->shell.float_positions = true;
    run->shell.rig = NULL;
    run->shell.weights = (mt_weight_table){0};
    run->shell.blendings = NULL;
    run->shell.source_weights = NULL;
    run->shell.morph_targets = NULL;
    run->shell.frames = NULL;
    const uint32_t *sources = run->streams[MT_STREAM_TEXCOORD].split.sources;
    for (size_t i = 0; model->texcoord_depths && i < mt_count(sources); i++) {
        MT_TRY(mt_push(run->texcoord_depths, model->texcoord_depths[sources[i]]));
        run->shell.texcoord_depths = run->texcoord_depths;
    }
    return MT_OK;
}

/* Poses are float32, which map coordinates, say, do not survive. */
static mt_status check_narrowing(const mt_model *model, const mt_context *context) {
    const double share = mt_narrowing_share(model);
    if (isinf(share)) {
        return mt_fail(context, MT_E_OUT_OF_RANGE, mt_in_file(model->path),
                       "a position is too large to pose in float32; try --scale or --center");
    }
    if (share > MT_VISIBLE_NARROWING) {
        mt_warn(context, MT_W_PRECISION_LOSS, mt_in_file(model->path),
                "posing in float32 moves positions by up to %.3g%% of the model's size; --center "
                "would keep more precision",
                100 * share);
    }
    return MT_OK;
}

static mt_status run_posing(posing *run, const mt_model *model) {
    const mt_context *context = run->context;
    MT_TRY(mt_check_poses(run->poses, run->options.joint_count, run->options.morph_count, context));
    MT_TRY(model->float_positions ? MT_OK : check_narrowing(model, context));
    MT_TRY(mt_strand_of_positions(model, &run->options, context, &run->positions));
    for (uint32_t kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        MT_TRY(mt_strand_of_corners(model, kind, &run->options, context, &run->streams[kind]));
    }
    MT_TRY(make_shell(run, model));
    MT_TRY(mt_resize_zeroed(run->slots, mt_pool_size(mt_pool_of(context))));
    return mt_pipeline_run(mt_pool_of(context),
                           &(mt_pipeline){take_pose, visit_pose, finish_pose, run});
}

static void free_slot(slot *self) {
    (void)mt_held_reports_flush(&self->reports, NULL); /* those of poses after a failed one */
    mt_release(self->palette);
    mt_release(self->morph_weights);
    mt_release(self->narrow_positions);
    mt_release(self->positions);
    mt_release(self->streams);
    for (int kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        mt_release(self->values[kind]);
    }
}

mt_status mt_model_for_each_pose(const mt_model *model, const mt_poses *poses,
                                 const mt_skinner_options *options, mt_pose_visitor *visit,
                                 void *user, const mt_context *context) {
    posing run = {.poses = poses, .visit = visit, .user = user, .context = context};
    run.options = options ? *options : (mt_skinner_options){0};
    run.options.joint_count = mt_rig_joint_count(model->rig);
    run.options.morph_count = mt_rig_morph_count(model->rig);
    const mt_status status = run_posing(&run, model);
    for (size_t i = 0; i < mt_count(run.slots); i++) {
        free_slot(&run.slots[i]);
    }
    mt_release(run.slots);
    mt_release(run.texcoord_depths);
    mt_strand_free(&run.positions);
    for (int kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        mt_strand_free(&run.streams[kind]);
    }
    return status;
}
