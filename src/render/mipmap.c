/* Shrinking and sampling textures. */
#include "render/mipmap.h"

#include "base/array.h"

enum { FULL = UINT16_MAX };

/* The source of a level: an 8-bit image seen through `decoded`, or else the level above. */
typedef struct source {
    mt_mip_level level;
    const uint8_t *bytes;
    uint16_t decoded[256];
} source;

static uint64_t component(const source *from, size_t texel, size_t channel) {
    if (!from->bytes) {
        return from->level.texels[4 * texel + channel];
    }
    const uint8_t byte = from->bytes[4 * texel + channel];
    return channel < 3 ? from->decoded[byte] : byte * (FULL / 255U);
}

/* Colours are weighted by their alpha, so that invisible texels do not tint visible ones. */
static void average(const source *from, const size_t columns[2], const size_t rows[2],
                    uint16_t *texel) {
    uint64_t sums[3] = {0}, weights = 0, count = 0;
    for (size_t y = rows[0]; y < rows[1]; y++) {
        for (size_t x = columns[0]; x < columns[1]; x++, count++) {
            const size_t at = y * from->level.width + x;
            const uint64_t weight = component(from, at, 3) + 1;
            for (size_t channel = 0; channel < 3; channel++) {
                sums[channel] += weight * component(from, at, channel);
            }
            weights += weight;
        }
    }
    const double per_weight = 1 / (double)weights;
    for (size_t channel = 0; channel < 3; channel++) {
        texel[channel] = (uint16_t)rint((double)sums[channel] * per_weight);
    }
    texel[3] = (uint16_t)((double)weights / (double)count - 1);
}

static mt_status add_level(mt_mipmap *mipmap, const source *from, unsigned halvings) {
    const size_t wide = from->level.width, high = from->level.height;
    const size_t width = MT_MAX(wide >> halvings, 1), height = MT_MAX(high >> halvings, 1);
    MT_TRY(mt_push(mipmap->levels, (mt_mip_level){(uint32_t)width, (uint32_t)height, NULL}));
    mt_mip_level *level = &mt_last(mipmap->levels);
    MT_TRY(mt_resize(level->texels, 4 * width * height));
    for (size_t y = 0; y < height; y++) {
        const size_t rows[2] = {y * high / height, (y + 1) * high / height};
        size_t columns[2] = {0, 0};
        for (size_t x = 0; x < width; x++) {
            columns[0] = columns[1];
            columns[1] = (x + 1) * wide / width;
            average(from, columns, rows, level->texels + 4 * (y * width + x));
        }
    }
    return MT_OK;
}

mt_status mt_mipmap_build(const mt_image *image, uint32_t max_side, const mt_srgb *srgb,
                          mt_mipmap *mipmap) {
    source from = {.level = {image->width, image->height, NULL}, .bytes = image->pixels};
    for (size_t byte = 0; byte < 256; byte++) {
        from.decoded[byte] = (uint16_t)rintf(srgb->linear[byte] * FULL);
    }
    for (size_t i = 0; i < (size_t)image->width * image->height && !mipmap->has_alpha; i++) {
        mipmap->has_alpha = image->pixels[4 * i + 3] < 255;
    }
    unsigned halvings = 0;
    while (MT_MAX(image->width, image->height) >> halvings > max_side) {
        halvings++;
    }
    MT_TRY(add_level(mipmap, &from, halvings));
    from.bytes = NULL;
    while (mt_last(mipmap->levels).width > 1 || mt_last(mipmap->levels).height > 1) {
        from.level = mt_last(mipmap->levels);
        MT_TRY(add_level(mipmap, &from, 1));
    }
    return MT_OK;
}

void mt_mipmap_free(mt_mipmap *mipmap) {
    for (size_t i = 0; i < mt_count(mipmap->levels); i++) {
        mt_release(mipmap->levels[i].texels);
    }
    mt_release(mipmap->levels);
}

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
            const float weight = rows.weight[y] * columns.weight[x] / FULL;
            for (size_t channel = 0; channel < 4; channel++) {
                color.raw[channel] += weight * (float)texel[channel];
            }
        }
    }
    return color;
}
