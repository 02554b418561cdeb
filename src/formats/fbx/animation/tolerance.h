/* How closely a track must follow its samples. */
#ifndef MT_FORMATS_FBX_ANIMATION_TOLERANCE_H
#define MT_FORMATS_FBX_ANIMATION_TOLERANCE_H

#include "rig/rig.h"

/* Drops keys, within the errors that docs/fbx.md states. */
void mt_fbx_reduce(mt_track *track);

/* Whether a reduced track is within those errors of `value` throughout. */
bool mt_fbx_track_stays_at(const mt_track *track, const float *value);

#endif
