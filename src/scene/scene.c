/* Making, filling and freeing a scene. */
#include "scene/scene.h"

#include "base/text/json.h"
#include "base/text/text.h"
#include "rig/parents.h"
#include <stdio.h>

mt_status mt_scene_of_model(mt_model *model, mt_scene **scene) {
    *scene = malloc(sizeof **scene);
    if (!*scene) {
        mt_model_free(model);
        return MT_OUT_OF_MEMORY;
    }
    **scene = (mt_scene){.model = model, .flat = true};
    return MT_OK;
}

mt_status mt_scene_create(const char *path, mt_scene **scene) {
    *scene = NULL;
    mt_model *model;
    MT_TRY(mt_model_create(path, &model));
    MT_TRY(mt_scene_of_model(model, scene));
    (*scene)->flat = false;
    return MT_OK;
}

mt_status mt_scene_add_node(mt_scene *scene, const char *name) {
    MT_TRY(mt_push(scene->nodes, (mt_scene_node){.parent = MT_NONE,
                                                 .rest = MT_IDENTITY_TRANSFORM,
                                                 .local = MT_DAFFINE_IDENTITY,
                                                 .mesh = MT_NONE,
                                                 .skin = MT_NONE,
                                                 .camera = MT_NONE,
                                                 .light = MT_NONE}));
    return mt_text_copy(name, &mt_last(scene->nodes).name);
}

const char *mt_scene_joint_name(const mt_scene *scene, uint32_t node, char room[MT_NAME_ROOM]) {
    snprintf(room, MT_NAME_ROOM, "node%u", node);
    return scene->nodes[node].name ? scene->nodes[node].name : room;
}

const char *mt_scene_object_name(const mt_scene *scene, uint32_t node, char room[MT_NAME_ROOM]) {
    const char *of_mesh = scene->meshes[scene->nodes[node].mesh].name;
    return of_mesh && !scene->nodes[node].name ? of_mesh : mt_scene_joint_name(scene, node, room);
}

mt_status mt_name_or_number(const char *given, size_t place, char **name) {
    return mt_allocated(*name = given && given[0] ? strdup(given) : mt_text_format("%zu", place));
}

bool mt_scene_node_set_parts(mt_scene_node *node, const double translation[3],
                             const double rotation[4], const double scale[3]) {
    const double *q = rotation;
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length == 0) {
        return false;
    }
    double unit[4];
    for (int i = 0; i < 4; i++) {
        unit[i] = q[i] / length;
        node->rest.rotation[i] = (float)unit[i];
    }
    for (int i = 0; i < 3; i++) {
        node->rest.translation[i] = (float)translation[i];
        node->rest.scale[i] = (float)scale[i];
    }
    node->local = mt_daffine_of_parts(translation, unit, scale);
    node->sheared = false;
    return true;
}

bool mt_scene_node_set_matrix(mt_scene_node *node, const mt_daffine *local) {
    node->local = *local;
    node->sheared = !mt_transform_of_matrix(mt_daffine_matrix(local), &node->rest);
    return mt_floats_are_finite(node->rest.scale, 3) &&
           mt_floats_are_finite(node->rest.translation, 3);
}

mt_status mt_scene_add_mesh(mt_scene *scene, const char *name) {
    MT_TRY(mt_push(scene->meshes, (mt_scene_mesh){0}));
    mt_scene_mesh *mesh = &mt_last(scene->meshes);
    MT_TRY(mt_model_create(scene->model->path, &mesh->geometry));
    mesh->geometry->uv_top_left = scene->model->uv_top_left;
    mesh->geometry->split_at_seams = scene->model->split_at_seams;
    mesh->geometry->linear_colors = scene->model->linear_colors;
    return mt_text_copy(name, &mesh->name);
}

