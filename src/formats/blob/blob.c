/* Placing a blob's parts, and the facts that its manifest and its .meshbin tables share. */
#include "formats/blob/blob.h"

#include "base/threads/pipeline.h"
#include "buffers/layout/layout.h"
#include "mesh/bounds.h"
#include "mesh/model.h"
#include "skin/skinner.h"

#include <inttypes.h>
#include <stdio.h>

enum { RESTART_INDEX = 0xFFFF };

/* What is wrong with the job's extras, or NULL. */
static const char *find_mistake(const mt_blob_job *job) {
    const mt_blob_extras *extras = &job->extras;
    bool has_ratios = extras->lod_count <= MT_MAX_LODS && extras->lod_max_error >= 0;
    for (size_t i = 0; has_ratios && i < extras->lod_count; i++) {
        has_ratios = extras->lod_ratios[i] > 0 && extras->lod_ratios[i] <= 1;
    }
    if (!has_ratios) {
        return "there may be 32 levels of detail, each with a ratio above 0 and at most 1";
    }
    if (extras->meshlet_vertices > 0 &&
        (extras->meshlet_vertices < 3 || extras->meshlet_vertices > 256 ||
         extras->meshlet_triangles < 4 || extras->meshlet_triangles > 512)) {
        return "a meshlet's limits are 3 to 256 vertices, and 4 to 512 triangles";
    }
    if (extras->keep && (job->skinner || job->options.format != MT_FORMAT_MESHBIN)) {
        return "only a .meshbin without poses can keep a rig, morphs, clips or nodes";
    }
    return mt_has_extras(extras) && job->mesh->vertex_count > 0 && !job->mesh->positions
               ? "levels of detail, meshlets and kept data need a mesh that stores its positions"
               : NULL;
}

static mt_status check_job(const mt_blob_job *job, const mt_context *context) {
    const char *mistake = find_mistake(job);
    if (mistake) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(job->path), "%s", mistake);
    }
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

/* Each of a tree's meshes has its own space, and so is simplified alone. */
static mt_status make_lods(mt_blob *blob, const mt_context *context) {
    const mt_blob_job *job = blob->job;
    const uint32_t limit = blob->index_size == 2 ? RESTART_INDEX : UINT32_MAX;
    const meshbin_mesh whole = {.submesh_count = (uint32_t)job->mesh->submesh_count};
    const meshbin_mesh *meshes = blob->tree ? blob->tree->meshes : &whole;
    const size_t count = blob->tree ? mt_count(blob->tree->meshes) : 1;
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_lods_add(&blob->lods, job->mesh, meshes[i].first_submesh, meshes[i].submesh_count,
                           limit, &job->extras, mt_pool_of(context)));
    }
    mt_lods_warn_if_short(&blob->lods, &job->extras, job->model->path, context);
    return MT_OK;
}

mt_status mt_blob_plan(const mt_blob_job *job, const mt_blob_tree *tree, const mt_context *context,
                       mt_blob *blob) {
    *blob = (mt_blob){.job = job,
                      .tree = tree,
                      .keep = mt_kept(&job->extras),
                      .bounds = job->mesh->bounds,
                      .attribute_count = mt_layout_attribute_count(job->layout),
                      .buffer_count = mt_layout_buffer_count(job->layout),
                      .pose_count = job->skinner ? job->pose_count : 0};
    MT_TRY(check_job(job, context));
    MT_TRY(choose_index_size(job, context, &blob->index_size));
    MT_TRY(mt_resize_zeroed(blob->pose_bounds, blob->pose_count));
    MT_TRY(job->extras.lod_count > 0 ? make_lods(blob, context) : MT_OK);

    /* A lone pose shares with nothing, so its buffers lie in order, as an unposed mesh's do. */
    const uint32_t varying = blob->pose_count == 0   ? 0
                             : blob->pose_count == 1 ? UINT32_MAX
                                                     : mt_skinner_posed_attributes(job->skinner);
    for (uint32_t i = 0; i < blob->buffer_count; i++) {
        blob->buffers[i].size = (uint64_t)job->layout->strides[i] * job->mesh->vertex_count;
        blob->buffers[i].posed = (mt_buffer_attributes(job->layout, i) & varying) != 0;
    }
    const uint64_t head =
        sizeof(meshbin_header) + mt_blob_section_count(job) * sizeof(meshbin_section);
    const uint64_t start = job->options.format == MT_FORMAT_MESHBIN ? head : 0;
    const uint64_t first_pose = place_buffers(blob, false, start);
    blob->pose_stride = place_buffers(blob, true, first_pose) - first_pose;
    if (blob->pose_count > 0 && blob->pose_stride > INT64_MAX / 2 / blob->pose_count) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(job->path),
                       "%zu poses are more than a file can hold", blob->pose_count);
    }
    blob->index_offset = first_pose + blob->pose_count * blob->pose_stride;
    blob->data_end = blob->index_offset + mt_blob_index_count(blob) * blob->index_size;
    return MT_OK;
}

void mt_blob_free(mt_blob *blob) {
    mt_release(blob->pose_bounds);
    mt_release(blob->table_bytes);
    mt_lods_free(&blob->lods);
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
    mt_bounds all = blob->pose_count > 0 ? blob->pose_bounds[0] : blob->bounds;
    for (size_t pose = 1; pose < blob->pose_count; pose++) {
        mt_bounds_merge(&all, &blob->pose_bounds[pose]);
    }
    return mt_blob_narrow_bounds(&all);
}

const char *mt_blob_section_name(uint32_t kind) {
    /* clang-format off */
    static const char *const names[MESHBIN_SECTION_KINDS] = {
        "strings", "buffers", "attributes", "submeshes", "materials", "textures", "properties",
        "numbers", "joints", "poses", "bounds", "floats", "morph_vertices", "order", "morphs",
        "morph_weights", "clips", "tracks", "nodes", "meshes", "skins", "skin_joints",
        "submesh_bounds", "joint_bounds", "pbr", "slots", "lods", "lod_submeshes", "meshlets",
        "meshlet_vertices", "meshlet_triangles"};
    /* clang-format on */
    return names[kind];
}

bool mt_blob_section_is_named(uint32_t kind) {
    return kind == MESHBIN_MATERIALS || kind == MESHBIN_JOINTS || kind == MESHBIN_MORPHS ||
           kind == MESHBIN_CLIPS || kind == MESHBIN_NODES || kind == MESHBIN_MESHES ||
           kind == MESHBIN_SKINS;
}

const char *mt_blob_record_name(const meshbin_file *file, uint32_t kind, uint64_t record) {
    return meshbin_string(file, *(const uint32_t *)meshbin_record(file, kind, record));
}
