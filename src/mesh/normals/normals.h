/* Finding and filling gaps in a model's normals. */
#ifndef MT_MESH_NORMALS_NORMALS_H
#define MT_MESH_NORMALS_NORMALS_H

#include "mesh/model.h"

/* False for NULL, zero and anything not finite. */
static inline bool mt_is_direction(const float *xyz) {
    if (!xyz) {
        return false;
    }
    const double size = (double)fabsf(xyz[0]) + fabsf(xyz[1]) + fabsf(xyz[2]);
    return size > 0 && size < INFINITY;
}

/* Whether some corner's value in a stream of normals or tangents is not a direction. */
bool mt_lacks_directions(const mt_vertex_stream *stream, mt_pool *pool);

/* The model's normals, with a smooth one for each corner that lacks a direction. Free the result
 * even if this fails. */
mt_status mt_complete_normals(const mt_model *model, const mt_context *context,
                              mt_vertex_stream *normals);

/* Fills an empty stream with the normals that the model's `normal_recipe` gives its present shape.
 * Free the result even if this fails. */
mt_status mt_remake_normals(const mt_model *model, const mt_context *context,
                            mt_vertex_stream *normals);

#endif
