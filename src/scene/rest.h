/* Where a scene's nodes and vertices are at rest, without flattening it. */
#ifndef MT_SCENE_REST_H
#define MT_SCENE_REST_H

#include "scene/scene.h"

/* Fills an array with each node's transform in the scene's space. */
mt_status mt_scene_world_transforms(const mt_scene *scene, mt_daffine **worlds);

/* One instance of a mesh at rest: `map` takes `positions` to the scene's space. They are the mesh's
 * own, unless a skin or a morph moves them. */
typedef struct mt_rest_instance {
    uint32_t node;
    const mt_model *geometry;
    const mt_dvec3 *positions;
    mt_daffine map;
} mt_rest_instance;

/* Goes through the shown instances in the scene's order. Begin with only the first two fields. */
typedef struct mt_rest_walk {
    const mt_scene *scene;
    const mt_context *context;
    mt_bounds bounds; /* of the instances so far; zero if they have no faces */
    bool has_bounds;
    uint64_t steps;
    mt_daffine *worlds;
    mt_bounds *boxes;    /* of each mesh's corners, a stretch at a time */
    size_t *first_boxes; /* per mesh */
    mt_dvec3 *deformed;
} mt_rest_walk;

typedef mt_status mt_instance_visitor(void *user, const mt_rest_instance *instance);

/* `visit` may be NULL. Afterwards the walk holds no memory. */
mt_status mt_scene_walk_at_rest(mt_rest_walk *walk, mt_instance_visitor *visit, void *user);

/* Call before going through an instance's corners or vertices. It fails once there have been so
 * many that a small file would keep the program busy for minutes. */
mt_status mt_rest_walk_spend(mt_rest_walk *walk, uint64_t steps);

#endif
