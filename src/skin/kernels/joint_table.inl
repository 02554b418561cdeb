/* Deforming a group of sixteen vertices, one in each AVX-512 lane, from a joint table.
 *
 * Neighbouring vertices follow few joints. Once a block's joints are transposed into a table, one
 * permute fetches a float of each lane's own joint, and nothing is gathered from memory. */
#ifndef MT_SKIN_KERNELS_JOINT_TABLE_INL
#define MT_SKIN_KERNELS_JOINT_TABLE_INL

#include "skin/kernels/broadcast.inl"
#include "skin/kernels/lanes.inl"

/* ---- Tables */

/* One pose of a block's joints, with a joint in each lane of each half. */
typedef struct posed_table {
    joint halves[MT_TABLE_JOINTS / LANES];
} posed_table;

MT_KERNEL_LOOP void fill_tables(const mt_kernel_block *block, posed_table *tables) {
    for (size_t first = 0; first < block->table->count; first += LANES) {
        size_t list[LANES];
        EACH_LANE(lane) {
            list[lane] = block->table->joints[first + lane];
        }
        const mt_joint_record *records = block->joints;
        for (size_t pose = 0; pose < block->pose_count; pose++, records += block->record_count) {
            gather_joint(records, list, block->features, &tables[pose].halves[first / LANES]);
        }
    }
}

/* Floats `i` to `i + 3` of each lane's record. One half is quicker to pick from than two. */
MT_KERNEL_INLINE vector4 pick_vector(const posed_table *table, int halves, mask indices, size_t i) {
    const real *low = (const real *)&table->halves[0], *high = (const real *)&table->halves[1];
    real picked[4];
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++) {
        picked[k] = halves == 1 ? pick_of_one(low[i + k], indices)
                                : pick_of_two(low[i + k], high[i + k], indices);
    }
    return (vector4){picked[0], picked[1], picked[2], picked[3]};
}

MT_KERNEL_INLINE matrix pick_matrix(const posed_table *table, int halves, mask indices,
                                    bool for_normals) {
    /* Otherwise the compiler keeps the table in registers between calls, and spills the sums. */
    __asm__ volatile("" : "+r"(table));
    const size_t i = for_normals ? offsetof(joint, of_normals) / sizeof(real) : 0;
    return (matrix){pick_vector(table, halves, indices, i),
                    pick_vector(table, halves, indices, i + 4),
                    pick_vector(table, halves, indices, i + 8)};
}

MT_KERNEL_INLINE vector4 pick_rotation(const posed_table *table, mask indices) {
    return pick_vector(table, 2, indices, offsetof(joint, rotation) / sizeof(real));
}

MT_KERNEL_INLINE joint pick_joint(const posed_table *table, mask indices, int features) {
    joint picked = {.of_points = pick_matrix(table, 2, indices, false),
                    .rotation = pick_rotation(table, indices)};
    if (features & (MT_WITH_TANGENTS | MT_WITH_NORMAL_MATRICES)) {
        picked.of_normals = pick_matrix(table, 2, indices, true);
    }
    return picked;
}

/* ---- Groups */

/* A joint of the table for each lane, and its weight. A vertex that has fewer influences than
 * others of its group gets the identity, at weight -0. */
typedef struct influence {
    mask indices;
    real weights;
} influence;

typedef struct group {
    const vertex *unposed;
    const mt_bindings *bindings;
    size_t first;
    const influence *extras;
    size_t extra_count;
    const mt_joint_table *joints;
    /* These two are of one pose. */
    const mt_joint_record *records;
    const posed_table *table;
} group;

MT_KERNEL_INLINE void read_vertices(const mt_kernel_block *block, size_t first, int features,
                                    vertex *to) {
    to->position = load_packed_xyz(block->positions + 3 * first);
    if (features & MT_WITH_NORMALS) {
        to->normal = load_packed_xyz(block->normals + 3 * first);
    }
    if (features & MT_WITH_TANGENTS) {
        const vector4 tangent =
            gather(block->tangents, sizeof(float[4]), 4, (selection){.first = first});
        to->tangent = xyz_of(tangent);
        to->handedness = tangent.w;
    }
}

