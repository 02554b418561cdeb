/* Choosing the clips that an mt_motion names, and binding those that come from other files. */
#ifndef MT_EXPORT_CLIPS_H
#define MT_EXPORT_CLIPS_H

#include "rig/rig.h"

#include <meshtool/export.h>

typedef struct mt_chosen_clip {
    size_t animation;    /* the index among the scene's */
    const char *request; /* the name or index that picked one of the scene's own, or NULL */
} mt_chosen_clip;

/* Appends to `*chosen`, an array that the caller releases whatever happens. */
mt_status mt_choose_clips(mt_scene *scene, const mt_export_options *options,
                          const mt_context *context, mt_chosen_clip **chosen);

/* Goes by the nodes' clips if the scene has a tree, and else by its rig's. */
const mt_animation *mt_animation_at(const mt_scene *scene, size_t animation);

/* What {animation} stands for: the clip's name, or else its index. To free(); NULL without memory.
 */
char *mt_animation_label(const mt_scene *scene, size_t animation);

#endif
