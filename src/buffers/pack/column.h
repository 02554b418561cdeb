/* One attribute of a run of vertices, and the kernels that pack it. */
#ifndef MT_BUFFERS_PACK_COLUMN_H
#define MT_BUFFERS_PACK_COLUMN_H

#include "base/cpu.h"
#include "buffers/pack/codec.h"
#include "mesh/attributes.h"

#include <string.h>

typedef struct mt_column {
    const mt_vertex_attribute *attribute;
    mt_codec codec;     /* of the attribute's format */
    const void *source; /* `count` values in the attribute's natural format, without gaps */
    uint32_t width;     /* components in each */
    size_t count;
    uint8_t *out;
    size_t stride;
} mt_column;

/* What the format's fourth component gets if the attribute has only three or fewer. */
static inline float mt_default_w(mt_attribute semantic) {
    return semantic == MT_POSITION || mt_meaning_of(semantic) == MT_COLOR ? 1.0f : 0.0f;
}

typedef struct mt_misfit {
    size_t vertex; /* within the column */
    double value;
} mt_misfit;

/* Packs anything, and sets the largest error. Stops, and returns false, at a value out of range. */
bool mt_pack_column_reference(const mt_column *column, double *error, mt_misfit *misfit);

/* Kernels match the reference in bytes and error. They return false if a value is out of range,
 * and leave it to the reference to say which. */
typedef bool mt_column_kernel(const mt_column *column, double *error);

/* Floats, to halves or to norms. */
mt_column_kernel mt_pack_halves_avx2, mt_pack_norms_avx2;
mt_column_kernel mt_pack_halves_neon, mt_pack_norms_neon;

/* Joints to integers, and weights to norms, in four components of 8 or 16 bits. */
mt_column_kernel mt_pack_joints, mt_pack_weights;

enum { MT_MOST_PACKED_WEIGHTS = 8 };

/* How many weights a format holds. Two bits are no room for one. */
static inline uint32_t mt_weight_room(const mt_format_row *row) {
    return row->bits[3] == 2 ? 3 : row->info.components;
}

/* Of a vertex's `count` weights, makes the first `room` sum to 1 once the codec has stored them,
 * and the rest 0. `weights` has at least `room` and at most MT_MOST_PACKED_WEIGHTS of them. */
void mt_balance_weights(const mt_codec *codec, uint32_t room, uint32_t count, double *weights);

/* Turns weights that sum to 1 into codes that sum to `total`: rounds each, then makes up the sum
 * where rounding took or gave the most. */
MT_ALWAYS_INLINE void mt_round_weights(const double *weights, uint32_t count, int total,
                                       int *codes) {
    double remainders[MT_MOST_PACKED_WEIGHTS] = {0};
    int missing = total;
    for (uint32_t i = 0; i < count; i++) {
        codes[i] = (int)(weights[i] * total + 0.5);
        remainders[i] = weights[i] * total - codes[i];
        missing -= codes[i];
    }
    const int step = missing > 0 ? 1 : -1;
    for (; missing != 0; missing -= step) {
        /* On a tie, give to the first and take from the last, which keeps the largest first. */
        uint32_t best = 0;
        for (uint32_t i = 1; i < count; i++) {
            if (step > 0 ? remainders[i] > remainders[best] : remainders[i] <= remainders[best]) {
                best = i;
            }
        }
        codes[best] += step;
        remainders[best] -= step;
    }
}

/* The kernels keep a vertex's four components in one vector. These are their constants. */
typedef struct mt_lanes {
    double gain[4], offset[4]; /* gain * value + offset adds the bias, or is the default */
    double low[4], high[4], scale[4];
    uint64_t mask[4], shift[4];
    uint32_t used[4]; /* all ones where the attribute and the format both have the component */
} mt_lanes;

mt_lanes mt_lanes_of(const mt_column *column);

/* The low `size` bytes of `bits`. Fixed sizes make plain stores, and the branch is predicted. */
MT_ALWAYS_INLINE void mt_store_bytes(uint8_t *out, uint64_t bits, uint32_t size) {
    if (size == 4) {
        memcpy(out, &bits, 4);
    } else if (size == 8) {
        memcpy(out, &bits, 8);
    } else if (size == 6) {
        memcpy(out, &bits, 6);
    } else {
        for (uint32_t i = 0; i < size; i++) {
            out[i] = (uint8_t)(bits >> 8 * i);
        }
    }
}

#endif
