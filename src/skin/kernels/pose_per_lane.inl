/* The batch kernel: one vertex at a time, with a pose in each lane. All lanes share the vertex's
 * joints, so nothing is gathered, and a vertex pays only for the influences that it has.
 *
 * A few vertices at a time are staged in the order of the output, with a real for each float. Each
 * step is then a short loop that fits the registers, and the last is a plain transpose. */
#ifndef MT_SKIN_KERNELS_POSE_PER_LANE_INL
#define MT_SKIN_KERNELS_POSE_PER_LANE_INL

#include "skin/kernels/broadcast.inl"
#include "skin/kernels/lanes.inl"

enum {
    STAGED_VERTICES = 16,
    PREFETCHES = 4,
    MAX_STAGED_FLOATS = MT_MAX_IN_PLACE_STRIDE / sizeof(float)
};

/* One attribute of the staged vertices. */
typedef struct staged {
    real *first;
    size_t stride;
} staged;

/* A buffer that is written. Spare lanes hold the last pose, and write it again. */
typedef struct lane_output {
    const real *staged;
    uint8_t *poses[LANES];
    size_t stride;
} lane_output;

typedef struct stage {
    staged position, normal, tangent;
    lane_output outputs[3];
    size_t output_count;
    uintptr_t ahead[LANES][PREFETCHES]; /* what vertex 0 would prefetch; may lie past a buffer */
    size_t ahead_strides[PREFETCHES];
    real buffers[3][STAGED_VERTICES * MAX_STAGED_FLOATS];
} stage;

/* An attribute that does not start a vertex goes out with the one that does. */
MT_KERNEL_INLINE staged add_to_stage(stage *room, mt_destination to, size_t pose_count,
                                     bool wanted) {
    if (wanted && to.offset == 0) {
        lane_output *out = &room->outputs[room->output_count++];
        out->staged = room->buffers[to.buffer];
        out->stride = to.stride;
        for (size_t lane = 0; lane < LANES; lane++) {
            out->poses[lane] = to.first + MT_MIN(lane, pose_count - 1) * to.pose_stride;
        }
    }
    return (staged){room->buffers[to.buffer] + to.offset / sizeof(float),
                    to.stride / sizeof(float)};
}

MT_KERNEL_INLINE vector3 *xyz_at(staged values, size_t i) {
    return (vector3 *)(values.first + i * values.stride);
}

/* Stages are written in bursts, which would all wait for memory. So each vertex in turn asks for a
 * few lines of one pose's next stage, and the wait overlaps with arithmetic. */
MT_KERNEL_INLINE void plan_prefetches(stage *room) {
    for (size_t k = 0; k < PREFETCHES && room->output_count > 0; k++) {
        const lane_output *out = &room->outputs[k % room->output_count];
        const size_t skipped =
            STAGED_VERTICES * out->stride + k / room->output_count * MT_CACHE_LINE;
        room->ahead_strides[k] = out->stride;
        for (size_t lane = 0; lane < LANES; lane++) {
            room->ahead[lane][k] = (uintptr_t)out->poses[lane] + skipped - lane * out->stride;
        }
    }
}

MT_KERNEL_INLINE void prefetch_ahead(const stage *room, size_t index) {
    if (room->output_count > 0) {
#pragma GCC unroll 4
        for (size_t k = 0; k < PREFETCHES; k++) {
            __builtin_prefetch(
                (void *)(room->ahead[index % LANES][k] + index * room->ahead_strides[k]), 1);
        }
    }
}

/* Asks for a stage of the next block. */
MT_KERNEL_INLINE void prefetch_inputs(const mt_kernel_block *block, size_t first) {
    prefetch_weights(block, first);
    prefetch_lines(block->bindings->joints[first], sizeof(mt_bindings), 1, 2);
    prefetch_lines(&block->bindings->counts[first], sizeof(mt_bindings), 1, 1);
    prefetch_lines(block->positions, sizeof(float[3]), first + MT_BLOCK_SIZE, 3);
    if (block->features & MT_WITH_NORMALS) {
        prefetch_lines(block->normals, sizeof(float[3]), first + MT_BLOCK_SIZE, 3);
    }
}

