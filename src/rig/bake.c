/* Turning a list of poses into an animation that needs nothing but interpolation. */
#include "base/text/text.h"
#include "rig/pose_state.h"
#include "rig/rotation.h"

/* Poses times channels: a five-minute dance of a 1,000-bone model has 27 million. */
enum { MAX_BAKED_KEYS = 200 * 1000 * 1000 };

typedef struct pose_baker {
    const mt_poses *poses;
    const mt_context *context;
    mt_pose_state state;
    mt_pose_state rest;
    mt_track *tracks; /* one per channel of the rig; it gets values once it leaves its rest value */
    size_t sheared_poses;
} pose_baker;

static mt_status begin(pose_baker *baker) {
    const mt_rig *rig = baker->poses->rig;
    MT_TRY(mt_pose_state_init(&baker->state, rig));
    MT_TRY(mt_pose_state_init(&baker->rest, rig));
    mt_pose_state_load_rest(&baker->rest, false);
    for (uint32_t i = 0; i < mt_count(rig->joints); i++) {
        for (mt_channel part = MT_CHANNEL_TRANSLATION; part <= MT_CHANNEL_SCALE; part++) {
            MT_TRY(mt_push(baker->tracks, (mt_track){.channel = part, .target = i}));
        }
    }
    for (uint32_t i = 0; i < mt_count(rig->morphs); i++) {
        MT_TRY(mt_push(baker->tracks, (mt_track){.channel = MT_CHANNEL_MORPH, .target = i}));
    }
    if (mt_count(baker->tracks) == 0 || baker->poses->count == 0) {
        return mt_fail(baker->context, MT_E_CANNOT_REPRESENT, MT_NOWHERE,
                       "an animation needs a pose, and a model with joints or morphs");
    }
    if (mt_count(baker->tracks) > MAX_BAKED_KEYS / baker->poses->count) {
        return mt_fail(baker->context, MT_E_TOO_LARGE, MT_NOWHERE,
                       "%zu poses of %zu channels are past an animation's limit of %d keys",
                       baker->poses->count, mt_count(baker->tracks), MAX_BAKED_KEYS);
    }
    return MT_OK;
}

/* Finds the local transforms that give these skin matrices. Returns false if none quite do. */
static bool unmultiply(mt_pose_state *state, const float *palette) {
    const mt_rig *rig = state->rig;
    bool exact = true;
    for (size_t i = 0; i < mt_count(rig->order); i++) {
        const size_t index = rig->order[i];
        const mt_joint *joint = &rig->joints[index];
        mat4s bind, to_parent = glms_mat4_identity();
        exact &= mt_affine_invert(mt_mat4_load(joint->inverse_bind), &bind);
        if (joint->parent != MT_NONE) {
            exact &= mt_affine_invert(state->matrices[joint->parent], &to_parent);
        }
        const mat4s posed = mt_affine_multiply(mt_mat4_load(palette + 16 * index), bind);
        mt_transform *local = &state->locals[index];
        exact &= mt_transform_of_matrix(mt_affine_multiply(to_parent, posed), local);
        state->matrices[index] = mt_model_space(local, joint->parent, state->matrices);
    }
    return exact;
}

/* Players that blend quaternions linearly need each on the same side as the one before. */
static mt_status append_key(mt_track *track, const float *value) {
    const size_t width = mt_channel_floats(track->channel);
    MT_TRY(mt_append(track->values, value, width));
    float *key = track->values + mt_count(track->values) - width;
    if (track->channel == MT_CHANNEL_ROTATION) {
        if (!mt_quat_make_unit(key)) {
            mt_quat_store(key, glms_quat_identity());
        }
        if (key > track->values && glms_quat_dot(mt_quat_load(key - 4), mt_quat_load(key)) < 0) {
            mt_quat_store(key, glms_quat_init(-key[0], -key[1], -key[2], -key[3]));
        }
    }
    return MT_OK;
}

