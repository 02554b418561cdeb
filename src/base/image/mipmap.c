/* Shrinking images with a box filter. */
#include "base/image/mipmap.h"

#include "base/array.h"

#include <math.h>

/* The source of a level: an 8-bit image seen through `decoded`, or else the level above. */
typedef struct source {
    mt_mip_level level;
    const uint8_t *bytes;
    uint16_t decoded[256];
    bool alpha_is_data;
} source;

static uint64_t component(const source *from, size_t texel, size_t channel) {
    if (!from->bytes) {
        return from->level.texels[4 * texel + channel];
    }
    const uint8_t byte = from->bytes[4 * texel + channel];
    return channel < 3 ? from->decoded[byte] : byte * (MT_MIP_FULL / 255U);
}

static void average(const source *from, const size_t columns[2], const size_t rows[2],
                    uint16_t *texel) {
    uint64_t sums[3] = {0}, weights = 0, alphas = 0, count = 0;
    for (size_t y = rows[0]; y < rows[1]; y++) {
        for (size_t x = columns[0]; x < columns[1]; x++, count++) {
            const size_t at = y * from->level.width + x;
            const uint64_t alpha = component(from, at, 3);
            const uint64_t weight = from->alpha_is_data ? 1 : alpha + 1;
            for (size_t channel = 0; channel < 3; channel++) {
                sums[channel] += weight * component(from, at, channel);
            }
            weights += weight;
            alphas += alpha;
        }
    }
    const double per_weight = 1 / (double)weights;
    for (size_t channel = 0; channel < 3; channel++) {
        texel[channel] = (uint16_t)rint((double)sums[channel] * per_weight);
    }
    texel[3] = (uint16_t)((double)alphas / (double)count);
}

static mt_status add_level(mt_mipmap *mipmap, const source *from, size_t width, size_t height) {
    const size_t wide = from->level.width, high = from->level.height;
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

mt_status mt_mipmap_build(const mt_image *image, const mt_mip_options *options, mt_mipmap *mipmap) {
    source from = {.level = {image->width, image->height, NULL},
                   .bytes = image->pixels,
                   .alpha_is_data = options->alpha_is_data};
    for (size_t byte = 0; byte < 256; byte++) {
        from.decoded[byte] = (uint16_t)rintf(options->linear[byte] * MT_MIP_FULL);
    }
    for (size_t i = 0; i < (size_t)image->width * image->height && !mipmap->has_alpha; i++) {
        mipmap->has_alpha = image->pixels[4 * i + 3] < 255;
    }
    MT_TRY(add_level(mipmap, &from, options->width, options->height));
    from.bytes = NULL;
    while (mt_last(mipmap->levels).width > 1 || mt_last(mipmap->levels).height > 1) {
        from.level = mt_last(mipmap->levels);
        MT_TRY(add_level(mipmap, &from, MT_MAX(from.level.width / 2, 1),
                         MT_MAX(from.level.height / 2, 1)));
    }
    return MT_OK;
}

void mt_mipmap_free(mt_mipmap *mipmap) {
    for (size_t i = 0; i < mt_count(mipmap->levels); i++) {
        mt_release(mipmap->levels[i].texels);
    }
    mt_release(mipmap->levels);
}
