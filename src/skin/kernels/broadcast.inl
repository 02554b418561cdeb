/* Deforming one vertex of a block, the same in every lane. Include it after deform.inl. */
#ifndef MT_SKIN_KERNELS_BROADCAST_INL
#define MT_SKIN_KERNELS_BROADCAST_INL

#include "skin/kernels/kernel.h"

MT_KERNEL_INLINE vector3 splat3(const float *xyz) {
    return (vector3){splat(xyz[0]), splat(xyz[1]), splat(xyz[2])};
}

MT_KERNEL_INLINE vertex splat_vertex(const mt_kernel_block *block, size_t index, int features) {
    vertex v = {.position = splat3(block->positions + 3 * index)};
    if (features & MT_WITH_NORMALS) {
        v.normal = splat3(block->normals + 3 * index);
    }
    if (features & MT_WITH_TANGENTS) {
        v.tangent = splat3(block->tangents + 4 * index);
        v.handedness = splat(block->tangents[4 * index + 3]);
    }
    return v;
}

MT_KERNEL_INLINE binding binding_of(const mt_kernel_block *block, size_t index) {
    binding by = {.block = block->bindings, .index = index};
    if (block->extra_starts) {
        by.extras = block->extras + block->extra_starts[index];
        by.extra_count = block->extra_starts[index + 1] - block->extra_starts[index];
    }
    return by;
}

MT_KERNEL_INLINE vertex deform_one(const mt_kernel_block *block, size_t index) {
    const int features = block->features;
    const binding by = binding_of(block, index);
    const joint_record joints = (joint_record)block->joints;
    const mt_blend blend = block->bindings->blends[index];
    if (blend == MT_BLEND_LINEAR) {
        return deform_linear(splat_vertex(block, index, features), by, joints, features);
    }
    if (blend == MT_BLEND_DUAL_QUATERNION) {
        return deform_dual_quaternion(splat_vertex(block, index, features), by, joints, features);
    }
    const joint_pair pair = pair_of(by, joints);
    const mt_blending *sdef = &block->blendings[index];
    const sdef_points points = {splat3(sdef->center),
                                {splat3(sdef->anchors[0]), splat3(sdef->anchors[1])}};
    return deform_sdef(splat_vertex(block, index, features), &pair, &points, features);
}

#endif
