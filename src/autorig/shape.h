/* A model's bare geometry, at a standard size. */
#ifndef MT_AUTORIG_SHAPE_H
#define MT_AUTORIG_SHAPE_H

#include "base/math/segment.h"
#include "mesh/bounds.h"

/* Points are moved and scaled so that the bounds have their middle at the origin and a diagonal of
 * 1. Every length in this layer is therefore a share of the model's size. */
typedef struct mt_unit_shape {
    mt_dvec3 *points;    /* one per position */
    uint32_t *triangles; /* three points each */
    mt_bounds bounds;
    mt_dvec3 center; /* these two are in the model's units */
    double size;
} mt_unit_shape;

/* Takes the model in its rest pose. Free the shape even if this fails. */
mt_status mt_shape_of_model(const mt_model *model, const mt_context *context, mt_unit_shape *shape);
void mt_shape_free(mt_unit_shape *shape);

/* Sets `bounds` to those of the triangles, or of all points if there are none. */
void mt_shape_measure(mt_unit_shape *shape);

static inline mt_dvec3 mt_shape_from_model(const mt_unit_shape *shape, mt_dvec3 point) {
    return mt_dvec3_scale(mt_dvec3_sub(point, shape->center), 1 / shape->size);
}

static inline mt_dvec3 mt_shape_to_model(const mt_unit_shape *shape, mt_dvec3 point) {
    return mt_dvec3_add(mt_dvec3_scale(point, shape->size), shape->center);
}

double mt_shape_area(const mt_unit_shape *shape);

#endif
