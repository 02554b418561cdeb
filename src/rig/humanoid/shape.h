/* Finding the limbs of a standing figure whose names say nothing. */
#ifndef MT_RIG_HUMANOID_SHAPE_H
#define MT_RIG_HUMANOID_SHAPE_H

#include "rig/humanoid/parts.h"
#include "rig/tree.h"

/* Returns whether it found all four. It takes the limbs towards +X for the left ones. */
bool mt_find_limbs_by_shape(const mt_joint_tree *tree, vec3s up, mt_limbs limbs);

#endif
