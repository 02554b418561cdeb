/* One pose while it is being worked out. Nothing carries over from one pose to the next. */
#ifndef MT_RIG_POSE_STATE_H
#define MT_RIG_POSE_STATE_H

#include "rig/poses.h"

typedef struct mt_pose_state {
    const mt_rig *rig;
    float *morph_weights;
    /* One per joint. */
    mt_transform *locals;
    bool *ik_off;
    mat4s *matrices;   /* scratch: in model space */
    uint32_t *lineage; /* scratch: a joint, its parent and so on */
} mt_pose_state;

/* The caller clears the state, after a failure too. */
mt_status mt_pose_state_init(mt_pose_state *state, const mt_rig *rig);
void mt_pose_state_clear(mt_pose_state *state);

void mt_pose_state_load_rest(mt_pose_state *state, bool ik_off);

/* Sets `locals` and `morph_weights` to those of a pose, with MMD's rules applied. */
void mt_pose_state_load(mt_pose_state *state, const mt_poses *poses, size_t pose);

/* The same for a moment of an animation whose targets are the rig's. */
void mt_pose_state_sample(mt_pose_state *state, const mt_animation *animation, float time,
                          bool ik_off);

/* Whether the local transforms and the morph weights are. */
bool mt_pose_state_is_finite(const mt_pose_state *state);

/* Sets all of `matrices` from `locals`. */
void mt_pose_state_multiply(mt_pose_state *state);

/* Reports a pose whose numbers overflowed. */
mt_status mt_fail_infinite_pose(const mt_poses *poses, size_t pose, const mt_context *context);

static inline float *mt_pose_value(const mt_pose_state *state, mt_channel channel, size_t target) {
    return channel == MT_CHANNEL_MORPH ? &state->morph_weights[target]
                                       : mt_transform_part(&state->locals[target], channel);
}

/* Fills in `lineage` from `joint` to its root, and `matrices` for those joints. */
mat4s mt_pose_trace(mt_pose_state *state, uint32_t joint);

/* Recomputes `matrices` for the first `count` joints of `lineage`. */
void mt_pose_retrace(mt_pose_state *state, size_t count);

/* Group morphs, bone morphs, and then each bone's append and IK. */
void mt_mmd_apply_rules(mt_pose_state *state);

/* Turns the chain's links so that its effector nears the joint `goal`. */
void mt_ik_solve(mt_pose_state *state, const mt_ik_chain *chain, uint32_t goal);

#endif
