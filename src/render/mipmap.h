/* A texture in linear light, at every scale. */
#ifndef MT_RENDER_MIPMAP_H
#define MT_RENDER_MIPMAP_H

#include "base/image/image.h"
#include "render/color.h"

#include <meshtool/material.h>

typedef struct mt_mip_level {
    uint32_t width, height;
    uint16_t *texels; /* rgba, top row first */
} mt_mip_level;

/* Zeroed is empty. */
typedef struct mt_mipmap {
    mt_mip_level *levels; /* each half the size of the last, down to one texel */
    bool has_alpha;
} mt_mipmap;

/* Leaves out the levels that are wider or higher than `max_side`. */
mt_status mt_mipmap_build(const mt_image *image, uint32_t max_side, const mt_srgb *srgb,
                          mt_mipmap *mipmap);
void mt_mipmap_free(mt_mipmap *mipmap);

/* The level to use where one pixel covers this fraction of the texture's area. */
const mt_mip_level *mt_mipmap_level(const mt_mipmap *mipmap, float footprint);

/* Bilinear, with the origin at the bottom left. */
vec4s mt_mip_sample(const mt_mip_level *level, vec2s uv, const mt_wrap wraps[2]);

#endif
