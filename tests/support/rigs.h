/* Small rigs and pose lists, made in memory. */
#ifndef TESTS_SUPPORT_RIGS_H
#define TESTS_SUPPORT_RIGS_H

#include "rig/poses.h"
#include "support/testing.h"

void random_rotation(uint64_t *seed, float xyzw[4]);

/* Joints in no useful order, one morph, and a one-second animation with every kind of track. */
mt_rig *random_rig(uint64_t *seed, uint32_t joint_count);

/* Frames 0 to `last` of the rig's last animation, at 30 a second. */
mt_poses *frames_of(const mt_rig *rig, uint64_t last);

/* Every pose's palette; malloc'd. */
float *palettes_of(const mt_poses *poses, const mt_context *context);

#endif
