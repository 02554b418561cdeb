#include "autorig/install.h"

#include <meshtool/skin.h>

/* Time grows with the number of joints times that of the surface's nodes. */
enum { MOST_JOINTS = 4096 };

static mt_status bind_at_rest(mt_rig *rig, const mt_context *context) {
    mat4s *matrices = NULL;
    MT_TRY(mt_resize(matrices, mt_count(rig->joints)));
    mt_rig_rest_matrices(rig, matrices);
    mt_status status = MT_OK;
    for (size_t i = 0; i < mt_count(rig->joints) && status == MT_OK; i++) {
        mat4s inverse;
        if (mt_affine_invert(matrices[i], &inverse)) {
            mt_mat4_store(rig->joints[i].inverse_bind, inverse);
        } else {
            status =
                mt_fail(context, MT_E_BAD_RIG, MT_NOWHERE,
                        "the rest transform of '%s' is singular, so nothing can be bound to it",
                        rig->joints[i].name);
        }
    }
    mt_release(matrices);
    rig->rest_is_bind = true;
    return status;
}

/* The skeleton's morphs belong to another mesh. */
static void drop_morphs(mt_rig *rig) {
    mt_morphs_clear(&rig->morphs);
    for (size_t i = 0; i < mt_count(rig->animations); i++) {
        mt_track *tracks = rig->animations[i].tracks;
        size_t kept = 0;
        for (size_t k = 0; k < mt_count(tracks); k++) {
            if (tracks[k].channel == MT_CHANNEL_MORPH) {
                mt_track_clear(&tracks[k]);
            } else {
                tracks[kept++] = tracks[k];
            }
        }
        mt_truncate(tracks, kept);
    }
}

/* Morphs are offsets in bind space, so they fit only while the vertices stay there. */
static mt_status retire_rig(mt_model *model, mt_rig *heir, const mt_context *context) {
    const mt_dvec3 *bound = model->positions;
    MT_TRY(mt_model_bake_keeping_weights(model, context));
    mt_rig *old = model->rig;
    if (model->positions == bound) {
        heir->morphs = old->morphs;
        heir->mmd.group_members = old->mmd.group_members;
        old->morphs = NULL;
        old->mmd.group_members = NULL;
    } else {
        mt_morph_targets_free(model->morph_targets);
        model->morph_targets = NULL;
    }
    if (mt_count(old->morphs) > 0) {
        mt_warn(context, MT_W_IGNORED_DATA, mt_in_file(model->path),
                "the model's morphs are dropped, because its rest pose is not its bind pose");
    }
    if (mt_count(old->joints) + mt_count(old->animations) > 0) {
        mt_note(context, MT_W_IGNORED_DATA, mt_in_file(model->path),
                "the new rig replaces the model's own joints, weights and clips");
    }
    return MT_OK;
}

mt_status mt_install_skeleton(mt_model *model, const mt_rig *skeleton, uint32_t max_weights,
                              const mt_context *context) {
    const size_t count = mt_rig_joint_count(skeleton);
    if (count == 0) {
        return mt_fail(context, MT_E_NO_RIG, MT_NOWHERE, "the skeleton has no joints");
    }
    if (count > MOST_JOINTS) {
        return mt_fail(context, MT_E_TOO_LARGE, MT_NOWHERE,
                       "the skeleton has %zu joints, and rigging takes at most %d", count,
                       MOST_JOINTS);
    }
    if (mt_count(skeleton->mmd.bones) > 0) {
        mt_note(context, MT_W_IGNORED_DATA, MT_NOWHERE,
                "the new rig has the skeleton's joints, but none of MMD's IK and append rules");
    }
    mt_rig *rig;
    MT_TRY(mt_rig_copy_for_export(skeleton, context, &rig));
    drop_morphs(rig);
    mt_status status = bind_at_rest(rig, context);
    if (status == MT_OK && model->rig) {
        status = retire_rig(model, rig, context);
    }
    if (status != MT_OK) {
        mt_rig_free(rig);
        return status;
    }
    if (model->source_weights) {
        mt_note(context, MT_W_IGNORED_DATA, mt_in_file(model->path),
                "the new weights replace the model's vw weights");
    }
    mt_rig_free(model->rig);
    mt_weight_table_free(&model->weights);
    mt_release(model->blendings);
    mt_release(model->source_weights);
    model->rig = rig;
    model->max_weights = max_weights ? max_weights : MT_USUAL_WEIGHTS;
    return MT_OK;
}
