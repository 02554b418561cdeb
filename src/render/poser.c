/* Skinning into plain float arrays. */
#include "render/poser.h"

#include "base/array.h"
#include "skin/skinner.h"

static mt_status add_buffers(mt_poser *poser, size_t vertex_count) {
    static const mt_vertex_attribute attributes[MT_POSED_COUNT] = {
        {.semantic = MT_POSITION, .format = MT_FLOAT32X3},
        {.semantic = MT_NORMAL, .format = MT_FLOAT32X3},
        {.semantic = MT_TEXCOORD, .format = MT_FLOAT32X2},
    };
    uint32_t buffer = 0;
    for (size_t i = 0; i < MT_POSED_COUNT; i++) {
        if (!poser->values[i]) {
            continue;
        }
        const mt_vertex_format_info *format = mt_vertex_format_describe(attributes[i].format);
        MT_TRY(mt_resize(poser->buffers[buffer], format->components * vertex_count));
        poser->values[i] = poser->buffers[buffer];
        poser->layout.attributes[buffer] = attributes[i];
        poser->layout.attributes[buffer].buffer = buffer;
        poser->layout.strides[buffer++] = format->size;
    }
    return MT_OK;
}

mt_status mt_poser_init(mt_poser *poser, const mt_rig *rig, const mt_indexed_mesh *mesh,
                        const mt_render_options *options, const mt_context *context) {
    *poser = (mt_poser){.values = {mesh->positions, mesh->normals, mesh->texcoords}};
    if (!rig) {
        return MT_OK;
    }
    MT_TRY(mt_poses_create(rig, NULL, &poser->rest));
    MT_TRY(mt_poses_add_rest(poser->rest));
    const mt_skinner_options skinning = {.joint_count = mt_rig_joint_count(rig),
                                         .morph_count = mt_rig_morph_count(rig),
                                         .method = options->method,
                                         .device = options->device};
    MT_TRY(mt_check_poses(options->poses ? options->poses : poser->rest, skinning.joint_count,
                          skinning.morph_count, context));
    if (mesh->vertex_count == 0) {
        return MT_OK;
    }
    MT_TRY(mt_resize(poser->palette, 16 * skinning.joint_count));
    MT_TRY(mt_resize(poser->morph_weights, skinning.morph_count));
    MT_TRY(add_buffers(poser, mesh->vertex_count));
    return mt_skinner_create(mesh, &skinning, context, &poser->skinner);
}

mt_status mt_poser_set(mt_poser *poser, const mt_poses *poses, size_t pose,
                       const mt_context *context) {
    if (!poser->skinner) {
        return MT_OK;
    }
    MT_TRY(mt_poses_evaluate(poses, pose, 1, poser->palette, poser->morph_weights, context));
    const mt_skin_job job = {
        .skinner = poser->skinner,
        .pose_count = 1,
        .palettes = poser->palette,
        .morph_weights = poser->morph_weights,
        .layout = &poser->layout,
        .buffers = {poser->buffers[0], poser->buffers[1], poser->buffers[2]},
        .first_pose = pose,
    };
    return mt_skin(&job, context);
}

void mt_poser_free(mt_poser *poser) {
    mt_skinner_free(poser->skinner);
    mt_poses_free(poser->rest);
    for (size_t i = 0; i < MT_POSED_COUNT; i++) {
        mt_release(poser->buffers[i]);
    }
    mt_release(poser->palette);
    mt_release(poser->morph_weights);
}
