/* Changing a scene while it keeps its nodes, and each mesh stays stored once.
 *
 * On a scene without a node tree, these do just what edit.h's calls do. Flatten first to weld one
 * mesh to another, or to give the scene another rig. After a failed edit, a scene is fit only to be
 * freed. */
#ifndef MESHTOOL_SCENE_EDIT_H
#define MESHTOOL_SCENE_EDIT_H

#include <meshtool/edit.h>
#include <meshtool/scene.h>

MT_BEGIN_DECLARATIONS

/* As mt_model_select. An object is a node that shows a mesh. Every node stays, and one that is left
 * with no face loses its mesh. */
MT_API mt_status mt_scene_select(mt_scene *scene, const mt_selector *selectors, size_t count,
                                 const mt_context *context);

/* As mt_model_weld, within each mesh. `epsilon` is measured on the mesh's largest instance. */
MT_API mt_status mt_scene_weld(mt_scene *scene, double epsilon, const mt_context *context);

/* Moves vertices, nodes, skins, clips, cameras and lights into the new space. A tree is centred
 * by its rest pose. */
MT_API mt_status mt_scene_place(mt_scene *scene, const mt_placement *placement,
                                const mt_context *context);

typedef mt_status mt_mesh_edit(void *user, mt_model *mesh, const mt_context *context);

/* Calls `edit` once for each mesh, in the mesh's own space, until it fails. It may use the calls of
 * edit.h that change faces, normals or their order. */
MT_API mt_status mt_scene_edit_meshes(mt_scene *scene, mt_mesh_edit *edit, void *user,
                                      const mt_context *context);

MT_END_DECLARATIONS

#endif
