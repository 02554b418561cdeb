#include "support/rigs.h"

#include "rig/rotation.h"

void random_rotation(uint64_t *seed, float xyzw[4]) {
    fill_random(seed, xyzw, 4, -1, 1);
    assert_true(mt_quat_make_unit(xyzw));
}

static void random_part(uint64_t *seed, mt_channel channel, float *value) {
    if (channel == MT_CHANNEL_ROTATION) {
        random_rotation(seed, value);
    } else if (channel == MT_CHANNEL_SCALE) {
        fill_random(seed, value, 3, 0.8, 1.2);
    } else {
        fill_random(seed, value, mt_channel_floats(channel), -1, 1);
    }
}

static void add_random_track(uint64_t *seed, mt_animation *animation, mt_channel channel,
                             uint32_t target) {
    static const mt_interpolation kinds[] = {MT_STEP, MT_LINEAR, MT_CUBIC_SPLINE};
    mt_track track = {channel, target, .interpolation = kinds[(target + channel) % 3]};
    assert_ok(mt_append(track.times, FLOATS(0, 0.4F, 1), 3));
    for (int i = 0; i < (track.interpolation == MT_CUBIC_SPLINE ? 9 : 3); i++) {
        float value[4];
        random_part(seed, channel, value);
        assert_ok(mt_append(track.values, value, mt_channel_floats(channel)));
    }
    assert_ok(mt_push(animation->tracks, track));
}

mt_rig *random_rig(uint64_t *seed, uint32_t joint_count) {
    mt_rig *rig;
    mt_animation animation = {.name = strdup("Walk"), .duration = 1};
    assert_ok(mt_rig_create(&rig));
    for (uint32_t i = 0; i < joint_count; i++) {
        assert_ok(mt_rig_add_joint(rig, "joint", i, MT_NOWHERE, NULL));
        mt_joint *joint = &rig->joints[i];
        const uint32_t later = joint_count - 1 - i;
        joint->parent = later < 2 ? MT_NONE : i + 1 + random_below(seed, later);
        for (mt_channel part = MT_CHANNEL_TRANSLATION; part <= MT_CHANNEL_SCALE; part++) {
            random_part(seed, part, mt_transform_part(&joint->rest, part));
        }
        mt_mat4_store(joint->inverse_bind, mt_transform_matrix(&joint->rest));
        add_random_track(seed, &animation, i % 3, i);
        add_random_track(seed, &animation, (i + 1 + i / 3 % 2) % 3, i);
    }
    add_random_track(seed, &animation, MT_CHANNEL_MORPH, 0);
    assert_ok(mt_push(rig->morphs, (mt_morph){strdup("smile"), 0.25F}));
    assert_ok(mt_push(rig->animations, animation));
    assert_ok(mt_rig_finish(rig, MT_NOWHERE, NULL));
    return rig;
}

mt_poses *frames_of(const mt_rig *rig, uint64_t last) {
    mt_poses *poses;
    assert_ok(mt_poses_create(rig, NULL, &poses));
    assert_ok(mt_poses_add_frames(poses, mt_rig_animation_count(rig) - 1, 30, 0, last, NULL));
    return poses;
}

float *palettes_of(const mt_poses *poses, const mt_context *context) {
    float *palettes = calloc(16 * poses->count * mt_count(poses->rig->joints) + 1, sizeof(float));
    assert_non_null(palettes);
    assert_ok(mt_poses_evaluate(poses, 0, poses->count, palettes, NULL, context));
    return palettes;
}
