/* The model keeps what its file said. Arrays are base/array.h's; optional ones are NULL when
 * absent. Readers guarantee that every index is in range and that used positions are finite. */
#ifndef MT_MESH_MODEL_H
#define MT_MESH_MODEL_H

#include "base/array.h"
#include "base/math/dvec3.h"
#include "base/names.h"
#include "base/report.h"
#include "mesh/streams.h"
#include "mesh/weights.h"

#include <meshtool/mesh.h>

/* Positions, attribute values and corners are each counted in 32 bits, short of MT_NONE. */
#define MT_MAX_ELEMENTS (UINT32_MAX - 1)

/* A few typed digits must not be able to ask for all memory, by generating or subdividing. */
enum { MT_MAX_MADE_FACES = 32000000 };

/* `mt_run.smoothing` before any `s` statement, which is one smooth group; 0 is `s off`. */
#define MT_SMOOTHING_UNSET MT_NONE

/* Faces from `first_face` to the next run's share all of this. No run is empty. */
typedef struct mt_run {
    uint32_t first_face;
    mt_primitive primitive; /* a face is a polygon (3+ corners), a polyline (2+), or points (1+) */
    uint32_t material;      /* or MT_NONE */
    uint32_t object;        /* or MT_NONE */
    uint32_t first_group;   /* a range of `run_groups` */
    uint32_t group_count;
    uint32_t smoothing;
} mt_run;

#define MT_PLAIN_RUN                                                                               \
    ((mt_run){.material = MT_NONE, .object = MT_NONE, .smoothing = MT_SMOOTHING_UNSET})

typedef enum mt_blend { MT_BLEND_LINEAR, MT_BLEND_DUAL_QUATERNION, MT_BLEND_SDEF } mt_blend;

/* How one position blends its joints. SDEF uses the first two influences: `center` is MMD's C, and
 * `anchors[i]` is C + (Ri - r) / 2, the point that influence i moves. */
typedef struct mt_blending {
    mt_blend blend;
    float center[3];
    float anchors[2][3];
} mt_blending;

/* What a morph adds at full weight. Each delta array is optional, with one entry per element. */
typedef struct mt_morph_target {
    uint32_t *elements; /* ascending, distinct: positions in a model, vertices in an indexed mesh */
    float *positions;   /* xyz */
    float *normals;     /* xyz */
    float *tangents;    /* xyz */
    float *texcoords;   /* uv */
} mt_morph_target;

/* One pose of a .meshbin batch: stand-ins for the model's values, each NULL if it does not vary. */
typedef struct mt_frame {
    char *name;
    mt_dvec3 *positions;
    float *values[MT_FIXED_STREAMS];
} mt_frame;

/* How a model's normals were generated, so that they can be made again for a morphed shape. */
typedef struct mt_normal_recipe {
    bool used; /* else the normals are its file's own */
    bool flat;
    double crease;
} mt_normal_recipe;

typedef struct mt_file_id {
    uint64_t device, inode;
} mt_file_id;

struct mt_model {
    char *path;                 /* of the source, for messages; NULL if generated */
    char **libraries;           /* the paths of the MTL files that were read */
    mt_names missing_libraries; /* those that were not found, as the file named them */
    mt_file_id *source_files;   /* see source_files.h */
    char *comment;    /* an OBJ's opening comment: whole lines with their '#', each ending in \n */
    mt_format format; /* of the source; MT_FORMAT_AUTO if generated */
    bool uv_top_left;
    bool linear_colors;   /* else vertex colours are sRGB */
    bool colors_in_doubt; /* buffers keep colours as given, and theirs do not say in which space */
    bool float_positions; /* each is exactly a float32, and is printed as one */
    bool split_at_seams;  /* the file has one index for all of a vertex, so it repeats positions */
    bool lists_points;    /* an OBJ named its points in `p` lines, so vertices alone will not do */

    mt_vertex_stream *streams; /* the fixed rows, then any further sets */
    mt_normal_recipe normal_recipe;
    uint32_t max_weights; /* what a position keeps of the weights that it gains later */

    /* One per position. */
    mt_dvec3 *positions;
    mt_weight_table weights;  /* only with a rig */
    mt_blending *blendings;   /* only if some position is not MT_BLEND_LINEAR */
    uint32_t *source_indices; /* only once an edit has renumbered positions */
    uint64_t *position_lines; /* only with `keep_lines` */

