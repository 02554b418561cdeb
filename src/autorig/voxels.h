/* Telling the body from the air around it. A voxel is judged by how many of the six directions from
 * it meet a face, so holes, overlaps and the winding of faces do not matter. */
#ifndef MT_AUTORIG_VOXELS_H
#define MT_AUTORIG_VOXELS_H

#include "autorig/shape.h"

/* A voxel's value is that number of directions, or else MT_VOXEL_SKIN. */
enum {
    MT_VOXEL_SHELTERED = 4, /* inside an open tube, but also between an arm and a hip */
    MT_VOXEL_INSIDE = 5,
    MT_VOXEL_SKIN = 7 /* a face passes through it */
};

typedef struct mt_voxels {
    uint8_t *values; /* z varies fastest, and x slowest */
    int counts[3];
    mt_dvec3 origin; /* the lowest corner */
    double size;     /* of one voxel */
} mt_voxels;

/* The caller releases `values`, even if this fails. */
mt_status mt_voxels_fill(const mt_unit_shape *shape, mt_voxels *voxels);

static inline size_t mt_voxel_index(const mt_voxels *voxels, int x, int y, int z) {
    return ((size_t)x * (size_t)voxels->counts[1] + (size_t)y) * (size_t)voxels->counts[2] +
           (size_t)z;
}

/* 0 outside the grid. */
uint8_t mt_voxel_at(const mt_voxels *voxels, mt_dvec3 point);

/* How much of a straight path crosses air and then enters a surface. Air that lasts to the path's
 * end does not count, since a bone may lie in an open sleeve. */
double mt_air_crossed(const mt_voxels *voxels, mt_dvec3 from, mt_dvec3 to);

/* How far a ray goes before it leaves the shelter of the body. `direction` has unit length. */
double mt_depth_along(const mt_voxels *voxels, mt_dvec3 from, mt_dvec3 direction);

#endif
