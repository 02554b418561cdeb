/* Writing vertex and index buffers to files. */
#ifndef MESHTOOL_BUFFERS_H
#define MESHTOOL_BUFFERS_H

#include <meshtool/skin.h>
#include <meshtool/transaction.h>

MT_BEGIN_DECLARATIONS

typedef enum mt_index_format { MT_INDEX_AUTO, MT_INDEX_UINT16, MT_INDEX_UINT32 } mt_index_format;

typedef struct mt_error_limit {
    mt_attribute attribute;
    double max_error;
} mt_error_limit;

/* Everything is borrowed for the call. */
typedef struct mt_blob_job {
    const mt_model *model;       /* for materials and joints; NULL for a mesh without */
    const mt_indexed_mesh *mesh; /* built from the model, with the layout's attributes */
    const mt_vertex_descriptor *layout;
    mt_index_format index_format;
    const mt_error_limit *limits; /* exceeding one is MT_INVALID_INPUT */
    size_t limit_count;

    const mt_skinner *skinner; /* of `mesh`; NULL writes the mesh as it is */
    const mt_poses *poses;
    size_t first_pose;
    size_t pose_count;

    const char *path;
    const char *manifest_path; /* JSON that describes the blob, or NULL */
    const char *header_path;   /* C structs for the layout, or NULL */
    /* The format is MT_FORMAT_MESHBIN or MT_FORMAT_BIN; the transaction and textures apply too. */
    mt_write_options options;
} mt_blob_job;

/* Streams the blob out, in memory that does not grow with the vertex data of the batch. Fails as
 * mt_pack does, with MT_INVALID_INPUT if the indices do not fit their format, with
 * MT_BAD_REQUEST if `path` is a buffer or texture of the source, or with MT_IO_ERROR. */
MT_API mt_status mt_blob_write(const mt_blob_job *job, const mt_context *context);

MT_END_DECLARATIONS

#endif
