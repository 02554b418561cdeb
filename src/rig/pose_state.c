/* From a pose of a list to its joints' local transforms and its morph weights. */
#include "rig/pose_state.h"

#include "rig/track.h"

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

static void apply_settings(mt_pose_state *state, const mt_setting *settings) {
    for (size_t i = 0; i < mt_count(settings); i++) {
        memcpy(mt_pose_value(state, settings[i].channel, settings[i].target), settings[i].value,
               mt_channel_floats(settings[i].channel) * sizeof(float));
    }
}

static void apply_tracks(mt_pose_state *state, const mt_track *tracks, float time) {
    for (size_t i = 0, count = mt_count(tracks); i < count; i++) {
        mt_track_sample(&tracks[i], time,
                        mt_pose_value(state, tracks[i].channel, tracks[i].target));
    }
}

static void apply_ik_switches(mt_pose_state *state, const mt_ik_switch *switches, float time) {
    for (size_t i = 0; i < mt_count(switches); i++) {
        const bool is_first = i == 0 || switches[i - 1].joint != switches[i].joint;
        if (is_first || switches[i].time <= time) {
            state->ik_off[switches[i].joint] = switches[i].off;
        }
    }
}

void mt_pose_state_sample(mt_pose_state *state, const mt_animation *animation, float time,
                          bool ik_off) {
    mt_pose_state_load_rest(state, ik_off);
    apply_tracks(state, animation->tracks, time);
    if (!ik_off) {
        apply_ik_switches(state, animation->ik_switches, time);
    }
    if (animation->is_motion) {
        mt_mmd_apply_rules(state);
    }
}

void mt_pose_state_load(mt_pose_state *state, const mt_poses *poses, size_t pose) {
    const mt_pose_span *span = mt_poses_span(poses, pose);
    if (mt_span_is_sampled(span)) {
        /* Rounded as the keys' times were, so that a frame lands on its key and not just before. */
        const float time = (float)mt_poses_info(poses, pose).time;
        mt_pose_state_sample(state, &state->rig->animations[span->animation], time,
                             poses->options.no_ik);
        return;
    }
    mt_pose_state_load_rest(state, poses->options.no_ik);
    apply_settings(state, span->given.settings);
    if (span->kind == MT_SPAN_GIVEN && !span->given.is_final) {
        mt_mmd_apply_rules(state);
    }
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
