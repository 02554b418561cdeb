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

/* What a .meshbin holds besides buffers, materials and joints. Each brings typed materials, and
 * bounds for every submesh. Morphs, clips and nodes bring the rig. */
typedef enum mt_keep {
    MT_KEEP_MATERIALS = 1 << 0,
    MT_KEEP_RIG = 1 << 1,
    MT_KEEP_MORPHS = 1 << 2,
    MT_KEEP_CLIPS = 1 << 3,
    MT_KEEP_NODES = 1 << 4, /* only through mt_export, which has the scene */
    MT_KEEP_ALL = (1 << 5) - 1
} mt_keep;

enum { MT_MAX_LODS = 32 };

/* Zeroed is none. Levels of detail, meshlets and `keep` need a mesh that is not lazy. */
typedef struct mt_blob_extras {
    unsigned keep;            /* mt_keep's bits; not for poses, or for bare buffers */
    const double *lod_ratios; /* the share of the triangles that each further level keeps */
    size_t lod_count;
    double lod_max_error; /* these two are as in mt_simplify_options */
    bool lod_hard;
    uint32_t meshlet_vertices;  /* the most in one, from 3 to 256; 0 makes no meshlets */
    uint32_t meshlet_triangles; /* from 4 to 512 */
} mt_blob_extras;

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
    mt_blob_extras extras;
} mt_blob_job;

/* Streams the blob out, in memory that does not grow with the vertex data of the batch. Fails as
 * mt_pack does, with MT_INVALID_INPUT if the indices do not fit their format, with
 * MT_BAD_REQUEST if `path` is a buffer or texture of the source, or with MT_IO_ERROR. */
MT_API mt_status mt_blob_write(const mt_blob_job *job, const mt_context *context);

MT_END_DECLARATIONS

#endif
