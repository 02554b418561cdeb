/* The ATTRIBUTES mode. Elements are cut into blocks, and a block into a plane for each of an
 * element's bytes. A plane holds each byte's difference from the one before, in groups of 16 that
 * have 0, 2, 4 or 8 bits apiece. Differences that do not fit follow their group whole. */
#include "formats/gltf/meshopt/encode.h"

enum { HEADER = 0xA0, GROUP = 16, MAX_BLOCK = 256, MAX_BLOCK_BYTES = 8192, MIN_TAIL = 32 };

typedef enum group_form { ALL_ZERO, TWO_BITS, FOUR_BITS, WHOLE_BYTES } group_form;

/* Of a plane's `count` differences. Each has two bits in the plane's header. */
static size_t group_count(size_t count) {
    return (count + GROUP - 1) / GROUP;
}

/* Inlined, so that `bits` is a constant. The highest value says that a whole byte follows. */
static inline uint8_t *pack_group(const uint8_t *deltas, unsigned bits, bool has_escapes,
                                  uint8_t *out) {
    const unsigned escape = (1U << bits) - 1, per_byte = 8 / bits;
    for (size_t i = 0; i < GROUP; i += per_byte) {
        unsigned packed = 0;
        for (size_t k = 0; k < per_byte; k++) {
            packed = packed << bits | MT_MIN(deltas[i + k], escape);
        }
        *out++ = (uint8_t)packed;
    }
    for (size_t i = 0; has_escapes && i < GROUP; i++) {
        *out = deltas[i];
        out += deltas[i] >= escape;
    }
    return out;
}

/* Writes the shortest form. */
static group_form encode_group(const uint8_t *deltas, uint8_t **out) {
    uint64_t halves[2];
    memcpy(halves, deltas, sizeof halves);
    if ((halves[0] | halves[1]) == 0) {
        return ALL_ZERO;
    }
    uint8_t past_two_bits = 0, past_four_bits = 0;
#pragma GCC unroll 1 /* or gcc would not vectorise it */
    for (size_t i = 0; i < GROUP; i++) {
        past_two_bits = (uint8_t)(past_two_bits + (deltas[i] >= 3));
        past_four_bits = (uint8_t)(past_four_bits + (deltas[i] >= 15));
    }
    const int with_two = GROUP / 4 + past_two_bits, with_four = GROUP / 2 + past_four_bits;
    if (MT_MIN(with_two, with_four) >= GROUP) {
        *out = (uint8_t *)memcpy(*out, deltas, GROUP) + GROUP;
        return WHOLE_BYTES;
    }
    *out = with_two <= with_four ? pack_group(deltas, 2, past_two_bits > 0, *out)
                                 : pack_group(deltas, 4, past_four_bits > 0, *out);
    return with_two <= with_four ? TWO_BITS : FOUR_BITS;
}

/* `before` is the byte of the element before the block. */
static uint8_t *encode_plane(const uint8_t *bytes, size_t count, size_t stride, uint8_t before,
                             uint8_t *out) {
    uint8_t plane[1 + MAX_BLOCK + GROUP], deltas[MAX_BLOCK];
    plane[0] = before;
    for (size_t i = 0; i < count; i++) {
        plane[1 + i] = bytes[i * stride];
    }
    memset(plane + 1 + count, plane[count], GROUP);
    const size_t groups = group_count(count);
    for (size_t i = 0; i < groups * GROUP; i++) {
        const uint8_t delta = (uint8_t)(plane[i + 1] - plane[i]);
        deltas[i] = (uint8_t)(delta >= 0x80 ? ~(2 * delta) : 2 * delta);
    }
    uint8_t *forms = memset(out, 0, MAX_BLOCK / GROUP / 4);
    out += (groups + 3) / 4;
    for (size_t i = 0; i < groups; i++) {
        const group_form form = encode_group(deltas + i * GROUP, &out);
        forms[i / 4] |= (uint8_t)(form << 2 * (i % 4));
    }
    return out;
}

mt_status mt_meshopt_encode_attributes(const void *elements, size_t count, size_t stride,
                                       uint8_t **encoded) {
    const uint8_t *bytes = elements;
    const size_t block = MT_MIN(MAX_BLOCK_BYTES / stride / GROUP * GROUP, MAX_BLOCK);
    const size_t tail = MT_MAX(stride, MIN_TAIL);
    MT_TRY(mt_resize(*encoded, 1 + stride * group_count(count) * (GROUP + 1) + tail));
    uint8_t *out = *encoded;
    *out++ = HEADER;
    for (size_t first = 0; first < count; first += block) {
        const uint8_t *start = bytes + first * stride;
        const uint8_t *before = first > 0 ? start - stride : start;
        for (size_t i = 0; i < stride; i++) {
            out = encode_plane(start + i, MT_MIN(count - first, block), stride, before[i], out);
        }
    }
    /* The tail ends with what the first element differs from, which is itself. */
    memset(out, 0, tail);
    memcpy(out + tail - stride, bytes, stride);
    return mt_resize(*encoded, (size_t)(out - *encoded) + tail);
}
