/* Where a scene's nodes and vertices are at rest, without flattening it. */
#include "scene/rest.h"

#include "mesh/bounds.h"

#define MAX_STEPS (UINT64_C(1) << 32)

enum { BOX_CORNERS = 512 };

mt_status mt_scene_world_transforms(const mt_scene *scene, mt_daffine **worlds) {
    MT_TRY(mt_resize(*worlds, mt_count(scene->nodes)));
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        const mt_scene_node *node = &scene->nodes[scene->order[i]];
        (*worlds)[scene->order[i]] =
            node->parent == MT_NONE ? node->local
                                    : mt_daffine_product(&(*worlds)[node->parent], &node->local);
    }
    return MT_OK;
}

mt_status mt_rest_walk_spend(mt_rest_walk *walk, uint64_t steps) {
    walk->steps += steps;
    return walk->steps <= MAX_STEPS
               ? MT_OK
               : mt_fail(walk->context, MT_E_TOO_LARGE, mt_in_file(walk->scene->model->path),
                         "the scene's instances have too many vertices to measure");
}

static bool is_morphed(const mt_scene *scene, const mt_scene_node *node) {
    for (size_t i = 0; i < mt_count(scene->meshes[node->mesh].morphs); i++) {
        if (scene->morph_weights[node->first_morph + i] != 0) {
            return true;
        }
    }
    return false;
}

static mt_status apply_morphs(mt_rest_walk *walk, const mt_scene_node *node) {
    const mt_morph_target *targets = walk->scene->meshes[node->mesh].geometry->morph_targets;
    for (size_t t = 0; t < mt_count(targets); t++) {
        const double weight = walk->scene->morph_weights[node->first_morph + t];
        const size_t count = weight != 0 ? mt_count(targets[t].positions) / 3 : 0;
        MT_TRY(mt_rest_walk_spend(walk, count));
        for (size_t i = 0; i < count; i++) {
            mt_dvec3 *position = &walk->deformed[targets[t].elements[i]];
            const mt_dvec3 delta = mt_dvec3_of_floats(targets[t].positions + 3 * i);
            *position = mt_dvec3_add(*position, mt_dvec3_scale(delta, weight));
        }
    }
    return MT_OK;
}

static void apply_skin(mt_rest_walk *walk, const mt_scene_skin *skin,
                       const mt_weight_table *weights) {
    for (size_t i = 0; weights->joints && i < mt_weight_row_count(weights); i++) {
        const mt_influences row = mt_influences_at(weights, i);
        mt_dvec3 sum = {0, 0, 0};
        double total = 0;
        for (uint32_t k = 0; k < row.count; k++) {
            const mt_dvec3 bound =
                mt_daffine_point(&skin->inverse_binds[row.joints[k]], walk->deformed[i]);
            const mt_dvec3 moved =
                mt_daffine_point(&walk->worlds[skin->joints[row.joints[k]]], bound);
            sum = mt_dvec3_add(sum, mt_dvec3_scale(moved, row.weights[k]));
            total += row.weights[k];
        }
        if (total > 0) {
            walk->deformed[i] = mt_dvec3_scale(sum, 1 / total);
        }
    }
}

static mt_status place_instance(mt_rest_walk *walk, uint32_t index, mt_rest_instance *instance) {
    const mt_scene *scene = walk->scene;
    const mt_scene_node *node = &scene->nodes[index];
    const mt_model *geometry = scene->meshes[node->mesh].geometry;
    *instance = (mt_rest_instance){index, geometry, geometry->positions, walk->worlds[index]};
    if (node->skin == MT_NONE && !is_morphed(scene, node)) {
        return MT_OK;
    }
    MT_TRY(mt_rest_walk_spend(walk,
                              mt_count(geometry->positions) + mt_count(geometry->weights.joints)));
    mt_truncate(walk->deformed, 0);
    MT_TRY(mt_append_all(walk->deformed, geometry->positions));
    instance->positions = walk->deformed;
    MT_TRY(apply_morphs(walk, node));
    if (node->skin != MT_NONE) {
        apply_skin(walk, &scene->skins[node->skin], &geometry->weights);
        instance->map = MT_DAFFINE_IDENTITY;
    }
    return MT_OK;
}

