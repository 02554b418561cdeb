/* Moving values between memory and SIMD lanes. Beyond what deform.inl needs, an instruction set's
 * file brings:
 *   LANES, quad                       the floats in a real, and a vector of four
 *   lanes_of_quads, quads_of_lanes    transposes between a vector4 and LANES quads
 *   lesser, greater                   the minimum and maximum of each lane
 *   MT_KERNEL_TARGET                  the attribute of a function that is not inlined */
#ifndef MT_SKIN_KERNELS_LANES_INL
#define MT_SKIN_KERNELS_LANES_INL

#include "skin/kernels/kernel.h"

/* A hot loop that is kept out of line, where it has all the registers to itself. */
#define MT_KERNEL_LOOP MT_KERNEL_TARGET __attribute__((noinline)) static

#define EACH_LANE(lane) _Pragma("GCC unroll 16") for (size_t lane = 0; (lane) < LANES; (lane)++)

MT_KERNEL_INLINE quad load_quad(const float *xyzw) {
    quad value;
    memcpy(&value, xyzw, sizeof value);
    return value;
}

MT_KERNEL_INLINE quad load_xyz(const float *xyz) {
    return (quad){xyz[0], xyz[1], xyz[2], 0.0f};
}

/* Writing all four floats takes one store where three take two, so do so wherever there is room. */
MT_KERNEL_INLINE void store_quad(uint8_t *to, quad value, bool room_for_w) {
    if (room_for_w) {
        memcpy(to, &value, sizeof value);
    } else {
        const float xy[2] = {value[0], value[1]}, z = value[2];
        memcpy(to, xy, sizeof xy);
        memcpy(to + sizeof xy, &z, sizeof z);
    }
}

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

MT_KERNEL_INLINE vector3 xyz_of(vector4 a) {
    return (vector3){a.x, a.y, a.z};
}

MT_KERNEL_INLINE vector4 with_w(vector3 a, real w) {
    return (vector4){a.x, a.y, a.z, w};
}

MT_KERNEL_INLINE vector3 gather_xyz(const float *values, size_t stride, selection which) {
    return xyz_of(gather(values, stride, 3, which));
}

MT_KERNEL_INLINE matrix gather_matrix(const float *rows, size_t stride, selection which) {
    return (matrix){gather(rows, stride, 4, which), gather(rows + 4, stride, 4, which),
                    gather(rows + 8, stride, 4, which)};
}

MT_KERNEL_INLINE sdef_points gather_sdef_points(const mt_kernel_block *block, selection which) {
    const mt_blending *sdef = block->blendings;
    return (sdef_points){gather_xyz(sdef->center, sizeof *sdef, which),
                         {gather_xyz(sdef->anchors[0], sizeof *sdef, which),
                          gather_xyz(sdef->anchors[1], sizeof *sdef, which)}};
}

/* Leaves out the normal matrix where no feature reads it. */
MT_KERNEL_INLINE void gather_joint(const mt_joint_record *records, const size_t *list, int features,
                                   joint *lanes) {
    const selection which = {.list = list};
    lanes->of_points = gather_matrix(records->matrix[0], sizeof *records, which);
    lanes->rotation = gather(records->rotation, sizeof *records, 4, which);
    if (features & (MT_WITH_TANGENTS | MT_WITH_NORMAL_MATRICES)) {
        lanes->of_normals = gather_matrix(records->normal_matrix[0], sizeof *records, which);
    }
}

MT_KERNEL_INLINE vector4 splat4(const float *xyzw) {
    return (vector4){splat(xyzw[0]), splat(xyzw[1]), splat(xyzw[2]), splat(xyzw[3])};
}

MT_KERNEL_INLINE matrix splat_matrix(const mt_joint_record *record, bool for_normals) {
    const float(*rows)[4] = for_normals ? record->normal_matrix : record->matrix;
    return (matrix){splat4(rows[0]), splat4(rows[1]), splat4(rows[2])};
}

MT_KERNEL_INLINE void accumulate(matrix *sum, int slot, matrix m, real weights) {
    *sum = slot == 0 ? scale_matrix(m, weights) : add_scaled_matrix(*sum, m, weights);
}

/* Bounds that each lane grows on its own. */
typedef struct lane_box {
    vector3 min, max;
} lane_box;

MT_KERNEL_INLINE lane_box empty_lane_box(void) {
    const real high = splat(INFINITY), low = splat(-INFINITY);
    return (lane_box){{high, high, high}, {low, low, low}};
}

MT_KERNEL_INLINE void grow_lane_box(lane_box *box, vector3 p) {
    const vector3 min = box->min, max = box->max;
    box->min = (vector3){lesser(min.x, p.x), lesser(min.y, p.y), lesser(min.z, p.z)};
    box->max = (vector3){greater(max.x, p.x), greater(max.y, p.y), greater(max.z, p.z)};
}

/* Asks for `lines` cache lines from element `index` on, which may lie past the array's end. */
MT_KERNEL_INLINE void prefetch_lines(const void *array, size_t stride, size_t index, size_t lines) {
#pragma GCC unroll 8
    for (size_t line = 0; line < lines; line++) {
        __builtin_prefetch((void *)((uintptr_t)array + index * stride + line * MT_CACHE_LINE));
    }
}

/* Asks for the weights of the vertices one block after `first`. */
MT_KERNEL_INLINE void prefetch_weights(const mt_kernel_block *block, size_t first) {
#pragma GCC unroll 4
    for (int slot = 0; slot < MT_SLOTS; slot++) {
        prefetch_lines(&block->bindings->weights[slot][first], sizeof(mt_bindings), 1, 1);
    }
}

#endif
