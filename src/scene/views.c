/* What a program may see of a scene. A flat one shows as one node with one mesh. */
#include "scene/scene.h"

bool mt_scene_has_tree(const mt_scene *scene) {
    return !scene->flat;
}

const mt_model *mt_scene_model(const mt_scene *scene) {
    return scene->model;
}

const char *mt_scene_copyright(const mt_scene *scene) {
    return scene->copyright;
}

mt_scene_counts mt_scene_count(const mt_scene *scene) {
    if (scene->flat) {
        const size_t clips = mt_rig_animation_count(scene->model->rig);
        return (mt_scene_counts){.nodes = 1, .meshes = 1, .clips = clips};
    }
    return (mt_scene_counts){mt_count(scene->nodes),  mt_count(scene->meshes),
                             mt_count(scene->skins),  mt_count(scene->cameras),
                             mt_count(scene->lights), mt_count(scene->clips)};
}

mt_node_info mt_scene_node_at(const mt_scene *scene, size_t node) {
    if (scene->flat) {
        return (mt_node_info){.parent = MT_NONE,
                              .transform = MT_IDENTITY_TRANSFORM,
                              .mesh = 0,
                              .skin = MT_NONE,
                              .camera = MT_NONE,
                              .light = MT_NONE};
    }
    const mt_scene_node *found = &scene->nodes[node];
    return (mt_node_info){found->name, found->parent, found->rest,  found->mesh,
                          found->skin, found->camera, found->light, found->hidden};
}

mt_mesh_info mt_scene_mesh_at(const mt_scene *scene, size_t mesh) {
    const mt_model *geometry = scene->flat ? scene->model : scene->meshes[mesh].geometry;
    return (mt_mesh_info){scene->flat ? NULL : scene->meshes[mesh].name,
                          mt_count(geometry->positions), mt_face_count(geometry),
                          mt_count(geometry->morph_targets)};
}

mt_clip_summary mt_scene_clip_at(const mt_scene *scene, size_t clip) {
    const mt_animation *animation =
        scene->flat ? &scene->model->rig->animations[clip] : &scene->clips[clip].animation;
    return (mt_clip_summary){animation->name, animation->duration};
}

const mt_scene_camera *mt_scene_camera_at(const mt_scene *scene, size_t camera) {
    return &scene->cameras[camera];
}

const mt_scene_light *mt_scene_light_at(const mt_scene *scene, size_t light) {
    return &scene->lights[light];
}
