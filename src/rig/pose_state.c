/* A pose's arrays, and its joints' transforms in model space. */
#include "rig/pose_state.h"

mt_status mt_pose_state_init(mt_pose_state *state, const mt_rig *rig) {
    const size_t joint_count = mt_count(rig->joints);
    *state = (mt_pose_state){.rig = rig};
    MT_TRY(mt_resize(state->morph_weights, mt_count(rig->morphs)));
    MT_TRY(mt_resize(state->locals, joint_count));
    MT_TRY(mt_resize(state->ik_off, joint_count));
    MT_TRY(mt_resize(state->matrices, joint_count));
    return mt_resize(state->lineage, joint_count);
}

void mt_pose_state_clear(mt_pose_state *state) {
    mt_release(state->morph_weights);
    mt_release(state->locals);
    mt_release(state->ik_off);
    mt_release(state->matrices);
    mt_release(state->lineage);
}

void mt_pose_state_load_rest(mt_pose_state *state, bool ik_off) {
    const mt_rig *rig = state->rig;
    for (size_t i = 0, count = mt_count(rig->joints); i < count; i++) {
        state->locals[i] = rig->joints[i].rest;
    }
    for (size_t i = 0, count = mt_count(rig->morphs); i < count; i++) {
        state->morph_weights[i] = rig->morphs[i].rest_weight;
    }
    memset(state->ik_off, ik_off, mt_count(rig->joints));
}

bool mt_pose_state_is_finite(const mt_pose_state *state) {
    bool finite = mt_floats_are_finite(state->morph_weights, mt_count(state->morph_weights));
    for (size_t i = 0; i < mt_count(state->locals); i++) {
        const mt_transform *local = &state->locals[i];
        finite = finite && mt_floats_are_finite(local->translation, 3) &&
                 mt_floats_are_finite(local->rotation, 4) && mt_floats_are_finite(local->scale, 3);
    }
    return finite;
}

void mt_pose_state_multiply(mt_pose_state *state) {
    const mt_rig *rig = state->rig;
    for (size_t i = 0; i < mt_count(rig->order); i++) {
        const uint32_t joint = rig->order[i];
        state->matrices[joint] =
            mt_model_space(&state->locals[joint], rig->joints[joint].parent, state->matrices);
    }
}

void mt_pose_retrace(mt_pose_state *state, size_t count) {
    while (count-- > 0) {
        const uint32_t joint = state->lineage[count];
        state->matrices[joint] = mt_model_space(&state->locals[joint],
                                                state->rig->joints[joint].parent, state->matrices);
    }
}

mat4s mt_pose_trace(mt_pose_state *state, uint32_t joint) {
    size_t count = 0;
    for (uint32_t at = joint; at != MT_NONE; at = state->rig->joints[at].parent) {
        state->lineage[count++] = at;
    }
    mt_pose_retrace(state, count);
    return state->matrices[joint];
}
