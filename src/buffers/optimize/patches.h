/* Rewriting a model's triangles one submesh at a time, each as a small indexed mesh of its own. */
#ifndef MT_BUFFERS_OPTIMIZE_PATCHES_H
#define MT_BUFFERS_OPTIMIZE_PATCHES_H

#include "buffers/index/numbering.h"

typedef struct mt_patch {
    uint32_t *indices;
    uint32_t *origins; /* per triangle: the model's face that it stands for */
    uint32_t *corners; /* per vertex: one of the model's corners */
    float *positions;  /* per vertex: xyz, moved and scaled into the unit cube */
} mt_patch;

/* Replaces `indices` and `origins`, and may add copies of vertices. */
typedef mt_status mt_patch_edit(void *user, mt_patch *patch);

/* The model's polygons must be triangles, and `keys` tells which corners are one vertex. Faces end
 * up in submesh order; lines and points are otherwise left alone. */
mt_status mt_edit_patches(mt_model *model, const mt_corner_keys *keys, mt_patch_edit *edit,
                          void *user, mt_pool *pool);

#endif
