#include "render/skeleton.h"

#include "mesh/model.h"
#include "rig/rig.h"

static const vec3s outline = {{0.008F, 0.009F, 0.014F}};
static const vec3s bone_color = {{1, 0.5F, 0.04F}};
static const vec3s joint_color = {{1, 0.95F, 0.8F}};

/* A body starts at the first joint that has weights, or where two branches with weights part. What
 * is above or beside that is a scene's root or an IK handle, whose bones would only be clutter.
 * `uses` counts, for each joint, two for weights of its own and one for each branch with some. */
static void hide_all_but_bodies(mt_drawn_skeleton *skeleton, const mt_model *model,
                                uint32_t *uses) {
    const mt_rig *rig = skeleton->rig;
    for (size_t i = 0; i < mt_count(model->weights.joints); i++) {
        uses[model->weights.joints[i]] = 2;
    }
    for (size_t i = mt_count(rig->order); i-- > 0;) {
        const uint32_t joint = rig->order[i], parent = rig->joints[joint].parent;
        if (parent != MT_NONE && uses[joint] > 0) {
            uses[parent]++;
        }
    }
    for (size_t i = 0; i < mt_count(rig->order); i++) {
        const uint32_t joint = rig->order[i], parent = rig->joints[joint].parent;
        skeleton->hidden[joint] =
            uses[joint] < 2 && (parent == MT_NONE || skeleton->hidden[parent]);
    }
}

mt_status mt_drawn_skeleton_init(mt_drawn_skeleton *skeleton, const mt_model *model) {
    skeleton->rig = model->rig;
    const size_t count = mt_count(model->rig->joints);
    MT_TRY(mt_resize_zeroed(skeleton->hidden, count));
    MT_TRY(mt_resize(skeleton->matrices, 16 * count));
    MT_TRY(mt_resize(skeleton->positions, 3 * count));
    MT_TRY(mt_resize(skeleton->points, count));
    if (mt_count(model->weights.joints) > 0) {
        uint32_t *uses = NULL;
        MT_TRY(mt_resize_zeroed(uses, count));
        hide_all_but_bodies(skeleton, model, uses);
        mt_release(uses);
    }
    return MT_OK;
}

mt_status mt_drawn_skeleton_set(mt_drawn_skeleton *skeleton, const mt_poses *poses, size_t pose,
                                const mt_context *context) {
    if (!skeleton->rig) {
        return MT_OK;
    }
    MT_TRY(mt_poses_evaluate_joints(poses, pose, 1, skeleton->matrices, context));
    for (size_t i = 0; i < mt_count(skeleton->positions); i++) {
        skeleton->positions[i] =
            skeleton->hidden[i / 3] ? NAN : skeleton->matrices[16 * (i / 3) + 12 + i % 3];
    }
    return MT_OK;
}

void mt_drawn_skeleton_draw(const mt_drawn_skeleton *skeleton, const mt_camera *camera,
                            const mt_srgb *srgb, const mt_canvas *canvas) {
    const size_t count = mt_count(skeleton->points);
    mt_camera_project(camera, canvas->size, skeleton->positions, count, skeleton->points);
    const float width = glm_max((float)canvas->size / 400, 0.6F);
    const struct {
        mt_pen pen;
        bool for_joints;
    } layers[] = {{{outline, 1.6F * width, srgb}, false},
                  {{outline, 2.3F * width, srgb}, true},
                  {{bone_color, width, srgb}, false},
                  {{joint_color, 1.6F * width, srgb}, true}};
    for (size_t layer = 0; layer < MT_LENGTH(layers); layer++) {
        for (size_t joint = 0; joint < count; joint++) {
            const size_t other =
                layers[layer].for_joints ? joint : skeleton->rig->joints[joint].parent;
            if (other != MT_NONE) {
                mt_stroke(canvas, &layers[layer].pen, skeleton->points[joint],
                          skeleton->points[other]);
            }
        }
    }
}

void mt_drawn_skeleton_free(mt_drawn_skeleton *skeleton) {
    mt_release(skeleton->hidden);
    mt_release(skeleton->matrices);
    mt_release(skeleton->positions);
    mt_release(skeleton->points);
}
