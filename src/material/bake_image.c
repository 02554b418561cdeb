#include "material/bake_image.h"

#include "base/array.h"
#include "base/image/dds.h"
#include "base/image/mipmap.h"
#include "base/math/dvec3.h"
#include "base/math/srgb.h"
#include "material/pixels.h"

typedef struct baker {
    const mt_image_recipe *recipe;
    mt_mipmap mipmap;
    uint8_t *encoded; /* the byte for each value of a texel's red, green or blue */
    uint8_t *pixels;  /* of one level */
    unsigned lowest_shown;
    double coverage;
} baker;

static mt_status make_tables(baker *b, float linear[256]) {
    MT_TRY(mt_resize(b->encoded, MT_MIP_FULL + 1));
    const bool srgb = b->recipe->is_srgb;
    size_t value = 0;
    for (int byte = 0; byte < 256; byte++) {
        const double middle = byte / 255.0, end = (byte + 0.5) / 255;
        linear[byte] = (float)(srgb ? mt_srgb_to_linear(middle) : middle);
        const double last = MT_MIN(srgb ? mt_srgb_to_linear(end) : end, 1) * MT_MIP_FULL;
        while ((double)value <= last) {
            b->encoded[value++] = (uint8_t)byte;
        }
    }
    return MT_OK;
}

static void encode_normal(const uint16_t *texel, uint8_t *pixel) {
    const double half = MT_MIP_FULL / 2.0;
    const mt_dvec3 normal =
        mt_dvec3_unit((mt_dvec3){texel[0] - half, texel[1] - half, texel[2] - half});
    for (int axis = 0; axis < 3; axis++) {
        pixel[axis] = (uint8_t)rint(127.5 + 127.5 * mt_dvec3_axis(normal, axis));
    }
}

/* Fills in how many pixels have at least each value. */
static void count_at_least(const mt_image *image, mt_image_channel channel, size_t counts[257]) {
    memset(counts, 0, 257 * sizeof *counts);
    for (size_t i = 0; i < mt_pixel_count(image); i++) {
        counts[mt_pixel_channel(image->pixels + 4 * i, channel)]++;
    }
    for (size_t value = 256; value-- > 0;) {
        counts[value] += counts[value + 1];
    }
}

/* Filtering blurs leaves and wires below the cutoff, so the tested values are scaled until as large
 * a share passes as in the source (Castano 2010). */
static void keep_coverage(const baker *b, const mt_image *level) {
    const mt_image_channel channel = b->recipe->tested_channel;
    size_t counts[257];
    count_at_least(level, channel, counts);
    const double wanted = b->coverage * (double)mt_pixel_count(level);
    unsigned threshold = b->lowest_shown;
    for (unsigned value = 1; value < 256; value++) {
        const double miss = fabs((double)counts[value] - wanted);
        const double best = fabs((double)counts[threshold] - wanted);
        const bool is_nearer =
            abs((int)value - (int)b->lowest_shown) < abs((int)threshold - (int)b->lowest_shown);
        threshold = miss < best || (miss == best && is_nearer) ? value : threshold;
    }
    const size_t first = channel == MT_CHANNEL_GREY ? 0 : channel - MT_CHANNEL_RED;
    const size_t end = channel == MT_CHANNEL_GREY ? 3 : first + 1;
    for (size_t i = 0; i < mt_pixel_count(level); i++) {
        for (uint8_t *value = level->pixels + 4 * i + first; value < level->pixels + 4 * i + end;
             value++) {
            *value = (uint8_t)MT_MIN(*value * b->lowest_shown / threshold, UINT8_MAX);
        }
    }
}

static mt_image encode_level(const baker *b, const mt_mip_level *level, bool is_source_size) {
    const mt_image_recipe *recipe = b->recipe;
    const mt_image image = {level->width, level->height, b->pixels};
    for (size_t i = 0; i < mt_pixel_count(&image); i++) {
        const uint16_t *texel = level->texels + 4 * i;
        uint8_t *pixel = image.pixels + 4 * i;
        for (size_t channel = 0; channel < 3; channel++) {
            pixel[channel] = b->encoded[texel[channel]];
        }
        pixel[3] = (uint8_t)((texel[3] + 128) / 257);
        if (recipe->is_normal_map) {
            encode_normal(texel, pixel);
        }
    }
    if (recipe->cutoff > 0 && !is_source_size) {
        keep_coverage(b, &image);
    }
    const bool has_one_channel = recipe->compress && recipe->channel != MT_CHANNEL_RGB;
    for (size_t i = 0; has_one_channel && i < mt_pixel_count(&image); i++) {
        image.pixels[4 * i] = mt_pixel_channel(image.pixels + 4 * i, recipe->channel);
    }
    return image;
}

static uint32_t scaled_side(uint32_t side, uint32_t longest, uint32_t max_side) {
    return longest <= max_side ? side : MT_MAX((side * max_side + longest / 2) / longest, 1);
}

static mt_status bake(baker *b, const mt_image *image, mt_pool *pool, uint8_t **file) {
    const mt_image_recipe *recipe = b->recipe;
    const uint32_t longest = MT_MAX(image->width, image->height);
    float linear[256];
    const mt_mip_options options = {scaled_side(image->width, longest, recipe->max_side),
                                    scaled_side(image->height, longest, recipe->max_side), linear,
                                    !recipe->alpha_is_opacity};
    MT_TRY(make_tables(b, linear));
    MT_TRY(mt_mipmap_build(image, &options, &b->mipmap));
    MT_TRY(mt_resize(b->pixels, 4 * (size_t)options.width * options.height));
    if (recipe->cutoff > 0) {
        size_t counts[257];
        count_at_least(image, recipe->tested_channel, counts);
        b->lowest_shown = (unsigned)ceilf(MT_MIN(recipe->cutoff, 1) * 255);
        b->coverage = (double)counts[b->lowest_shown] / (double)mt_pixel_count(image);
    }
    if (!recipe->compress) {
        const mt_image first = encode_level(b, b->mipmap.levels, longest <= recipe->max_side);
        return mt_image_encode_png(&first, file);
    }
    const mt_block_format format = recipe->is_normal_map               ? MT_BC5
                                   : recipe->channel != MT_CHANNEL_RGB ? MT_BC4
                                   : b->mipmap.has_alpha               ? MT_BC3
                                                                       : MT_BC1;
    MT_TRY(mt_dds_begin(format, options.width, options.height, mt_count(b->mipmap.levels), file));
    for (size_t i = 0; i < mt_count(b->mipmap.levels); i++) {
        const mt_image level =
            encode_level(b, &b->mipmap.levels[i], i == 0 && longest <= recipe->max_side);
        MT_TRY(mt_dds_add_level(format, &level, pool, file));
    }
    return MT_OK;
}

mt_status mt_bake_image(const mt_image *image, const mt_image_recipe *recipe, mt_pool *pool,
                        uint8_t **file) {
    baker b = {.recipe = recipe};
    const mt_status status = bake(&b, image, pool, file);
    mt_mipmap_free(&b.mipmap);
    mt_release(b.encoded);
    mt_release(b.pixels);
    return status;
}
