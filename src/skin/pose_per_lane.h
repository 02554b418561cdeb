/* The batch kernel: one vertex at a time, with a pose in each lane. All lanes share the vertex's
 * joints, so nothing is gathered, and a vertex pays only for the influences that it has. */
#ifndef MT_SKIN_POSE_PER_LANE_H
#define MT_SKIN_POSE_PER_LANE_H

#include "skin/broadcast.h"
#include "skin/lanes.h"

typedef struct lane_destination {
    uint8_t *first[LANES];
    size_t stride;
} lane_destination;

typedef struct pose_lanes {
    lane_destination position, normal, tangent;
    vector3 min, max;
} pose_lanes;

/* Spare lanes hold the last pose, and write it again. */
MT_KERNEL_INLINE lane_destination spread(mt_destination to, size_t pose_count) {
    lane_destination lanes = {.stride = to.stride};
    EACH_LANE(lane) {
        lanes.first[lane] = to.first + MT_MIN(lane, pose_count - 1) * to.pose_stride;
    }
    return lanes;
}

MT_KERNEL_INLINE void store_poses(const lane_destination *to, size_t index, vector4 value,
                                  bool room_for_w) {
    const size_t offset = index * to->stride;
    quad quads[LANES];
    quads_of_lanes(value, quads);
    EACH_LANE(lane) {
        store_quad(to->first[lane] + offset, quads[lane], room_for_w);
    }
}

MT_KERNEL_INLINE void skin_in_all_poses(const mt_kernel_block *block, pose_lanes *out, size_t index,
                                        int features, bool all_linear, bool room_for_w) {
    const vertex v = deform_one(block, index, features, all_linear);
    const vector3 p = v.position;
    if (block->boxes) {
        out->min =
            (vector3){lesser(out->min.x, p.x), lesser(out->min.y, p.y), lesser(out->min.z, p.z)};
        out->max =
            (vector3){greater(out->max.x, p.x), greater(out->max.y, p.y), greater(out->max.z, p.z)};
    }
    if (block->keep_positions) {
        store_poses(&out->position, index, with_w(p, p.z), room_for_w);
    }
    if (features & MT_WITH_NORMALS) {
        store_poses(&out->normal, index, with_w(v.normal, v.normal.z), room_for_w);
    }
    if (features & MT_WITH_TANGENTS) {
        store_poses(&out->tangent, index, with_w(v.tangent, v.handedness), true);
    }
}

/* Inlined with constant `features`, this is a loop with no tests of them. */
MT_KERNEL_INLINE void skin_linear_vertices(const mt_kernel_block *block, pose_lanes *out,
                                           size_t count, int features) {
    for (size_t i = 0; i < count; i++) {
        skin_in_all_poses(block, out, i, features, true, true);
    }
}

/* Skins the commonest kinds of block, short of the last vertex. Returns how many it did. */
MT_KERNEL_INLINE size_t skin_common_vertices(const mt_kernel_block *block, pose_lanes *out) {
    const size_t count = block->count - 1;
    if (block->blends != MT_BIT(MT_BLEND_LINEAR)) {
        return 0;
    }
    switch (block->features) {
    case 0:
        skin_linear_vertices(block, out, count, 0);
        return count;
    case MT_WITH_NORMALS:
        skin_linear_vertices(block, out, count, MT_WITH_NORMALS);
        return count;
    case MT_WITH_NORMALS | MT_WITH_TANGENTS:
        skin_linear_vertices(block, out, count, MT_WITH_NORMALS | MT_WITH_TANGENTS);
        return count;
    default:
        return 0;
    }
}

MT_KERNEL_TARGET static void skin_pose_per_lane(const mt_kernel_block *shared) {
    const mt_kernel_block block = *shared; /* a copy, which no store to a vertex can alias */
    pose_lanes out = {spread(block.position, block.pose_count),
                      spread(block.normal, block.pose_count),
                      spread(block.tangent, block.pose_count), splat3(MT_EMPTY_BOX.min),
                      splat3(MT_EMPTY_BOX.max)};
    for (size_t i = skin_common_vertices(&block, &out); i < block.count; i++) {
        skin_in_all_poses(&block, &out, i, block.features, false, i + 1 < block.count);
    }
    for (size_t pose = 0; block.boxes && pose < block.pose_count; pose++) {
        const mt_box box = {{out.min.x[pose], out.min.y[pose], out.min.z[pose]},
                            {out.max.x[pose], out.max.y[pose], out.max.z[pose]}};
        block.boxes[pose] = mt_box_union(block.boxes[pose], box);
    }
}

#endif
