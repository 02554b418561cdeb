/* Posing a model, polygons and all, with one pose on each thread. */
#include "base/threads/pipeline.h"
#include "mesh/losses.h"
#include "mesh/normals/normals.h"
#include "rig/poses.h"
#include "skin/model/stream_skinner.h"
#include "skin/model/winding.h"

/* What one thread poses into. */
typedef struct pose_worker {
    size_t pose;
    float *palette, *morph_weights;
    float *narrow_positions;
    mt_dvec3 *positions;
    float *values[MT_FIXED_STREAMS];
    mt_vertex_stream *streams;
    mt_vertex_stream remade_normals;
    mt_winding winding;
    mt_held_reports reports;
    mt_status status;
} pose_worker;

typedef struct posing {
    const mt_model *model;
    float *rest_palette;
    const mt_poses *poses;
    mt_pose_visitor *visit;
    void *user;
    const mt_context *context;
    mt_skinner_options options;
    mt_stream_skinner positions, streams[MT_FIXED_STREAMS];
    float *texcoord_depths; /* of the split texcoords */
    mt_model common;        /* borrows all that every pose has in common */
    pose_worker *workers;
} posing;

/* A model has no morph deltas for generated normals, so they are made again for a shape that morphs
 * change. */
static mt_status remake_normals(const mt_model *model, pose_worker *self, mt_model *posed) {
    bool morphed = false;
    for (size_t morph = 0; morph < mt_count(model->morph_targets); morph++) {
        morphed |= self->morph_weights[morph] != 0 && model->morph_targets[morph].positions;
    }
    if (morphed && model->normal_recipe.used) {
        mt_stream_clear(&self->remade_normals);
        self->remade_normals.width = 3;
        MT_TRY(mt_remake_normals(posed, &self->reports.context, &self->remade_normals));
        posed->streams[MT_STREAM_NORMAL].values = self->remade_normals.values;
        posed->streams[MT_STREAM_NORMAL].indices = self->remade_normals.indices;
    }
    return MT_OK;
}

static mt_status pose_model(const posing *run, pose_worker *self, mt_model *posed) {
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
        MT_TRY(mt_stream_skinner_pose(&run->positions, job, &self->narrow_positions, context));
        MT_TRY(mt_resize(self->positions, run->positions.mesh.vertex_count));
        for (size_t i = 0; i < run->positions.mesh.vertex_count; i++) {
            self->positions[i] = mt_dvec3_of_floats(self->narrow_positions + 3 * i);
        }
        posed->positions = self->positions;
    }
    mt_truncate(self->streams, 0);
    MT_TRY(mt_append_all(self->streams, run->common.streams));
    posed->streams = self->streams;
    for (int row = 0; row < MT_FIXED_STREAMS; row++) {
        const mt_stream_skinner *stream = &run->streams[row];
        if (stream->skinner) {
            MT_TRY(mt_stream_skinner_pose(stream, job, &self->values[row], context));
            posed->streams[row].values = self->values[row];
            posed->streams[row].indices = stream->split.indices;
        }
    }
    MT_TRY(mt_reverse_mirrored_faces(run->model, run->rest_palette, self->palette, &self->winding,
                                     posed));
    return remake_normals(run->model, self, posed);
}

static bool take_pose(void *user, size_t pose, unsigned worker) {
    const posing *run = user;
    run->workers[worker].pose = pose;
    return pose < mt_poses_count(run->poses);
}

static void visit_pose(void *user, unsigned worker) {
    const posing *run = user;
    pose_worker *self = &run->workers[worker];
    mt_held_reports_init(&self->reports, run->context);
    if (self->pose == 0) { /* it runs alone, so the threads are free to help */
        self->reports.context.pool = mt_pool_of(run->context);
    }
    mt_model posed = run->common;
    self->status = pose_model(run, self, &posed);
    if (self->status == MT_OK) {
        self->status = run->visit(run->user, self->pose, &posed, &self->reports.context);
    }
}

static mt_status finish_pose(void *user, unsigned worker) {
    const posing *run = user;
    pose_worker *self = &run->workers[worker];
    MT_TRY(mt_held_reports_flush(&self->reports, run->context));
    MT_TRY(self->status);
    mt_report_progress(run->context, self->pose + 1, mt_poses_count(run->poses));
    return MT_OK;
}

