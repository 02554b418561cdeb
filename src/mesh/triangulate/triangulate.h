/* Cutting polygons into triangles. */
#ifndef MT_MESH_TRIANGULATE_TRIANGULATE_H
#define MT_MESH_TRIANGULATE_TRIANGULATE_H

#include "mesh/model.h"

/* A triangle lower than this share of its base is a sliver. */
#define MT_SLIVER 1e-5

/* Scratch memory for one thread. Zeroed is ready. */
typedef struct mt_triangulator {
    struct mt_triangulator_scratch *scratch;
} mt_triangulator;

/* Stores 3 * (n - 2) of the model's corner indices for a polygon of n corners. The triangles cover
 * it and keep its winding. Fails only for memory. */
mt_status mt_triangulate_face(mt_triangulator *triangulator, const mt_model *model, size_t face,
                              uint32_t *corners);
void mt_triangulator_free(mt_triangulator *triangulator);

/* Whether triangles abc and acd face the same way, and neither is a sliver. If so, they are what
 * mt_triangulate_face makes of the quad. */
static inline bool mt_quad_splits_from_first(mt_dvec3 a, mt_dvec3 b, mt_dvec3 c, mt_dvec3 d) {
    const mt_dvec3 diagonal = mt_dvec3_sub(c, a);
    const mt_dvec3 first = mt_dvec3_cross(mt_dvec3_sub(b, a), diagonal);
    const mt_dvec3 second = mt_dvec3_cross(diagonal, mt_dvec3_sub(d, a));
    const mt_dvec3 whole = mt_dvec3_add(first, second);
    return mt_dvec3_dot(first, second) > MT_SLIVER * mt_dvec3_dot(whole, whole);
}

/* Twice the polygon's area along its normal, by Newell's method. */
mt_dvec3 mt_face_area_vector(const mt_model *model, size_t face);

#endif
