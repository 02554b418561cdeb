/* An indexed mesh whose vertices still point into the model, and the steps that build it. */
#ifndef MT_BUFFERS_DRAFT_H
#define MT_BUFFERS_DRAFT_H

#include "buffers/numbering.h"

typedef struct mt_draft {
    const mt_model *model;
    size_t vertex_count;
    /* Per vertex: any corner that uses it. NULL if vertex v is position v and each attribute's
     * value v. Steps that duplicate vertices need it. */
    uint32_t *corners;
    float *tangents; /* xyzw per vertex, to use instead of the model's; or NULL */
    uint32_t *indices;
    mt_submesh *submeshes;
} mt_draft;

/* Fills in `indices`, `submeshes` and, if it is allocated, `corners`. */
mt_status mt_draft_index(mt_draft *draft, const mt_numbering *numbering, mt_pool *pool);

/* Gives every vertex a tangent, splitting those that need two. Every corner must have a normal. */
mt_status mt_draft_add_tangents(mt_draft *draft, const mt_context *context);

/* Cuts submeshes into ranges whose indices stay below 0xFFFF. */
mt_status mt_draft_split(mt_draft *draft, const mt_context *context);

/* Allocates and fills the mesh's vertex arrays for a set of attributes, and sets its bounds. */
mt_status mt_draft_gather(const mt_draft *draft, uint32_t attributes, bool flip_v,
                          const mt_context *context, mt_indexed_mesh *mesh);

/* Carries morph targets and blendings over to the vertices, for the arrays that the mesh has. */
mt_status mt_draft_add_deformers(const mt_draft *draft, bool flip_v, mt_indexed_mesh *mesh);
void mt_deformers_free(const struct mt_deformers *deformers);

/* Looks up a vertex in one of the model's arrays of indices per corner. */
static inline uint32_t mt_draft_lookup(const mt_draft *draft, const uint32_t *per_corner,
                                       size_t vertex) {
    return draft->corners ? per_corner[draft->corners[vertex]] : (uint32_t)vertex;
}

#endif
