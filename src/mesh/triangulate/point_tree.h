/* Finding the points of a plane that may lie in a triangle. */
#ifndef MT_MESH_TRIANGULATE_POINT_TREE_H
#define MT_MESH_TRIANGULATE_POINT_TREE_H

#include "base/status.h"

typedef struct mt_point2 {
    double x, y;
} mt_point2;

/* Twice the triangle's area: positive when `c` is to the left of the line from `a` to `b`. */
static inline double mt_point2_cross(mt_point2 a, mt_point2 b, mt_point2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Zeroed is ready, and building again reuses the memory. */
typedef struct mt_point_tree {
    struct mt_point_entry *entries; /* along a Z-order curve */
    struct mt_point_box *boxes;     /* a heap: box i encloses boxes 2i and 2i + 1 */
    size_t steps;                   /* the work that searches have done */
} mt_point_tree;

/* Coordinates are within [-1, 1]. */
mt_status mt_point_tree_build(mt_point_tree *tree, const mt_point2 *points, size_t count);
void mt_point_tree_free(mt_point_tree *tree);

typedef bool mt_point_test(const void *user, uint32_t point);

/* Whether a point passes `test`. Tries at least those within `margin` of the triangle, which must
 * be counter-clockwise. */
bool mt_point_tree_any(mt_point_tree *tree, const mt_point2 triangle[3], double margin,
                       mt_point_test *test, const void *user);

#endif
