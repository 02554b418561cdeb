/* Moving values between memory and SIMD lanes. Beyond what deform.inl needs, an instruction set's
 * file brings:
 *   LANES, quad                       the floats in a real, and a vector of four
 *   lanes_of_quads, quads_of_lanes    transposes between a vector4 and LANES quads
 *   splat_one_of                      one of four floats as a real, with one load for all four
 *   lesser, greater                   the minimum and maximum of each lane
 *   MT_KERNEL_TARGET                  the attribute of a function that is not inlined */
#ifndef MT_SKIN_KERNELS_LANES_INL
#define MT_SKIN_KERNELS_LANES_INL

#include "skin/kernels/kernel.h"

/* A hot loop that is kept out of line, where it has all the registers to itself. */
#define MT_KERNEL_LOOP MT_KERNEL_TARGET __attribute__((noinline)) static

#define EACH_LANE(lane) _Pragma("GCC unroll 8") for (size_t lane = 0; (lane) < LANES; (lane)++)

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

#endif
