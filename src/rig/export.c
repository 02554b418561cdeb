/* A rig reduced to what glTF can hold. */
#include "rig/poses.h"

mt_status mt_rig_make_plain(mt_rig *rig, size_t animation, const mt_context *context) {
    mt_animation *motion = &rig->animations[animation];
    if (!motion->is_motion) {
        return MT_OK;
    }
    mt_poses *frames;
    mt_animation baked = {0};
    MT_TRY(mt_poses_create(rig, NULL, &frames));
    mt_status status =
        mt_poses_add_frames(frames, animation, MT_MMD_FPS, 0, MT_LAST_FRAME, context);
    if (status == MT_OK) {
        status = mt_poses_bake(frames, motion->name, MT_MMD_FPS, context, &baked);
    }
    mt_poses_free(frames);
    mt_animation_clear(status == MT_OK ? motion : &baked);
    if (status == MT_OK) {
        *motion = baked;
    }
    return status;
}

static mt_status make_animations_plain(const mt_rig *rig, const mt_context *context, mt_rig *copy) {
    for (size_t i = 0; i < mt_count(rig->animations); i++) {
        if (rig->animations[i].superseded) {
            mt_animation_clear(&copy->animations[i]);
        }
        MT_TRY(mt_rig_make_plain(copy, i, context));
    }
    size_t kept = 0;
    for (size_t i = 0; i < mt_count(rig->animations); i++) {
        if (!rig->animations[i].superseded) {
            copy->animations[kept++] = copy->animations[i];
        }
    }
    mt_truncate(copy->animations, kept);
    return MT_OK;
}

mt_status mt_rig_copy_for_export(const mt_rig *rig, const mt_context *context, mt_rig **copy) {
    MT_TRY(mt_rig_copy(rig, copy));
    if (!*copy) {
        return MT_OK;
    }
    const mt_status status = make_animations_plain(rig, context, *copy);
    if (status != MT_OK) {
        mt_rig_free(*copy);
        *copy = NULL;
        return status;
    }
    mt_mmd_rules_clear(&(*copy)->mmd);
    mt_rig_apply_placement(*copy);
    return MT_OK;
}
