/* Joint i of the rig is node i, and morph i is the scene's morph weight i, so an animation means
 * the same to both. */
#include "scene/skeleton.h"

#include "base/text/text.h"

static mt_status name_joint(const mt_scene *scene, uint32_t node, mt_names *taken,
                            uint32_t *names) {
    char room[MT_NAME_ROOM];
    const char *name = mt_scene_joint_name(scene, node, room);
    return names[node] == MT_NONE ? mt_names_add_unique(taken, name, node, &names[node]) : MT_OK;
}

/* As in flattening, a skin's joints have first claim on a name that other nodes share. */
static mt_status add_joints(const mt_scene *scene, mt_names *taken, uint32_t *names,
                            const mt_context *context, mt_rig *rig) {
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        for (size_t j = 0; j < mt_count(scene->skins[i].joints); j++) {
            MT_TRY(name_joint(scene, scene->skins[i].joints[j], taken, names));
        }
    }
    const mt_place where = mt_in_file(scene->model->path);
    for (uint32_t i = 0; i < mt_count(scene->nodes); i++) {
        MT_TRY(name_joint(scene, i, taken, names));
        const char *name = names[i] < mt_count(taken->list) ? taken->list[names[i]] : "";
        MT_TRY(mt_rig_add_joint(rig, name, i, where, context));
        rig->joints[i].parent = scene->nodes[i].parent;
        rig->joints[i].rest = scene->nodes[i].rest;
        MT_TRY(scene->nodes[i].has_role ? mt_push(rig->roles, (mt_role){i, scene->nodes[i].role})
                                        : MT_OK);
    }
    return mt_rig_finish(rig, where, context);
}

static mt_status add_morphs(const mt_scene *scene, mt_rig *rig) {
    MT_TRY(mt_resize_zeroed(rig->morphs, mt_count(scene->morph_weights)));
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        const mt_scene_node *node = &scene->nodes[i];
        const mt_morph *morphs = node->mesh == MT_NONE ? NULL : scene->meshes[node->mesh].morphs;
        for (size_t j = 0; j < mt_count(morphs); j++) {
            const size_t place = node->first_morph + j;
            MT_TRY(mt_name_or_number(morphs[j].name, place, &rig->morphs[place].name));
        }
    }
    for (size_t i = 0; i < mt_count(rig->morphs); i++) {
        rig->morphs[i].rest_weight = scene->morph_weights[i];
        MT_TRY(rig->morphs[i].name ? MT_OK : mt_text_copy("", &rig->morphs[i].name));
    }
    return MT_OK;
}

void mt_scene_return_clips(mt_scene *scene, mt_rig *rig) {
    for (size_t i = 0; i < MT_MIN(mt_rig_animation_count(rig), mt_count(scene->clips)); i++) {
        mt_scene_clip *clip = &scene->clips[i];
        clip->animation = rig->animations[i];
        if (clip->had_no_name) {
            free(clip->animation.name);
            clip->animation.name = NULL;
        }
        rig->animations[i] = (mt_animation){0};
    }
    mt_rig_free(rig);
}

mt_status mt_scene_lend_clips(mt_scene *scene, const mt_context *context, mt_rig **rig) {
    MT_TRY(mt_rig_create(rig));
    mt_names taken = {0};
    uint32_t *names = NULL;
    MT_TRY(mt_resize_to_none(&names, mt_count(scene->nodes)));
    const mt_status status = add_joints(scene, &taken, names, context, *rig);
    mt_names_free(&taken);
    mt_release(names);
    MT_TRY(status);
    MT_TRY(add_morphs(scene, *rig));
    for (size_t i = 0; i < mt_count(scene->clips); i++) {
        mt_scene_clip *clip = &scene->clips[i];
        MT_TRY(mt_push((*rig)->animations, clip->animation));
        clip->had_no_name = !clip->animation.name;
        clip->animation = (mt_animation){0};
        MT_TRY(clip->had_no_name ? mt_name_or_number(NULL, i, &mt_last((*rig)->animations).name)
                                 : MT_OK);
    }
    return MT_OK;
}

mt_status mt_scene_take_skeleton(mt_scene *scene, const mt_context *context, mt_rig **rig) {
    if (scene->flat) {
        *rig = scene->model->rig;
        scene->model->rig = NULL;
        return MT_OK;
    }
    const mt_status status = mt_scene_lend_clips(scene, context, rig);
    if (status != MT_OK) {
        mt_rig_free(*rig);
        *rig = NULL;
    }
    return status;
}

static mt_status add_clip(mt_scene *scene, mt_rig *rig, const mt_clip *clip,
                          const mt_bind_options *options, const mt_context *context,
                          mt_bind_result *result) {
    MT_TRY(mt_reserve(scene->clips, mt_count(scene->clips) + 1));
    MT_TRY(mt_rig_add_clip(rig, clip, options, context, result));
    /* A scene has none of MMD's rules, so baking leaves only the easing curves to work out. */
    MT_TRY(mt_rig_make_plain(rig, mt_count(rig->animations) - 1, context));
    return mt_push(scene->clips, (mt_scene_clip){0});
}

mt_status mt_scene_add_clip(mt_scene *scene, const mt_clip *clip, const mt_bind_options *options,
                            const mt_context *context, mt_bind_result *result) {
    if (scene->flat) {
        return mt_model_add_clip(scene->model, clip, options, context, result);
    }
    mt_rig *rig;
    mt_status status = mt_scene_lend_clips(scene, context, &rig);
    if (status == MT_OK) {
        status = add_clip(scene, rig, clip, options, context, result);
    }
    mt_scene_return_clips(scene, rig);
    return status;
}

mt_status mt_scene_hold_in_place(mt_scene *scene, size_t animation, const mt_context *context) {
    if (scene->flat) {
        return mt_model_hold_in_place(scene->model, animation, context);
    }
    mt_rig *rig;
    mt_status status = mt_scene_lend_clips(scene, context, &rig);
    if (status == MT_OK) {
        status = mt_rig_hold_in_place(rig, animation, context);
    }
    mt_scene_return_clips(scene, rig);
    return status;
}
