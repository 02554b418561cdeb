/* A scene: a tree of nodes that show meshes, each of which is stored once. */
#ifndef MESHTOOL_SCENE_H
#define MESHTOOL_SCENE_H

#include <meshtool/model.h>

MT_BEGIN_DECLARATIONS

/* What a file holds. One without a node tree, such as an OBJ, is one node with one mesh. */
typedef struct mt_scene mt_scene;

/* Fails as mt_model_read does, which reads a scene and flattens it. The caller frees `*scene`. */
MT_API mt_status mt_scene_read(const mt_input *input, const mt_read_options *options,
                               const mt_context *context, mt_scene **scene);
MT_API void mt_scene_free(mt_scene *scene);

/* Takes over the model, even if it fails, which it does only for memory. */
MT_API mt_status mt_scene_of_model(mt_model *model, mt_scene **scene);

/* Bakes every instance into one model with one rig, and frees the scene, even if it fails. Too many
 * vertices or joints, or a vertex beyond the range of a float, is MT_INVALID_INPUT. */
MT_API mt_status mt_scene_flatten(mt_scene *scene, const mt_context *context, mt_model **model);

/* Writes the node tree where the format has one. Any other format takes only a scene without a
 * tree, and refuses the rest with MT_BAD_REQUEST: flatten those, and call mt_model_write. */
MT_API mt_status mt_scene_write(const mt_scene *scene, const char *path,
                                const mt_write_options *options, const mt_context *context);

/* All that follows is borrowed from the scene, until it is edited or freed. Names may be NULL, and
 * an index is MT_NONE where there is none. */

/* Whether the file had a node tree. */
MT_API bool mt_scene_has_tree(const mt_scene *scene);

/* Holds the materials that all meshes share. Without a tree, it is the whole model. */
MT_API const mt_model *mt_scene_model(const mt_scene *scene);
MT_API const char *mt_scene_copyright(const mt_scene *scene);

typedef struct mt_scene_counts {
    size_t nodes, meshes, skins, cameras, lights, clips;
} mt_scene_counts;

MT_API mt_scene_counts mt_scene_count(const mt_scene *scene);

typedef struct mt_node_info {
    const char *name;
    uint32_t parent;        /* may come later in the list */
    mt_transform transform; /* in the parent's space, without any shear */
    uint32_t mesh, skin, camera, light;
    bool hidden; /* outside the scene that the file shows */
} mt_node_info;

typedef struct mt_mesh_info {
    const char *name;
    size_t position_count, face_count, morph_count;
} mt_mesh_info;

typedef struct mt_clip_summary {
    const char *name;
    double duration; /* seconds */
} mt_clip_summary;

/* Looks down its node's -Z, with +Y up. */
typedef struct mt_scene_camera {
    char *name;
    bool orthographic;
    double y_fov, aspect_ratio;     /* radians; a ratio of 0 follows the viewport */
    double half_width, half_height; /* if orthographic */
    double z_near, z_far;           /* a `z_far` of 0 is infinite */
    struct json_t *carried;         /* private */
} mt_scene_camera;

typedef enum mt_light_type { MT_LIGHT_DIRECTIONAL, MT_LIGHT_POINT, MT_LIGHT_SPOT } mt_light_type;

/* Shines down its node's -Z. */
typedef struct mt_scene_light {
    char *name;
    mt_light_type type;
    double color[3];               /* linear */
    double intensity;              /* lux if directional, else candela */
    double range;                  /* 0 is infinite */
    double inner_cone, outer_cone; /* radians from the axis */
    struct json_t *carried;        /* private */
} mt_scene_light;

/* Each index must be below its count. */
MT_API mt_node_info mt_scene_node_at(const mt_scene *scene, size_t node);
MT_API mt_mesh_info mt_scene_mesh_at(const mt_scene *scene, size_t mesh);
MT_API mt_clip_summary mt_scene_clip_at(const mt_scene *scene, size_t clip);
MT_API const mt_scene_camera *mt_scene_camera_at(const mt_scene *scene, size_t camera);
MT_API const mt_scene_light *mt_scene_light_at(const mt_scene *scene, size_t light);

MT_END_DECLARATIONS

#endif
