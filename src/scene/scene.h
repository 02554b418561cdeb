/* A scene keeps its file's node tree. Arrays are base/array.h's, strings are malloc'd and may be
 * NULL, and an index is MT_NONE where there is none. Readers guarantee that indices are in range.
 *
 * `carried` holds what a glTF object had that we do not interpret: a JSON object with its "extras"
 * and "extensions", or NULL. Every list keeps its file's order, so indices in it stay true. */
#ifndef MT_SCENE_SCENE_H
#define MT_SCENE_SCENE_H

#include "base/math/daffine.h"
#include "mesh/model.h"
#include "rig/rig.h"

#include <meshtool/scene.h>

typedef struct mt_scene_node {
    char *name;
    uint32_t parent;   /* may come later in the list */
    mt_transform rest; /* in the parent's space; tracks replace its parts */
    mt_daffine local;  /* the same in doubles, with any shear */
    bool sheared;      /* `rest` is not all of `local` */
    bool hidden;       /* outside the scene that the file shows */
    bool is_joint;     /* the file calls it a bone, so it joins the rig even if nothing needs it */
    uint32_t mesh, skin, camera, light;
    /* Each instance of a mesh has morphs of its own: one for each target, from `first_morph`. */
    uint32_t first_morph;
    struct json_t *carried;
} mt_scene_node;

/* The geometry is in the mesh's own space and has no rig or materials. Its runs index the scene's
 * materials, and its weights index the joints of the skin on the node that shows it. */
typedef struct mt_scene_mesh {
    char *name;
    mt_model *geometry;
    mt_morph *morphs; /* a name and a default weight for each of the geometry's morph targets */
    struct json_t *carried;
    /* A glTF primitive that carries something is an object of the geometry, and has its entry
     * here. The runs of all others have no object. */
    struct json_t **carried_by_object;
} mt_scene_mesh;

/* As in glTF, a skinned mesh follows its joints and ignores its own node's transform. */
typedef struct mt_scene_skin {
    char *name;
    uint32_t *joints;          /* nodes */
    mt_daffine *inverse_binds; /* per joint: from the mesh's space to the joint's */
    struct json_t *carried;
} mt_scene_skin;

/* Its tracks' targets are nodes, or indices into the scene's `morph_weights`. */
typedef struct mt_scene_clip {
    mt_animation animation;
    struct json_t *carried;
} mt_scene_clip;

struct mt_scene {
    /* Holds what all meshes share: the source's paths and conventions, materials and images.
     * Flattening pours the instances into it. A flat scene has all its geometry here already. */
    mt_model *model;
    bool flat;

    mt_scene_node *nodes;
    uint32_t *order; /* all nodes, parents first; set by mt_scene_finish */
    mt_scene_mesh *meshes;
    mt_scene_skin *skins;
    mt_scene_camera *cameras;
    mt_scene_light *lights;
    mt_scene_clip *clips;
    float *morph_weights; /* at rest, for each morph of each instance */

    char *name;
    char *copyright;
    struct json_t *carried_document, *carried_asset, *carried_scene;
    struct json_t *extensions_required; /* the names, of those that are carried; or NULL */
    struct json_t *other_scenes; /* glTF's, besides the one that is shown; an array, or NULL */
};

/* An empty scene with a node tree. `path` is copied, and may be NULL. */
mt_status mt_scene_create(const char *path, mt_scene **scene);

/* Empties a mesh's geometry, morphs and what its primitives carry. Its name stays. */
void mt_scene_mesh_clear(mt_scene_mesh *mesh);

/* Appends a root at the identity that shows nothing. `name` is copied. */
mt_status mt_scene_add_node(mt_scene *scene, const char *name);

/* Appends a mesh with empty geometry, which has the conventions of the scene's model. */
mt_status mt_scene_add_mesh(mt_scene *scene, const char *name);

/* Has the node show the mesh, whose morphs must be in, and gives it their default weights. */
mt_status mt_scene_attach_mesh(mt_scene *scene, uint32_t node, uint32_t mesh);

/* Call once the nodes are in. Refuses a cycle, and sets `order` unless the reader has. */
mt_status mt_scene_finish(mt_scene *scene, const mt_context *context);

#endif
