/* Looking at a rigged model in its rest pose. */
#ifndef MT_SKIN_MODEL_REST_POSE_H
#define MT_SKIN_MODEL_REST_POSE_H

#include <meshtool/skin.h>

/* As mt_model_for_each_pose, for that one pose. */
mt_status mt_model_visit_at_rest(const mt_model *model, mt_pose_visitor *visit, void *user,
                                 const mt_context *context);

#endif
