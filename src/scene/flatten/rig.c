/* Gives the model a rig: joints, the morphs of every instance, and clips that move those. */
#include "scene/flatten/flattening.h"

/* What a morph costs from the allowance, beside its name. */
enum { MORPH_COST = 64 };

/* Gives each skin that is used an empty list. Without a mesh, the skins are all there is to see. */
static mt_status find_what_moves(mt_flattening *state, bool *moves) {
    const mt_scene *scene = state->scene;
    *moves = mt_count(scene->clips) > 0;
    MT_TRY(mt_resize_zeroed(state->skin_joints, mt_count(scene->skins)));
    for (size_t i = 0; mt_count(state->instances) == 0 && i < mt_count(scene->skins); i++) {
        MT_TRY(mt_reserve(state->skin_joints[i], 1));
        *moves = true;
    }
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        const mt_scene_node *node = &scene->nodes[i];
        *moves |= node->is_joint && !node->hidden;
        if (mt_node_shows_mesh(node)) {
            MT_TRY(node->skin != MT_NONE ? mt_reserve(state->skin_joints[node->skin], 1) : MT_OK);
            *moves |= node->skin != MT_NONE || mt_count(scene->meshes[node->mesh].morphs) > 0;
        }
    }
    return MT_OK;
}

static bool is_tiny(const mt_transform *transform) {
    return glms_vec3_min(glms_vec3_abs(mt_vec3_load(transform->scale))) < 0.25F;
}

static void mark_animated_nodes(mt_flattening *state) {
    const mt_scene *scene = state->scene;
    for (size_t i = 0; i < mt_count(scene->clips); i++) {
        const mt_track *tracks = scene->clips[i].animation.tracks;
        for (size_t t = 0; t < mt_count(tracks); t++) {
            if (tracks[t].channel != MT_CHANNEL_MORPH) {
                mt_flat_node *node = &state->nodes[tracks[t].target];
                node->animated = true;
                node->starts_tiny |= tracks[t].channel == MT_CHANNEL_SCALE &&
                                     is_tiny(&scene->nodes[tracks[t].target].rest);
            }
        }
    }
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        const uint32_t parent = scene->nodes[scene->order[i]].parent;
        state->nodes[scene->order[i]].starts_tiny |=
            parent != MT_NONE && state->nodes[parent].starts_tiny;
    }
}

/* `rig_morphs` gets the rig's morph for each of the instance's weights in the scene. */
static mt_status add_morphs(mt_flattening *state, uint32_t index, uint32_t *rig_morphs) {
    mt_rig *rig = state->model->rig;
    const mt_scene_node *node = &state->scene->nodes[index];
    const mt_morph *morphs = state->scene->meshes[node->mesh].morphs;
    state->nodes[index].first_morph = (uint32_t)mt_count(rig->morphs);
    for (size_t i = 0; i < mt_count(morphs); i++) {
        const size_t place = mt_count(rig->morphs);
        const float weight = state->scene->morph_weights[node->first_morph + i];
        rig_morphs[node->first_morph + i] = (uint32_t)place;
        MT_TRY(
            mt_flattening_spend(state, MORPH_COST + (morphs[i].name ? strlen(morphs[i].name) : 0)));
        MT_TRY(mt_push(state->model->morph_targets, (mt_morph_target){0}));
        MT_TRY(mt_push(rig->morphs, (mt_morph){.rest_weight = weight}));
        MT_TRY(mt_name_or_number(morphs[i].name, place, &rig->morphs[place].name));
    }
    return MT_OK;
}

/* Tracks of what the scene does not show stay behind. */
static mt_status move_clip(mt_flattening *state, mt_animation *clip, const uint32_t *rig_morphs) {
    mt_rig *rig = state->model->rig;
    MT_TRY(mt_push(rig->animations, (mt_animation){.duration = clip->duration}));
    mt_animation *animation = &mt_last(rig->animations);
    MT_TRY(mt_name_or_number(clip->name, mt_count(rig->animations) - 1, &animation->name));
    for (size_t i = 0; i < mt_count(clip->tracks); i++) {
        mt_track track = clip->tracks[i];
        track.target = track.channel == MT_CHANNEL_MORPH ? rig_morphs[track.target]
                                                         : state->nodes[track.target].joint;
        if (track.target != MT_NONE) {
            MT_TRY(mt_push(animation->tracks, track));
            clip->tracks[i] = (mt_track){0};
        }
    }
    return MT_OK;
}

static mt_status fill_rig(mt_flattening *state, uint32_t *rig_morphs) {

    MT_TRY(mt_rig_create(&state->model->rig));
    mark_animated_nodes(state);
    for (size_t i = 0; i < mt_count(state->instances); i++) {
        MT_TRY(add_morphs(state, state->instances[i], rig_morphs));
    }
    MT_TRY(mt_flatten_joints(state));
    for (size_t i = 0; i < mt_count(state->scene->clips); i++) {
        MT_TRY(move_clip(state, &state->scene->clips[i].animation, rig_morphs));
    }
    return MT_OK;
}

mt_status mt_flatten_rig(mt_flattening *state) {
    bool moves;
    MT_TRY(find_what_moves(state, &moves));
    if (!moves) {
        return MT_OK;
    }
    uint32_t *rig_morphs = NULL;
    MT_TRY(mt_resize_to_none(&rig_morphs, mt_count(state->scene->morph_weights)));
    const mt_status status = fill_rig(state, rig_morphs);
    mt_release(rig_morphs);
    return status;
}
