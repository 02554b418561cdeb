/* The table kernel's loops. A group of vertices is read once for all the poses. A few results at a
 * time are staged before they are written, so that each step is a loop that fits the registers. */
#ifndef MT_SKIN_KERNELS_TABLE_KERNEL_INL
#define MT_SKIN_KERNELS_TABLE_KERNEL_INL

#include "skin/kernels/joint_table.inl"

enum { STAGED_RESULTS = MT_MAX_GROUP_POSES, ALL_LANES = 0xFFFF };

/* Some groups of a block, in all its poses. */
typedef struct stage {
    size_t first, end;                   /* of the vertices */
    vertex posed[STAGED_RESULTS];        /* by group, and within a group by pose */
    real carries[MT_MAX_GROUP_POSES][2]; /* for each buffer that is streamed */
} stage;

/* ---- Prefetching
 *
 * Memory sets the pace, and one core draws on it fully only if it asks ahead at an even rate. So
 * the requests are shared between the two steps. */

enum { OUTPUT_LEAD = 96 }; /* in vertices */

MT_KERNEL_INLINE void prefetch_bindings(const mt_kernel_block *block, size_t first) {
    prefetch_weights(block, first);
    prefetch_lines(block->bindings->table_indices[first], sizeof(mt_bindings), 1, 1);
    prefetch_lines(&block->bindings->groups[first / LANES], sizeof(mt_bindings), 1, 1);
}

MT_KERNEL_INLINE void prefetch_vertices(const mt_kernel_block *block, size_t first, int features) {
    prefetch_lines(block->positions, sizeof(float[3]), first + MT_BLOCK_SIZE, 3);
    if (features & MT_WITH_NORMALS) {
        prefetch_lines(block->normals, sizeof(float[3]), first + MT_BLOCK_SIZE, 3);
    }
    if (features & MT_WITH_TANGENTS) {
        prefetch_lines(block->tangents, sizeof(float[4]), first + MT_BLOCK_SIZE, 4);
    }
}

/* Attributes that share a buffer each ask for their own part of a group's vertices. */
MT_KERNEL_INLINE void prefetch_output(const mt_destination *to, size_t pose, size_t first,
                                      size_t lines) {
    const size_t part = to->offset * (LANES - 1);
    prefetch_lines(to->first, 1, (first + OUTPUT_LEAD) * to->stride + part + pose * to->pose_stride,
                   lines);
}

/* ---- Deforming a stage. Each blend that any lane has is worked out for all, and kept where it
 * belongs. */

MT_KERNEL_INLINE __mmask16 lanes_with(const mt_kernel_block *block, size_t first, mt_blend blend) {
    const __m128i blends = _mm_loadu_si128((const __m128i *)&block->bindings->blends[first]);
    return (__mmask16)_mm_movemask_epi8(_mm_cmpeq_epi8(blends, _mm_set1_epi8((char)blend)));
}

MT_KERNEL_INLINE void keep_xyz(vector3 *to, __mmask16 lanes, vector3 a) {
    _mm512_mask_store_ps(&to->x, lanes, a.x);
    _mm512_mask_store_ps(&to->y, lanes, a.y);
    _mm512_mask_store_ps(&to->z, lanes, a.z);
}

MT_KERNEL_INLINE void keep(vertex *to, __mmask16 lanes, vertex v, int features) {
    keep_xyz(&to->position, lanes, v.position);
    if (features & MT_WITH_NORMALS) {
        keep_xyz(&to->normal, lanes, v.normal);
    }
    if (features & MT_WITH_TANGENTS) {
        keep_xyz(&to->tangent, lanes, v.tangent);
        _mm512_mask_store_ps(&to->handedness, lanes, v.handedness);
    }
}

MT_KERNEL_INLINE void deform_linear_lanes(const mt_kernel_block *block, group g, bool any,
                                          int features, vertex *posed) {
    const mt_destination position = block->position;
    const size_t pose_count = block->pose_count, record_count = block->record_count;
    for (size_t pose = 0; pose < pose_count; pose++, g.table++, g.records += record_count) {
        if (block->keep_positions && !block->past_cache) {
            prefetch_output(&position, pose, g.first, 3);
        }
        if (any) {
            keep(&posed[pose], ALL_LANES, linear_lanes(&g, features), features);
        }
    }
}

