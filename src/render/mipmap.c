/* Sampling textures. */
#include "render/mipmap.h"

#include "base/array.h"

const mt_mip_level *mt_mipmap_level(const mt_mipmap *mipmap, float footprint) {
    const float most_texels_per_pixel = 3;
    const mt_mip_level *level = mipmap->levels;
    while (level < &mt_last(mipmap->levels) &&
           footprint * (float)(level->width * level->height) > most_texels_per_pixel) {
        level++;
    }
    return level;
}

/* The two texels around a coordinate on one axis. */
typedef struct neighbors {
    size_t index[2];
    float weight[2];
} neighbors;

static neighbors neighbors_of(float coordinate, uint32_t size, mt_wrap wrap) {
    if (wrap == MT_WRAP_MIRROR) {
        coordinate = fabsf(coordinate - 2 * rintf(coordinate / 2));
    }
    const bool clamp = wrap != MT_WRAP_REPEAT;
    /* Counted from the centre of the texel before the first. */
    const float place =
        mt_saturate(clamp ? coordinate : coordinate - floorf(coordinate)) * (float)size + 0.5F;
    const size_t after = (size_t)place, last = size - 1;
    const float share = place - (float)after;
    return (neighbors){
        {after > 0 ? after - 1 : (clamp ? 0 : last), after <= last ? after : (clamp ? last : 0)},
        {1 - share, share}};
}

vec4s mt_mip_sample(const mt_mip_level *level, vec2s uv, const mt_wrap wraps[2]) {
    const neighbors columns = neighbors_of(uv.x, level->width, wraps[0]);
    const neighbors rows = neighbors_of(1 - uv.y, level->height, wraps[1]);
    vec4s color = {{0}};
    for (size_t y = 0; y < 2; y++) {
        for (size_t x = 0; x < 2; x++) {
            const uint16_t *texel =
                level->texels + 4 * (rows.index[y] * level->width + columns.index[x]);
            const float weight = rows.weight[y] * columns.weight[x] / MT_MIP_FULL;
            for (size_t channel = 0; channel < 4; channel++) {
                color.raw[channel] += weight * (float)texel[channel];
            }
        }
    }
    return color;
}
