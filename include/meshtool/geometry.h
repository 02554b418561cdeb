/* Making a model from a program's own arrays, and looking at a model's. */
#ifndef MESHTOOL_GEOMETRY_H
#define MESHTOOL_GEOMETRY_H

#include <meshtool/mesh.h>

MT_BEGIN_DECLARATIONS

typedef struct mt_float_list {
    const float *data;
    size_t count; /* of vertices, not of floats */
} mt_float_list;

typedef struct mt_index_list {
    const uint32_t *data;
    size_t count;
} mt_index_list;

/* Only the positions are needed. Every other vertex array is NULL, or has one entry for each. */
typedef struct mt_mesh_data {
    mt_float_list positions;  /* xyz */
    mt_index_list indices;    /* the faces' corners; without them, the vertices in order */
    mt_index_list face_sizes; /* without them, each face is one triangle, line or point */
    mt_primitive primitive;
    const float *normals;          /* xyz */
    const float *tangents;         /* xyzw */
    const float *texcoords;        /* uv */
    const float *colors;           /* rgba */
    const mt_vertex_array *arrays; /* further sets */
    size_t array_count;
    bool uv_top_left;   /* else texcoords start at the bottom left */
    bool linear_colors; /* else colours are sRGB */

    const char *const *material_names;
    size_t material_count;
    const uint32_t *face_materials; /* an index or MT_NONE for each face; or NULL */

    /* In any order, and with any sum. All are kept. */
    const uint16_t *joints;
    const float *weights;
    uint32_t weights_per_vertex;
    /* Without one, weights get a rig of root joints at the identity, named by their numbers. */
    const mt_rig *rig;
    const float *const *morph_deltas; /* for each morph of the rig: xyz for each vertex; or NULL */
} mt_mesh_data;

/* Copies everything. The caller frees `*model`. An index out of range, a number that is not finite,
 * a negative weight or faces that do not use up the indices are MT_INVALID_INPUT. */
MT_API mt_status mt_model_build(const mt_mesh_data *data, const mt_context *context,
                                mt_model **model);

/* All that follows is borrowed from the model, until it is edited or freed. */

typedef struct mt_geometry {
    const double *positions; /* xyz */
    size_t position_count;
    const uint32_t *corners; /* the position at each corner */
    size_t corner_count;
    const uint32_t *face_starts; /* face f has corners face_starts[f] up to face_starts[f + 1] */
    size_t face_count;
    size_t stream_count;
    /* NULL without weights. Position p has weight_starts[p] up to weight_starts[p + 1], largest
     * first and summing to 1. */
    const uint32_t *weight_starts;
    const uint16_t *joints;
    const float *weights;
    bool uv_top_left, linear_colors;
} mt_geometry;

MT_API mt_geometry mt_model_geometry(const mt_model *model);

/* Normals, tangents, or one set of texcoords or colours. */
typedef struct mt_stream_info {
    mt_vertex_array array;
    size_t value_count;
    const uint32_t *indices; /* each corner's value, or MT_NONE where it has none */
} mt_stream_info;

/* Zeroed for a stream past the last. */
MT_API mt_stream_info mt_model_stream_at(const mt_model *model, size_t stream);

typedef struct mt_face_info {
    mt_primitive primitive; /* a polygon, a polyline or points */
    uint32_t material;      /* or MT_NONE */
    const char *object;     /* or NULL */
} mt_face_info;

/* `face` must be below the count. */
MT_API mt_face_info mt_model_face_at(const mt_model *model, size_t face);

MT_END_DECLARATIONS

#endif