/* The commonest case. Loading each input only when it is due leaves the matrix in registers. */
MT_KERNEL_LOOP void deform_plain_stage(const mt_kernel_block *block, const stage *room,
                                       size_t first, size_t count) {
    const staged position = room->position, normal = room->normal;
    const mt_bindings *bindings = block->bindings;
    const joint_record joints = block->joints;
    const float *positions = block->positions;
    const float *normals = block->features & MT_WITH_NORMALS ? block->normals : NULL;
    for (size_t i = 0; i < count; i++) {
        prefetch_ahead(room, first + i);
        const binding by = {.block = bindings, .index = first + i};
        const matrix blended = blend_matrices(by, joints, false);
        *xyz_at(position, i) = transform_point(blended, splat3(positions + 3 * (first + i)));
        if (normals) {
            *xyz_at(normal, i) = transform_direction(blended, splat3(normals + 3 * (first + i)));
        }
    }
}

MT_KERNEL_INLINE void deform_stage(const mt_kernel_block *block, const stage *room, size_t first,
                                   size_t count) {
    if (block->blends == MT_BIT(MT_BLEND_LINEAR) && (block->features & ~MT_WITH_NORMALS) == 0 &&
        !block->extra_starts) {
        deform_plain_stage(block, room, first, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        prefetch_ahead(room, first + i);
        const vertex v = deform_one(block, first + i);
        *xyz_at(room->position, i) = v.position;
        if (block->features & MT_WITH_NORMALS) {
            *xyz_at(room->normal, i) = v.normal;
        }
        if (block->features & MT_WITH_TANGENTS) {
            *xyz_at(room->tangent, i) = v.tangent;
            room->tangent.first[i * room->tangent.stride + 3] = v.handedness;
        }
    }
}

MT_KERNEL_INLINE void normalise_stage(const stage *room, size_t count, int features) {
    for (size_t i = 0; (features & MT_WITH_NORMALS) && i < count; i++) {
        *xyz_at(room->normal, i) = unit_normal(*xyz_at(room->normal, i));
    }
    for (size_t i = 0; (features & MT_WITH_TANGENTS) && i < count; i++) {
        *xyz_at(room->tangent, i) = unit_tangent(*xyz_at(room->tangent, i));
    }
}

/* Transposes the staged floats into each pose's vertices. */
MT_KERNEL_INLINE void write_stage(lane_output out, size_t first, size_t count) {
    const float *floats = (const float *)out.staged;
    const size_t total = count * out.stride / sizeof(float);
    size_t at = 0, offset = first * out.stride;
    for (; at + LANES <= total; at += LANES, offset += sizeof(real)) {
#pragma GCC unroll 2
        for (size_t lane = 0; lane < LANES; lane += 4) {
            const vector4 rows = gather(floats + lane, sizeof(real), 4, (selection){.first = at});
            memcpy(out.poses[lane] + offset, &rows.x, sizeof(real));
            memcpy(out.poses[lane + 1] + offset, &rows.y, sizeof(real));
            memcpy(out.poses[lane + 2] + offset, &rows.z, sizeof(real));
            memcpy(out.poses[lane + 3] + offset, &rows.w, sizeof(real));
        }
    }
    for (; at < total; at++, offset += sizeof(float)) {
        for (size_t lane = 0; lane < LANES; lane++) {
            memcpy(out.poses[lane] + offset, floats + at * LANES + lane, sizeof(float));
        }
    }
}

MT_KERNEL_TARGET static void skin_pose_per_lane(const mt_kernel_block *shared) {
    const mt_kernel_block block = *shared; /* a copy, which no store to a vertex can alias */
    stage room;
    room.output_count = 0;
    room.position = add_to_stage(&room, block.position, block.pose_count, block.keep_positions);
    room.normal =
        add_to_stage(&room, block.normal, block.pose_count, block.features & MT_WITH_NORMALS);
    room.tangent =
        add_to_stage(&room, block.tangent, block.pose_count, block.features & MT_WITH_TANGENTS);
    plan_prefetches(&room);
    lane_box reached = empty_lane_box();
    for (size_t first = 0; first < block.count; first += STAGED_VERTICES) {
        const size_t count = MT_MIN(block.count - first, STAGED_VERTICES);
        prefetch_inputs(&block, first);
        deform_stage(&block, &room, first, count);
        normalise_stage(&room, count, block.features);
        for (size_t i = 0; block.boxes && i < count; i++) {
            grow_lane_box(&reached, *xyz_at(room.position, i));
        }
        for (size_t k = 0; k < room.output_count; k++) {
            write_stage(room.outputs[k], first, count);
        }
    }
    for (size_t pose = 0; block.boxes && pose < block.pose_count; pose++) {
        const vector3 min = reached.min, max = reached.max;
        const mt_box box = {{min.x[pose], min.y[pose], min.z[pose]},
                            {max.x[pose], max.y[pose], max.z[pose]}};
        block.boxes[pose] = mt_box_union(block.boxes[pose], box);
    }
}

#endif
