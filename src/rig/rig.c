/* Building, copying and reading a rig. */
#include "rig/rig.h"

#include "base/text/text.h"
#include "rig/parents.h"

mt_status mt_rig_create(mt_rig **rig) {
    *rig = calloc(1, sizeof **rig);
    return mt_allocated(*rig);
}

mt_status mt_morphs_copy(const mt_morph *from, mt_morph **to) {
    for (size_t i = 0; i < mt_count(from); i++) {
        MT_TRY(mt_push(*to, (mt_morph){.rest_weight = from[i].rest_weight}));
        MT_TRY(mt_text_copy(from[i].name, &mt_last(*to).name));
    }
    return MT_OK;
}

void mt_morphs_clear(mt_morph **morphs) {
    for (size_t i = 0; i < mt_count(*morphs); i++) {
        free((*morphs)[i].name);
    }
    mt_release(*morphs);
}

void mt_mmd_rules_clear(mt_mmd_rules *rules) {
    mt_release(rules->group_members);
    mt_release(rules->bone_morphs);
    mt_release(rules->bones);
    mt_release(rules->links);
}

void mt_rig_free(mt_rig *rig) {
    if (!rig) {
        return;
    }

    for (size_t i = 0; i < mt_count(rig->animations); i++) {
        mt_animation_clear(&rig->animations[i]);
    }
    mt_release(rig->joints);
    mt_names_free(&rig->joint_names);
    mt_names_free(&rig->plain_nodes);
    mt_release(rig->order);
    mt_release(rig->roles);
    mt_morphs_clear(&rig->morphs);
    mt_release(rig->animations);
    mt_mmd_rules_clear(&rig->mmd);
    free(rig);
}

static mt_status copy_rules(const mt_mmd_rules *from, mt_mmd_rules *to) {
    MT_TRY(mt_append_all(to->group_members, from->group_members));
    MT_TRY(mt_append_all(to->bone_morphs, from->bone_morphs));
    MT_TRY(mt_append_all(to->bones, from->bones));
    return mt_append_all(to->links, from->links);
}

static mt_status copy_contents(const mt_rig *from, mt_rig *to) {
    to->rest_is_bind = from->rest_is_bind;
    to->placed = from->placed;
    to->placement = from->placement;
    MT_TRY(mt_names_copy(&from->joint_names, &to->joint_names));
    MT_TRY(mt_names_copy(&from->plain_nodes, &to->plain_nodes));
    MT_TRY(mt_append_all(to->joints, from->joints));
    MT_TRY(mt_append_all(to->order, from->order));
    MT_TRY(mt_append_all(to->roles, from->roles));
    for (size_t i = 0; i < mt_count(to->joints); i++) {
        to->joints[i].name = to->joint_names.list[i];
    }
    MT_TRY(mt_morphs_copy(from->morphs, &to->morphs));
    for (size_t i = 0; i < mt_count(from->animations); i++) {
        MT_TRY(mt_push(to->animations, (mt_animation){0}));
        MT_TRY(mt_animation_copy(&from->animations[i], &to->animations[i]));
    }
    return copy_rules(&from->mmd, &to->mmd);
}

mt_status mt_rig_copy(const mt_rig *rig, mt_rig **copy) {
    *copy = NULL;
    if (!rig) {
        return MT_OK;
    }
    MT_TRY(mt_rig_create(copy));
    const mt_status status = copy_contents(rig, *copy);
    if (status != MT_OK) {
        mt_rig_free(*copy);
        *copy = NULL;
    }
    return status;
}

mt_status mt_rig_add_joint(mt_rig *rig, const char *name, size_t number, mt_place where,
                           const mt_context *context) {
    if (mt_count(rig->joints) == MT_MAX_JOINTS) {
        return mt_fail(context, MT_E_TOO_LARGE, where, "a rig can have at most %d joints",
                       MT_MAX_JOINTS);
    }
    uint32_t index;
    MT_TRY(mt_reserve(rig->joints, mt_count(rig->joints) + 1));
    MT_TRY(mt_names_add_unique(&rig->joint_names, name, number, &index));
    mt_joint joint = {rig->joint_names.list[index], MT_NONE, MT_IDENTITY_TRANSFORM, {0}};
    mt_mat4_store(joint.inverse_bind, glms_mat4_identity());
    return mt_push(rig->joints, joint);
}

mt_status mt_rig_finish(mt_rig *rig, mt_place where, const mt_context *context) {
    const size_t count = mt_count(rig->joints);
    for (size_t i = 0; i < count; i++) {
        if (rig->joints[i].parent != MT_NONE && rig->joints[i].parent >= count) {
            return mt_fail(context, MT_E_BAD_RIG, where,
                           "joints[%zu].parent: there is no joint %u among %zu", i,
                           rig->joints[i].parent, count);
        }
    }
    uint32_t cyclic;
    MT_TRY(mt_order_parents_first(count ? &rig->joints->parent : NULL, sizeof *rig->joints, count,
                                  &rig->order, &cyclic));
    if (cyclic != MT_NONE) {
        return mt_fail(context, MT_E_BAD_RIG, where,
                       "joints[%u].parent: a cycle makes '%s' its own ancestor", cyclic,
                       rig->joints[cyclic].name);
    }
    return MT_OK;
}

void mt_rig_rest_matrices(const mt_rig *rig, mat4s *matrices) {
    for (size_t i = 0; i < mt_count(rig->order); i++) {
        const mt_joint *joint = &rig->joints[rig->order[i]];
        matrices[rig->order[i]] = mt_model_space(&joint->rest, joint->parent, matrices);
    }
}

size_t mt_rig_joint_count(const mt_rig *rig) {
    return rig ? mt_count(rig->joints) : 0;
}

const mt_joint *mt_rig_joint(const mt_rig *rig, size_t joint) {
    return joint < mt_rig_joint_count(rig) ? &rig->joints[joint] : NULL;
}

uint32_t mt_rig_find_joint(const mt_rig *rig, const char *name) {
    return rig ? mt_names_find(&rig->joint_names, name, strlen(name)) : MT_NONE;
}

size_t mt_rig_morph_count(const mt_rig *rig) {
    return rig ? mt_count(rig->morphs) : 0;
}

const char *mt_rig_morph_name(const mt_rig *rig, size_t morph) {
    return morph < mt_rig_morph_count(rig) ? rig->morphs[morph].name : NULL;
}

size_t mt_rig_animation_count(const mt_rig *rig) {
    return rig ? mt_count(rig->animations) : 0;
}

const char *mt_rig_animation_name(const mt_rig *rig, size_t animation) {
    return animation < mt_rig_animation_count(rig) ? rig->animations[animation].name : NULL;
}

double mt_rig_animation_duration(const mt_rig *rig, size_t animation) {
    return animation < mt_rig_animation_count(rig) ? rig->animations[animation].duration : 0;
}

static const char *name_of_animation(const void *rig, size_t animation) {
    return mt_rig_animation_name(rig, animation);
}

mt_status mt_rig_find_animation(const mt_rig *rig, const char *name, const mt_context *context,
                                size_t *animation) {
    return mt_find_animation_name(name, rig, mt_rig_animation_count(rig), name_of_animation,
                                  MT_NOWHERE, context, animation);
}
