/* How a scene uses its meshes, for the steps that take each mesh alone. */
#ifndef MT_SCENE_MESH_USE_H
#define MT_SCENE_MESH_USE_H

#include "scene/scene.h"

/* Numbers the runs' materials from 0, so that work on one mesh does not grow with the whole scene's
 * materials. `*used` gets the scene's index for each new number. */
mt_status mt_number_own_materials(mt_run *runs, uint32_t **used);

/* A mesh as the model that most code expects. It borrows the geometry, and has only the materials
 * that its runs use, numbered as above. */
typedef struct mt_lone_mesh {
    mt_model model;
    uint32_t *scene_materials;
} mt_lone_mesh;

/* Free it after a failure too. */
mt_status mt_lone_mesh_make(const mt_scene *scene, size_t mesh, mt_lone_mesh *lone);
void mt_lone_mesh_free(mt_lone_mesh *lone);

/* For each mesh, the most that an instance stretches one of its axes at rest. It is 1 for a mesh
 * that nothing shows, or that is shown only with no size. */
mt_status mt_scene_mesh_scales(const mt_scene *scene, double **scales);

#endif
