/* Sampling keys. */
#ifndef MT_RIG_TRACK_H
#define MT_RIG_TRACK_H

#include "rig/rig.h"

/* Stores mt_channel_floats() numbers. The first and last values hold outside the keys. A rotation
 * is not normalised. */
void mt_track_sample(const mt_track *track, float time, float *value);

/* Whether it is a translation that changes by more than exporters' rounding. */
bool mt_track_travels(const mt_track *track);

#endif
