/* Baking keys, and choosing when. */
#include "rig/bake.h"

#include "rig/rotation.h"

/* Poses times channels: a five-minute dance of a 1,000-bone model has 27 million. */
enum { MAX_BAKED_KEYS = 200 * 1000 * 1000 };

typedef struct pose_baker {
    const float *times;
    mt_key_loader *load;
    void *user;
    const mt_context *context;
    mt_pose_state state;
    mt_pose_state rest;
    mt_track *tracks; /* one per channel of the rig; it gets values once it leaves its rest value */
} pose_baker;

static mt_status begin(pose_baker *baker, const mt_rig *rig) {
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
    if (mt_count(baker->tracks) == 0 || mt_count(baker->times) == 0) {
        return mt_fail(baker->context, MT_E_CANNOT_REPRESENT, MT_NOWHERE,
                       "an animation needs a pose, and a model with joints or morphs");
    }
    if (mt_count(baker->tracks) > MAX_BAKED_KEYS / mt_count(baker->times)) {
        return mt_fail(baker->context, MT_E_TOO_LARGE, MT_NOWHERE,
                       "%zu poses of %zu channels are past an animation's limit of %d keys",
                       mt_count(baker->times), mt_count(baker->tracks), MAX_BAKED_KEYS);
    }
    return MT_OK;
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
    MT_TRY(mt_reserve(track->values, mt_count(baker->times) * mt_channel_floats(track->channel)));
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
    MT_TRY(baker->load(baker->user, pose, &baker->state));
    for (size_t i = 0; i < mt_count(baker->tracks); i++) {
        mt_track *track = &baker->tracks[i];
        const float *value = mt_pose_value(&baker->state, track->channel, track->target);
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
static mt_status finish(pose_baker *baker) {
    size_t kept = 0;
    for (size_t i = 0; i < mt_count(baker->tracks); i++) {
        if (baker->tracks[i].values) {
            baker->tracks[kept++] = baker->tracks[i];
        }
    }
    mt_truncate(baker->tracks, MT_MAX(kept, 1));
    if (kept == 0) {
        /* glTF has no animation without a track. */
        MT_TRY(start_track(baker, &baker->tracks[0], mt_count(baker->times)));
    }
    for (size_t i = 0; i < mt_count(baker->tracks); i++) {
        mt_track *track = &baker->tracks[i];
        track->interpolation = MT_LINEAR;
        MT_TRY(mt_append_all(track->times, baker->times));
    }
    return MT_OK;
}

static mt_status bake(pose_baker *baker, const mt_rig *rig) {
    MT_TRY(begin(baker, rig));
    for (size_t pose = 0; pose < mt_count(baker->times); pose++) {
        MT_TRY(bake_pose(baker, pose));
    }
    return finish(baker);
}

mt_status mt_bake(const mt_rig *rig, const float *times, mt_key_loader *load, void *user,
                  const mt_context *context, mt_animation *animation) {
    pose_baker baker = {.times = times, .load = load, .user = user, .context = context};
    const mt_status status = bake(&baker, rig);
    animation->tracks = baker.tracks;
    mt_pose_state_clear(&baker.state);
    mt_pose_state_clear(&baker.rest);
    return status;
}

/* Appends `time`, after as many evenly spaced ones as the gap before it needs. */
static mt_status step_to(float **times, float time) {
    const double last = mt_last(*times), gap = time - last;
    const size_t steps = gap <= 0 ? 0 : gap * 24 < 1.01 ? 1 : (size_t)ceil(gap * 30 - 0.01);
    for (size_t step = 1; step <= steps; step++) {
        const float next =
            step == steps ? time : (float)(last + gap * (double)step / (double)steps);
        MT_TRY(next > mt_last(*times) ? mt_push(*times, next) : MT_OK);
    }
    return MT_OK;
}

mt_status mt_choose_key_times(const mt_animation *animation, size_t joint_count,
                              const mt_context *context, float **times) {
    const float *longest = mt_longest_times(animation);
    const double most = MT_MAX((double)mt_count(longest), animation->duration * 30);
    if (!(most <= MT_MAX_POSES && most * 3 * (double)joint_count <= MAX_BAKED_KEYS)) {
        return mt_fail(context, MT_E_TOO_LARGE, MT_NOWHERE,
                       "%g seconds of %zu joints are past an animation's limit of %d keys",
                       animation->duration, joint_count, MAX_BAKED_KEYS);
    }
    MT_TRY(mt_push(*times, 0));
    for (size_t i = 0; i < mt_count(longest); i++) {
        MT_TRY(step_to(times, MT_MIN(longest[i], (float)animation->duration)));
    }
    return step_to(times, (float)animation->duration);
}
