/* The kernel for one pose, with a vertex in each lane. A quick pass blends every vertex linearly,
 * and those of other kinds are then gathered and done again. */
#ifndef MT_SKIN_VERTEX_PER_LANE_H
#define MT_SKIN_VERTEX_PER_LANE_H

#include "skin/lanes.h"

/* The elements in the lanes: `list`, or if that is NULL, a run from `first`. In a run each xyz but
 * the last has room for a w, so it moves as a whole quad. */
typedef struct selection {
    size_t first;
    const size_t *list;
} selection;

MT_KERNEL_INLINE size_t index_in(selection which, size_t lane) {
    return which.list ? which.list[lane] : which.first + lane;
}

MT_KERNEL_INLINE bool has_room(selection which, size_t lane, size_t width) {
    return width == 4 || (!which.list && lane + 1 < LANES);
}

/* Takes `width` floats a vertex, from values that lie `stride` bytes apart. */
MT_KERNEL_INLINE vector4 gather(const float *values, size_t stride, size_t width, selection which) {
    quad quads[LANES];
    EACH_LANE(lane) {
        const float *value = values + index_in(which, lane) * (stride / sizeof *values);
        quads[lane] = has_room(which, lane, width) ? load_quad(value) : load_xyz(value);
    }
    return lanes_of_quads(quads);
}

MT_KERNEL_INLINE vector3 gather_xyz(const float *values, size_t stride, selection which) {
    return xyz_of(gather(values, stride, 3, which));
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

/* The sums of blend_matrices, made a row at a time, so that only the result is transposed. */
MT_KERNEL_INLINE matrix blend_rows(const mt_binding *bindings, const mt_joint_record *joints,
                                   bool for_normals) {
    quad x[LANES], y[LANES], z[LANES];
    EACH_LANE(lane) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const mt_joint_record *record = &joints[bindings[lane].joints[i]];
            const float(*rows)[4] = for_normals ? record->normal_matrix : record->matrix;
            const float weight = bindings[lane].weights[i];
            x[lane] = i == 0 ? load_quad(rows[0]) * weight : x[lane] + load_quad(rows[0]) * weight;
            y[lane] = i == 0 ? load_quad(rows[1]) * weight : y[lane] + load_quad(rows[1]) * weight;
            z[lane] = i == 0 ? load_quad(rows[2]) * weight : z[lane] + load_quad(rows[2]) * weight;
        }
    }
    return (matrix){lanes_of_quads(x), lanes_of_quads(y), lanes_of_quads(z)};
}

MT_KERNEL_INLINE void skin_linear_runs(const mt_kernel_block *block, size_t count, int features) {
    for (size_t first = 0; first < count; first += LANES) {
        const selection which = {.first = first};
        const mt_binding *bindings = block->bindings + first;
        const matrix blended = blend_rows(bindings, block->joints, false);
        vertex v = apply_matrix(gather_vertices(block, which, features), blended, features);
        if (features & MT_WITH_NORMAL_MATRICES) {
            v = apply_normal_matrix(v, blend_rows(bindings, block->joints, true));
        }
        scatter_vertices(block, which, v, features);
    }
}

/* ---- Lists of vertices of any one kind */

MT_KERNEL_INLINE matrix gather_matrix(const float (*first)[4], selection which) {
    return (matrix){gather(first[0], sizeof(mt_joint_record), 4, which),
                    gather(first[1], sizeof(mt_joint_record), 4, which),
                    gather(first[2], sizeof(mt_joint_record), 4, which)};
}

MT_KERNEL_INLINE void gather_joint(const mt_kernel_block *block, const size_t *list, int influence,
                                   joint *lanes) {
    const mt_joint_record *records = block->joints;
    size_t joints[LANES];
    EACH_LANE(lane) {
        joints[lane] = block->bindings[list[lane]].joints[influence];
    }
    const selection which = {.list = joints};
    lanes->of_points = gather_matrix(records->matrix, which);
    lanes->rotation = gather(records->rotation, sizeof *records, 4, which);
    if (block->features & (MT_WITH_TANGENTS | MT_WITH_NORMAL_MATRICES)) {
        lanes->of_normals = gather_matrix(records->normal_matrix, which);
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
    if (blend == MT_BLEND_LINEAR) {
        v = deform_linear(v, &by, block->features);
    } else if (blend == MT_BLEND_DUAL_QUATERNION) {
        v = deform_dual_quaternion(v, &by, block->features);
    } else {
        const mt_blending *sdef = block->blendings;
        const sdef_points points = {gather_xyz(sdef->center, sizeof *sdef, which),
                                    {gather_xyz(sdef->anchors[0], sizeof *sdef, which),
                                     gather_xyz(sdef->anchors[1], sizeof *sdef, which)}};
        v = deform_sdef(v, &by, &points, block->features);
    }
    scatter_vertices(block, which, v, block->features);
}

/* Skins the vertices of one kind, from `first` on. */
MT_KERNEL_TARGET static void skin_kind(const mt_kernel_block *block, size_t first, mt_blend blend) {
    size_t list[LANES], filled = 0;
    for (size_t i = first; i < block->count && (block->blends & MT_BIT(blend)); i++) {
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
    skin_kind(shared, in_runs, MT_BLEND_LINEAR);
    skin_kind(shared, 0, MT_BLEND_DUAL_QUATERNION);
    skin_kind(shared, 0, MT_BLEND_SDEF);
    if (block.boxes) {
        mt_box_grow(block.boxes, block.position.first, block.position.stride, block.count);
    }
}

#endif
