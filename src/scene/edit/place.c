/* Placing a tree. With L as the placement's linear part, each mesh is moved by L and each transform
 * M becomes L M inverse(L), so nodes gain no scale or mirror. The roots take the translation. */
#include "mesh/edit/place.h"

#include "base/text/json.h"
#include "scene/scene.h"

#include <meshtool/scene_edit.h>

static mt_dvec3 map_vector(const mt_axis_map *map, mt_dvec3 vector, double divisor) {
    double xyz[3];
    for (int axis = 0; axis < 3; axis++) {
        xyz[axis] = map->factors[axis] / divisor * mt_dvec3_axis(vector, map->sources[axis]) + 0.0;
    }
    return (mt_dvec3){xyz[0], xyz[1], xyz[2]};
}

/* Returns false if the result is too far out for floats. */
static bool conjugate(const mt_axis_map *map, bool is_root, mt_daffine *transform) {
    const mt_dvec3 axes[3] = {transform->x, transform->y, transform->z};
    const mt_dvec3 offset = {map->offsets[0], map->offsets[1], map->offsets[2]};
    const mt_dvec3 origin = map_vector(map, transform->origin, 1);
    *transform = (mt_daffine){map_vector(map, axes[map->sources[0]], map->factors[0]),
                              map_vector(map, axes[map->sources[1]], map->factors[1]),
                              map_vector(map, axes[map->sources[2]], map->factors[2]),
                              is_root ? mt_dvec3_add(origin, offset) : origin};
    return mt_fits_floats(transform->origin);
}

static bool place_transforms(mt_scene *scene, const mt_axis_map *map) {
    bool fits = true;
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        mt_scene_node *node = &scene->nodes[i];
        fits &= conjugate(map, node->parent == MT_NONE, &node->local);
        mt_dvec3_to_floats(node->local.origin, node->rest.translation);
        mt_place_part(map, MT_CHANNEL_ROTATION, false, node->rest.rotation);
        mt_place_part(map, MT_CHANNEL_SCALE, false, node->rest.scale);
    }
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        for (size_t k = 0; k < mt_count(scene->skins[i].inverse_binds); k++) {
            fits &= conjugate(map, false, &scene->skins[i].inverse_binds[k]);
        }
    }
    for (size_t i = 0; i < mt_count(scene->clips); i++) {
        mt_track *tracks = scene->clips[i].animation.tracks;
        for (mt_track *track = tracks; track != tracks + mt_count(tracks); track++) {
            if (track->channel != MT_CHANNEL_MORPH) {
                mt_place_track(map, scene->nodes[track->target].parent == MT_NONE, track);
                fits &= mt_floats_are_finite(track->values, mt_count(track->values));
            }
        }
    }
    return fits;
}

/* A light that moves away from what it lights gets brighter, so that the scene looks the same. */
static void scale_cameras_and_lights(mt_scene *scene, double scale) {
    for (size_t i = 0; i < mt_count(scene->cameras); i++) {
        mt_scene_camera *camera = &scene->cameras[i];
        camera->half_width *= scale;
        camera->half_height *= scale;
        camera->z_near *= scale;
        camera->z_far *= scale;
    }
    for (size_t i = 0; i < mt_count(scene->lights); i++) {
        mt_scene_light *light = &scene->lights[i];
        light->range *= scale;
        light->intensity *= light->type == MT_LIGHT_DIRECTIONAL ? 1 : scale * scale;
    }
}

/* Cameras and lights look down -Z with +Y up. Where those axes have moved, a child turns back. */
static mt_status turn_cameras_and_lights(mt_scene *scene, const mt_axis_map *map) {
    const double scale = fabs(map->factors[0]);
    mt_daffine turn = {.y = map_vector(map, (mt_dvec3){0, 1, 0}, scale),
                       .z = map_vector(map, (mt_dvec3){0, 0, 1}, scale)};
    turn.x = mt_dvec3_cross(turn.y, turn.z);
    const uint32_t count = mt_daffine_is_identity(&turn) ? 0 : (uint32_t)mt_count(scene->nodes);
    for (uint32_t i = 0; i < count; i++) {
        if (scene->nodes[i].camera == MT_NONE && scene->nodes[i].light == MT_NONE) {
            continue;
        }
        MT_TRY(mt_push(scene->order, (uint32_t)mt_count(scene->nodes)));
        MT_TRY(mt_scene_add_node(scene, NULL));
        mt_scene_node *parent = &scene->nodes[i];
        mt_scene_node *child = &mt_last(scene->nodes);
        child->parent = i;
        child->hidden = parent->hidden;
        child->local = turn;
        mt_transform_of_matrix(mt_daffine_matrix(&turn), &child->rest);
        child->camera = parent->camera;
        child->light = parent->light;
        parent->camera = parent->light = MT_NONE;
    }
    return MT_OK;
}

mt_status mt_scene_place(mt_scene *scene, const mt_placement *placement,
                         const mt_context *context) {
    if (scene->flat || !placement) {
        return mt_model_place(scene->model, placement, context);
    }
    mt_axis_map map;
    MT_TRY(mt_map_of_placement(placement, context, &map));
    if (placement->center) {
        mt_bounds bounds;
        MT_TRY(mt_scene_bounds(scene, context, &bounds));
        mt_map_center(&map, &bounds);
    }
    mt_placement linear = {.scale = placement->scale};
    memcpy(linear.axes, placement->axes, sizeof linear.axes);
    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        MT_TRY(mt_model_place(scene->meshes[i].geometry, &linear, context));
    }
    if (!place_transforms(scene, &map)) {
        return mt_fail(context, MT_E_OUT_OF_RANGE, mt_in_file(scene->model->path),
                       "the scale or translation takes the scene beyond the range of numbers");
    }
    if (json_object_get(scene->carried_document, "extensions")) {
        mt_note(context, MT_W_APPROXIMATED, mt_in_file(scene->model->path),
                "any lengths and directions in the file's extensions stay as they were");
    }
    scale_cameras_and_lights(scene, fabs(map.factors[0]));
    return turn_cameras_and_lights(scene, &map);
}
