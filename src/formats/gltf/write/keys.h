/* Fitting keys to glTF's rules, and dropping those that add nothing. */
#ifndef MT_FORMATS_GLTF_WRITE_KEYS_H
#define MT_FORMATS_GLTF_WRITE_KEYS_H

#include "rig/rig.h"

/* Copies a track so that it starts no earlier than time 0, its times never repeat, a lone key is a
 * step, and rotations are unit length. The caller releases the copy's times and values, even after
 * a failure. */
mt_status mt_gltf_fit_track(const mt_track *track, mt_track *copy);

/* Whether every key of a fitted track is within `tolerance` of `value`, in each component. */
bool mt_gltf_track_stays_at(const mt_track *track, const float *value, float tolerance);

/* Leaves a fitted track only its first key if it stays there, and tells whether it does. */
bool mt_gltf_keep_still(mt_track *track, float tolerance);

/* Both copy a fitted track that is no spline, and the caller releases the copy as above. The first
 * drops the keys that their neighbours reproduce within `tolerance`. */
mt_status mt_gltf_reduce_keys(const mt_track *track, float tolerance, mt_track *copy);
mt_status mt_gltf_resample(const mt_track *track, const float *times, mt_track *copy);

bool mt_gltf_same_times(const float *times, const float *others);

/* Also drops repeats. */
void mt_gltf_sort_times(float *times);

#endif
