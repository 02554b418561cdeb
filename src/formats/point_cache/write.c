/* Both formats are a header, and then little-endian float32 xyz for each vertex of each pose. */
#include "formats/point_cache.h"

#include "base/array.h"
#include "base/io/sink.h"

#include <stdio.h>

enum {
    VERTEX_BYTES = 3 * sizeof(float),
    BATCH_BYTES = 4 << 20,
    NPY_HEADER_BYTES = 128 /* NumPy aligns the data to a multiple of 64 bytes */
};

typedef struct pose_batch {
    float *palettes, *morph_weights, *positions;
} pose_batch;

/* Version 1.0: the magic string, the length of the text, and a Python literal padded with blanks.
 */
static void write_npy_header(mt_sink *sink, size_t poses, size_t vertices) {
    enum { START_BYTES = 10, TEXT_BYTES = NPY_HEADER_BYTES - START_BYTES };
    const uint8_t start[START_BYTES] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, TEXT_BYTES, 0};
    char text[TEXT_BYTES];
    snprintf(text, sizeof text,
             "{'descr': '<f4', 'fortran_order': False, 'shape': (%zu, %zu, 3), }", poses, vertices);
    mt_sink_write(sink, start, sizeof start);
    mt_sink_print(sink, "%-*s\n", TEXT_BYTES - 1, text);
}

static void write_pc2_header(mt_sink *sink, size_t poses, size_t vertices) {
    const struct {
        char signature[12];
        int32_t version, point_count;
        float start_frame, frames_per_sample;
        int32_t sample_count;
    } header = {"POINTCACHE2", 1, (int32_t)vertices, 0, 1, (int32_t)poses};
    mt_sink_write(sink, &header, sizeof header);
}

static mt_status write_poses(const mt_blob_job *job, pose_batch *batch, mt_sink *sink,
                             const mt_context *context) {
    const mt_rig *rig = mt_model_rig(job->model);
    const size_t vertices = job->mesh->vertex_count;
    const size_t palette_floats = 16 * mt_rig_joint_count(rig);
    const size_t morphs = mt_rig_morph_count(rig);
    const size_t pose_bytes = sizeof(float) * (3 * vertices + palette_floats + morphs + 1);
    const size_t most = MT_MIN(job->pose_count, 1 + BATCH_BYTES / pose_bytes);
    MT_TRY(mt_reserve(batch->palettes, most * palette_floats));
    MT_TRY(mt_reserve(batch->morph_weights, most * morphs));
    MT_TRY(mt_reserve(batch->positions, most * 3 * vertices));
    const mt_vertex_descriptor layout = {
        .attributes = {{.semantic = MT_POSITION, .format = MT_FLOAT32X3}},
        .strides = {VERTEX_BYTES}};
    for (size_t done = 0; done < job->pose_count;) {
        const mt_skin_job skin = {.skinner = job->skinner,
                                  .pose_count = MT_MIN(most, job->pose_count - done),
                                  .palettes = batch->palettes,
                                  .morph_weights = batch->morph_weights,
                                  .layout = &layout,
                                  .buffers = {batch->positions},
                                  .first_pose = job->first_pose + done};
        MT_TRY(mt_poses_evaluate(job->poses, skin.first_pose, skin.pose_count, batch->palettes,
                                 batch->morph_weights, context));
        MT_TRY(mt_skin(&skin, context));
        mt_sink_write(sink, batch->positions, skin.pose_count * vertices * VERTEX_BYTES);
        MT_TRY(mt_sink_status(sink));
        done += skin.pose_count;
        mt_report_progress(context, done, job->pose_count);
    }
    return MT_OK;
}

mt_status mt_point_cache_write(const mt_blob_job *job, const mt_context *context) {
    const size_t vertices = job->mesh->vertex_count;
    const size_t poses = job->skinner ? job->pose_count : 1;
    const bool is_pc2 = job->options.format == MT_FORMAT_PC2;
    if (is_pc2 && vertices > INT32_MAX) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(job->path),
                       "a .pc2 file cannot count %zu vertices", vertices);
    }
    mt_sink *sink;
    MT_TRY(mt_sink_open(job->options.transaction, job->path, context, &sink));
    (is_pc2 ? write_pc2_header : write_npy_header)(sink, poses, vertices);
    pose_batch batch = {0};
    mt_status status = MT_OK;
    if (job->skinner) {
        status = write_poses(job, &batch, sink, context);
    } else {
        mt_sink_write(sink, job->mesh->positions, vertices * VERTEX_BYTES);
    }
    mt_release(batch.palettes);
    mt_release(batch.morph_weights);
    mt_release(batch.positions);
    return mt_sink_close(sink, status, context);
}
