/* A blob being written: where its parts lie, and what writing them has found. */
#ifndef MT_FORMATS_BLOB_BLOB_H
#define MT_FORMATS_BLOB_BLOB_H

#include "base/array.h"
#include "base/io/sink.h"
#include "buffers/pack/pack.h"
#include "buffers/simplify/lods.h"
#include "formats/blob_tree.h"

#include <meshtool/buffers.h>
#include <meshtool/meshbin.h>

typedef struct mt_blob_buffer {
    uint64_t offset; /* in the first pose */
    uint64_t size;
    bool posed; /* stored once for each pose */
} mt_blob_buffer;

/* The data is the shared buffers, then each pose's buffers, then the indices. All of it is placed
 * before any is written, and what is learnt on the way goes after it, so a pipe will do. */
typedef struct mt_blob {
    const mt_blob_job *job;
    const mt_blob_tree *tree; /* or NULL */
    unsigned keep;            /* the job's, and what that brings with it */
    size_t attribute_count;
    size_t buffer_count;
    size_t pose_count; /* 0 if the mesh is written as it is */
    mt_blob_buffer buffers[MT_MAX_BUFFERS];
    uint64_t pose_stride;
    uint64_t index_offset;
    uint32_t index_size;
    uint64_t data_end;

    double errors[MT_MAX_ATTRIBUTES];
    mt_bounds *pose_bounds;
    mt_bounds bounds; /* of the mesh as it is written, or as its nodes and clips move it */
    mt_lods lods;

    /* Once they are built, `tables` reads the tables as meshbin.h would. */
    uint8_t *table_bytes;
    meshbin_header header;
    meshbin_file tables;
} mt_blob;

static inline uint64_t mt_blob_align(uint64_t offset) {
    return (offset + MESHBIN_ALIGNMENT - 1) / MESHBIN_ALIGNMENT * MESHBIN_ALIGNMENT;
}

static inline uint64_t mt_blob_offset(const mt_blob *blob, size_t buffer, size_t pose) {
    const mt_blob_buffer *placed = &blob->buffers[buffer];
    return placed->offset + (placed->posed ? pose * blob->pose_stride : 0);
}

static inline uint64_t mt_blob_index_count(const mt_blob *blob) {
    return blob->job->mesh->index_count + mt_count(blob->lods.indices);
}

static inline void *mt_blob_table(const mt_blob *blob, uint32_t kind) {
    return blob->table_bytes + blob->tables.sections[kind].offset;
}

static inline uint64_t mt_blob_table_offset(const mt_blob *blob, uint32_t kind) {
    return mt_blob_align(blob->data_end) + blob->tables.sections[kind].offset;
}

/* A plain file lists only the kinds up to the bounds. */
static inline uint32_t mt_blob_section_count(const mt_blob_job *job) {
    return mt_has_extras(&job->extras) ? MESHBIN_SECTION_KINDS : MESHBIN_BOUNDS + 1;
}

/* Checks the job, makes its levels of detail and places the data. Free the blob even if it fails.
 */
mt_status mt_blob_plan(const mt_blob_job *job, const mt_blob_tree *tree, const mt_context *context,
                       mt_blob *blob);
void mt_blob_free(mt_blob *blob);

/* Raises each attribute's error to at least the one given. */
void mt_blob_note_errors(mt_blob *blob, const double *errors);

/* These three stream the data, in this order. */
mt_status mt_blob_stream_shared(mt_blob *blob, mt_sink *sink, const mt_context *context);
mt_status mt_blob_stream_poses(mt_blob *blob, mt_sink *sink, const mt_context *context);
mt_status mt_blob_stream_indices(const mt_blob *blob, mt_sink *sink, const mt_context *context);

/* Of one of the blob's poses. The name is never NULL, but may point into `digits`. */
enum { MT_POSE_DIGITS = 24 };
mt_pose_info mt_blob_pose(const mt_blob *blob, size_t pose, char digits[MT_POSE_DIGITS]);

meshbin_bounds mt_blob_narrow_bounds(const mt_bounds *bounds);

/* Of the mesh, or of all the poses once they are written. */
meshbin_bounds mt_blob_bounds(const mt_blob *blob);

/* Such as "skin_joints". */
const char *mt_blob_section_name(uint32_t kind);

/* Whether the manifest and the C header list its records, each of which starts with a name. */
bool mt_blob_section_is_named(uint32_t kind);
const char *mt_blob_record_name(const meshbin_file *file, uint32_t kind, uint64_t record);

mt_status mt_blob_write_manifest(const mt_blob *blob, const mt_context *context);
mt_status mt_blob_write_c_header(const mt_blob *blob, const mt_context *context);

#endif
