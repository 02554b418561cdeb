/* A scene's nodes as one rig, so that clips can be taken from a scene and given to it. */
#ifndef MT_SCENE_SKELETON_H
#define MT_SCENE_SKELETON_H

#include "scene/scene.h"

/* Makes a rig with a joint for each node, and moves the scene's clips into it. A flat scene gives
 * up its model's rig, which may be NULL. The scene can then only be freed. */
mt_status mt_scene_take_skeleton(mt_scene *scene, const mt_context *context, mt_rig **rig);

/* The same for a while, and for a tree only. Call the second even if the first fails: it moves as
 * many animations back as the scene has clips, and frees the rig. */
mt_status mt_scene_lend_clips(mt_scene *scene, const mt_context *context, mt_rig **rig);
void mt_scene_return_clips(mt_scene *scene, mt_rig *rig);

#endif
