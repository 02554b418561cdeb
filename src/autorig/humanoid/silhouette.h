/* A figure as seen from the front, folded about its plane of symmetry. */
#ifndef MT_AUTORIG_HUMANOID_SILHOUETTE_H
#define MT_AUTORIG_HUMANOID_SILHOUETTE_H

#include "autorig/voxels.h"

/* The longest stretch of body behind a pixel, in voxels. */
typedef struct mt_stretch {
    float depth; /* 0 where the pixel is empty */
    float middle;
} mt_stretch;

/* Column 0 touches the plane of symmetry, and row 0 the ground. A pixel is one voxel wide. */
typedef struct mt_silhouette {
    mt_stretch *pixels; /* row by row */
    int width, height;
    double symmetry; /* the share of the figure that has a mirror image */
    mt_dvec3 origin; /* of pixel (0, 0) at depth 0, in the shape's space */
    double pixel_size;
} mt_silhouette;

/* Leaves out what is thinner than `least_depth` voxels, such as a cape, and what only one side has,
 * such as a sword. The caller releases `pixels`, even if this fails. */
mt_status mt_silhouette_of(const mt_voxels *voxels, int least_depth, mt_silhouette *silhouette);

static inline mt_stretch mt_stretch_at(const mt_silhouette *silhouette, int x, int y) {
    return x >= 0 && x < silhouette->width && y >= 0 && y < silhouette->height
               ? silhouette->pixels[y * silhouette->width + x]
               : (mt_stretch){0};
}

static inline bool mt_is_filled(const mt_silhouette *silhouette, int x, int y) {
    return mt_stretch_at(silhouette, x, y).depth > 0;
}

#endif
