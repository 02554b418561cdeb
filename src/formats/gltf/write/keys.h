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

/* Drops the keys of a fitted track that their neighbours reproduce within `tolerance`, if at least
 * `worthwhile` of them go. A track that never changes keeps only its first key in any case. */
mt_status mt_gltf_reduce_keys(mt_track *track, float tolerance, size_t worthwhile);

#endif
