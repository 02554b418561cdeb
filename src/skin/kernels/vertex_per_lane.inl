/* The kernel for one pose, with a vertex in each lane. A first pass blends every vertex linearly,
 * and those of other kinds are then gathered and done again. Vertices past the last full set of
 * lanes go to the scalar kernel. */
#ifndef MT_SKIN_KERNELS_VERTEX_PER_LANE_INL
#define MT_SKIN_KERNELS_VERTEX_PER_LANE_INL

#include "skin/kernels/broadcast.inl"
#include "skin/kernels/lanes.inl"

MT_KERNEL_INLINE vertex gather_vertices(const mt_kernel_block *block, selection which,
                                        int features) {
    vertex v = {.position = gather_xyz(block->positions, sizeof(float[3]), which)};
    if (features & MT_WITH_NORMALS) {
        v.normal = gather_xyz(block->normals, sizeof(float[3]), which);
    }
    if (features & MT_WITH_TANGENTS) {
        const vector4 tangent = gather(block->tangents, sizeof(float[4]), 4, which);
        v.tangent = xyz_of(tangent);
        v.handedness = tangent.w;
    }
    return v;
}

MT_KERNEL_INLINE void scatter_vertices(const mt_kernel_block *block, selection which, vertex v,
                                       int features) {
    quad positions[LANES], normals[LANES], tangents[LANES];
    quads_of_lanes(with_w(v.position, v.position.z), positions);
    quads_of_lanes(with_w(v.normal, v.normal.z), normals);
    quads_of_lanes(with_w(v.tangent, v.handedness), tangents);
    EACH_LANE(lane) {
        const size_t i = index_in(which, lane);
        const bool room = has_room(which, lane, 3);
        store_quad(block->position.first + i * block->position.stride, positions[lane], room);
        if (features & MT_WITH_NORMALS) {
            store_quad(block->normal.first + i * block->normal.stride, normals[lane], room);
        }
        if (features & MT_WITH_TANGENTS) {
            store_quad(block->tangent.first + i * block->tangent.stride, tangents[lane], true);
        }
    }
}

/* ---- Runs of linear vertices */

enum { RUN_VERTICES = 32, REALS_PER_MATRIX = (12 + LANES - 1) / LANES };

/* A matrix's twelve floats, and any that follow them in the last real. */
typedef struct flat_matrix {
    real parts[REALS_PER_MATRIX];
} flat_matrix;

/* The sums of blend_matrices, made along each vertex's own rows so that only the result needs
 * transposing. `matrices` is the first joint's. */
MT_KERNEL_LOOP void blend_slots(const mt_bindings *bindings, size_t first, size_t count,
                                const uint8_t *matrices, flat_matrix *blended) {
#pragma GCC unroll 4
    for (size_t v = first; v < first + count / LANES * LANES; v++, blended++) {
        real sums[3];
#pragma GCC unroll 4
        for (int slot = 0; slot < MT_SLOTS; slot++) {
            const real *parts =
                (const real *)(matrices + bindings->joints[v][slot] * sizeof(mt_joint_record));
            const real weight = splat(bindings->weights[slot][v]);
#pragma GCC unroll 3
            for (int i = 0; i < REALS_PER_MATRIX; i++) {
                sums[i] = slot == 0 ? parts[i] * weight : fused(parts[i], weight, sums[i]);
            }
        }
#pragma GCC unroll 3
        for (int i = 0; i < REALS_PER_MATRIX; i++) {
            blended->parts[i] = sums[i];
        }
    }
}

MT_KERNEL_LOOP void blend_extras(const uint32_t *starts, const mt_extra_weight *extras,
                                 size_t count, const uint8_t *matrices, flat_matrix *blended) {
    for (size_t v = 0; v < count; v++) {
        flat_matrix sum = blended[v];
        for (uint32_t k = starts[v]; k < starts[v + 1]; k++) {
            const real *parts =
                (const real *)(matrices + extras[k].joint * sizeof(mt_joint_record));
#pragma GCC unroll 3
            for (int i = 0; i < REALS_PER_MATRIX; i++) {
                sum.parts[i] = fused(parts[i], splat(extras[k].weight), sum.parts[i]);
            }
        }
        blended[v] = sum;
    }
}

MT_KERNEL_INLINE void blend_run(const mt_kernel_block *block, size_t first, size_t count,
                                const void *matrices, flat_matrix *blended) {
    blend_slots(block->bindings, first, count, matrices, blended);
    if (block->extra_starts) {
        blend_extras(block->extra_starts + first, block->extras, count, matrices, blended);
    }
}

MT_KERNEL_INLINE matrix gather_blended(const flat_matrix *blended, size_t first) {
    return gather_matrix((const float *)blended, sizeof *blended, (selection){.first = first});
}

