/* Streaming poses in batches. The whole pool skins one batch while one more thread writes the batch
 * before it, so memory is two batches whatever the number of poses or threads. */
#include "formats/blob/blob.h"

#include "base/threads/pipeline.h"
#include "mesh/model.h"

enum {
    POSES_PER_VECTOR = 8,         /* the skinner is fastest on multiples of this */
    USUAL_BATCH_BYTES = 4 << 20,  /* enough to be worth sharing out, and still cached */
    MOST_BATCH_BYTES = 128 << 20, /* unless one pose is larger */
    SLOTS = 2
};

typedef struct batch {
    size_t first; /* within the blob */
    size_t count;
    float *palettes;
    float *morph_weights;
    uint8_t *buffers[MT_MAX_BUFFERS];
    double errors[MT_MAX_ATTRIBUTES];
    mt_status status;
    mt_held_reports held;
} batch;

typedef struct pose_stream {
    mt_blob *blob;
    mt_sink *sink;
    const mt_context *context;
    size_t palette_floats;
    size_t morph_count;
    size_t per_batch;
    batch batches[SLOTS];
} pose_stream;

static size_t poses_per_batch(const pose_stream *run) {
    const size_t input_bytes = (run->palette_floats + run->morph_count) * sizeof(float);
    const size_t pose_bytes = run->blob->pose_stride + input_bytes + sizeof(mt_bounds);
    const size_t vectors = MT_MAX(1, USUAL_BATCH_BYTES / pose_bytes / POSES_PER_VECTOR);
    const size_t most = MT_MAX(1, MOST_BATCH_BYTES / pose_bytes);
    return MT_MIN(MT_MIN(vectors * POSES_PER_VECTOR, most), run->blob->pose_count);
}

/* Allocates only on a slot's first use. */
static mt_status make_room(const pose_stream *run, batch *poses) {
    MT_TRY(mt_reserve(poses->palettes, poses->count * run->palette_floats));
    MT_TRY(mt_reserve(poses->morph_weights, poses->count * run->morph_count));
    for (size_t i = 0; i < run->blob->buffer_count; i++) {
        if (run->blob->buffers[i].posed) {
            MT_TRY(mt_reserve(poses->buffers[i], poses->count * run->blob->buffers[i].size));
        }
    }
    return MT_OK;
}

static mt_status skin_batch(const pose_stream *run, batch *poses) {
    const mt_blob_job *job = run->blob->job;
    const mt_context *context = &poses->held.context;
    MT_TRY(make_room(run, poses));
    MT_TRY(mt_poses_evaluate(job->poses, job->first_pose + poses->first, poses->count,
                             poses->palettes, poses->morph_weights, context));
    mt_skin_job skin = {.skinner = job->skinner,
                        .pose_count = poses->count,
                        .palettes = poses->palettes,
                        .morph_weights = poses->morph_weights,
                        .layout = job->layout,
                        .bounds = run->blob->pose_bounds + poses->first,
                        .errors = poses->errors,
                        .first_pose = job->first_pose + poses->first};
    for (size_t i = 0; i < run->blob->buffer_count; i++) {
        skin.buffers[i] = poses->buffers[i];
    }
    return mt_skin(&skin, context);
}

/* Skinning happens here, where items come one at a time, because each batch wants every thread. */
static bool take_batch(void *user, size_t item, unsigned slot) {
    pose_stream *run = user;
    batch *poses = &run->batches[slot];
    poses->first = item * run->per_batch;
    if (poses->first >= run->blob->pose_count) {
        return false;
    }
    poses->count = MT_MIN(run->per_batch, run->blob->pose_count - poses->first);
    poses->status = skin_batch(run, poses);
    return true;
}

static void nothing_in_parallel(void *user, unsigned slot) {
    (void)user, (void)slot;
}

static mt_status write_batch(void *user, unsigned slot) {
    pose_stream *run = user;
    mt_blob *blob = run->blob;
    batch *poses = &run->batches[slot];
    MT_TRY(mt_held_reports_flush(&poses->held, run->context));
    MT_TRY(poses->status);
    mt_blob_note_errors(blob, poses->errors);
    for (size_t pose = 0; pose < poses->count; pose++) {
        for (size_t i = 0; i < blob->buffer_count; i++) {
            const mt_blob_buffer *buffer = &blob->buffers[i];
            if (buffer->posed) {
                mt_sink_pad_to(run->sink, mt_blob_offset(blob, i, poses->first + pose));
                mt_sink_write(run->sink, poses->buffers[i] + pose * buffer->size, buffer->size);
            }
        }
    }
    mt_report_progress(run->context, poses->first + poses->count, blob->pose_count);
    return mt_sink_status(run->sink);
}

static void free_batch(batch *poses) {
    mt_held_reports_flush(&poses->held, NULL);
    mt_release(poses->palettes);
    mt_release(poses->morph_weights);
    for (size_t i = 0; i < MT_MAX_BUFFERS; i++) {
        mt_release(poses->buffers[i]);
    }
}

mt_status mt_blob_stream_poses(mt_blob *blob, mt_sink *sink, const mt_context *context) {
    const mt_rig *rig = blob->job->model->rig;
    pose_stream run = {.blob = blob,
                       .sink = sink,
                       .context = context,
                       .palette_floats = 16 * mt_rig_joint_count(rig),
                       .morph_count = mt_rig_morph_count(rig)};
    run.per_batch = poses_per_batch(&run);

    mt_pool *relay = NULL;
    if (mt_pool_size(mt_pool_of(context)) > 1 && blob->pose_count > run.per_batch) {
        MT_TRY(mt_pool_create(SLOTS, &relay));
    }
    for (size_t slot = 0; slot < SLOTS; slot++) {
        mt_held_reports_init(&run.batches[slot].held, context);
        run.batches[slot].held.context.pool = mt_pool_of(context);
    }
    const mt_status status =
        mt_pipeline_run(relay, &(mt_pipeline){take_batch, nothing_in_parallel, write_batch, &run});
    for (size_t slot = 0; slot < SLOTS; slot++) {
        free_batch(&run.batches[slot]);
    }
    mt_pool_free(relay);
    return status;
}
