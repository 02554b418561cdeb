/* Checking a mesh once, and laying its weights and morphs out for the kernels. */
#include "skin/skinner.h"

#include "base/threads/parallel.h"
#include "rig/poses.h"
#include "skin/bindings.h"
#include "skin/gpu/gpu.h"

/* The largest magnitude among `values` and `reach`; infinite if one is NaN. */
static float extend_reach(float reach, const float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++) {
        if (!(fabsf(values[i]) <= reach)) {
            reach = isnan(values[i]) ? INFINITY : fabsf(values[i]);
        }
    }
    return reach;
}

/* SDEF applies joints to its own points too. */
static float reach_of(const mt_skinner *skinner) {
    const mt_indexed_mesh *mesh = skinner->mesh;
    float reach = extend_reach(1, mesh->positions, 3 * mesh->vertex_count);
    for (size_t v = 0; (skinner->blends & MT_BIT(MT_BLEND_SDEF)) && v < mesh->vertex_count; v++) {
        if (skinner->bindings[v / MT_BLOCK_SIZE].blends[v % MT_BLOCK_SIZE] == MT_BLEND_SDEF) {
            const mt_blending *sdef = &skinner->blendings[v];
            reach = extend_reach(reach, sdef->center, 3);
            reach = extend_reach(reach, sdef->anchors[0], 3);
            reach = extend_reach(reach, sdef->anchors[1], 3);
        }
    }
    return reach;
}

static mt_status cut_morph_target(mt_skinner *skinner, uint32_t morph) {
    const mt_morph_target *target = &skinner->targets[morph];
    const uint32_t count = (uint32_t)mt_count(target->elements);
    for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
        const size_t block = target->elements[begin] / MT_BLOCK_SIZE;
        while (end < count && target->elements[end] / MT_BLOCK_SIZE == block) {
            end++;
        }
        MT_TRY(mt_push(skinner->blocks[block].spans, (mt_morph_span){morph, begin, end}));
    }
    skinner->morphs_texcoords |= target->texcoords && skinner->mesh->texcoords;
    return mt_push(skinner->morph_reaches,
                   extend_reach(0, target->positions, mt_count(target->positions)));
}

static mt_status check_request(const mt_indexed_mesh *mesh, const mt_skinner_options *options,
                               const mt_context *context) {
    if (mesh->draft) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "a lazy mesh cannot be skinned");
    }
    if (mesh->vertex_count > 0 && !mesh->positions) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "a mesh to skin needs positions");
    }
    if (mesh->weights && !mesh->joints) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the mesh has weights but no joints");
    }
    if (mesh->extra_starts && !(mesh->weights && mesh->extra_joints && mesh->extra_weights)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a mesh with extra_starts needs weights, extra_joints and extra_weights");
    }
    if (options->joint_count > MT_MAX_JOINTS) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a pose has %zu joints, and the limit is %d", options->joint_count,
                       MT_MAX_JOINTS);
    }
    if ((unsigned)options->method > MT_SKIN_DUAL_QUATERNION) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "there is no skinning method %u",
                       (unsigned)options->method);
    }
    const size_t targets = mesh->deformers ? mt_count(mesh->deformers->morph_targets) : 0;
    if (targets > 0 && options->morph_count > 0 && options->morph_count != targets) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a pose has %zu morph weights, but the mesh has %zu morphs",
                       options->morph_count, targets);
    }
    return MT_OK;
}

static mt_status prepare(mt_skinner *skinner, const mt_skinner_options *options,
                         const mt_context *context) {
    const mt_indexed_mesh *mesh = skinner->mesh;
    if (mesh->deformers) {
        skinner->blendings = mesh->deformers->blendings;
        if (skinner->morph_count > 0 && mt_count(mesh->deformers->morph_targets) > 0) {
            skinner->targets = mesh->deformers->morph_targets;
        }
    }
    skinner->block_count = mt_block_count(mesh->vertex_count, MT_BLOCK_SIZE);
    MT_TRY(mt_resize_zeroed(skinner->blocks, skinner->block_count));
    MT_TRY(mt_bind_vertices(skinner, options->method, context));
    skinner->reach = reach_of(skinner);
    if (isinf(skinner->reach)) {
        return mt_fail(context, MT_E_BAD_POSITION, MT_NOWHERE,
                       "a position to skin is not a finite float32");
    }
    for (uint32_t morph = 0; morph < mt_count(skinner->targets); morph++) {
        MT_TRY(cut_morph_target(skinner, morph));
    }
    return options->device && mesh->vertex_count > 0
               ? mt_gpu_skinner_create(options->device, skinner, context, &skinner->gpu)
               : MT_OK;
}

mt_status mt_skinner_create(const mt_indexed_mesh *mesh, const mt_skinner_options *options,
                            const mt_context *context, mt_skinner **skinner) {
    const mt_skinner_options chosen = options ? *options : (mt_skinner_options){0};
    *skinner = NULL;
    MT_TRY(check_request(mesh, &chosen, context));
    mt_skinner *made = malloc(sizeof *made);
    MT_TRY(mt_allocated(made));
    *made = (mt_skinner){
        .mesh = mesh, .joint_count = chosen.joint_count, .morph_count = chosen.morph_count};
    const mt_status status = prepare(made, &chosen, context);
    if (status != MT_OK) {
        mt_skinner_free(made);
        return status;
    }
    *skinner = made;
    return MT_OK;
}

void mt_skinner_free(mt_skinner *skinner) {
    if (!skinner) {
        return;
    }
    mt_gpu_skinner_free(skinner->gpu);
    for (size_t block = 0; block < mt_count(skinner->blocks); block++) {
        mt_release(skinner->blocks[block].spans);
    }
    mt_release(skinner->blocks);
    mt_release(skinner->bindings);
    mt_release(skinner->extra_starts);
    mt_release(skinner->extras);
    mt_release(skinner->morph_reaches);
    free(skinner);
}

mt_status mt_check_poses(const mt_poses *poses, size_t joint_count, size_t morph_count,
                         const mt_context *context) {
    const size_t joints = mt_rig_joint_count(poses->rig), morphs = mt_rig_morph_count(poses->rig);
    if (joints != joint_count || morphs != morph_count) {
        return mt_fail(
            context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
            "the poses are for %zu joints and %zu morphs, but the mesh takes %zu and %zu", joints,
            morphs, joint_count, morph_count);
    }
    return MT_OK;
}

uint32_t mt_skinner_posed_attributes(const mt_skinner *skinner) {
    return MT_BIT(MT_POSITION) | MT_BIT(MT_NORMAL) | MT_BIT(MT_TANGENT) | MT_BIT(MT_BITANGENT) |
           (skinner->morphs_texcoords ? MT_BIT(MT_TEXCOORD) : 0);
}
