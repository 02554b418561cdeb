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

enum {
    MT_MAX_SCENE_STREAMS = 64,      /* kinds of attribute, over all meshes */
    MT_FLAT_NUMBERS_PER_BYTE = 1024 /* what flattening may add, for each byte of the source */
};

typedef struct mt_scene_node {
    char *name;
    uint32_t parent;   /* may come later in the list */
    mt_transform rest; /* in the parent's space; tracks replace its parts */
    mt_daffine local;  /* the same in doubles, with any shear */
    bool sheared;      /* `rest` is not all of `local` */
    bool hidden;       /* outside the scene that the file shows */
    bool is_joint;     /* the file calls it a bone, so it joins the rig even if nothing needs it */
    bool has_role;
    mt_label role; /* the part of a humanoid that the file says it plays */
    uint32_t mesh, skin, camera, light;
    /* Each instance of a mesh has morphs of its own: one for each target, from `first_morph`. */
    uint32_t first_morph;
    struct json_t *carried;
} mt_scene_node;

static inline bool mt_node_shows_mesh(const mt_scene_node *node) {
    return !node->hidden && node->mesh != MT_NONE;
}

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
    bool had_no_name; /* while it is lent to a rig, where it needs one */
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
    uint64_t source_size; /* of the files that were read, in bytes; 0 sets a fixed limit instead */
    char *uninterpreted;  /* names the carried extensions, for flattening to warn of; or NULL */
    struct json_t *carried_document, *carried_asset, *carried_scene;
    struct json_t *extensions_required; /* the names, of those that are carried; or NULL */
    struct json_t *other_scenes; /* glTF's, besides the one that is shown; an array, or NULL */
};

/* Frees a list whose items own a `name` and a `carried`. */
#define MT_FREE_NAMED(list)                                                                        \
    do {                                                                                           \
        for (size_t i_ = 0; i_ < mt_count(list); i_++) {                                           \
            free((list)[i_].name);                                                                 \
            json_decref((list)[i_].carried);                                                       \
        }                                                                                          \
        mt_release(list);                                                                          \
    } while (0)

/* An empty scene with a node tree. `path` is copied, and may be NULL. */
mt_status mt_scene_create(const char *path, mt_scene **scene);

/* Empties a mesh's geometry, morphs and what its primitives carry. Its name stays. */
void mt_scene_mesh_clear(mt_scene_mesh *mesh);

/* What goes by a name in a model needs one. A node without is "node" and its index, and its object
 * first tries the name of its mesh. These may write to `room`. */
enum { MT_NAME_ROOM = 16 };
const char *mt_scene_joint_name(const mt_scene *scene, uint32_t node, char room[MT_NAME_ROOM]);
const char *mt_scene_object_name(const mt_scene *scene, uint32_t node, char room[MT_NAME_ROOM]);

/* A morph or a clip without a name goes by its place in the rig's list. `*name` is malloc'd. */
mt_status mt_name_or_number(const char *given, size_t place, char **name);

/* Appends a root at the identity that shows nothing. `name` is copied. */
mt_status mt_scene_add_node(mt_scene *scene, const char *name);

/* Both set `rest`, `local` and `sheared`. The first returns false for a rotation of no length, and
 * the second for a transform that floats cannot hold. */
bool mt_scene_node_set_parts(mt_scene_node *node, const double translation[3],
                             const double rotation[4], const double scale[3]);
bool mt_scene_node_set_matrix(mt_scene_node *node, const mt_daffine *local);

/* Appends a mesh with empty geometry, which has the conventions of the scene's model. */
mt_status mt_scene_add_mesh(mt_scene *scene, const char *name);

/* Has the node show the mesh, whose morphs must be in, and gives it their default weights. */
mt_status mt_scene_attach_mesh(mt_scene *scene, uint32_t node, uint32_t mesh);

/* Call once the nodes are in. Refuses a cycle, and sets `order` unless the reader has. */
mt_status mt_scene_finish(mt_scene *scene, const mt_context *context);

/* Of what the scene shows at rest, with skins and morphs applied; zero if that is nothing. */
mt_status mt_scene_bounds(const mt_scene *scene, const mt_context *context, mt_bounds *bounds);

/* As mt_scene_flatten, but a tree's geometry is left out. Object i is its instance i. */
mt_status mt_scene_outline(mt_scene *scene, const mt_context *context, mt_model **model);

/* Whether flattening rounds the positions of a scene with these bounds to floats. */
bool mt_scene_narrows(const mt_bounds *bounds);

/* The mesh's geometry with the scene's materials, which code written for models expects. All of it
 * is borrowed. */
static inline mt_model mt_scene_mesh_model(const mt_scene *scene, size_t mesh) {
    mt_model model = *scene->meshes[mesh].geometry;
    model.materials = scene->model->materials;
    return model;
}

#endif
