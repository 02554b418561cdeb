/* From a pose of a list, or a moment of an animation, to local transforms and morph weights. */
#include "rig/pose_state.h"
#include "rig/track.h"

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
