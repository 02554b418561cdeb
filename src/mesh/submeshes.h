/* Sorting a model's runs into submeshes. */
#ifndef MT_MESH_SUBMESHES_H
#define MT_MESH_SUBMESHES_H

#include "mesh/model.h"

typedef struct mt_submesh_plan {
    mt_submesh *submeshes;   /* one per material and primitive, in order of first use */
    size_t *run_starts;      /* per run: where its indices go */
    uint32_t *run_submeshes; /* and in which submesh */
    size_t index_count;
} mt_submesh_plan;

/* Takes time in proportion to the runs, not the faces. Free the plan even if this fails. */
mt_status mt_plan_submeshes(const mt_model *model, mt_submesh_plan *plan);
void mt_submesh_plan_free(mt_submesh_plan *plan);

/* How many indices the faces in [begin, end) make as this primitive. */
static inline size_t mt_index_count(const mt_model *model, mt_primitive primitive, size_t begin,
                                    size_t end) {
    const size_t faces = end - begin, corners = model->face_starts[end] - model->face_starts[begin];
    return primitive == MT_TRIANGLES ? 3 * (corners - 2 * faces)
           : primitive == MT_LINES   ? 2 * (corners - faces)
                                     : corners;
}

#endif
