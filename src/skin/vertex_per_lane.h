/* The kernel for one pose, with a vertex in each lane. A quick pass blends every vertex linearly,
 * and those of other kinds are then gathered and done again. */
#ifndef MT_SKIN_VERTEX_PER_LANE_H
#define MT_SKIN_VERTEX_PER_LANE_H

#include "skin/lanes.h"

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

enum { STAGE_SIZE = 32 };

typedef float two_rows __attribute__((vector_size(32), aligned(16), may_alias));

typedef struct __attribute__((aligned(64))) blended_rows {
    float rows[3][4];
} blended_rows;

MT_KERNEL_INLINE quad splat_quad(real a) {
    return (quad){a[0], a[1], a[2], a[3]};
}

/* The sums of blend_matrices, made along each vertex's own rows so that only the result needs
 * transposing. As a short loop of its own, this keeps its sums in registers. */
MT_KERNEL_INLINE void blend_rows(const mt_kernel_block *block, size_t first, size_t count,
                                 bool for_normals, blended_rows *blended) {
    const mt_joint_record *joints = block->joints;
    for (size_t v = 0; v < count; v++) {
        const mt_binding *binding = &block->bindings[first + v];
        two_rows xy = -(two_rows){0};
        quad z = -(quad){0};
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const mt_joint_record *record = &joints[binding->joints[i]];
            const float(*rows)[4] = for_normals ? record->normal_matrix : record->matrix;
            xy += *(const two_rows *)rows * binding->weights[i];
            z += load_quad(rows[2]) * splat_quad(splat(binding->weights[i]));
        }
        *(two_rows *)blended[v].rows = xy;
        memcpy(blended[v].rows[2], &z, sizeof z);
    }
}

MT_KERNEL_INLINE void skin_linear_runs(const mt_kernel_block *block, size_t count, int features) {
    blended_rows of_points[STAGE_SIZE], of_normals[STAGE_SIZE];
    for (size_t first = 0; first < count; first += STAGE_SIZE) {
        const size_t size = MT_MIN(count - first, STAGE_SIZE);
        blend_rows(block, first, size, false, of_points);
        if (features & MT_WITH_NORMAL_MATRICES) {
            blend_rows(block, first, size, true, of_normals);
        }
        for (size_t i = 0; i < size; i += LANES) {
            const selection which = {.first = first + i}, rows = {.first = i};
            vertex v = gather_vertices(block, which, features);
            v = apply_matrix(v, gather_matrix(of_points->rows[0], sizeof *of_points, rows),
                             features);
            if (features & MT_WITH_NORMAL_MATRICES) {
                v = apply_normal_matrix(
                    v, gather_matrix(of_normals->rows[0], sizeof *of_normals, rows));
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
