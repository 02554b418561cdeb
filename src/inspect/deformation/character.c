#include "inspect/deformation/character.h"

#include "base/math/segment.h"
#include "mesh/bounds.h"
#include "rig/rig.h"

#include <stdio.h>

/* A joint with more children than this is a scene's root and no bone, so it is near everything. */
enum { MOST_CHILDREN = 64 };

static mt_joint_pose take_apart(const float *matrix) {
    mt_joint_pose joint = {.matrix = mt_mat4_load(matrix)};
    joint.turn = glms_mat4_pick3(joint.matrix);
    joint.scale = sqrtf(mt_turn_gap(&joint.turn, &(mat3s){0}) / 3);
    if (joint.scale > 0) {
        joint.turn = glms_mat3_scale(joint.turn, 1 / joint.scale);
        const float volume = glms_mat3_det(joint.turn);
        joint.turn = volume < 0 ? glms_mat3_scale(joint.turn, -1) : joint.turn;
        joint.volume = fabsf(volume);
    }
    return joint;
}

static mt_dvec3 carried(const mt_joint_pose *joint, vec3s point) {
    return mt_dvec3_of_floats(glms_mat4_mulv3(joint->matrix, point, 1).raw);
}

static mt_status find_bones(mt_character *character) {
    const mt_rig *rig = character->model->rig;
    const size_t count = mt_rig_joint_count(rig);
    MT_TRY(mt_resize_zeroed(character->bones, count));
    MT_TRY(mt_resize(character->joints, count));
    uint32_t *parents = NULL;
    MT_TRY(mt_resize(parents, count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t joint = rig->order[i];
        const mt_joint placed = mt_rig_placed_joint(rig, joint);
        mt_character_bone *bone = &character->bones[joint];
        bone->rest = take_apart(character->posed.palette + 16 * (size_t)joint);
        bone->origin = glms_vec3(glms_mat4_inv(mt_mat4_load(placed.inverse_bind)).col[3]);
        bone->head = carried(&bone->rest, bone->origin);
        bone->parent = parents[joint] = placed.parent;
        bone->depth = bone->parent == MT_NONE ? 0 : character->bones[bone->parent].depth + 1;
    }
    for (size_t i = 0; i < mt_count(character->model->weights.joints); i++) {
        for (uint32_t joint = character->model->weights.joints[i];
             joint != MT_NONE && !character->bones[joint].moves_skin; joint = parents[joint]) {
            character->bones[joint].moves_skin = true;
        }
    }
    const mt_status status = mt_buckets_fill(&character->children, parents, count, count);
    mt_release(parents);
    return status;
}

static mt_status measure_rest_pose(mt_character *character) {
    const mt_indexed_mesh *mesh = &character->posed.mesh;
    MT_TRY(mt_append(character->rest_positions, mesh->positions, 3 * mesh->vertex_count));
    MT_TRY(mt_resize_to_none(&character->vertices, mt_count(character->model->positions)));
    mt_bounds bounds = MT_EMPTY_BOUNDS;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        character->vertices[mesh->source_indices[vertex]] = (uint32_t)vertex;
        mt_bounds_add(&bounds, mt_dvec3_of_floats(mesh->positions + 3 * vertex));
    }
    character->size = mt_bounds_diagonal(bounds);
    return MT_OK;
}

mt_status mt_character_init(mt_character *character, const mt_model *model,
                            const mt_deformation_options *limits, const mt_context *context) {
    *character = (mt_character){.model = model, .limits = *limits};
    mt_model view = *model;
    view.source_indices = NULL; /* so the mesh's source indices are this model's positions */
    const uint32_t rigging = mt_model_attributes(model) & (MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS));
    const mt_mesh_options options = {.attributes =
                                         MT_BIT(MT_POSITION) | MT_BIT(MT_SOURCE_INDEX) | rigging};
    MT_TRY(mt_indexed_mesh_build(&view, &options, context, &character->mesh));
    const mt_skinner_options skinning = {.method = limits->method, .device = limits->device};
    MT_TRY(mt_posed_mesh_init(&character->posed, character->mesh, model->rig, skinning, context));
    MT_TRY(mt_posed_mesh_set(&character->posed, character->posed.rest, 0, context));
    MT_TRY(measure_rest_pose(character));
    MT_TRY(find_bones(character));
    return mt_list_edges(model, &character->edges);
}

