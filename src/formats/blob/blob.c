/* Placing a blob's parts, and the facts that its manifest and its .meshbin tables share. */
#include "formats/blob/blob.h"

#include "buffers/layout/layout.h"
#include "mesh/model.h"
#include "skin/skinner.h"

#include <inttypes.h>
#include <stdio.h>

enum { RESTART_INDEX = 0xFFFF };

static mt_status check_job(const mt_blob_job *job, const mt_context *context) {
    MT_TRY(mt_layout_validate(job->layout, MT_TARGET_ANY, context));
    MT_TRY(mt_layout_fits_mesh(job->layout, job->mesh, context));
    if (!job->skinner) {
        return MT_OK;
    }
    const size_t available = job->poses ? mt_poses_count(job->poses) : 0;
    if (job->pose_count == 0 || job->first_pose > available ||
        job->pose_count > available - job->first_pose) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(job->path),
                       "cannot write %zu poses from number %zu of a list of %zu", job->pose_count,
                       job->first_pose, available);
    }
    return MT_OK;
}

static bool fits_uint16(const mt_indexed_mesh *mesh) {
    if (mesh->vertex_count <= RESTART_INDEX) {
        return true;
    }
    for (size_t i = 0; i < mesh->index_count; i++) {
        if (mesh->indices[i] >= RESTART_INDEX) {
            return false;
        }
    }
    return true;
}

static mt_status choose_index_size(const mt_blob_job *job, const mt_context *context,
                                   uint32_t *size) {
    *size = job->index_format != MT_INDEX_UINT32 && fits_uint16(job->mesh) ? 2 : 4;
    if (job->index_format == MT_INDEX_UINT16 && *size != 2) {
        return mt_fail(
            context, MT_E_TOO_LARGE, mt_in_file(job->model->path),
            "the mesh has %zu vertices, and uint16 indices reach %d unless it is split into ranges",
            job->mesh->vertex_count, RESTART_INDEX);
    }
    return MT_OK;
}

/* Places the buffers that are `posed`, or those that are not, and returns their end. */
static uint64_t place_buffers(mt_blob *blob, bool posed, uint64_t offset) {
    for (size_t i = 0; i < blob->buffer_count; i++) {
        if (blob->buffers[i].posed == posed) {
            blob->buffers[i].offset = offset;
            offset = mt_blob_align(offset + blob->buffers[i].size);
        }
    }
    return offset;
}

mt_status mt_blob_plan(const mt_blob_job *job, uint64_t start, const mt_context *context,
                       mt_blob *blob) {
    *blob = (mt_blob){.job = job,
                      .attribute_count = mt_layout_attribute_count(job->layout),
                      .buffer_count = mt_layout_buffer_count(job->layout),
                      .pose_count = job->skinner ? job->pose_count : 0};
    MT_TRY(check_job(job, context));
    MT_TRY(choose_index_size(job, context, &blob->index_size));
    MT_TRY(mt_resize_zeroed(blob->pose_bounds, blob->pose_count));

    /* A lone pose shares with nothing, so its buffers lie in order, as an unposed mesh's do. */
    const uint32_t varying = blob->pose_count == 0   ? 0
                             : blob->pose_count == 1 ? UINT32_MAX
                                                     : mt_skinner_posed_attributes(job->skinner);
    for (uint32_t i = 0; i < blob->buffer_count; i++) {
        blob->buffers[i].size = (uint64_t)job->layout->strides[i] * job->mesh->vertex_count;
        blob->buffers[i].posed = (mt_buffer_attributes(job->layout, i) & varying) != 0;
    }
    const uint64_t first_pose = place_buffers(blob, false, start);
    blob->pose_stride = place_buffers(blob, true, first_pose) - first_pose;
    if (blob->pose_count > 0 && blob->pose_stride > INT64_MAX / 2 / blob->pose_count) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(job->path),
                       "%zu poses are more than a file can hold", blob->pose_count);
    }
    blob->index_offset = first_pose + blob->pose_count * blob->pose_stride;
    blob->data_end = blob->index_offset + (uint64_t)job->mesh->index_count * blob->index_size;
    return MT_OK;
}

void mt_blob_note_errors(mt_blob *blob, const double *errors) {
    for (size_t i = 0; i < blob->attribute_count; i++) {
        /* Positions were rounded once already, from the source's doubles. */
        const bool position = blob->job->layout->attributes[i].semantic == MT_POSITION;
        const double error = errors[i] + (position ? blob->job->mesh->position_error : 0);
        blob->errors[i] = MT_MAX(blob->errors[i], error);
    }
}

mt_pose_info mt_blob_pose(const mt_blob *blob, size_t pose, char digits[MT_POSE_DIGITS]) {
    mt_pose_info info = mt_poses_info(blob->job->poses, blob->job->first_pose + pose);
    if (!info.name) {
        snprintf(digits, MT_POSE_DIGITS, "%04" PRIu64, info.number);
        info.name = digits;
    }
    return info;
}

meshbin_bounds mt_blob_narrow_bounds(const mt_bounds *bounds) {
    meshbin_bounds narrow;
    for (int axis = 0; axis < 3; axis++) {
        narrow.min[axis] = (float)bounds->min[axis];
        narrow.max[axis] = (float)bounds->max[axis];
    }
    return narrow;
}

meshbin_bounds mt_blob_bounds(const mt_blob *blob) {
    mt_bounds all = blob->pose_count > 0 ? blob->pose_bounds[0] : blob->job->mesh->bounds;
    for (size_t pose = 1; pose < blob->pose_count; pose++) {
        for (int axis = 0; axis < 3; axis++) {
            all.min[axis] = MT_MIN(all.min[axis], blob->pose_bounds[pose].min[axis]);
            all.max[axis] = MT_MAX(all.max[axis], blob->pose_bounds[pose].max[axis]);
        }
    }
    return mt_blob_narrow_bounds(&all);
}
