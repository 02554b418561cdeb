/* A .meshbin's joints, morphs, clips and nodes. */
#include "formats/blob/records.h"

#include "buffers/index/deformers.h"
#include "scene/scene.h"

_Static_assert((int)MESHBIN_MORPH_WEIGHT == MT_CHANNEL_MORPH &&
                   (int)MESHBIN_CUBIC_SPLINE == MT_CUBIC_SPLINE,
               "the file stores the library's own values");

static mt_status add_joint(mt_records *out, const mt_joint *joint) {
    meshbin_joint record = {.parent = joint->parent};
    memcpy(record.translation, joint->rest.translation, sizeof record.translation);
    memcpy(record.rotation, joint->rest.rotation, sizeof record.rotation);
    memcpy(record.scale, joint->rest.scale, sizeof record.scale);
    memcpy(record.inverse_bind, joint->inverse_bind, sizeof record.inverse_bind);
    MT_TRY(mt_add_string(out, joint->name, &record.name));
    return mt_add_records(out, MESHBIN_JOINTS, &record, 1);
}

static mt_status add_joints(mt_records *out) {
    const mt_rig *rig = out->blob->job->model->rig;
    for (size_t i = 0; i < mt_rig_joint_count(rig); i++) {
        const mt_joint joint = mt_rig_placed_joint(rig, i);
        MT_TRY(mt_check_joint_fits(&joint, out->context));
        MT_TRY(add_joint(out, &joint));
    }
    return MT_OK;
}

/* `order` is an array with parents first. */
static mt_status add_order(mt_records *out, const uint32_t *order) {
    for (size_t rank = 0; rank < mt_count(order); rank++) {
        MT_TRY(mt_add_records(out, MESHBIN_ORDER, &(meshbin_order){order[rank], 0}, 1));
    }
    meshbin_order *records = (meshbin_order *)out->sections[MESHBIN_ORDER];
    for (uint32_t rank = 0; rank < mt_count(order); rank++) {
        records[order[rank]].rank = rank;
    }
    return MT_OK;
}

static mt_status add_floats(mt_records *out, const float *floats, uint32_t *first) {
    *first = mt_count(floats) > 0 ? mt_record_count(out, MESHBIN_FLOATS) : MESHBIN_NONE;
    return mt_add_records(out, MESHBIN_FLOATS, floats, mt_count(floats));
}

/* Each morph takes the next of the mesh's targets. */
static mt_status add_morphs(mt_records *out, const mt_morph *morphs) {
    const struct mt_deformers *deformers = out->blob->job->mesh->deformers;
    for (size_t i = 0; i < mt_count(morphs); i++) {
        const size_t number = mt_record_count(out, MESHBIN_MORPHS);
        const mt_morph_target target = deformers && number < mt_count(deformers->morph_targets)
                                           ? deformers->morph_targets[number]
                                           : (mt_morph_target){0};
        meshbin_morph record = {.default_weight = morphs[i].rest_weight,
                                .first_vertex = mt_record_count(out, MESHBIN_MORPH_VERTICES),
                                .vertex_count = (uint32_t)mt_count(target.elements)};
        MT_TRY(mt_add_string(out, morphs[i].name, &record.name));
        MT_TRY(mt_add_records(out, MESHBIN_MORPH_VERTICES, target.elements, record.vertex_count));
        MT_TRY(add_floats(out, target.positions, &record.positions));
        MT_TRY(add_floats(out, target.normals, &record.normals));
        MT_TRY(add_floats(out, target.tangents, &record.tangents));
        MT_TRY(add_floats(out, target.texcoords, &record.texcoords));
        MT_TRY(mt_add_records(out, MESHBIN_MORPHS, &record, 1));
    }
    return MT_OK;
}

/* A track shares the times of the one before it where it can. */
static mt_status add_clip(mt_records *out, const mt_animation *animation) {
    meshbin_clip clip = {.first_track = mt_record_count(out, MESHBIN_TRACKS),
                         .duration = (float)animation->duration};
    meshbin_track record = {0};
    const float *times = NULL;
    for (size_t i = 0; i < mt_count(animation->tracks); i++) {
        const mt_track *track = &animation->tracks[i];
        if (track->channel == MT_CHANNEL_MORPH && !(out->blob->keep & MT_KEEP_MORPHS)) {
            continue;
        }
        const size_t keys = mt_count(track->times);
        if (!times || keys != mt_count(times) ||
            memcmp((const void *)times, track->times, keys * sizeof *times) != 0) {
            times = track->times;
            MT_TRY(add_floats(out, times, &record.times));
        }
        record = (meshbin_track){track->target,  track->channel, track->interpolation,
                                 (uint32_t)keys, record.times,   0};
        MT_TRY(add_floats(out, track->values, &record.values));
        MT_TRY(mt_add_records(out, MESHBIN_TRACKS, &record, 1));
        clip.track_count++;
    }
    MT_TRY(mt_add_string(out, animation->name, &clip.name));
    return mt_add_records(out, MESHBIN_CLIPS, &clip, 1);
}

