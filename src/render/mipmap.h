/* Sampling a texture at any scale. */
#ifndef MT_RENDER_MIPMAP_H
#define MT_RENDER_MIPMAP_H

#include "base/image/mipmap.h"
#include "render/color.h"

#include <meshtool/material.h>

/* The level to use where one pixel covers this fraction of the texture's area. */
const mt_mip_level *mt_mipmap_level(const mt_mipmap *mipmap, float footprint);

/* Bilinear, with the origin at the bottom left. */
vec4s mt_mip_sample(const mt_mip_level *level, vec2s uv, const mt_wrap wraps[2]);

#endif