static mt_status share_common_parts(posing *run, const mt_model *model) {
    run->common = *model;
    run->common.float_positions = true;
    run->common.rig = NULL;
    run->common.weights = (mt_weight_table){0};
    run->common.blendings = NULL;
    run->common.source_weights = NULL;
    run->common.morph_targets = NULL;
    run->common.frames = NULL;
    const uint32_t *sources = run->streams[MT_STREAM_TEXCOORD].split.sources;
    for (size_t i = 0; model->texcoord_depths && i < mt_count(sources); i++) {
        MT_TRY(mt_push(run->texcoord_depths, model->texcoord_depths[sources[i]]));
        run->common.texcoord_depths = run->texcoord_depths;
    }
    return MT_OK;
}

/* Poses are float32, which is too coarse for a model far from the origin, as on a map. */
static mt_status check_narrowing(const mt_model *model, const mt_context *context) {
    const double share = mt_narrowing_share(model);
    if (isinf(share)) {
        return mt_fail(context, MT_E_OUT_OF_RANGE, mt_in_file(model->path),
                       "a position is too large to pose in float32");
    }
    if (share > MT_VISIBLE_NARROWING) {
        mt_warn(context, MT_W_PRECISION_LOSS, mt_in_file(model->path),
                "posing in float32 moves positions by up to %.3g%% of the model's size",
                100 * share);
    }
    return MT_OK;
}

/* A rest pose that is not finite mirrors nothing, and does not stop other poses. */
static mt_status evaluate_rest_pose(posing *run) {
    MT_TRY(mt_resize_zeroed(run->rest_palette, 16 * run->options.joint_count));
    const mt_status status = mt_evaluate_rest_pose(run->model->rig, run->rest_palette, NULL, NULL);
    return status == MT_INVALID_INPUT ? MT_OK : status;
}

static mt_status run_posing(posing *run, const mt_model *model) {
    const mt_context *context = run->context;
    MT_TRY(mt_check_poses(run->poses, run->options.joint_count, run->options.morph_count, context));
    MT_TRY(model->float_positions ? MT_OK : check_narrowing(model, context));
    MT_TRY(mt_stream_skinner_of_positions(model, &run->options, context, &run->positions));
    for (uint32_t row = 0; row < MT_FIXED_STREAMS; row++) {
        MT_TRY(mt_stream_skinner_of_row(model, row, &run->options, context, &run->streams[row]));
    }
    MT_TRY(evaluate_rest_pose(run));
    MT_TRY(share_common_parts(run, model));
    MT_TRY(mt_resize_zeroed(run->workers, mt_pool_size(mt_pool_of(context))));
    return mt_pipeline_run(mt_pool_of(context),
                           &(mt_pipeline){take_pose, visit_pose, finish_pose, run});
}

static void free_worker(pose_worker *self) {
    (void)mt_held_reports_flush(&self->reports, NULL); /* those of poses after a failed one */
    mt_release(self->palette);
    mt_release(self->morph_weights);
    mt_release(self->narrow_positions);
    mt_release(self->positions);
    mt_release(self->streams);
    mt_stream_clear(&self->remade_normals);
    mt_winding_free(&self->winding);
    for (int row = 0; row < MT_FIXED_STREAMS; row++) {
        mt_release(self->values[row]);
    }
}

mt_status mt_model_for_each_pose(const mt_model *model, const mt_poses *poses,
                                 const mt_skinner_options *options, mt_pose_visitor *visit,
                                 void *user, const mt_context *context) {
    posing run = {.model = model, .poses = poses, .visit = visit, .user = user, .context = context};
    run.options = options ? *options : (mt_skinner_options){0};
    run.options.joint_count = mt_rig_joint_count(model->rig);
    run.options.morph_count = mt_rig_morph_count(model->rig);
    const mt_status status = run_posing(&run, model);
    for (size_t i = 0; i < mt_count(run.workers); i++) {
        free_worker(&run.workers[i]);
    }
    mt_release(run.workers);
    mt_release(run.rest_palette);
    mt_release(run.texcoord_depths);
    mt_stream_skinner_free(&run.positions);
    for (int row = 0; row < MT_FIXED_STREAMS; row++) {
        mt_stream_skinner_free(&run.streams[row]);
    }
    return status;
}