static mt_status add_plain_rig(mt_records *out, const mt_rig *rig) {
    MT_TRY(add_order(out, rig->order));
    if (out->blob->keep & MT_KEEP_MORPHS) {
        MT_TRY(add_morphs(out, rig->morphs));
        for (size_t i = 0; i < mt_count(rig->morphs); i++) {
            MT_TRY(mt_add_records(out, MESHBIN_MORPH_WEIGHTS, &rig->morphs[i].rest_weight, 1));
        }
    }
    for (size_t i = 0; out->blob->keep & MT_KEEP_CLIPS && i < mt_count(rig->animations); i++) {
        MT_TRY(add_clip(out, &rig->animations[i]));
    }
    return MT_OK;
}

static mt_status add_meshes(mt_records *out, const mt_blob_tree *tree) {
    for (size_t i = 0; i < mt_count(tree->meshes); i++) {
        const mt_scene_mesh *mesh = &tree->scene->meshes[i];
        meshbin_mesh record = tree->meshes[i];
        record.first_morph = mt_record_count(out, MESHBIN_MORPHS);
        MT_TRY(out->blob->keep & MT_KEEP_MORPHS ? add_morphs(out, mesh->morphs) : MT_OK);
        record.morph_count = mt_record_count(out, MESHBIN_MORPHS) - record.first_morph;
        MT_TRY(mt_add_string(out, mesh->name, &record.name));
        MT_TRY(mt_add_records(out, MESHBIN_MESHES, &record, 1));
    }
    return MT_OK;
}

static mt_status add_nodes(mt_records *out, const mt_scene *scene) {
    const bool has_morphs = out->blob->keep & MT_KEEP_MORPHS;
    uint64_t sheared = 0;
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        const mt_scene_node *node = &scene->nodes[i];
        meshbin_node record = {
            .parent = node->parent,
            .mesh = node->mesh,
            .skin = node->skin,
            .first_weight = has_morphs && node->mesh != MT_NONE ? node->first_morph : 0,
            .flags = (node->hidden ? MESHBIN_HIDDEN : 0) | (node->is_joint ? MESHBIN_BONE : 0)};
        memcpy(record.translation, node->rest.translation, sizeof record.translation);
        memcpy(record.rotation, node->rest.rotation, sizeof record.rotation);
        memcpy(record.scale, node->rest.scale, sizeof record.scale);
        sheared += node->sheared;
        MT_TRY(mt_add_string(out, node->name, &record.name));
        MT_TRY(mt_add_records(out, MESHBIN_NODES, &record, 1));
    }
    if (sheared > 0) {
        mt_warn_times(out->context, MT_W_APPROXIMATED, mt_in_file(out->blob->job->path), sheared,
                      "a node's transform has shear, which is left out");
    }
    MT_TRY(mt_add_records(out, MESHBIN_MORPH_WEIGHTS, scene->morph_weights,
                          has_morphs ? mt_count(scene->morph_weights) : 0));
    return add_order(out, scene->order);
}

static mt_status add_skin(mt_records *out, const mt_scene_skin *skin) {
    meshbin_skin record = {.first_joint = mt_record_count(out, MESHBIN_SKIN_JOINTS),
                           .joint_count = (uint32_t)mt_count(skin->joints)};
    for (size_t i = 0; i < mt_count(skin->joints); i++) {
        meshbin_skin_joint joint = {.node = skin->joints[i]};
        mt_mat4_store(joint.inverse_bind, mt_daffine_matrix(&skin->inverse_binds[i]));
        MT_TRY(mt_add_records(out, MESHBIN_SKIN_JOINTS, &joint, 1));
    }
    MT_TRY(mt_add_string(out, skin->name, &record.name));
    return mt_add_records(out, MESHBIN_SKINS, &record, 1);
}

static mt_status add_tree(mt_records *out, const mt_blob_tree *tree) {
    const mt_scene *scene = tree->scene;
    MT_TRY(add_meshes(out, tree));
    MT_TRY(add_nodes(out, scene));
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        MT_TRY(add_skin(out, &scene->skins[i]));
    }
    for (size_t i = 0; out->blob->keep & MT_KEEP_CLIPS && i < mt_count(scene->clips); i++) {
        MT_TRY(add_clip(out, &scene->clips[i].animation));
    }
    return MT_OK;
}

mt_status mt_add_rig_records(mt_records *out) {
    if (out->blob->tree) {
        return add_tree(out, out->blob->tree);
    }
    MT_TRY(add_joints(out));
    const mt_rig *rig = out->blob->job->model->rig;
    if (!rig || !(out->blob->keep & MT_KEEP_RIG)) {
        return MT_OK;
    }
    mt_rig *plain;
    MT_TRY(mt_rig_copy_for_export(rig, out->context, &plain));
    const mt_status status = add_plain_rig(out, plain);
    mt_rig_free(plain);
    return status;
}
