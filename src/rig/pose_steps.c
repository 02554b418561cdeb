/* The steps of posing, one at a time and on the caller's arrays: sample, blend, make a palette. */
#include "rig/pose_state.h"
#include "rig/rotation.h"

mt_status mt_rig_sample(const mt_rig *rig, size_t animation, double seconds, mt_transform *locals,
                        float *morph_weights, const mt_context *context) {
    MT_TRY(mt_check_animation(rig, animation, context));
    MT_TRY(mt_check_time(seconds, context));
    mt_pose_state state;
    const mt_status status = mt_pose_state_init(&state, rig);
    if (status == MT_OK) {
        mt_pose_state_sample(&state, &rig->animations[animation], (float)seconds, false);
        for (size_t i = 0; locals && i < mt_count(rig->joints); i++) {
            locals[i] = state.locals[i];
            mt_quat_make_unit(locals[i].rotation);
        }
        for (size_t i = 0; morph_weights && i < mt_count(rig->morphs); i++) {
            morph_weights[i] = state.morph_weights[i];
        }
    }
    mt_pose_state_clear(&state);
    return status;
}

void mt_blend_transforms(const mt_transform *from, const mt_transform *to, size_t count,
                         float share, mt_transform *blended) {
    const float t = glm_clamp_zo(share);
    for (size_t i = 0; i < count; i++) {
        const mt_transform a = from[i], b = to[i];
        for (int axis = 0; axis < 3; axis++) {
            blended[i].translation[axis] = glm_lerp(a.translation[axis], b.translation[axis], t);
            blended[i].scale[axis] = glm_lerp(a.scale[axis], b.scale[axis], t);
        }
        mt_quat_store(blended[i].rotation,
                      mt_quat_slerp(mt_quat_load(a.rotation), mt_quat_load(b.rotation), t));
    }
}

/* The palette holds each joint's transform in model space until its children have used it. */
void mt_rig_palette(const mt_rig *rig, const mt_transform *locals, float *palette) {
    const size_t count = mt_rig_joint_count(rig);
    for (size_t i = 0; i < count; i++) {
        const size_t joint = rig->order[i], parent = rig->joints[joint].parent;
        mat4s matrix = mt_transform_matrix(&locals[joint]);
        if (parent != MT_NONE) {
            matrix = mt_affine_multiply(mt_mat4_load(palette + 16 * parent), matrix);
        }
        mt_mat4_store(palette + 16 * joint, matrix);
    }
    for (size_t joint = 0; joint < count; joint++) {
        float *matrix = palette + 16 * joint;
        mt_mat4_store(matrix, mt_affine_multiply(mt_mat4_load(matrix),
                                                 mt_mat4_load(rig->joints[joint].inverse_bind)));
        if (rig->placed) {
            mt_rig_place_skin_matrix(rig, matrix);
        }
    }
}
