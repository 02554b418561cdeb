/* The inside of a clip, and of a list of them. */
#ifndef MT_RIG_CLIP_H
#define MT_RIG_CLIP_H

#include "rig/rig.h"

struct mt_clip {
    mt_animation keys; /* the targets of its tracks and IK switches are indices into `names` */
    mt_names names;
    const mt_rig *skeleton; /* or NULL */
    const char *file;       /* for messages, or NULL */
    bool relative;
    bool cut_names;       /* to fit the fields of a VMD */
    mt_rig *own_skeleton; /* of a clip that is in no list */
    mt_clip_track *views; /* set by mt_clip_finish */
};

struct mt_clips {
    mt_clip *list;
    mt_rig *skeleton; /* shared by all, or NULL */
    char *file;
};

/* An empty list that takes over `skeleton`, even if it fails. Both it and `file` may be NULL. */
mt_status mt_clips_create(mt_rig *skeleton, const char *file, mt_clips **clips);

/* Appends an empty clip. The caller fills in mt_last(clips->list), and then finishes it. */
mt_status mt_clips_add(mt_clips *clips);
mt_status mt_clip_finish(mt_clip *clip);

/* Makes a clip of each of the skeleton's animations, which it then no longer has. */
mt_status mt_clips_take_animations(mt_clips *clips);

static inline const char *mt_clip_target(const mt_clip *clip, const mt_track *track) {
    return clip->names.list[track->target];
}

#endif