MT_KERNEL_LOOP void deform_other_lanes(const mt_kernel_block *block, group g, vertex *posed) {
    const int features = block->features;
    const posed_table *tables = g.table;
    const __mmask16 dual = lanes_with(block, g.first, MT_BLEND_DUAL_QUATERNION);
    for (size_t pose = 0; dual && pose < block->pose_count; pose++) {
        g.table = &tables[pose];
        if (features == MT_WITH_NORMALS) { /* the commonest case gets code of its own */
            keep(&posed[pose], dual, dual_quaternion_lanes(&g, MT_WITH_NORMALS), MT_WITH_NORMALS);
        } else {
            keep(&posed[pose], dual, dual_quaternion_lanes(&g, features), features);
        }
    }
    const __mmask16 sdef = lanes_with(block, g.first, MT_BLEND_SDEF);
    if (sdef) {
        const sdef_points points = gather_sdef_points(block, (selection){.first = g.first});
        for (size_t pose = 0; pose < block->pose_count; pose++) {
            g.table = &tables[pose];
            keep(&posed[pose], sdef, sdef_lanes(&g, &points, features), features);
        }
    }
}

/* `plain` promises linear blending and no extra weights. */
MT_KERNEL_INLINE void deform_stage_with(const mt_kernel_block *block, const posed_table *tables,
                                        int features, bool plain, stage *room) {
    vertex *posed = room->posed;
    for (size_t first = room->first; first < room->end; first += LANES) {
        vertex unposed;
        influence extras[MT_TABLE_JOINTS];
        const group g = {.unposed = &unposed,
                         .bindings = block->bindings,
                         .first = first,
                         .extras = extras,
                         .extra_count =
                             !plain && block->extra_starts ? read_extras(block, first, extras) : 0,
                         .joints = block->table,
                         .records = block->joints,
                         .table = tables};
        const __mmask16 linear = plain ? ALL_LANES : lanes_with(block, first, MT_BLEND_LINEAR);
        read_vertices(block, first, features, &unposed);
        deform_linear_lanes(block, g, linear != 0, features, posed);
        prefetch_bindings(block, first);
        if (linear != ALL_LANES) {
            deform_other_lanes(block, g, posed);
        }
        posed += block->pose_count;
    }
}

/* The commonest cases get loops of their own. */
MT_KERNEL_LOOP void deform_stage(const mt_kernel_block *block, const posed_table *tables,
                                 stage *room) {
    const bool plain = block->blends == MT_BIT(MT_BLEND_LINEAR) && !block->extra_starts;
    if (plain && block->features == MT_WITH_NORMALS) {
        deform_stage_with(block, tables, MT_WITH_NORMALS, true, room);
    } else if (plain && block->features == 0) {
        deform_stage_with(block, tables, 0, true, room);
    } else {
        deform_stage_with(block, tables, block->features, false, room);
    }
}

/* ---- Writing a stage */

MT_KERNEL_INLINE uint8_t *address_in(const mt_destination *to, size_t pose, size_t index) {
    return to->first + pose * to->pose_stride + index * to->stride;
}

MT_KERNEL_INLINE void write_values(const mt_destination *to, size_t pose, size_t first,
                                   vector4 values, size_t width) {
    uint8_t *at = address_in(to, pose, first);
    if (to->stride == sizeof(float[3])) {
        store_three(at, in_turns(xyz_of(values), 1));
        return;
    }
    quad quads[LANES];
    quads_of_lanes(values, quads);
    const size_t stride = to->stride;
    EACH_LANE(lane) {
        store_quad(at + lane * stride, quads[lane], has_room((selection){0}, lane, width));
    }
}

/* For positions and normals alone: in one buffer if `interleaved`, else in two. */
MT_KERNEL_INLINE void write_packed_stage(const mt_kernel_block *block, stage *room,
                                         bool interleaved, bool past_cache) {
    const mt_destination position = block->position, normal = block->normal;
    const size_t pose_count = block->pose_count, end = room->end;
    const vertex *v = room->posed;
    for (size_t first = room->first; first < end; first += LANES) {
        const bool is_first = first == 0, is_last = first + LANES == MT_BLOCK_SIZE;
        prefetch_vertices(block, first, MT_WITH_NORMALS);
        for (size_t pose = 0; pose < pose_count; pose++, v++) {
            const vector3 unit = unit_normal(v->normal);
            const vector3 a =
                interleaved ? interleave_half(v->position, unit, 0) : in_turns(v->position, 1);
            const vector3 b =
                interleaved ? interleave_half(v->position, unit, 1) : in_turns(unit, 1);
            uint8_t *to_a = address_in(&position, pose, first);
            uint8_t *to_b = interleaved ? to_a + sizeof a : address_in(&normal, pose, first);
            if (past_cache) {
                real *carries = room->carries[pose];
                stream_three(to_a, a, carries, is_first, is_last && !interleaved);
                stream_three(to_b, b, carries + !interleaved, is_first && !interleaved, is_last);
            } else {
                prefetch_output(&normal, pose, first, 3);
                store_three(to_a, a);
                store_three(to_b, b);
            }
        }
    }
}

