/* A node's transform. From the inside out, it scales about a pivot, moves by an offset, rotates
 * about another pivot, moves by another offset, and translates. The rotation has three parts: the
 * inverse of the post-rotation, the node's own angles, and the pre-rotation. */
#ifndef MT_FORMATS_FBX_NODES_TRANSFORM_H
#define MT_FORMATS_FBX_NODES_TRANSFORM_H

#include "base/math/daffine.h"
#include "formats/fbx/nodes/rotation.h"
#include "formats/fbx/syntax/tree.h"

typedef enum fbx_part {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALING,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    /* No curve changes the rest. These three move what the node shows, but not its children. */
    FBX_GEOMETRIC_TRANSLATION,
    FBX_GEOMETRIC_ROTATION,
    FBX_GEOMETRIC_SCALING,
    /* These have one number. */
    FBX_ROTATION_ORDER,
    FBX_ROTATION_ACTIVE,
    FBX_ROTATION_ONLY_LIMITS,
    FBX_INHERIT_TYPE,
    FBX_PART_COUNT,
    FBX_ANIMATED_PARTS = FBX_GEOMETRIC_TRANSLATION
} fbx_part;

/* The format's own numbers, for how a parent's scale reaches a node. */
typedef enum fbx_inheritance {
    FBX_INHERIT_ALONG_OWN_AXES,
    FBX_INHERIT_AS_MATRIX,
    FBX_INHERIT_NO_SCALE
} fbx_inheritance;

typedef struct fbx_transform {
    double parts[FBX_PART_COUNT][3];
    /* Worked out from the parts by mt_fbx_transform_prepare. */
    fbx_quat pre_rotation, inverse_post_rotation;
    fbx_order order;
} fbx_transform;

/* The same as translation, rotation and scale. */
typedef struct fbx_pose {
    double translation[3];
    fbx_quat rotation;
    double scale[3];
} fbx_pose;

#define FBX_IDENTITY_POSE ((fbx_pose){.rotation = {{0, 0, 0, 1}}, .scale = {1, 1, 1}})

extern const fbx_transform mt_fbx_default_transform;

/* FBX_PART_COUNT if the property is no part of a transform. */
fbx_part mt_fbx_part_named(const char *property);

/* Takes the parts that a list of properties has. `list` may be NULL. */
void mt_fbx_transform_read(fbx_transform *transform, const fbx_record *list);

/* Call after reading, and after changing a pre- or post-rotation. */
void mt_fbx_transform_prepare(fbx_transform *transform);

fbx_inheritance mt_fbx_inheritance(const fbx_transform *transform);

/* `metres` is the length of the file's unit. */
fbx_pose mt_fbx_pose(const fbx_transform *transform, double metres);
fbx_pose mt_fbx_geometric_pose(const fbx_transform *transform, double metres);

static inline void mt_fbx_store_pose(const fbx_pose *pose, float *translation, float *rotation,
                                     float *scale) {
    for (int i = 0; i < 3; i++) {
        translation[i] = (float)pose->translation[i];
        scale[i] = (float)pose->scale[i];
    }
    for (int i = 0; i < 4; i++) {
        rotation[i] = (float)pose->rotation.xyzw[i];
    }
}

static inline mt_daffine mt_fbx_pose_matrix(const fbx_pose *pose) {
    return mt_daffine_of_parts(pose->translation, pose->rotation.xyzw, pose->scale);
}

#endif