/* Returns the most that any of the group's vertices has. */
MT_KERNEL_LOOP size_t read_extras(const mt_kernel_block *block, size_t first, influence *to) {
    const uint32_t *starts = block->extra_starts + first;
    const mt_extra_weight *extras = block->extras + starts[0];
    const __m512i base = _mm512_set1_epi32((int)starts[0]);
    const __m512i ends = _mm512_sub_epi32(_mm512_loadu_si512(starts + 1), base);
    mask at = (mask)_mm512_sub_epi32(_mm512_loadu_si512(starts), base);
    for (size_t count = 0;; count++, at += 1) {
        const __mmask16 present = _mm512_cmplt_epi32_mask((__m512i)at, ends);
        if (!present) {
            return count;
        }
        const mask joint_and_index = (mask)gather_masked(splat(0.0f), present, &extras->joint, at);
        to[count] =
            (influence){joint_and_index >> 16, gather_masked(splat(-0.0f), present, extras, at)};
    }
}

MT_KERNEL_INLINE const mt_group_summary *summary_of(const group *g) {
    return &g->bindings->groups[g->first / LANES];
}

/* A lane holds the indices of four slots, and a permute ignores all but the lowest. */
MT_KERNEL_INLINE influence in_slot(const group *g, int slot) {
    const mask slots = (mask)_mm512_loadu_si512(g->bindings->table_indices[g->first]);
    return (influence){slots >> 8 * slot, _mm512_loadu_ps(&g->bindings->weights[slot][g->first])};
}

/* ---- The three blends */

/* The sums of blend_matrices. A joint that all lanes share needs no permutes. */
MT_KERNEL_INLINE matrix blend_lanes(const group *g, bool for_normals) {
    matrix sum;
#pragma GCC unroll 4
    for (int slot = 0; slot < MT_SLOTS; slot++) {
        if (slot > 0 && slot >= summary_of(g)->slot_count) {
            return sum;
        }
        const influence by = in_slot(g, slot);
        const size_t shared = summary_of(g)->shared[slot];
        if (shared != MT_MIXED_JOINTS) {
            const mt_joint_record *record = &g->records[g->joints->joints[shared]];
            accumulate(&sum, slot, splat_matrix(record, for_normals), by.weights);
        } else if (g->joints->count > LANES) {
            accumulate(&sum, slot, pick_matrix(g->table, 2, by.indices, for_normals), by.weights);
        } else {
            accumulate(&sum, slot, pick_matrix(g->table, 1, by.indices, for_normals), by.weights);
        }
    }
    for (size_t k = 0; k < g->extra_count; k++) {
        const influence by = g->extras[k];
        sum = add_scaled_matrix(sum, pick_matrix(g->table, 2, by.indices, for_normals), by.weights);
    }
    return sum;
}

MT_KERNEL_INLINE vertex linear_lanes(const group *g, int features) {
    const matrix blended = blend_lanes(g, false);
    const vertex v = apply_matrix(*g->unposed, blended, features);
    return features & MT_WITH_NORMAL_MATRICES ? apply_normal_matrix(v, blend_lanes(g, true)) : v;
}

MT_KERNEL_INLINE vertex dual_quaternion_lanes(const group *g, int features) {
    const vector4 pivot = pick_rotation(g->table, in_slot(g, 0).indices);
    const size_t slots = summary_of(g)->slot_count;
    rotation_sum sum = empty_sum();
    for (size_t k = 0; k < slots + g->extra_count; k++) {
        const influence by = k < slots ? in_slot(g, (int)k) : g->extras[k - slots];
        const joint picked = pick_joint(g->table, by.indices, features);
        add_dual_quaternion(&sum, g->unposed, pivot, &picked, by.weights, features);
    }
    return finish_sum(*g->unposed, &sum, features);
}

MT_KERNEL_INLINE vertex sdef_lanes(const group *g, const sdef_points *points, int features) {
    const influence by[2] = {in_slot(g, 0), in_slot(g, 1)};
    const joint joints[2] = {pick_joint(g->table, by[0].indices, features),
                             pick_joint(g->table, by[1].indices, features)};
    const joint_pair pair = {{&joints[0], &joints[1]}, {by[0].weights, by[1].weights}};
    return deform_sdef(*g->unposed, &pair, points, features);
}

#endif
