/* An animation: tracks of keys for a rig's joints and morphs. Arrays are base/array.h's. */
#ifndef MT_RIG_ANIMATION_H
#define MT_RIG_ANIMATION_H

#include "base/array.h"
#include "base/report.h"

#include <meshtool/clip.h>

static inline size_t mt_channel_floats(mt_channel channel) {
    return channel == MT_CHANNEL_MORPH ? 1 : channel == MT_CHANNEL_ROTATION ? 4 : 3;
}

static inline float *mt_transform_part(mt_transform *transform, mt_channel channel) {
    return channel == MT_CHANNEL_TRANSLATION ? transform->translation
           : channel == MT_CHANNEL_ROTATION  ? transform->rotation
                                             : transform->scale;
}

/* MMD's easing: the inner control points of a cubic Bezier curve from (0, 0) to (127, 127). */
typedef struct mt_easing {
    uint8_t x1, y1, x2, y2;
} mt_easing;

/* Replaces one part of a joint's rest transform, or a morph's rest weight. */
typedef struct mt_track {
    mt_channel channel;
    uint32_t target; /* a joint, or a morph */
    mt_interpolation interpolation;
    float *times; /* seconds, never decreasing; at least one */
    float *values;
    /* Optional, for MT_LINEAR: how each key is approached. A key has one for a rotation, and one
     * per axis for a translation. */
    mt_easing *easings;
} mt_track;

/* From `time` on, the IK chain that reaches for `joint` is on or off. */
typedef struct mt_ik_switch {
    float time;
    uint32_t joint;
    bool off;
} mt_ik_switch;

typedef struct mt_animation {
    char *name;
    double duration;
    mt_track *tracks;
    mt_ik_switch *ik_switches; /* by joint, then by time */
    bool is_motion; /* MMD's: the rig's rules apply on top of its tracks, so writers get it baked */
    bool superseded; /* by an animation made from its poses, so writers skip it */
} mt_animation;

/* For both, `to` is zeroed, and is to be cleared after a failure too. */
mt_status mt_track_copy(const mt_track *from, mt_track *to);
mt_status mt_animation_copy(const mt_animation *from, mt_animation *to);

/* Appends a key to a track that is not a spline. `value` must not point into the track. */
mt_status mt_track_add_key(mt_track *track, float time, const float *value);

void mt_track_clear(mt_track *track);
void mt_animation_clear(mt_animation *animation);

/* The times of the track with the most keys, or NULL. */
const float *mt_longest_times(const mt_animation *animation);

/* Moves an animation that has keys before 0 so that it starts there. */
void mt_animation_start_at_zero(mt_animation *animation);

/* Finds `name` among `count` animations of a list, or else takes it as a decimal index. `name_at`
 * gives NULL for one without a name. */
mt_status mt_find_animation_name(const char *name, const void *list, size_t count,
                                 const char *(*name_at)(const void *list, size_t index),
                                 mt_place where, const mt_context *context, size_t *index);

#endif
