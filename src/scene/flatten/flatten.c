/* Bakes a scene's instances into one model, with one rig. */
#include "mesh/bounds.h"
#include "scene/flatten/flattening.h"
#include "scene/rest.h"

/* What even the smallest file may expand to. */
enum { BASE_ALLOWANCE = 1 << 25 };

static mt_status place_nodes(mt_flattening *state) {
    const mt_scene *scene = state->scene;
    MT_TRY(mt_scene_world_transforms(scene, &state->worlds));
    MT_TRY(mt_resize(state->nodes, mt_count(scene->nodes)));
    MT_TRY(mt_resize_zeroed(state->uses, mt_count(scene->meshes)));
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        const uint32_t index = scene->order[i];
        const mt_scene_node *node = &scene->nodes[index];
        const float *scale = node->rest.scale;
        const bool above = node->parent != MT_NONE && state->nodes[node->parent].mirrored;
        state->nodes[index] = (mt_flat_node){
            .mirrored = (scale[0] < 0) ^ (scale[1] < 0) ^ (scale[2] < 0) ^ above,
            .joint = MT_NONE,
            .to_bind = state->worlds[index],
            .mesh_joint = MT_NONE,
        };
        if (mt_node_shows_mesh(node)) {
            MT_TRY(mt_push(state->instances, index));
            state->uses[node->mesh]++;
        }
    }
    return MT_OK;
}

/* Instance i is object i. */
static mt_status name_objects(mt_flattening *state) {
    for (size_t i = 0; i < mt_count(state->instances); i++) {
        const uint32_t index = state->instances[i];
        char room[MT_NAME_ROOM];
        const char *name = mt_scene_object_name(state->scene, index, room);
        uint32_t object;
        MT_TRY(mt_flattening_spend(state, strlen(name)));
        MT_TRY(mt_names_add_unique(&state->model->objects, name, index, &object));
    }
    return MT_OK;
}

/* Transformed positions go back to floats, unless the model is so far from the origin, for its
 * size, that it needs the doubles. */
static void narrow_positions(mt_model *model) {
    bool exact = true;
    for (size_t i = 0; exact && i < mt_count(model->positions); i++) {
        const mt_dvec3 p = model->positions[i];
        exact = mt_dvec3_is_zero(mt_dvec3_sub(p, mt_dvec3_narrowed(p)));
    }
    model->float_positions = exact;
    if (exact) {
        return;
    }
    const mt_bounds bounds = mt_model_bounds(model);
    model->float_positions = mt_scene_narrows(&bounds);
    for (size_t i = 0; model->float_positions && i < mt_count(model->positions); i++) {
        model->positions[i] = mt_dvec3_narrowed(model->positions[i]);
    }
}

bool mt_scene_narrows(const mt_bounds *bounds) {
    static const double max_distance_in_sizes = 16;

    return mt_bounds_reach(*bounds) <= max_distance_in_sizes * mt_bounds_longest_side(*bounds);
}

static void warn_of_losses(const mt_flattening *state) {
    const mt_scene *scene = state->scene;
    bool hidden = false, sheared = false;
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        hidden |= scene->nodes[i].hidden && scene->nodes[i].mesh != MT_NONE;
        sheared |= scene->nodes[i].sheared && state->nodes[i].joint != MT_NONE;
    }
    const char *extensions = scene->uninterpreted ? scene->uninterpreted : "";
    if (extensions[0] || hidden || sheared) {
        mt_warn(state->context, MT_W_IGNORED_DATA, state->place, "not read: %s%s%s%s%s", extensions,
                extensions[0] && hidden ? ", " : "",
                hidden ? "meshes outside the default scene" : "",
                (extensions[0] || hidden) && sheared ? ", " : "",
                sheared ? "shear in a joint's matrix" : "");
    }
}

static mt_status flatten_tree(mt_flattening *state, bool with_geometry) {
    MT_TRY(place_nodes(state));
    MT_TRY(with_geometry ? mt_flatten_plan_geometry(state) : MT_OK);
    MT_TRY(mt_flatten_rig(state));
    MT_TRY(name_objects(state));
    for (uint32_t i = 0; with_geometry && i < mt_count(state->instances); i++) {
        MT_TRY(mt_flatten_add_instance(state, state->instances[i], i));
    }
    narrow_positions(state->model);
    warn_of_losses(state);
    return MT_OK;
}

static mt_status take_model(mt_scene *scene, bool with_geometry, const mt_context *context,
                            mt_model **model) {
    mt_flattening state = {
        .scene = scene,
        .model = scene->model,
        .context = context,
        .place = mt_in_file(scene->model->path),
        .allowance = scene->source_size > 0
                         ? BASE_ALLOWANCE + scene->source_size * MT_FLAT_NUMBERS_PER_BYTE
                         : MT_MAX_ELEMENTS / 4,
    };
    const mt_status status = scene->flat ? MT_OK : flatten_tree(&state, with_geometry);
    *model = NULL;
    if (status == MT_OK) {
        *model = scene->model;
        scene->model = NULL;
    }
    for (size_t i = 0; i < mt_count(state.skin_joints); i++) {
        mt_release(state.skin_joints[i]);
    }
    mt_release(state.skin_joints);
    mt_release(state.nodes);
    mt_release(state.worlds);
    mt_release(state.instances);
    mt_release(state.uses);
    mt_release(state.mirroring_joints);
    mt_scene_free(scene);
    return status;
}

mt_status mt_scene_flatten(mt_scene *scene, const mt_context *context, mt_model **model) {
    return take_model(scene, true, context, model);
}

mt_status mt_scene_outline(mt_scene *scene, const mt_context *context, mt_model **model) {
    return take_model(scene, false, context, model);
}