/* Each array is touched in bursts, which the CPU does not foresee. The lines are enough for eight
 * vertices in the usual layouts. */
MT_KERNEL_INLINE void prefetch_vertices(const mt_kernel_block *block, size_t first) {
    const mt_bindings *bindings = block->bindings;
    if (first % MT_GROUP_SIZE < LANES) { /* a line holds a group's weights */
        prefetch_weights(block, first);
        prefetch_lines(&bindings->groups[first / MT_GROUP_SIZE], sizeof *bindings, 1, 1);
    }
    prefetch_lines(bindings->joints[first], sizeof *bindings, 1, 1);
    const size_t ahead = first + 2 * (size_t)RUN_VERTICES;
    prefetch_lines(block->positions, sizeof(float[3]), ahead, 2);
    prefetch_lines(block->normals, sizeof(float[3]), ahead, 2);
    prefetch_lines(block->position.first, block->position.stride, ahead, 3);
    prefetch_lines(block->normal.first, block->normal.stride, ahead, 2);
}

/* Whether the run's groups each have one joint in each slot, as much of a dense mesh does. */
MT_KERNEL_INLINE bool shares_joints(const mt_kernel_block *block, size_t first) {
    if (block->table->count == 0 || block->extra_starts) {
        return false;
    }
    const mt_group_summary *groups = &block->bindings->groups[first / MT_GROUP_SIZE];
    bool shared = true;
    for (size_t i = 0; i < RUN_VERTICES / MT_GROUP_SIZE; i++) {
        shared &= groups[i].all_shared;
    }
    return shared;
}

/* The sums of blend_matrices for lanes that share their joints, and so need no transposing. */
MT_KERNEL_INLINE matrix blend_shared(const mt_kernel_block *block, size_t first) {
    const mt_bindings *bindings = block->bindings;
    const mt_joint_record *records = block->joints;
    matrix sum;
#pragma GCC unroll 4
    for (int slot = 0; slot < MT_SLOTS; slot++) {
        if (slot > 0 && slot >= bindings->groups[first / MT_GROUP_SIZE].slot_count) {
            break;
        }
        real weights;
        memcpy(&weights, &bindings->weights[slot][first], sizeof weights);
        accumulate(&sum, slot, splat_matrix(&records[bindings->joints[first][slot]], false),
                   weights);
    }
    return sum;
}

MT_KERNEL_INLINE void skin_shared_run(const mt_kernel_block *block, size_t first, int features) {
    matrix blended[RUN_VERTICES / LANES];
#pragma GCC unroll 1
    for (size_t i = 0; i < RUN_VERTICES; i += LANES) {
        blended[i / LANES] = blend_shared(block, first + i);
    }
#pragma GCC unroll 1
    for (size_t i = 0; i < RUN_VERTICES; i += LANES) {
        const selection which = {.first = first + i};
        prefetch_vertices(block, first + i);
        const vertex v =
            apply_matrix(gather_vertices(block, which, features), blended[i / LANES], features);
        scatter_vertices(block, which, normalise(v, features), features);
    }
}

MT_KERNEL_INLINE void skin_linear_runs(const mt_kernel_block *block, size_t count, int features) {
    const mt_joint_record *records = block->joints;
    flat_matrix of_points[RUN_VERTICES], of_normals[RUN_VERTICES];
    for (size_t first = 0; first < count; first += RUN_VERTICES) {
        if (!(features & MT_WITH_NORMAL_MATRICES) && shares_joints(block, first)) {
            skin_shared_run(block, first, features);
            continue;
        }
        const size_t size = MT_MIN(count - first, RUN_VERTICES);
        blend_run(block, first, size, records->matrix, of_points);
        if (features & MT_WITH_NORMAL_MATRICES) {
            blend_run(block, first, size, records->normal_matrix, of_normals);
        }
        for (size_t i = 0; i < size; i += LANES) {
            const selection which = {.first = first + i};
            prefetch_vertices(block, first + i);
            vertex v = gather_vertices(block, which, features);
            v = apply_matrix(v, gather_blended(of_points, i), features);
            if (features & MT_WITH_NORMAL_MATRICES) {
                v = apply_normal_matrix(v, gather_blended(of_normals, i));
            }
            scatter_vertices(block, which, normalise(v, features), features);
        }
    }
}

/* ---- Lists of vertices of one other kind */

/* Gathers the joints in one slot of the listed vertices, and returns their weights. */
MT_KERNEL_INLINE real gather_slot(const mt_kernel_block *block, const size_t *list, int slot,
                                  int features, joint *lanes) {
    size_t joints[LANES];
    real weights = splat(0.0f);
    EACH_LANE(lane) {
        joints[lane] = block->bindings->joints[list[lane]][slot];
        weights[lane] = block->bindings->weights[slot][list[lane]];
    }
    gather_joint(block->joints, joints, features, lanes);
    return weights;
}

