/* Giving a flat model the node tree that a writer of scenes needs. */
#ifndef MT_SCENE_FROM_MODEL_H
#define MT_SCENE_FROM_MODEL_H

#include "scene/scene.h"

/* Joint k becomes node k, and one more node shows the model, which is borrowed as the only mesh.
 * Motions are baked. Free `*scene` with mt_scene_return_model, even after a failure. */
mt_status mt_scene_borrow_model(const mt_model *model, const mt_context *context, mt_scene **scene);

/* Frees all of the scene, which may be NULL, but the model. */
void mt_scene_return_model(mt_scene *scene);

/* Whether the mesh is such a model. Its objects then stand for the nodes that it never had. */
static inline bool mt_scene_mesh_is_model(const mt_scene *scene, size_t mesh) {
    return scene->meshes[mesh].geometry == scene->model;
}

#endif
