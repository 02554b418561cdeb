/* A scene: a tree of nodes that show meshes, each of which is stored once. */
#ifndef MESHTOOL_SCENE_H
#define MESHTOOL_SCENE_H

#include <meshtool/model.h>

MT_BEGIN_DECLARATIONS

/* What a file holds. One without a node tree, such as an OBJ, is one node with one mesh. */
typedef struct mt_scene mt_scene;

/* Fails as mt_model_read does, which is this and then mt_scene_flatten. The caller frees `*scene`.
 */
MT_API mt_status mt_scene_read(const mt_input *input, const mt_read_options *options,
                               const mt_context *context, mt_scene **scene);
MT_API void mt_scene_free(mt_scene *scene);

/* Takes over the model, even if it fails, which it does only for memory. */
MT_API mt_status mt_scene_of_model(mt_model *model, mt_scene **scene);

/* Bakes every instance into one model with one rig, and frees the scene, even if it fails. Too many
 * vertices or joints, or a vertex beyond the range of a float, is MT_INVALID_INPUT. */
MT_API mt_status mt_scene_flatten(mt_scene *scene, const mt_context *context, mt_model **model);

/* As mt_model_write. glTF and GLB keep the nodes, and each mesh once. Any other format takes only a
 * scene without a node tree, and is otherwise MT_BAD_REQUEST: flatten it first. */
MT_API mt_status mt_scene_write(const mt_scene *scene, const char *path,
                                const mt_write_options *options, const mt_context *context);

MT_END_DECLARATIONS

#endif
