#include "skin/posed_mesh.h"

#include "rig/poses.h"
#include "skin/skinner.h"

static mt_status add_arrays(mt_posed_mesh *posed) {
    const struct {
        mt_attribute semantic;
        mt_vertex_format format;
        const float **values;
    } rows[MT_POSED_ARRAYS] = {{MT_POSITION, MT_FLOAT32X3, &posed->mesh.positions},
                               {MT_NORMAL, MT_FLOAT32X3, &posed->mesh.normals},
                               {MT_TANGENT, MT_FLOAT32X4, &posed->mesh.tangents},
                               {MT_TEXCOORD, MT_FLOAT32X2, &posed->mesh.texcoords}};
    posed->attributes = mt_skinner_posed_attributes(posed->skinner);
    uint32_t buffer = 0;
    for (size_t i = 0; i < MT_POSED_ARRAYS; i++) {
        if (!*rows[i].values || !(posed->attributes & MT_BIT(rows[i].semantic))) {
            continue;
        }
        const mt_vertex_format_info *format = mt_vertex_format_describe(rows[i].format);
        MT_TRY(mt_resize(posed->arrays[buffer], format->components * posed->mesh.vertex_count));
        *rows[i].values = posed->arrays[buffer];
        posed->layout.attributes[buffer] = (mt_vertex_attribute){
            .semantic = rows[i].semantic, .format = rows[i].format, .buffer = buffer};
        posed->layout.strides[buffer++] = format->size;
    }
    return MT_OK;
}

mt_status mt_posed_mesh_init(mt_posed_mesh *posed, const mt_indexed_mesh *mesh, const mt_rig *rig,
                             mt_skinner_options skinning, const mt_context *context) {
    *posed = (mt_posed_mesh){.mesh = *mesh};
    MT_TRY(rig ? mt_poses_of_rest(rig, &posed->rest) : MT_OK);
    if (!rig || mesh->vertex_count == 0) {
        return MT_OK;
    }
    skinning.joint_count = mt_rig_joint_count(rig);
    skinning.morph_count = mt_rig_morph_count(rig);
    MT_TRY(mt_skinner_create(mesh, &skinning, context, &posed->skinner));
    MT_TRY(mt_resize(posed->palette, 16 * skinning.joint_count));
    MT_TRY(mt_resize(posed->morph_weights, skinning.morph_count));
    return add_arrays(posed);
}

mt_status mt_posed_mesh_set(mt_posed_mesh *posed, const mt_poses *poses, size_t pose,
                            const mt_context *context) {
    const mt_skinner *skinner = posed->skinner;
    if (!skinner) {
        return MT_OK;
    }
    MT_TRY(mt_check_poses(poses, skinner->joint_count, skinner->morph_count, context));
    MT_TRY(mt_poses_evaluate(poses, pose, 1, posed->palette, posed->morph_weights, context));
    const mt_skin_job job = {
        .skinner = skinner,
        .pose_count = 1,
        .palettes = posed->palette,
        .morph_weights = posed->morph_weights,
        .layout = &posed->layout,
        .buffers = {posed->arrays[0], posed->arrays[1], posed->arrays[2], posed->arrays[3]},
        .first_pose = pose};
    return mt_skin(&job, context);
}

void mt_posed_mesh_free(mt_posed_mesh *posed) {
    mt_skinner_free(posed->skinner);
    mt_poses_free(posed->rest);
    for (size_t i = 0; i < MT_POSED_ARRAYS; i++) {
        mt_release(posed->arrays[i]);
    }
    mt_release(posed->palette);
    mt_release(posed->morph_weights);
}
