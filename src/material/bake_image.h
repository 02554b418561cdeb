/* Making a texture's image smaller, or ready for a GPU. */
#ifndef MT_MATERIAL_BAKE_IMAGE_H
#define MT_MATERIAL_BAKE_IMAGE_H

#include "base/image/image.h"

#include <meshtool/material.h>

typedef struct mt_image_recipe {
    uint32_t max_side;
    bool compress; /* to DDS with mipmaps; else the result is a PNG */
    bool is_srgb, is_normal_map, alpha_is_opacity;
    mt_image_channel channel; /* unless MT_CHANNEL_RGB, a DDS holds only this one, as red */
    /* With a cutoff above 0, each level shows as many texels as the image does. */
    mt_image_channel tested_channel;
    float cutoff;
} mt_image_recipe;

/* Fills the empty array `*file`, which the caller releases whatever happens. */
mt_status mt_bake_image(const mt_image *image, const mt_image_recipe *recipe, mt_pool *pool,
                        uint8_t **file);

#endif
