/* The line segments that a skeleton's joints move. */
#ifndef MT_AUTORIG_BONES_H
#define MT_AUTORIG_BONES_H

#include "autorig/voxels.h"
#include "rig/rig.h"

typedef struct mt_bone {
    uint32_t joint;
    mt_dvec3 head, tail; /* in the shape's space; they may coincide */
} mt_bone;

/* A joint has a bone to each of its children. Where a chain ends, its last bone goes on through the
 * body. Roots and handles that stand in the air have none. Makes an array of at least one. */
mt_status mt_find_bones(const mt_rig *rig, const mt_unit_shape *shape, const mt_voxels *voxels,
                        const mt_context *context, mt_bone **bones);

static inline mt_dvec3 mt_nearest_on_bone(const mt_bone *bone, mt_dvec3 point) {
    return mt_between(bone->head, bone->tail, mt_nearest_share(bone->head, bone->tail, point));
}

#endif
