/* A VMD names bones but does not say where they are, so retargeting plays it on this skeleton. */
#ifndef MT_FORMATS_MMD_STANDARD_SKELETON_H
#define MT_FORMATS_MMD_STANDARD_SKELETON_H

#include "rig/rig.h"

/* MMD's usual bones and leg IK, on a figure 20 units tall. `*rig` is set after a failure too. */
mt_status mt_mmd_standard_skeleton(mt_rig **rig);

#endif