void mt_character_free(mt_character *character) {
    mt_posed_mesh_free(&character->posed);
    mt_indexed_mesh_free(character->mesh);
    mt_release(character->vertices);
    mt_release(character->rest_positions);
    mt_release(character->edges);
    mt_release(character->bones);
    mt_release(character->joints);
    mt_buckets_free(&character->children);
}

void mt_character_set(mt_character *character, mt_moment now, const float *palette,
                      const float *morph_weights) {
    character->now = now;
    for (size_t joint = 0; joint < mt_count(character->joints); joint++) {
        if (character->bones[joint].moves_skin) {
            character->joints[joint] = take_apart(palette + 16 * joint);
        }
    }
    character->is_morphed = false;
    for (size_t morph = 0; morph < mt_rig_morph_count(character->model->rig); morph++) {
        character->is_morphed |= morph_weights[morph] != 0;
    }
}

bool mt_blends_linearly(const mt_character *character, uint32_t position) {
    const mt_blending *blendings = character->model->blendings;
    return character->limits.method == MT_SKIN_AUTO
               ? !blendings || blendings[position].blend == MT_BLEND_LINEAR
               : character->limits.method == MT_SKIN_LINEAR;
}

double mt_distance_to_bone(const mt_character *character, mt_dvec3 position, uint32_t joint) {
    const uint32_t first = character->children.starts[joint],
                   end = character->children.starts[joint + 1];
    if (end - first > MOST_CHILDREN) {
        return 0;
    }
    const mt_character_bone *bone = &character->bones[joint];
    vec3s bound;
    mt_dvec3_to_floats(position, bound.raw);
    const mt_dvec3 point = carried(&bone->rest, bound);
    double distance = mt_distance(point, bone->head);
    for (uint32_t i = first; i < end; i++) {
        const mt_dvec3 tail = character->bones[character->children.items[i]].head;
        const double share = mt_nearest_share(bone->head, tail, point);
        const double each = mt_distance(point, mt_between(bone->head, tail, share));
        distance = MT_MIN(each, distance);
    }
    return distance;
}

uint32_t mt_heaviest_position(const mt_character *character, uint32_t joint) {
    uint32_t heaviest = MT_NONE;
    float most = 0;
    for (uint32_t position = 0; position < mt_count(character->vertices); position++) {
        const mt_influences row = mt_character_weights(character, position);
        for (uint32_t i = 0; character->vertices[position] != MT_NONE && i < row.count; i++) {
            if (row.joints[i] == joint && row.weights[i] > most) {
                most = row.weights[i];
                heaviest = position;
            }
        }
    }
    return heaviest;
}

bool mt_worst_offer(mt_worst *worst, mt_breach breach) {
    worst->count += worst->count == 0 || breach.when.take != worst->last.take ||
                    breach.when.pose != worst->last.pose;
    worst->last = breach.when;
    const bool is_worst = breach.score > worst->breach.score;
    worst->breach = is_worst ? breach : worst->breach;
    return is_worst;
}

const char *mt_joint_name(const mt_character *character, uint32_t joint) {
    return joint == MT_NONE ? NULL : character->model->rig->joints[joint].name;
}

static mt_location location_of(const mt_character *character, const mt_breach *breach) {
    const mt_model *model = character->model;
    if (breach->position == MT_NONE) {
        return mt_location_at(NULL, character->bones[breach->joint].head);
    }
    const float *rest =
        character->rest_positions + 3 * (size_t)character->vertices[breach->position];
    return mt_location_at(mt_object_of_position(model, breach->position), mt_dvec3_of_floats(rest));
}

mt_finding mt_finding_of(const mt_character *character, const mt_worst *worst, mt_warning_code code,
                         const char *subject, char label[MT_LABEL_BYTES]) {
    const mt_moment when = worst->breach.when;
    mt_finding finding = {.code = code,
                          .place = mt_in_file(character->model->path),
                          .count = worst->count,
                          .subject = subject,
                          .location = location_of(character, &worst->breach)};
    finding.location.joint = mt_joint_name(character, worst->breach.joint);
    if (when.take) {
        const mt_pose_info info = mt_poses_info(when.take->poses, when.pose);
        finding.location.animation = when.take->animation;
        finding.location.has_time = when.take->animation != NULL;
        finding.location.time = info.time;
        snprintf(label, MT_LABEL_BYTES, "%zu", when.pose);
        finding.pose = info.name ? info.name : label;
    }
    return finding;
}
