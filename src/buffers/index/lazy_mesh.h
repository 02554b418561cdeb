/* An indexed mesh whose vertices still point into the model, and the steps that build it. */
#ifndef MT_BUFFERS_INDEX_LAZY_MESH_H
#define MT_BUFFERS_INDEX_LAZY_MESH_H

#include "buffers/index/numbering.h"
#include "mesh/attributes.h"

typedef struct mt_draft {
    mt_model model;              /* a view, with `normals` in place of its own if set */
    mt_vertex_stream normals;    /* the model's with their gaps filled, if there were any */
    uint32_t generated_normals;  /* the values below this index are, if normals are in use */
    mt_vertex_stream chosen_uvs; /* those of each face's normal map, unless all use set 0 */
    uint32_t tangent_uvs;        /* the row that tangents are made from: set 0, or `chosen_uvs` */
    uint32_t attributes;
    bool all_sets;
    bool extra_weights; /* weights are wanted, and some position has more than four */
    bool flip_v;
    size_t vertex_count;
    /* Per vertex: any corner that uses it. NULL if vertex v is position v and each attribute's
     * value v. Steps that duplicate vertices need it. */
    uint32_t *corners;
    float *tangents;   /* xyzw per vertex, to use instead of the model's; or NULL */
    uint32_t *indices; /* NULL if the model's `corner_positions` serve as they are */
    mt_submesh *submeshes;
} mt_lazy_mesh;

/* Adds those that the given ones are made from, or always come with. */
uint32_t mt_attributes_needed(uint32_t attributes);

/* Those that the model has, and those that can be made from them. */
uint32_t mt_available_attributes(const mt_model *model);

/* Sets the mesh's bounds and position error, and reports positions that floats do not suit. */
mt_status mt_measure_positions(const mt_model *model, const mt_numbering *numbering,
                               const mt_context *context, mt_indexed_mesh *mesh);

/* Fills in `submeshes`, `indices` unless it may borrow them, and `corners` if that is allocated. */
mt_status mt_lazy_mesh_index(mt_lazy_mesh *lazy, const mt_numbering *numbering, bool may_borrow,
                             mt_pool *pool);

/* Gives every vertex a tangent, splitting those that need two. Every corner must have a normal. */
mt_status mt_lazy_mesh_add_tangents(mt_lazy_mesh *lazy, const mt_context *context);

/* NULL unless the model has a usable tangent for the vertex. */
const float *mt_lazy_mesh_own_tangent(const mt_lazy_mesh *lazy, uint32_t vertex);

/* Adds to targets, which are by vertex, the deltas of the normals and tangents that were generated.
 */
mt_status mt_lazy_mesh_morph_directions(const mt_lazy_mesh *lazy, mt_morph_target *targets);

/* Cuts submeshes into ranges whose indices stay below 0xFFFF. */
mt_status mt_lazy_mesh_split(mt_lazy_mesh *lazy, const mt_context *context);

/* Whether the row of streams goes into the mesh's `arrays`. */
bool mt_lazy_mesh_wants_array(const mt_lazy_mesh *lazy, uint32_t row);

/* Allocates and fills the mesh's vertex arrays. */
mt_status mt_lazy_mesh_gather(const mt_lazy_mesh *lazy, mt_pool *pool, mt_indexed_mesh *mesh);

enum { MT_PEEK_VERTICES = 256 };

typedef struct mt_peek_room {
    union {
        float floats[4 * MT_PEEK_VERTICES];
        uint16_t joints[4 * MT_PEEK_VERTICES];
        uint32_t indices[MT_PEEK_VERTICES];
    } arrays[MT_SOURCE_INDEX + 1]; /* by attribute, up to the last that has a field */
} mt_peek_room;

/* Gathers some of the lazy mesh's attributes for up to MT_PEEK_VERTICES vertices into `room`. */
mt_indexed_mesh mt_lazy_mesh_peek(const mt_lazy_mesh *lazy, uint32_t attributes, size_t first,
                                  size_t count, mt_peek_room *room);

/* Carries morph targets and blendings over to the vertices, for the arrays that the mesh has. */
mt_status mt_lazy_mesh_add_deformers(const mt_lazy_mesh *lazy, mt_indexed_mesh *mesh);
void mt_deformers_free(const struct mt_deformers *deformers);

/* Looks up a vertex in one of the model's arrays of indices per corner. */
static inline uint32_t mt_lazy_mesh_lookup(const uint32_t *corners, const uint32_t *per_corner,
                                           size_t vertex) {
    return corners ? per_corner[corners[vertex]] : (uint32_t)vertex;
}

#endif
