/* Light is added up in linear RGB, and stored in images as sRGB (IEC 61966-2-1). */
#ifndef MT_RENDER_COLOR_H
#define MT_RENDER_COLOR_H

#include "base/math/linear.h"

#include <stdint.h>

enum { MT_SRGB_STEPS = 8192 }; /* fine enough for every byte to come back as itself */

typedef struct mt_srgb {
    float linear[256];
    uint8_t bytes[MT_SRGB_STEPS + 1];
} mt_srgb;

void mt_srgb_init(mt_srgb *srgb);

/* Clamps to [0, 1]; NaN becomes 0. */
static inline float mt_saturate(float x) {
    return x > 0 ? (x < 1 ? x : 1) : 0;
}

static inline uint8_t mt_srgb_encode(const mt_srgb *srgb, float linear) {
    return srgb->bytes[(size_t)(mt_saturate(linear) * (2 * MT_SRGB_STEPS) + 1) / 2];
}

/* From components between 0 and 1. */
vec3s mt_srgb_decode(const mt_srgb *srgb, vec3s encoded);

/* A linear colour that stands apart from those of nearby indices. */
vec3s mt_distinct_color(uint32_t index);

/* Blue at -1, grey at 0, and through yellow to red at 1. */
vec3s mt_heat_color(float level);

#endif
