/* A scene's nodes as one rig, so that clips can be taken from a scene and given to it. */
#ifndef MT_SCENE_SKELETON_H
#define MT_SCENE_SKELETON_H

#include "scene/scene.h"

/* Makes a rig with a joint for each node, and moves the scene's clips into it. A flat scene gives
 * up its model's rig, which may be NULL. The scene can then only be freed. */
mt_status mt_scene_take_skeleton(mt_scene *scene, const mt_context *context, mt_rig **rig);

#endif