static bool contains_box(const mt_bounds *bounds, const mt_bounds *box, const mt_daffine *map) {
    bool inside = true;
    for (int corner = 0; corner < 8; corner++) {
        const mt_dvec3 point =
            mt_daffine_point(map, (mt_dvec3){(corner & 1 ? box->max : box->min)[0],
                                             (corner & 2 ? box->max : box->min)[1],
                                             (corner & 4 ? box->max : box->min)[2]});
        for (int axis = 0; axis < 3; axis++) {
            const double value = mt_dvec3_axis(point, axis);
            inside &= value >= bounds->min[axis] && value <= bounds->max[axis];
        }
    }
    return inside;
}

static mt_status add_corners(mt_rest_walk *walk, const mt_rest_instance *instance, size_t begin,
                             size_t end, size_t step) {
    MT_TRY(mt_rest_walk_spend(walk, (end - begin) / step));
    mt_bounds bounds = walk->has_bounds ? walk->bounds : MT_EMPTY_BOUNDS;
    for (size_t i = begin; i < end; i += step) {
        const uint32_t position = instance->geometry->corner_positions[i];
        const mt_dvec3 point = mt_daffine_point(&instance->map, instance->positions[position]);
        if (!mt_fits_floats(point)) {
            return mt_fail(walk->context, MT_E_BAD_POSITION, mt_in_file(walk->scene->model->path),
                           "nodes[%u]: moves a vertex beyond the range of a float", instance->node);
        }
        mt_bounds_add(&bounds, point);
    }
    walk->bounds = bounds;
    walk->has_bounds = true;
    return MT_OK;
}

/* A sample of the corners gives nearly the whole bounds, and most boxes then lie within them. */
static mt_status widen_bounds(mt_rest_walk *walk, const mt_rest_instance *instance) {
    const size_t count = instance->positions ? mt_count(instance->geometry->corner_positions) : 0;
    const bool rigid = instance->positions == instance->geometry->positions;
    size_t box = walk->first_boxes[walk->scene->nodes[instance->node].mesh];
    MT_TRY(count > 0 ? add_corners(walk, instance, 0, count, BOX_CORNERS) : MT_OK);
    for (size_t first = 0; first < count; first += BOX_CORNERS, box++) {
        if (!rigid || !contains_box(&walk->bounds, &walk->boxes[box], &instance->map)) {
            MT_TRY(add_corners(walk, instance, first, MT_MIN(first + BOX_CORNERS, count), 1));
        }
    }
    return MT_OK;
}

static mt_status add_boxes(mt_rest_walk *walk, const mt_model *geometry) {
    MT_TRY(mt_push(walk->first_boxes, mt_count(walk->boxes)));
    for (size_t i = 0; i < mt_count(geometry->corner_positions); i++) {
        MT_TRY(i % BOX_CORNERS == 0 ? mt_push(walk->boxes, MT_EMPTY_BOUNDS) : MT_OK);
        mt_bounds_add(&mt_last(walk->boxes), geometry->positions[geometry->corner_positions[i]]);
    }
    return MT_OK;
}

static mt_status visit_instances(mt_rest_walk *walk, mt_instance_visitor *visit, void *user) {
    const mt_scene *scene = walk->scene;
    MT_TRY(mt_scene_world_transforms(scene, &walk->worlds));

    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        MT_TRY(add_boxes(walk, scene->meshes[i].geometry));
    }
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        if (mt_node_shows_mesh(&scene->nodes[scene->order[i]])) {
            mt_rest_instance instance;
            MT_TRY(place_instance(walk, scene->order[i], &instance));
            MT_TRY(widen_bounds(walk, &instance));
            MT_TRY(visit ? visit(user, &instance) : MT_OK);
        }
    }
    return MT_OK;
}

mt_status mt_scene_walk_at_rest(mt_rest_walk *walk, mt_instance_visitor *visit, void *user) {
    const mt_status status = visit_instances(walk, visit, user);
    mt_release(walk->worlds);
    mt_release(walk->boxes);
    mt_release(walk->first_boxes);
    mt_release(walk->deformed);
    return status;
}

mt_status mt_scene_bounds(const mt_scene *scene, const mt_context *context, mt_bounds *bounds) {
    mt_rest_walk walk = {.scene = scene, .context = context};
    MT_TRY(mt_scene_walk_at_rest(&walk, NULL, NULL));
    *bounds = scene->flat ? mt_model_bounds(scene->model) : walk.bounds;
    return MT_OK;
}