/* The same for each vertex's extra weight `k`. One that has fewer gets any joint, at weight 0. */
MT_KERNEL_INLINE real gather_extra(const mt_kernel_block *block, const size_t *list, uint32_t k,
                                   int features, joint *lanes) {
    size_t joints[LANES];
    real weights = splat(0.0f);
    EACH_LANE(lane) {
        const binding by = binding_of(block, list[lane]);
        joints[lane] = by.block->joints[by.index][0];
        if (k < by.extra_count) {
            joints[lane] = by.extras[k].joint;
            weights[lane] = by.extras[k].weight;
        }
    }
    gather_joint(block->joints, joints, features, lanes);
    return weights;
}

MT_KERNEL_INLINE vertex deform_dual_quaternions(const mt_kernel_block *block, const size_t *list,
                                                vertex v, int features) {
    int slots = 0;
    unsigned extras = 0;
    EACH_LANE(lane) {
        slots = MT_MAX(slots, block->bindings->counts[list[lane]]);
        extras = MT_MAX(extras, binding_of(block, list[lane]).extra_count);
    }
    joint by;
    real weight = gather_slot(block, list, 0, features, &by);
    const vector4 pivot = by.rotation;
    rotation_sum sum = empty_sum();
    add_dual_quaternion(&sum, &v, pivot, &by, weight, features);
    for (int slot = 1; slot < slots; slot++) {
        weight = gather_slot(block, list, slot, features, &by);
        add_dual_quaternion(&sum, &v, pivot, &by, weight, features);
    }
    for (unsigned k = 0; k < extras; k++) {
        weight = gather_extra(block, list, k, features, &by);
        add_dual_quaternion(&sum, &v, pivot, &by, weight, features);
    }
    return finish_sum(v, &sum, features);
}

MT_KERNEL_INLINE void skin_list_with(const mt_kernel_block *block, const size_t *list,
                                     mt_blend blend, int features) {
    const selection which = {.list = list};
    prefetch_vertices(block, list[0]);
    vertex v = gather_vertices(block, which, features);
    if (blend == MT_BLEND_DUAL_QUATERNION) {
        v = deform_dual_quaternions(block, list, v, features);
    } else {
        joint joints[2];
        const joint_pair pair = {{&joints[0], &joints[1]},
                                 {gather_slot(block, list, 0, features, &joints[0]),
                                  gather_slot(block, list, 1, features, &joints[1])}};
        const sdef_points points = gather_sdef_points(block, which);
        v = deform_sdef(v, &pair, &points, features);
    }
    scatter_vertices(block, which, normalise(v, features), features);
}

MT_KERNEL_LOOP __attribute__((nonnull)) void skin_list(const mt_kernel_block *block,
                                                       const size_t *list, mt_blend blend) {
    if (block->features == MT_WITH_NORMALS) {
        skin_list_with(block, list, blend, MT_WITH_NORMALS);
    } else {
        skin_list_with(block, list, blend, block->features);
    }
}

MT_KERNEL_TARGET static void skin_kind(const mt_kernel_block *block, mt_blend blend) {
    size_t list[LANES], filled = 0;
    for (size_t i = 0; i < block->count / LANES * LANES && (block->blends & MT_BIT(blend)); i++) {
        list[filled] = i;
        filled += block->bindings->blends[i] == blend;
        if (filled == LANES) {
            skin_list(block, list, blend);
            filled = 0;
        }
    }
    if (filled > 0) {
        for (size_t lane = filled; lane < LANES; lane++) {
            list[lane] = list[0];
        }
        skin_list(block, list, blend);
    }
}

MT_KERNEL_TARGET static void skin_vertex_per_lane(const mt_kernel_block *shared) {
    const mt_kernel_block block = *shared; /* a copy, which no store to a vertex can alias */
    const size_t in_runs = block.blends & MT_BIT(MT_BLEND_LINEAR) ? block.count / LANES * LANES : 0;
    if (block.features == MT_WITH_NORMALS) { /* the commonest case gets a loop of its own */
        skin_linear_runs(&block, in_runs, MT_WITH_NORMALS);
    } else {
        skin_linear_runs(&block, in_runs, block.features);
    }
    mt_skin_vertices(shared, block.count / LANES * LANES);
    skin_kind(shared, MT_BLEND_DUAL_QUATERNION);
    skin_kind(shared, MT_BLEND_SDEF);
    if (block.boxes) {
        mt_box_grow(block.boxes, block.position.first, block.position.stride, block.count);
    }
}

#endif
