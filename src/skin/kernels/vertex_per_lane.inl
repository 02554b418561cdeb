/* The kernel for one pose, with a vertex in each lane. A quick pass blends every vertex linearly,
 * and those of other kinds are then gathered and done again. Vertices past the last full set of
 * lanes go to the scalar kernel. */
#ifndef MT_SKIN_KERNELS_VERTEX_PER_LANE_INL
#define MT_SKIN_KERNELS_VERTEX_PER_LANE_INL

#include "skin/kernels/lanes.inl"

MT_KERNEL_INLINE vector3 gather_xyz(const float *values, size_t stride, selection which) {
    return xyz_of(gather(values, stride, 3, which));
}

MT_KERNEL_INLINE matrix gather_matrix(const float *rows, size_t stride, selection which) {
    return (matrix){gather(rows, stride, 4, which), gather(rows + 4, stride, 4, which),
                    gather(rows + 8, stride, 4, which)};
}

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
 * transposing. */
MT_KERNEL_LOOP void blend_rows(const mt_binding *bindings, size_t count, const void *first_matrix,
                               flat_matrix *blended) {
    const uint8_t *matrices = first_matrix;
    for (size_t v = 0; v < count; v++) {
        const mt_binding *binding = &bindings[v];
        real sums[3];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const real *parts =
                (const real *)(matrices + binding->joints[i] * sizeof(mt_joint_record));
#pragma GCC unroll 3
            for (int part = 0; part < REALS_PER_MATRIX; part++) {
                const real weight = splat_one_of(binding->weights, i);
                sums[part] = i == 0 ? parts[part] * weight : fused(parts[part], weight, sums[part]);
            }
        }
#pragma GCC unroll 3
        for (int part = 0; part < REALS_PER_MATRIX; part++) {
            blended[v].parts[part] = sums[part];
        }
    }
}

MT_KERNEL_INLINE matrix gather_blended(const flat_matrix *blended, size_t first) {
    return gather_matrix((const float *)blended, sizeof *blended, (selection){.first = first});
}

/* `index` may lie past the end of the array. */
MT_KERNEL_INLINE void prefetch_lines(const void *array, size_t stride, size_t index, size_t lines) {
#pragma GCC unroll 4
    for (size_t line = 0; line < lines; line++) {
        __builtin_prefetch((void *)((uintptr_t)array + index * stride + line * MT_CACHE_LINE));
    }
}

/* Each array is touched in bursts, which the CPU does not foresee. The lines are enough for eight
 * vertices in the usual layouts. */
MT_KERNEL_INLINE void prefetch_vertices(const mt_kernel_block *block, size_t first) {
    prefetch_lines(block->bindings, sizeof(mt_binding), first, 4);
    prefetch_lines(block->positions, sizeof(float[3]), first, 2);
    prefetch_lines(block->normals, sizeof(float[3]), first, 2);
    prefetch_lines(block->position.first, block->position.stride, first, 3);
    prefetch_lines(block->normal.first, block->normal.stride, first, 2);
}

MT_KERNEL_INLINE void skin_linear_runs(const mt_kernel_block *block, size_t count, int features) {
    const mt_joint_record *records = block->joints;
    flat_matrix of_points[RUN_VERTICES], of_normals[RUN_VERTICES];
    for (size_t first = 0; first < count; first += RUN_VERTICES) {
        const size_t size = MT_MIN(count - first, RUN_VERTICES);
        blend_rows(block->bindings + first, size, records->matrix, of_points);
        if (features & MT_WITH_NORMAL_MATRICES) {
            blend_rows(block->bindings + first, size, records->normal_matrix, of_normals);
        }
        for (size_t i = 0; i < size; i += LANES) {
            const selection which = {.first = first + i};
            prefetch_vertices(block, first + i + 2 * RUN_VERTICES);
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

MT_KERNEL_INLINE void gather_joint(const mt_kernel_block *block, const size_t *list, int influence,
                                   joint *lanes) {
    const mt_joint_record *records = block->joints;
    size_t joints[LANES];
    EACH_LANE(lane) {
        joints[lane] = block->bindings[list[lane]].joints[influence];
    }
    const selection which = {.list = joints};
    lanes->of_points = gather_matrix(records->matrix[0], sizeof *records, which);
    lanes->rotation = gather(records->rotation, sizeof *records, 4, which);
    if (block->features & (MT_WITH_TANGENTS | MT_WITH_NORMAL_MATRICES)) {
        lanes->of_normals = gather_matrix(records->normal_matrix[0], sizeof *records, which);
    }
}

MT_KERNEL_TARGET __attribute__((nonnull)) static void
skin_list(const mt_kernel_block *block, const size_t *list, mt_blend blend) {
    const selection which = {.list = list};
    const vector4 weights = gather(block->bindings->weights, sizeof(mt_binding), 4, which);
    joint joints[4];
    influences by = {{&joints[0], &joints[1], &joints[2], &joints[3]},
                     {weights.x, weights.y, weights.z, weights.w},
                     blend == MT_BLEND_SDEF ? 2 : 1};
    EACH_LANE(lane) {
        by.count = MT_MAX(by.count, block->bindings[list[lane]].count);
    }
    for (int i = 0; i < by.count; i++) {
        gather_joint(block, list, i, &joints[i]);
    }

    vertex v = gather_vertices(block, which, block->features);
    if (blend == MT_BLEND_DUAL_QUATERNION) {
        v = deform_dual_quaternion(v, &by, block->features);
    } else {
        const mt_blending *sdef = block->blendings;
        const sdef_points points = {gather_xyz(sdef->center, sizeof *sdef, which),
                                    {gather_xyz(sdef->anchors[0], sizeof *sdef, which),
                                     gather_xyz(sdef->anchors[1], sizeof *sdef, which)}};
        v = deform_sdef(v, &by, &points, block->features);
    }
    scatter_vertices(block, which, normalise(v, block->features), block->features);
}

MT_KERNEL_TARGET static void skin_kind(const mt_kernel_block *block, mt_blend blend) {
    size_t list[LANES], filled = 0;
    for (size_t i = 0; i < block->count / LANES * LANES && (block->blends & MT_BIT(blend)); i++) {
        list[filled] = i;
        filled += block->bindings[i].blend == (int)blend;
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
