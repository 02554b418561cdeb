/* How a scene uses its meshes, for the steps that take each mesh alone. */
#ifndef MT_SCENE_MESH_USE_H
#define MT_SCENE_MESH_USE_H

#include "scene/scene.h"

/* Numbers the runs' materials from 0, so that work on one mesh does not grow with the whole scene's
 * materials. `*used` gets the scene's index for each new number. */
mt_status mt_number_own_materials(mt_run *runs, uint32_t **used);

/* For each mesh, the most that an instance stretches one of its axes at rest. It is 1 for a mesh
 * that nothing shows, or that is shown only with no size. */
mt_status mt_scene_mesh_scales(const mt_scene *scene, double **scales);

#endif
