/* Bakes a scene's instances into one model. */
#include "scene/scene.h"

mt_status mt_scene_flatten(mt_scene *scene, const mt_context *context, mt_model **model) {
    const mt_status status = scene->flat ? MT_OK
                                         : mt_fail(context, MT_E_UNSUPPORTED, MT_NOWHERE,
                                                   "a node tree cannot be flattened");
    *model = NULL;
    if (status == MT_OK) {
        *model = scene->model;
        scene->model = NULL;
    }
    mt_scene_free(scene);
    return status;
}
