/* The reference kernel: one vertex of one pose at a time, in plain floats. */
#include "base/text/number_parse.h"
#include "skin/kernels/kernel.h"

#include <float.h>
#include <math.h>

#define MT_KERNEL_INLINE MT_ALWAYS_INLINE

typedef float real;
typedef int mask;

MT_KERNEL_INLINE real splat(float value) {
    return value;
}

/* An inexact sum moves to its odd neighbour, from which a second rounding cannot go wrong (Boldo
 * and Melquiond, "Emulation of FMA and Correctly Rounded Sums", 2008). */
static double sum_rounded_to_odd(double a, double b) {
    const double sum = a + b;
    const double b_part = sum - a;
    const double error = (a - (sum - b_part)) + (b - b_part);
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return bits % 2 == 0 && fabs(error) > 0 ? nextafter(sum, copysign(INFINITY, error)) : sum;
}

/* The CPUs that run this kernel have no fmaf, and libm's is 25 times slower, or wrong in mingw. The
 * product is exact as a double, so rounding twice goes wrong only at a tie or among subnormals. */
MT_KERNEL_INLINE real fused(real a, real b, real c) {
    const double product = (double)a * b;
    const double wide = product + c;
    const bool doubtful = mt_is_float_tie(wide) || (fabs(wide) < FLT_MIN && wide != 0);
    return (float)(doubtful ? sum_rounded_to_odd(product, c) : wide);
}

MT_KERNEL_INLINE real root(real square) {
    return sqrtf(square);
}

MT_KERNEL_INLINE real choose(mask condition, real yes, real no) {
    return condition ? yes : no;
}

#include "skin/kernels/deform.inl"

#include "skin/kernels/broadcast.inl"

static void store(mt_destination to, size_t index, const void *value, size_t size) {
    memcpy(to.first + index * to.stride, value, size);
}

void mt_skin_vertices(const mt_kernel_block *block, size_t first) {
    for (size_t i = first; i < block->count; i++) {
        const vertex v = normalise(deform_one(block, i), block->features);
        store(block->position, i, &v.position, sizeof v.position);
        if (block->features & MT_WITH_NORMALS) {
            store(block->normal, i, &v.normal, sizeof v.normal);
        }
        if (block->features & MT_WITH_TANGENTS) {
            const vector4 tangent = {v.tangent.x, v.tangent.y, v.tangent.z, v.handedness};
            store(block->tangent, i, &tangent, sizeof tangent);
        }
    }
}

static void skin_one_pose(const mt_kernel_block *block) {
    mt_skin_vertices(block, 0);
    if (block->boxes) {
        mt_box_grow(block->boxes, block->position.first, block->position.stride, block->count);
    }
}

mt_skin_kernel mt_skin_kernel_scalar(void) {
    return (mt_skin_kernel){.lanes = 1, .one_pose = skin_one_pose};
}
