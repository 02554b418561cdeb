/* Making the list of poses that an mt_motion names. */
#ifndef MT_EXPORT_POSES_H
#define MT_EXPORT_POSES_H

#include "export/clips.h"

/* Samples `clip`, or if that is NULL reads the pose files, or else takes the rest pose. The caller
 * frees `*poses` whatever happens. */
mt_status mt_gather_poses(const mt_model *model, const mt_motion *motion,
                          const mt_chosen_clip *clip, const mt_context *context, mt_poses **poses);

/* Adds those poses to the model as a new clip, which `clip`, if given, then stands for. */
mt_status mt_add_sampled_clip(mt_model *model, const mt_motion *motion, mt_chosen_clip *clip,
                              const mt_context *context);

#endif
