/* Turning a clip into an animation of a rig, by the names of its tracks. */
#ifndef MT_RIG_BIND_H
#define MT_RIG_BIND_H

#include "rig/clip.h"

/* Zeroed is empty. */
typedef struct mt_bound_clip {
    mt_animation animation; /* without a name */
    size_t bound_tracks;
    uint32_t *joints; /* for each of the clip's names, the joint that its tracks went to */
    mt_names unbound;
} mt_bound_clip;

/* Fails only without memory. The caller clears `bound`, after a failure too. */
mt_status mt_clip_bind(const mt_clip *clip, const mt_rig *rig, mt_bound_clip *bound);

/* Appends only the tracks of morphs, for a clip whose joints are bound in another way. */
mt_status mt_clip_bind_morphs(const mt_clip *clip, const mt_rig *rig, mt_bound_clip *bound);
void mt_bound_clip_clear(mt_bound_clip *bound);

/* Turns a value that is on top of the rest transform into one that replaces it. */
void mt_put_on_rest(const mt_transform *rest, mt_channel part, float *value);

#endif
