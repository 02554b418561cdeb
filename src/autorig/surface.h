/* The graph over which weights spread. Coincident points are one node, so seams stay shut. In a
 * dense mesh a node is a small connected patch, so the graph stops growing with the mesh. */
#ifndef MT_AUTORIG_SURFACE_H
#define MT_AUTORIG_SURFACE_H

#include "autorig/rows.h"
#include "autorig/shape.h"

typedef struct mt_link {
    uint32_t node;
    float conductance; /* above 0, and the same in both directions */
} mt_link;

typedef struct mt_surface_graph {
    uint32_t *node_of_point;
    uint32_t *triangles; /* three distinct nodes each */
    double patch_size;   /* 0 if each node is one place */
    size_t part_count;

    /* One per node. */
    mt_dvec3 *points;
    mt_dvec3 *normals; /* of unit length, or zero */
    double *areas;     /* above 0 */
    uint32_t *parts;   /* which connected piece it is in */

    /* Node n has links [link_starts[n], link_starts[n + 1]). */
    uint32_t *link_starts;
    mt_link *links;
} mt_surface_graph;

/* Free the surface even if this fails. */
mt_status mt_surface_graph_build(const mt_unit_shape *shape, mt_pool *pool,
                                 mt_surface_graph *surface);
void mt_surface_graph_free(mt_surface_graph *surface);

/* Adds the weights at one of the shape's points, given a row for each node. */
void mt_surface_graph_sample(const mt_surface_graph *surface, const mt_unit_shape *shape,
                             size_t point, const mt_weight_table *rows, mt_mix *mix);

#endif
