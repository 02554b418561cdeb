/* MMD's order of posing: morphs, then each bone's append and IK in deform order. */
#include "rig/pose_state.h"
#include "rig/rotation.h"

static void translate(mt_transform *local, vec3s offset, float ratio) {
    const vec3s start = mt_vec3_load(local->translation);
    mt_vec3_store(local->translation, glms_vec3_muladds(offset, ratio, start));
}

static void apply_bone_morph(mt_pose_state *state, const mt_bone_morph *morph) {
    const float weight = state->morph_weights[morph->morph];
    if (weight == 0) {
        return;
    }
    mt_transform *local = &state->locals[morph->joint];
    const versors turn = mt_quat_power(mt_quat_load(morph->rotation), weight);
    mt_quat_store(local->rotation, glms_quat_mul(turn, mt_quat_load(local->rotation)));
    translate(local, mt_vec3_load(morph->translation), weight);
}

/* How far the source has turned and moved from rest, where MMD's bones have no rotation. */
static mt_transform source_motion(mt_pose_state *state, const mt_append_rule *append) {
    const mt_joint *source = &state->rig->joints[append->source];
    mt_transform motion = state->locals[append->source];
    if (append->in_model_space) {
        mt_transform_of_matrix(mt_pose_trace(state, append->source), &motion);
        translate(&motion, mt_vec3_load(source->inverse_bind + 12), 1);
    } else {
        translate(&motion, mt_vec3_load(source->rest.translation), -1);
    }
    return motion;
}

static void apply_append(mt_pose_state *state, const mt_append_rule *append, mt_transform *local) {
    const mt_transform motion = source_motion(state, append);
    if (append->rotates) {
        const versors turn = mt_quat_power(mt_quat_load(motion.rotation), append->ratio);
        mt_quat_store(local->rotation, glms_quat_mul(mt_quat_load(local->rotation), turn));
    }
    if (append->translates) {
        translate(local, mt_vec3_load(motion.translation), append->ratio);
    }
}

void mt_mmd_apply_rules(mt_pose_state *state) {
    const mt_mmd_rules *rules = &state->rig->mmd;
    for (size_t i = 0; i < mt_count(rules->group_members); i++) {
        const mt_group_member *entry = &rules->group_members[i];
        state->morph_weights[entry->member] += state->morph_weights[entry->group] * entry->ratio;
    }
    for (size_t i = 0; i < mt_count(rules->bone_morphs); i++) {
        apply_bone_morph(state, &rules->bone_morphs[i]);
    }
    for (size_t i = 0; i < mt_count(rules->bones); i++) {
        const mt_bone_rule *bone = &rules->bones[i];
        if (bone->append.source != MT_NONE) {
            apply_append(state, &bone->append, &state->locals[bone->joint]);
        }
        if (bone->ik.link_count > 0 && !state->ik_off[bone->joint]) {
            mt_ik_solve(state, &bone->ik, bone->joint);
        }
    }
}