MT_KERNEL_INLINE void write_any_stage(const mt_kernel_block *block, const stage *room) {
    const mt_destination position = block->position, normal = block->normal;
    const size_t pose_count = block->pose_count, end = room->end;
    const int features = block->features;
    const vertex *v = room->posed;
    for (size_t first = room->first; first < end; first += LANES) {
        prefetch_vertices(block, first, features);
        for (size_t pose = 0; pose < pose_count; pose++, v++) {
            if (block->keep_positions) {
                write_values(&position, pose, first, with_w(v->position, v->position.z), 3);
            }
            if (features & MT_WITH_NORMALS) {
                const vector3 unit = unit_normal(v->normal);
                prefetch_output(&normal, pose, first, 3);
                write_values(&normal, pose, first, with_w(unit, unit.z), 3);
            }
            if (features & MT_WITH_TANGENTS) {
                prefetch_output(&block->tangent, pose, first, 4);
                write_values(&block->tangent, pose, first,
                             with_w(unit_tangent(v->tangent), v->handedness), 4);
            }
        }
    }
}

MT_KERNEL_LOOP void write_stage(const mt_kernel_block *block, stage *room) {
    const size_t xyz = sizeof(float[3]);
    const bool two = (block->features & (MT_WITH_NORMALS | MT_WITH_TANGENTS)) == MT_WITH_NORMALS;
    const bool interleaved = two && block->normal.offset == xyz && block->normal.stride == 2 * xyz;
    const bool planar = two && block->position.stride == xyz && block->normal.stride == xyz;
    /* Constant arguments give each case a loop of its own. */
    if (interleaved && block->past_cache) {
        write_packed_stage(block, room, true, true);
    } else if (interleaved) {
        write_packed_stage(block, room, true, false);
    } else if (planar && block->past_cache) {
        write_packed_stage(block, room, false, true);
    } else if (planar) {
        write_packed_stage(block, room, false, false);
    } else {
        write_any_stage(block, room);
    }
}

/* ---- A block */

MT_KERNEL_INLINE void bound_stage(const stage *room, size_t pose_count, lane_box *boxes) {
    const vertex *v = room->posed;
    for (size_t first = room->first; first < room->end; first += LANES) {
        for (size_t pose = 0; pose < pose_count; pose++, v++) {
            grow_lane_box(&boxes[pose], v->position);
        }
    }
}

MT_KERNEL_INLINE mt_box union_of_lanes(const lane_box *box) {
    return (mt_box){{_mm512_reduce_min_ps(box->min.x), _mm512_reduce_min_ps(box->min.y),
                     _mm512_reduce_min_ps(box->min.z)},
                    {_mm512_reduce_max_ps(box->max.x), _mm512_reduce_max_ps(box->max.y),
                     _mm512_reduce_max_ps(box->max.z)}};
}

MT_KERNEL_TARGET static void skin_from_table(const mt_kernel_block *block) {
    const size_t pose_count = block->pose_count, step = STAGED_RESULTS / pose_count * LANES;
    posed_table tables[MT_MAX_GROUP_POSES];
    lane_box boxes[MT_MAX_GROUP_POSES];
    fill_tables(block, tables);
    for (size_t pose = 0; block->boxes && pose < pose_count; pose++) {
        boxes[pose] = empty_lane_box();
    }
    /* The line that a block shares with the next one does go through the cache. */
    for (size_t pose = 0; block->past_cache && pose < pose_count; pose++) {
        prefetch_lines(address_in(&block->position, pose, 0), block->position.stride, MT_BLOCK_SIZE,
                       1);
        prefetch_lines(address_in(&block->normal, pose, 0), block->normal.stride, MT_BLOCK_SIZE, 1);
    }
    stage room;
    for (room.first = 0; room.first < MT_BLOCK_SIZE; room.first = room.end) {
        room.end = MT_MIN(room.first + step, (size_t)MT_BLOCK_SIZE);
        deform_stage(block, tables, &room);
        write_stage(block, &room);
        if (block->boxes) {
            bound_stage(&room, pose_count, boxes);
        }
    }
    for (size_t pose = 0; block->boxes && pose < pose_count; pose++) {
        block->boxes[pose] = mt_box_union(block->boxes[pose], union_of_lanes(&boxes[pose]));
    }
}

#endif
