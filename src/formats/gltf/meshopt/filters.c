/* The filters, which a decoder turns back into directions, quaternions and floats. */
#include "formats/gltf/meshopt/encode.h"

#include <math.h>

/* Halves round away from zero. */
static int to_snorm(float number, int one) {
    const float clamped = MT_MAX(MT_MIN(number, 1), -1);
    return (int)(clamped * (float)one + copysignf(0.5F, clamped));
}

/* The direction is drawn in to an octahedron, whose lower half folds out over the square's corners.
 */
void mt_meshopt_encode_octahedral(const float direction[3], float sign, int8_t encoded[4]) {
    const float scale = 1 / (fabsf(direction[0]) + fabsf(direction[1]) + fabsf(direction[2]));
    const float upper[2] = {direction[0] * scale, direction[1] * scale};
    for (int i = 0; i < 2; i++) {
        /* Adding zero takes the sign off -0. */
        const float halves[2] = {upper[i], copysignf(1 - fabsf(upper[1 - i]), upper[i] + 0.0F)};
        encoded[i] = (int8_t)to_snorm(halves[direction[2] < 0], INT8_MAX);
    }
    encoded[2] = INT8_MAX;
    encoded[3] = (int8_t)(sign * INT8_MAX);
}

/* The largest component is made positive and left out, and the others are then at most 1/sqrt(2).
 */
void mt_meshopt_encode_quaternion(const float xyzw[4], int bits, int16_t encoded[4]) {
    const int one = (1 << (bits - 1)) - 1;
    int largest = 0;
    for (int i = 1; i < 4; i++) {
        largest = fabsf(xyzw[i]) > fabsf(xyzw[largest]) ? i : largest;
    }
    const float scale = copysignf(sqrtf(2), xyzw[largest]);
    for (int i = 0; i < 3; i++) {
        encoded[i] = (int16_t)to_snorm(xyzw[(largest + 1 + i) % 4] * scale, one);
    }
    encoded[3] = (int16_t)((one & ~3) | largest);
}

/* Each becomes an 8-bit exponent above a 24-bit mantissa. */
void mt_meshopt_encode_exponential(uint8_t *floats, size_t count, int exponent) {
    const float scale = ldexpf(1, -exponent);
    for (size_t i = 0; i < count; i++) {
        float number;
        memcpy(&number, floats + i * sizeof number, sizeof number);
        const int32_t mantissa = (int32_t)(number * scale);
        const uint32_t encoded = (uint32_t)exponent << 24 | ((uint32_t)mantissa & 0xFFFFFF);
        memcpy(floats + i * sizeof encoded, &encoded, sizeof encoded);
    }
}