/* Gives the track its rest value for as long as it has had no keys. */
static mt_status start_track(const pose_baker *baker, mt_track *track, size_t keys) {
    MT_TRY(mt_reserve(track->values, baker->poses->count * mt_channel_floats(track->channel)));
    for (size_t i = 0; i < keys; i++) {
        MT_TRY(append_key(track, mt_pose_value(&baker->rest, track->channel, track->target)));
    }
    return MT_OK;
}

static bool is_at_rest(const pose_baker *baker, const mt_track *track) {
    const float *value = mt_pose_value(&baker->state, track->channel, track->target);
    const float *rest = mt_pose_value(&baker->rest, track->channel, track->target);
    bool equal = true;
    for (size_t i = 0; i < mt_channel_floats(track->channel); i++) {
        equal = equal && value[i] == rest[i];
    }
    return equal;
}

static mt_status bake_pose(pose_baker *baker, size_t pose) {
    const float *palette = mt_poses_span(baker->poses, pose)->given.palette;
    mt_pose_state_load(&baker->state, baker->poses, pose);
    if (palette && !unmultiply(&baker->state, palette)) {
        baker->sheared_poses++;
    }
    for (size_t i = 0; i < mt_count(baker->tracks); i++) {
        mt_track *track = &baker->tracks[i];
        const float *value = mt_pose_value(&baker->state, track->channel, track->target);
        if (!mt_floats_are_finite(value, mt_channel_floats(track->channel))) {
            return mt_fail_infinite_pose(baker->poses, pose, baker->context);
        }
        if (!track->values && !is_at_rest(baker, track)) {
            MT_TRY(start_track(baker, track, pose));
        }
        if (track->values) {
            MT_TRY(append_key(track, value));
        }
    }
    return MT_OK;
}

/* Drops the tracks that never moved, and gives the others their times. */
static mt_status finish(pose_baker *baker, double fps) {
    size_t kept = 0;
    for (size_t i = 0; i < mt_count(baker->tracks); i++) {
        if (baker->tracks[i].values) {
            baker->tracks[kept++] = baker->tracks[i];
        }
    }
    mt_truncate(baker->tracks, MT_MAX(kept, 1));
    if (kept == 0) {
        /* glTF has no animation without a track. */
        MT_TRY(start_track(baker, &baker->tracks[0], baker->poses->count));
    }
    for (size_t i = 0; i < mt_count(baker->tracks); i++) {
        mt_track *track = &baker->tracks[i];
        track->interpolation = MT_LINEAR;
        MT_TRY(mt_resize(track->times, baker->poses->count));
        for (size_t key = 0; key < baker->poses->count; key++) {
            track->times[key] = (float)((double)key / fps);
        }
    }
    return MT_OK;
}

static mt_status bake(pose_baker *baker, double fps) {
    MT_TRY(begin(baker));
    for (size_t pose = 0; pose < baker->poses->count; pose++) {
        MT_TRY(bake_pose(baker, pose));
    }
    if (baker->sheared_poses > 0) {
        mt_warn_times(baker->context, MT_W_LOST_IN_OUTPUT, MT_NOWHERE, baker->sheared_poses,
                      "a palette shears or flattens joints in a way that an animation cannot");
    }
    return finish(baker, fps);
}

mt_status mt_poses_bake(const mt_poses *poses, const char *name, double fps,
                        const mt_context *context, mt_animation *animation) {
    *animation = (mt_animation){0};
    MT_TRY(mt_check_fps(fps, context));
    MT_TRY(mt_text_copy(name, &animation->name));
    pose_baker baker = {.poses = poses, .context = context};
    const mt_status status = bake(&baker, fps);
    animation->tracks = baker.tracks;
    animation->duration = ((double)poses->count - 1) / fps;
    mt_pose_state_clear(&baker.state);
    mt_pose_state_clear(&baker.rest);
    return status;
}
