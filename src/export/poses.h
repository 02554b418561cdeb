/* Making the list of poses that an mt_motion names. */
#ifndef MT_EXPORT_POSES_H
#define MT_EXPORT_POSES_H

#include "export/clips.h"

/* Samples `clip`, or if that is NULL reads the pose files, or else takes the rest pose. The caller
 * frees `*poses` whatever happens. */
mt_status mt_gather_poses(const mt_model *model, const mt_motion *motion,
                          const mt_chosen_clip *clip, const mt_context *context, mt_poses **poses);

/* Adds those poses to the scene as a new clip, which `clip` then stands for. Only a scene without a
 * tree takes a NULL `clip`. A clip of the same name is marked as superseded. */
mt_status mt_add_sampled_clip(mt_scene *scene, const mt_motion *motion, mt_chosen_clip *clip,
                              const mt_context *context);

/* Removes a tree's superseded clips, and renumbers `chosen` to match. */
void mt_drop_superseded_clips(mt_scene *scene, mt_chosen_clip *chosen);

/* What is wrong with the motion, whatever the model; or NULL. */
const char *mt_find_motion_mistake(const mt_motion *motion);

#endif
