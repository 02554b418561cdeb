/* Putting a rigged model in its rest pose for good. */
#include "skin/model/rest_pose.h"

#include "mesh/bounds.h"
#include "mesh/losses.h"
#include "rig/poses.h"

#include <meshtool/edit.h>
#include <meshtool/skin.h>

/* What multiplying a chain of joints by its own inverse leaves, as a share of the numbers in it. */
#define AXIS_ROUNDING 1e-5
#define TRANSLATION_ROUNDING 2e-6

/* The parts of a model that a pose replaces. */
typedef struct posed_parts {
    mt_dvec3 *positions;
    mt_vertex_stream streams[MT_FIXED_STREAMS];
    float *texcoord_depths;
} posed_parts;

typedef struct baking {

    float *palette, *morph_weights;
    posed_parts parts;
} baking;

mt_status mt_model_visit_at_rest(const mt_model *model, mt_pose_visitor *visit, void *user,
                                 const mt_context *context) {
    mt_poses *rest;
    mt_status status = mt_poses_of_rest(model->rig, &rest);
    if (status == MT_OK) {
        status = mt_model_for_each_pose(model, rest, NULL, visit, user, context);
    }
    mt_poses_free(rest);
    return status;
}

/* Rounding grows with the largest coordinate of the model or a joint, but a move that shows is
 * never taken for it. */
static double translation_rounding(const mt_model *model) {
    const mt_bounds bounds = mt_model_bounds(model);
    double largest = mt_bounds_reach(bounds);
    for (size_t joint = 0; joint < mt_rig_joint_count(model->rig); joint++) {
        for (int axis = 0; axis < 3; axis++) {
            largest = fmax(largest, fabsf(model->rig->joints[joint].inverse_bind[12 + axis]));
        }
    }
    return fmin(TRANSLATION_ROUNDING * largest, MT_VISIBLE_NARROWING * mt_bounds_diagonal(bounds));
}

static bool is_identity(const float *matrix, double translation_tolerance) {
    for (int column = 0; column < 4; column++) {
        const double tolerance = column == 3 ? translation_tolerance : AXIS_ROUNDING;
        for (int row = 0; row < 3; row++) {
            if (!(fabs((double)matrix[4 * column + row] - (row == column)) <= tolerance)) {
                return false;
            }
        }
    }
    return true;
}

static bool moves_anything(const mt_model *model, const baking *state) {
    for (size_t morph = 0; morph < mt_count(model->morph_targets); morph++) {
        if (state->morph_weights[morph] != 0 &&
            mt_count(model->morph_targets[morph].elements) > 0) {
            return true;
        }
    }
    const double tolerance = translation_rounding(model);
    for (size_t i = 0; i < mt_count(model->weights.joints); i++) {
        if (!is_identity(state->palette + 16 * model->weights.joints[i], tolerance)) {
            return true;
        }
    }
    return false;
}

static mt_status copy_parts(void *user, size_t pose, const mt_model *posed,
                            const mt_context *context) {
    (void)pose, (void)context;
    posed_parts *parts = user;
    for (int row = 0; row < MT_FIXED_STREAMS; row++) {
        MT_TRY(mt_append_all(parts->streams[row].values, posed->streams[row].values));
        MT_TRY(mt_append_all(parts->streams[row].indices, posed->streams[row].indices));
    }
    MT_TRY(mt_append_all(parts->texcoord_depths, posed->texcoord_depths));
    return mt_append_all(parts->positions, posed->positions);
}

static void swap_parts(mt_model *model, posed_parts *parts) {
    const posed_parts incoming = *parts;
    parts->positions = model->positions;
    parts->texcoord_depths = model->texcoord_depths;

    model->positions = incoming.positions;
    model->texcoord_depths = incoming.texcoord_depths;
    for (size_t row = 0; row < MT_FIXED_STREAMS; row++) {
        parts->streams[row] = model->streams[row];
        model->streams[row].values = incoming.streams[row].values;
        model->streams[row].indices = incoming.streams[row].indices;
    }
}

/* Faces keep their order of corners, which a reader gives for the rest pose. */
static mt_status move_to_rest(mt_model *model, baking *state, const mt_context *context) {

    MT_TRY(mt_resize(state->palette, 16 * mt_rig_joint_count(model->rig)));
    MT_TRY(mt_resize(state->morph_weights, mt_rig_morph_count(model->rig)));
    MT_TRY(mt_evaluate_rest_pose(model->rig, state->palette, state->morph_weights, context));
    if (!moves_anything(model, state)) {
        return MT_OK; /* a trip through floats would only cost precision */
    }
    MT_TRY(mt_model_visit_at_rest(model, copy_parts, &state->parts, context));
    swap_parts(model, &state->parts);
    model->float_positions = true;
    return MT_OK;
}

mt_status mt_model_bake_keeping_weights(mt_model *model, const mt_context *context) {
    if (!model->rig) {
        return MT_OK;
    }
    baking state = {0};
    const mt_status status = move_to_rest(model, &state, context);

    mt_release(state.palette);
    mt_release(state.morph_weights);
    mt_release(state.parts.positions);
    mt_release(state.parts.texcoord_depths);
    for (int row = 0; row < MT_FIXED_STREAMS; row++) {
        mt_stream_clear(&state.parts.streams[row]);
    }
    return status;
}

mt_status mt_model_bake_rest_pose(mt_model *model, const mt_context *context) {
    if (!model->rig) {
        return MT_OK;
    }
    const mt_status status = mt_model_bake_keeping_weights(model, context);
    model->baked_features = mt_rigging_features(model) & MT_MMD_FEATURES;
    mt_rig_free(model->rig);
    model->rig = NULL;
    mt_morph_targets_free(model->morph_targets);
    model->morph_targets = NULL;
    mt_weight_table_free(&model->weights);
    mt_release(model->blendings);
    mt_release(model->source_weights);
    return status;
}

static mt_status copy_joints(const mt_rig *rig, const mt_context *context, mt_rig **copy) {
    MT_TRY(mt_rig_create(copy));
    for (size_t i = 0; i < mt_rig_joint_count(rig); i++) {
        mt_joint joint = mt_rig_placed_joint(rig, i);
        MT_TRY(mt_rig_add_joint(*copy, joint.name, i, MT_NOWHERE, context));
        joint.name = (*copy)->joints[i].name;
        (*copy)->joints[i] = joint;
    }
    return mt_rig_finish(*copy, MT_NOWHERE, context);
}

mt_status mt_model_bake_keeping_joints(mt_model *model, const mt_context *context) {
    if (!model->rig) {
        return MT_OK;
    }
    mt_rig *joints = NULL;
    mt_status status = copy_joints(model->rig, context, &joints);
    if (status == MT_OK) {
        status = mt_model_bake_rest_pose(model, context);
    }
    if (status != MT_OK) {
        mt_rig_free(joints);
        return status;
    }
    model->rig = joints;
    return MT_OK;
}
