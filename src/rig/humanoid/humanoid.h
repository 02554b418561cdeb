/* Recognising a humanoid in any skeleton, by its joints' roles or names, or else by its shape. */
#ifndef MT_RIG_HUMANOID_HUMANOID_H
#define MT_RIG_HUMANOID_HUMANOID_H

#include "rig/humanoid/parts.h"
#include "rig/tree.h"

/* One with no parts. */
mt_humanoid mt_humanoid_none(void);

/* Fills in the parts of `humanoid`, keeping any limb joints and head that it has already. It is a
 * humanoid if mt_humanoid_missing then finds nothing. Fails only without memory. */
mt_status mt_humanoid_find(const mt_joint_tree *tree, mt_humanoid *humanoid);

/* The VRM name of the first part that is needed and was not found, or NULL. */
const char *mt_humanoid_missing(const mt_humanoid *humanoid);

typedef enum mt_posture {
    MT_STANDING,
    MT_ON_ALL_FOURS, /* the trunk lies across the legs */
    MT_NO_POSTURE    /* such as a BVH's zero pose with all bones along one axis */
} mt_posture;

/* Of the rest pose. */
mt_posture mt_humanoid_posture(const mt_joint_tree *tree, const mt_humanoid *humanoid);

#endif
