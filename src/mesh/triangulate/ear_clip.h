/* Triangulating a polygon in the plane. */
#ifndef MT_MESH_TRIANGULATE_EAR_CLIP_H
#define MT_MESH_TRIANGULATE_EAR_CLIP_H

#include "mesh/triangulate/point_tree.h"

/* Scratch memory. Zeroed is ready. */
typedef struct mt_ear_clipper {
    struct mt_ring_corner *ring;
    mt_point_tree tree;
} mt_ear_clipper;

typedef struct mt_outline {
    const mt_point2 *points; /* counter-clockwise, within [-1, 1] */
    uint32_t count;          /* at least 3 */
    double noise;            /* how far rounding may have moved a point */
} mt_outline;

/* Stores 3 * (count - 2) indices of points. The outline may touch itself; where it crosses itself,
 * triangles overlap. */
mt_status mt_clip_ears(mt_ear_clipper *clipper, const mt_outline *outline, uint32_t *triangles);
void mt_ear_clipper_free(mt_ear_clipper *clipper);

#endif
