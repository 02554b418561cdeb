/* Baking a list of poses. */
#include "base/text/text.h"
#include "rig/bake.h"

typedef struct pose_source {
    const mt_poses *poses;
    const mt_context *context;
    size_t sheared_poses;
} pose_source;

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

static mt_status load_pose(void *user, size_t pose, mt_pose_state *state) {
    pose_source *source = user;
    const float *palette = mt_poses_span(source->poses, pose)->given.palette;
    mt_pose_state_load(state, source->poses, pose);
    source->sheared_poses += palette && !unmultiply(state, palette);
    return mt_pose_state_is_finite(state)
               ? MT_OK
               : mt_fail_infinite_pose(source->poses, pose, source->context);
}

mt_status mt_poses_bake(const mt_poses *poses, const char *name, double fps,
                        const mt_context *context, mt_animation *animation) {
    *animation = (mt_animation){0};
    MT_TRY(mt_check_fps(fps, context));
    MT_TRY(mt_text_copy(name, &animation->name));
    animation->duration = ((double)poses->count - 1) / fps;
    float *times = NULL;
    MT_TRY(mt_resize(times, poses->count));
    for (size_t key = 0; key < poses->count; key++) {
        times[key] = (float)((double)key / fps);
    }
    pose_source source = {.poses = poses, .context = context};
    const mt_status status = mt_bake(poses->rig, times, load_pose, &source, context, animation);
    mt_release(times);
    if (status == MT_OK && source.sheared_poses > 0) {
        mt_warn_times(context, MT_W_LOST_IN_OUTPUT, MT_NOWHERE, source.sheared_poses,
                      "a palette shears or flattens joints in a way that an animation cannot");
    }
    return status;
}
