/* The inside of a pose list. */
#ifndef MT_RIG_POSES_H
#define MT_RIG_POSES_H

#include "rig/rig.h"

/* Replaces one part of a joint's rest transform, or a morph's rest weight. */
typedef struct mt_setting {
    mt_channel channel;
    uint32_t target;
    float value[4];
} mt_setting;

/* A pose that a file spells out. */
typedef struct mt_given_pose {
    char *name; /* or NULL */
    mt_setting *settings;
    float *palette; /* optional: 16 floats per joint, which stand in for the joints' transforms */
    bool is_final;  /* it has been evaluated before, so MMD's rules do not apply again */
} mt_given_pose;

typedef enum mt_span_kind {
    MT_SPAN_REST,
    MT_SPAN_GIVEN,
    MT_SPAN_TIME,
    MT_SPAN_FRAMES
} mt_span_kind;

/* The poses from `first_pose` to the next span's: one, or a range of frames. */
typedef struct mt_pose_span {
    mt_span_kind kind;
    size_t first_pose;
    mt_given_pose given;
    size_t animation;
    double seconds;
    double fps;
    uint64_t first_frame;
} mt_pose_span;

struct mt_poses {
    const mt_rig *rig; /* never NULL */
    mt_poses_options options;
    mt_pose_span *spans;
    size_t count;
};

/* A list of the rest pose alone. Free it after a failure too. */
mt_status mt_poses_of_rest(const mt_rig *rig, mt_poses **poses);

/* As mt_poses_evaluate, for the rest pose. */
mt_status mt_evaluate_rest_pose(const mt_rig *rig, float *palette, float *morph_weights,
                                const mt_context *context);

/* Appends a pose that is at rest. The caller fills in `*pose`, which lasts until the next call. */
mt_status mt_poses_add_given(mt_poses *poses, const mt_context *context, mt_given_pose **pose);

/* Takes back the poses of a file that turned out bad. `count` is what the list had before. */
void mt_poses_truncate(mt_poses *poses, size_t count);

const mt_pose_span *mt_poses_span(const mt_poses *poses, size_t pose);

/* These refuse an animation that the rig lacks, and a time that is not finite. */
mt_status mt_check_animation(const mt_rig *rig, size_t animation, const mt_context *context);
mt_status mt_check_time(double seconds, const mt_context *context);

/* Refuses a rate at which frames would not have finite times. */
mt_status mt_check_fps(double fps, const mt_context *context);

static inline bool mt_span_is_sampled(const mt_pose_span *span) {
    return span->kind == MT_SPAN_TIME || span->kind == MT_SPAN_FRAMES;
}

/* Makes a plain animation, in the rig's own space, whose key at k / fps seconds is pose k. The
 * caller clears `animation`, after a failure too. */
mt_status mt_poses_bake(const mt_poses *poses, const char *name, double fps,
                        const mt_context *context, mt_animation *animation);

#endif
