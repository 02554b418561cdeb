/* The encoders of EXT_meshopt_compression, from its specification. meshoptimizer decodes what they
 * write, but loading it and the C++ runtime takes a third of the time of packing a small model. */
#ifndef MT_FORMATS_GLTF_MESHOPT_ENCODE_H
#define MT_FORMATS_GLTF_MESHOPT_ENCODE_H

#include "base/array.h"

/* Each mode fills the array `*encoded`, from at least one element. */

/* `stride` is a multiple of 4, up to 256. */
mt_status mt_meshopt_encode_attributes(const void *elements, size_t count, size_t stride,
                                       uint8_t **encoded);

/* Indices of 2 or 4 bytes, below 2^30. The first keeps the order of the triangles and their
 * winding, but may start each at another corner. */
mt_status mt_meshopt_encode_triangles(const void *indices, size_t count, size_t stride,
                                      uint8_t **encoded);
mt_status mt_meshopt_encode_indices(const void *indices, size_t count, size_t stride,
                                    uint8_t **encoded);

/* The filters. A direction has unit length, and `sign` is -1, 0 or 1. */
void mt_meshopt_encode_octahedral(const float direction[3], float sign, int8_t encoded[4]);

/* A unit quaternion, with 4 to 16 bits for each of three components. */
void mt_meshopt_encode_quaternion(const float xyzw[4], int bits, int16_t encoded[4]);

/* Replaces floats that are multiples of 2 to the `exponent`, fewer than 2^23 from zero. */
void mt_meshopt_encode_exponential(uint8_t *floats, size_t count, int exponent);

#endif
