/* Making, filling and freeing a scene. */
#include "scene/scene.h"

#include "base/text/json.h"
#include "base/text/text.h"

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

mt_status mt_scene_add_mesh(mt_scene *scene, const char *name) {
    MT_TRY(mt_push(scene->meshes, (mt_scene_mesh){0}));
    mt_scene_mesh *mesh = &mt_last(scene->meshes);
    MT_TRY(mt_model_create(scene->model->path, &mesh->geometry));
    mesh->geometry->uv_top_left = scene->model->uv_top_left;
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

static void clear_mesh(mt_scene_mesh *mesh) {
    for (size_t i = 0; i < mt_count(mesh->morphs); i++) {
        free(mesh->morphs[i].name);
    }
    mt_release(mesh->morphs);
    mt_model_free(mesh->geometry);
}

#define FREE_NAMED(list)                                                                           \
    for (size_t i = 0; i < mt_count(list); i++) {                                                  \
        free((list)[i].name);                                                                      \
        json_decref((list)[i].carried);                                                            \
    }                                                                                              \
    mt_release(list)

void mt_scene_free(mt_scene *scene) {
    if (!scene) {
        return;
    }
    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        clear_mesh(&scene->meshes[i]);
    }
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        mt_release(scene->skins[i].joints);
        mt_release(scene->skins[i].inverse_binds);
    }
    for (size_t i = 0; i < mt_count(scene->clips); i++) {
        mt_animation_clear(&scene->clips[i].animation);
        json_decref(scene->clips[i].carried);
    }
    FREE_NAMED(scene->nodes);
    FREE_NAMED(scene->meshes);
    FREE_NAMED(scene->skins);
    FREE_NAMED(scene->cameras);
    FREE_NAMED(scene->lights);
    mt_release(scene->clips);
    mt_release(scene->order);
    mt_release(scene->morph_weights);
    free(scene->name);
    free(scene->copyright);
    json_decref(scene->carried_document);
    json_decref(scene->carried_asset);
    json_decref(scene->carried_scene);
    json_decref(scene->other_scenes);
    mt_model_free(scene->model);
    free(scene);
}
