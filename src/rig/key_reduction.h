/* Dropping the keys that interpolation can stand in for. */
#ifndef MT_RIG_KEY_REDUCTION_H
#define MT_RIG_KEY_REDUCTION_H

#include "rig/rig.h"

/* Shortens an MT_LINEAR track without easings, in place and in one pass. Its times must increase,
 * and its rotations have unit length. The first and last keys stay.
 *
 * Rounding aside, the track then passes within `tolerance` of every key that it had, along each
 * axis. For a rotation, that is radians about each axis. */
void mt_track_reduce(mt_track *track, double tolerance);

#endif
