/* Cutting polygons into triangles. */
#ifndef MT_MESH_TRIANGULATE_H
#define MT_MESH_TRIANGULATE_H

#include "mesh/model.h"

/* Scratch memory for one thread. Zeroed is ready. */
typedef struct mt_triangulator {
    struct mt_triangulator_scratch *scratch;
} mt_triangulator;

/* Stores 3 * (n - 2) of the model's corner indices for a polygon of n corners. The triangles cover
 * it and keep its winding. Fails only for memory. */
mt_status mt_triangulate_face(mt_triangulator *triangulator, const mt_model *model, size_t face,
                              uint32_t *corners);
void mt_triangulator_free(mt_triangulator *triangulator);

/* Twice the polygon's area along its normal, by Newell's method. */
mt_dvec3 mt_face_area_vector(const mt_model *model, size_t face);

#endif