mt_status mt_scene_attach_mesh(mt_scene *scene, uint32_t node, uint32_t mesh) {
    scene->nodes[node].mesh = mesh;
    scene->nodes[node].first_morph = (uint32_t)mt_count(scene->morph_weights);
    const mt_morph *morphs = scene->meshes[mesh].morphs;
    for (size_t i = 0; i < mt_count(morphs); i++) {
        MT_TRY(mt_push(scene->morph_weights, morphs[i].rest_weight));
    }
    return MT_OK;
}

/* Meshes are flattened in this order, which must not change when the same tree is written with
 * lists of children and read back. */
static mt_status order_depth_first(mt_scene *scene) {
    struct {
        uint32_t size;   /* of its subtree */
        uint32_t filled; /* by the subtrees of its children so far */
        uint32_t place;
    } *spans = NULL;
    const size_t count = mt_count(scene->nodes);
    MT_TRY(mt_resize_zeroed(spans, count));
    for (size_t i = count; i-- > 0;) {
        const uint32_t node = scene->order[i], parent = scene->nodes[node].parent;
        spans[node].size++;
        if (parent != MT_NONE) {
            spans[parent].size += spans[node].size;
        }
    }
    uint32_t filled_by_roots = 0;
    for (size_t node = 0; node < count; node++) {
        const uint32_t parent = scene->nodes[node].parent;
        uint32_t *filled = parent == MT_NONE ? &filled_by_roots : &spans[parent].filled;
        spans[node].place = *filled;
        *filled += spans[node].size;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t node = scene->order[i], parent = scene->nodes[node].parent;
        spans[node].place += parent == MT_NONE ? 0 : spans[parent].place + 1;
    }
    for (uint32_t node = 0; node < count; node++) {
        scene->order[spans[node].place] = node;
    }
    mt_release(spans);
    return MT_OK;
}

mt_status mt_scene_finish(mt_scene *scene, const mt_context *context) {
    const size_t count = mt_count(scene->nodes);
    if (mt_count(scene->order) == count) {
        return MT_OK;
    }
    uint32_t cyclic;
    MT_TRY(mt_order_parents_first(&scene->nodes->parent, sizeof *scene->nodes, count, &scene->order,
                                  &cyclic));
    if (cyclic != MT_NONE) {
        mt_release(scene->order);
        return mt_fail(context, MT_E_BAD_REFERENCE, mt_in_file(scene->model->path),
                       "nodes[%u]: is its own ancestor", cyclic);
    }
    return order_depth_first(scene);
}

void mt_scene_mesh_clear(mt_scene_mesh *mesh) {
    for (size_t i = 0; i < mt_count(mesh->carried_by_object); i++) {
        json_decref(mesh->carried_by_object[i]);
    }
    mt_release(mesh->carried_by_object);
    mt_morphs_clear(&mesh->morphs);
    mt_model_free(mesh->geometry);
    mesh->geometry = NULL;
}

void mt_scene_free(mt_scene *scene) {
    if (!scene) {
        return;
    }
    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        mt_scene_mesh_clear(&scene->meshes[i]);
    }
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        mt_release(scene->skins[i].joints);
        mt_release(scene->skins[i].inverse_binds);
    }
    for (size_t i = 0; i < mt_count(scene->clips); i++) {
        mt_animation_clear(&scene->clips[i].animation);
        json_decref(scene->clips[i].carried);
    }
    MT_FREE_NAMED(scene->nodes);
    MT_FREE_NAMED(scene->meshes);
    MT_FREE_NAMED(scene->skins);
    MT_FREE_NAMED(scene->cameras);
    MT_FREE_NAMED(scene->lights);
    mt_release(scene->clips);
    mt_release(scene->order);
    mt_release(scene->morph_weights);
    free(scene->name);
    free(scene->copyright);
    free(scene->uninterpreted);
    json_decref(scene->carried_document);
    json_decref(scene->carried_asset);
    json_decref(scene->carried_scene);
    json_decref(scene->extensions_required);
    json_decref(scene->other_scenes);
    mt_model_free(scene->model);
    free(scene);
}