    /* One per corner. */
    uint32_t *corner_positions;

    float *texcoord_depths; /* per texcoord value: OBJ's third number */

    /* Face f has corners [face_starts[f], face_starts[f + 1]); there is always a first entry, 0. */
    uint32_t *face_starts;
    uint64_t *face_lines; /* only with `keep_lines` */

    mt_run *runs;
    uint32_t *run_groups; /* indices into `groups` */
    mt_names objects;
    mt_names groups;

    mt_material *materials;
    mt_names material_names; /* owns the materials' names, in the same order */
    uint8_t **images;        /* the embedded files that textures point at */

    mt_source_weight *source_weights; /* in file order; a rig turns them into `weights` */
    mt_rig *rig;
    unsigned baked_features;        /* losses.h's: what went with the rig, for writers to warn of */
    mt_morph_target *morph_targets; /* one per morph of the rig */
    mt_frame *frames;               /* only with `keep_frames` */
};

/* An empty model. `path` is copied, and may be NULL. */
mt_status mt_model_create(const char *path, mt_model **model);

/* Finds the material of this name, or appends one that is not yet defined. */
mt_status mt_model_intern_material(mt_model *model, const char *name, size_t length,
                                   uint32_t *material);

/* Appends one in any case. Materials are known by name, so one whose name is taken gets a number.
 */
mt_status mt_model_add_material(mt_model *model, const char *name, uint32_t *index);

/* Gives `run`'s properties to the faces added from now on; its `first_face` is ignored. Call it
 * only when a face will follow. */
mt_status mt_model_begin_run(mt_model *model, mt_run run);

/* Appends a face to the last run. Its corners' attribute indices are the caller's to add. */
mt_status mt_model_add_face(mt_model *model, const uint32_t *positions, size_t count);

/* Makes a face of the corners that were appended since the last one. */
mt_status mt_model_end_face(mt_model *model);

/* The first corner stays first, so that a bent quad is cut along the same diagonal. */
void mt_model_reverse_face(mt_model *model, size_t face);

void mt_morph_targets_free(mt_morph_target *targets);
void mt_frames_free(mt_frame *frames);

/* Of the positions that faces use; zero if there are none. */
mt_bounds mt_model_bounds(const mt_model *model);

/* The corners of one triangle, line segment or point. */
static inline size_t mt_primitive_size(mt_primitive primitive) {
    return 3 - (size_t)primitive;
}

static inline size_t mt_face_count(const mt_model *model) {
    return mt_count(model->face_starts) - 1;
}

static inline uint32_t mt_face_size(const mt_model *model, size_t face) {
    return model->face_starts[face + 1] - model->face_starts[face];
}

static inline uint32_t mt_next_corner(const mt_model *model, size_t face, uint32_t corner) {
    return corner + 1 < model->face_starts[face + 1] ? corner + 1 : model->face_starts[face];
}

static inline uint32_t mt_previous_corner(const mt_model *model, size_t face, uint32_t corner) {
    return (corner > model->face_starts[face] ? corner : model->face_starts[face + 1]) - 1;
}

/* The run that holds `face`, by binary search. */
size_t mt_run_of_face(const mt_model *model, size_t face);

/* One past the run's last face. */
static inline uint32_t mt_run_end(const mt_model *model, size_t run) {
    return run + 1 < mt_count(model->runs) ? model->runs[run + 1].first_face
                                           : (uint32_t)mt_face_count(model);
}

/* The corner's index into the stream's values, or MT_NONE if it has none. */
static inline uint32_t mt_corner_index(const mt_model *model, uint32_t row, size_t corner) {
    const mt_vertex_stream *stream = &model->streams[row];
    if (!mt_stream_is_filled(stream)) {
        return MT_NONE;
    }
    return (stream->per_position ? model->corner_positions : stream->indices)[corner];
}

/* NULL if the corner has none. */
static inline const float *mt_corner_value(const mt_model *model, uint32_t row, size_t corner) {
    const size_t index = mt_corner_index(model, row, corner);
    return index == MT_NONE ? NULL : model->streams[row].values + index * model->streams[row].width;
}

#endif
