/* The indexed mesh: one index per vertex, and an index list per material. */
#ifndef MESHTOOL_MESH_H
#define MESHTOOL_MESH_H

#include <meshtool/model.h>

MT_BEGIN_DECLARATIONS

typedef enum mt_attribute {
    MT_NO_ATTRIBUTE,
    MT_POSITION,
    MT_NORMAL,
    MT_TANGENT,
    MT_BITANGENT, /* cross(normal, tangent) * w; derived while packing */
    MT_TEXCOORD,
    MT_TEXCOORD1,
    MT_COLOR,
    MT_JOINTS,
    MT_WEIGHTS,
    MT_SOURCE_INDEX, /* the position's index in its file, from 0 */
    MT_JOINTS1,      /* the fifth to eighth */
    MT_WEIGHTS1,
    MT_TEXCOORD2,
    MT_COLOR1
} mt_attribute;

/* A set of attributes is the OR of their bits. */
#define MT_BIT(attribute) (1u << (attribute))

/* "position", "normal", ...; NULL for MT_NO_ATTRIBUTE and past the last one. */
MT_API const char *mt_attribute_name(mt_attribute attribute);

/* The set that the model has as it stands. */
MT_API uint32_t mt_model_attributes(const mt_model *model);

typedef struct mt_bounds {
    double min[3], max[3];
} mt_bounds;

typedef struct mt_submesh {
    uint32_t material; /* the model's index, or MT_NONE */
    mt_primitive primitive;
    size_t first_index;
    size_t index_count;
    uint32_t base_vertex; /* add it to each index */
} mt_submesh;

/* A further set of texcoords or colours, or an attribute that only its file's author knows. */
typedef struct mt_vertex_array {
    mt_attribute meaning; /* MT_TEXCOORD, MT_COLOR, or MT_NO_ATTRIBUTE for one with only a name */
    uint32_t set;         /* from 0 */
    const char *name;     /* or NULL */
    uint32_t width;       /* floats for each vertex */
    const float *values;
} mt_vertex_array;

/* Arrays hold `vertex_count` elements, or are NULL. A caller may also fill one in to pack or skin
 * its own data; such a mesh is not for mt_indexed_mesh_free. */
typedef struct mt_indexed_mesh {
    size_t vertex_count;
    const float *positions;  /* xyz */
    const float *normals;    /* xyz */
    const float *tangents;   /* xyz, and w = +1 or -1 */
    const float *texcoords;  /* uv */
    const float *texcoords1; /* uv */
    const float *colors;     /* rgba */
    const uint16_t *joints;  /* 4 */
    const float *weights;    /* 4: largest first, summing to 1; all 0 leaves the vertex in place */
    const uint32_t *source_indices;
    const uint32_t *indices;
    size_t index_count;
    const mt_submesh *submeshes;
    size_t submesh_count;
    mt_bounds bounds;                     /* of `positions` */
    double position_error;                /* the most that narrowing to float moved a coordinate */
    const struct mt_deformers *deformers; /* private: morph targets and MMD's skinning types */
    bool uv_top_left;                     /* else texcoords start at the bottom left */
    const struct mt_draft *draft;         /* private: where a lazy mesh finds its vertices */
    /* Weights past the fourth, or NULL if no vertex has any. Vertex v has those from
     * extra_starts[v] up to extra_starts[v + 1], and all its weights together sum to 1. */
    const uint32_t *extra_starts;
    const uint16_t *extra_joints;
    const float *extra_weights;
    const mt_vertex_array *arrays; /* attributes that have no field above */
    size_t array_count;
} mt_indexed_mesh;

typedef enum mt_uv_origin { MT_UV_AS_SOURCE, MT_UV_BOTTOM_LEFT, MT_UV_TOP_LEFT } mt_uv_origin;

typedef struct mt_mesh_options {
    /* The set to build; 0 for those that the model has. Missing normals and tangents are
     * generated, and any other missing attribute is MT_INVALID_INPUT. */
    uint32_t attributes;
    mt_uv_origin uv_origin;
    bool split; /* cut submeshes into ranges whose indices stay below 0xFFFF */
    /* Store no vertices: mt_pack and mt_blob_write then read them from the model, which gives the
     * same bytes sooner and in less memory. The vertex arrays are NULL, and all else is as usual.
     * The model must outlive the mesh unchanged, and mt_skinner_create refuses such a mesh. A mesh
     * that needs `arrays` or more than four weights stores its vertices all the same. */
    bool lazy;
    bool all_sets; /* also build every attribute of the model that mt_attribute has no name for */
} mt_mesh_options;

/* Triangulates and welds. Vertices are in position order, then in order of first use; submeshes
 * are in order of first use. `options` may be NULL. The caller frees `*mesh`, which refers to the
 * model only if it is lazy. Fails, leaving NULL, for memory, or with MT_INVALID_INPUT if an
 * attribute is missing, a position overflows float32 or the vertices are too many. */
MT_API mt_status mt_indexed_mesh_build(const mt_model *model, const mt_mesh_options *options,
                                       const mt_context *context, mt_indexed_mesh **mesh);

/* `mesh` may be NULL. */
MT_API void mt_indexed_mesh_free(mt_indexed_mesh *mesh);

MT_END_DECLARATIONS

#endif
