/* Finding the nearest point of a set of triangles, with a bounding volume hierarchy. */
#ifndef MT_MESH_NEAREST_H
#define MT_MESH_NEAREST_H

#include "base/math/segment.h"
#include "mesh/bounds.h"

typedef struct mt_triangle_tree {
    const mt_dvec3 *points; /* borrowed */
    struct mt_tree_triangle *triangles;
    struct mt_tree_box *boxes;
} mt_triangle_tree;

typedef struct mt_nearest {
    double distance; /* infinite if there are no triangles */
    uint32_t corners[3];
    double shares[3]; /* the barycentric coordinates */
} mt_nearest;

/* `triangles` is an array of three points each. Free the tree even if this fails. */
mt_status mt_triangle_tree_build(const mt_dvec3 *points, const uint32_t *triangles,
                                 mt_triangle_tree *tree);
void mt_triangle_tree_free(mt_triangle_tree *tree);

/* Follows the points to new places, which is quicker than building the tree again. */
void mt_triangle_tree_refit(mt_triangle_tree *tree, const mt_dvec3 *points);

mt_nearest mt_find_nearest(const mt_triangle_tree *tree, mt_dvec3 point);
mt_nearest mt_nearest_on_triangle(const mt_dvec3 *points, const uint32_t corners[3],
                                  mt_dvec3 point);

#endif
