/* One step of Catmull and Clark's subdivision (1978), for any values at a model's corners. */
#ifndef MT_MESH_EDIT_REFINEMENT_H
#define MT_MESH_EDIT_REFINEMENT_H

#include "mesh/model.h"

typedef struct mt_refined_edge {
    uint32_t ends[2];
    uint32_t polygon_count; /* any number but two makes it sharp */
} mt_refined_edge;

/* The refined points are the old ones, then one for each edge, then one for each polygon. */
typedef struct mt_refinement {
    const mt_model *model;
    const uint32_t *corner_points;
    size_t point_count;
    uint32_t *polygons; /* the faces that are not lines or points */
    mt_refined_edge *edges;
    uint32_t *corner_edges; /* from each corner to the next */
} mt_refinement;

typedef enum mt_refinement_rule {
    MT_REFINE_LINEAR,
    MT_REFINE_INTERIOR, /* smooth, but sharp edges stay straight, as a UV island's should */
    MT_REFINE_SMOOTH    /* sharp edges become B-splines */
} mt_refinement_rule;

/* Set the first three fields, and zero the rest. */
mt_status mt_refinement_build(mt_refinement *step);
void mt_refinement_free(mt_refinement *step);

static inline size_t mt_refined_count(const mt_refinement *step) {
    return step->point_count + mt_count(step->edges) + mt_count(step->polygons);
}

/* Grows the array `*values` from `width` numbers for each old point to as many for each new one. */
mt_status mt_refine(const mt_refinement *step, mt_refinement_rule rule, size_t width,
                    double **values);

/* The old points that a new one lies among. */
const uint32_t *mt_refined_parents(const mt_refinement *step, size_t new_point, size_t *count);

/* Makes the array of refined corners: a quad for each corner of a polygon, and other faces as they
 * were. */
mt_status mt_refined_corners(const mt_refinement *step, uint32_t **corners);

/* Refines the weights, blendings and morph targets of the model that `step` is of. The targets
 * must have no deltas for normals or tangents. */
mt_status mt_refine_rigging(const mt_refinement *step, mt_model *model);

#endif
