/* Turning a run of poses into an animation that needs nothing but interpolation. */
#ifndef MT_RIG_BAKE_H
#define MT_RIG_BAKE_H

#include "rig/pose_state.h"

/* Sets the local transforms and morph weights of `state`, all of them finite. */
typedef mt_status mt_key_loader(void *user, size_t key, mt_pose_state *state);

/* Gives `animation` a track for each channel that leaves its rest value, with a key at each of the
 * array `times`. The caller clears it, after a failure too. */
mt_status mt_bake(const mt_rig *rig, const float *times, mt_key_loader *load, void *user,
                  const mt_context *context, mt_animation *animation);

/* Makes an array of times at which to sample an animation: those of its longest track, and more
 * wherever that has fewer than 24 a second. Refuses too many for that many joints. */
mt_status mt_choose_key_times(const mt_animation *animation, size_t joint_count,
                              const mt_context *context, float **times);

#endif
