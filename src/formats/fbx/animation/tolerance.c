#include "formats/fbx/animation/tolerance.h"

#include "rig/key_reduction.h"

/* Lengths are judged by their own size, since a parent may scale them by any amount. A scale is
 * judged by its smallest value, since a child may divide by it. */
static double tolerance_of(const mt_track *track) {
    if (track->channel == MT_CHANNEL_ROTATION || track->channel == MT_CHANNEL_MORPH) {
        return 2e-5;
    }
    float least = FLT_MAX, shortest = FLT_MAX, longest = 0;
    for (size_t i = 0; i < mt_count(track->values); i += 3) {
        const float *key = track->values + i;
        const float x = fabsf(key[0]), y = fabsf(key[1]), z = fabsf(key[2]);
        const float low = MT_MIN(x, MT_MIN(y, z)), length = MT_MAX(x, MT_MAX(y, z));
        least = MT_MIN(least, low);
        shortest = MT_MIN(shortest, length);
        longest = MT_MAX(longest, length);
    }
    /* The last term is what rounding to floats does to a straight line. */
    return track->channel == MT_CHANNEL_SCALE ? 1e-5 * least
                                              : 1e-8 + 2e-6 * shortest + 2e-7 * longest;
}

void mt_fbx_reduce(mt_track *track) {
    if (mt_count(track->times) > 2) {
        mt_track_reduce(track, tolerance_of(track));
    }
}

bool mt_fbx_track_stays_at(const mt_track *track, const float *value) {
    if (mt_count(track->times) > 2) {
        return false;
    }
    const size_t width = mt_channel_floats(track->channel);
    /* A quaternion's numbers move by half the angle, and its negative is the same rotation. */
    const bool is_rotation = track->channel == MT_CHANNEL_ROTATION;
    const double tolerance = tolerance_of(track) / (is_rotation ? 2 : 1);
    bool same = true, opposite = is_rotation;
    for (size_t i = 0; i < mt_count(track->values); i++) {
        same &= fabsf(track->values[i] - value[i % width]) <= tolerance;
        opposite &= fabsf(track->values[i] + value[i % width]) <= tolerance;
    }
    return same || opposite;
}
