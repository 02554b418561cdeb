/* Giving a model animations, from poses or from clips. */
#include "mesh/model.h"
#include "rig/poses.h"

mt_status mt_model_add_animation(mt_model *model, const char *name, const mt_poses *poses,
                                 double fps, const mt_context *context) {
    mt_rig *rig = model->rig;
    if (!rig) {
        return mt_fail(context, MT_E_CANNOT_REPRESENT, mt_in_file(model->path),
                       "the model has no rig to animate");
    }
    if (poses->rig != rig) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "the poses are of another rig");
    }
    mt_animation animation;
    mt_status status = mt_poses_bake(poses, name ? name : "", fps, context, &animation);
    if (status == MT_OK) {
        status = mt_push(rig->animations, animation);
    }
    if (status != MT_OK) {
        mt_animation_clear(&animation);
        return status;
    }
    for (size_t i = 0; i < mt_count(poses->spans); i++) {
        mt_animation *source = &rig->animations[poses->spans[i].animation];
        if (mt_span_is_sampled(&poses->spans[i]) &&
            (source->is_motion || strcmp(source->name, animation.name) == 0)) {
            source->superseded = true;
        }
    }
    return MT_OK;
}

mt_status mt_model_add_clip(mt_model *model, const mt_clip *clip, const mt_bind_options *options,
                            const mt_context *context, mt_bind_result *result) {
    if (!model->rig) {
        return mt_fail(context, MT_E_BAD_RIG, mt_in_file(model->path),
                       "the model has no rig for a motion to move");
    }
    return mt_rig_add_clip(model->rig, clip, options, context, result);
}

mt_status mt_model_hold_in_place(mt_model *model, size_t animation, const mt_context *context) {
    return mt_rig_hold_in_place(model->rig, animation, context);
}
