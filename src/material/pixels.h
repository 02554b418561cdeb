/* Looking inside textures, and making new images from their channels. Results are kept in the
 * context's mt_files, so that a run with many outputs does each piece of work once. */
#ifndef MT_MATERIAL_PIXELS_H
#define MT_MATERIAL_PIXELS_H

#include "base/image/image.h"

#include <meshtool/material.h>

/* A texture's file. `data` is NULL if the texture is missing. Release `read` afterwards. */
typedef struct mt_image_file {
    const void *data;
    size_t size;
    uint8_t *read;
} mt_image_file;

mt_status mt_texture_read(const mt_texture *texture, const mt_context *context,
                          mt_image_file *file);

typedef struct mt_image_traits {

    bool grey;
    mt_alpha_mode alpha; /* the simplest mode that shows its alpha */
} mt_image_traits;

/* All are zero for a texture that is missing or cannot be decoded. */
mt_status mt_texture_traits(const mt_texture *texture, const mt_context *context,
                            mt_image_traits *traits);

/* Looks at the images to replace MT_ALPHA_AUTO and MT_CHANNEL_ALPHA_OR_GREY with what they mean. */
mt_status mt_settle_alpha(mt_pbr_material *pbr, const mt_context *context);

/* Where each of an image's four channels comes from. One with no source is full on. */
typedef struct mt_channel_packing {
    const mt_texture *sources[4];
    mt_image_channel channels[4];
} mt_channel_packing;

/* Fills the empty array `*png` with an image as large as the largest source, or leaves it empty if
 * no source can be decoded. Bit i of `*unusable` is set if source i cannot be. */
mt_status mt_pack_channels(const mt_channel_packing *packing, const mt_context *context,
                           uint8_t **png, unsigned *unusable);

/* One channel of an rgba pixel. MT_CHANNEL_ALPHA_OR_GREY must have been resolved. */
static inline uint8_t mt_pixel_channel(const uint8_t *pixel, mt_image_channel channel) {
    return channel == MT_CHANNEL_GREY ? (uint8_t)((pixel[0] + pixel[1] + pixel[2]) / 3)
                                      : pixel[channel - MT_CHANNEL_RED];
}

static inline mt_image_channel mt_resolve_channel(mt_image_channel channel, bool has_alpha) {
    const mt_image_channel either = has_alpha ? MT_CHANNEL_ALPHA : MT_CHANNEL_GREY;
    return channel == MT_CHANNEL_ALPHA_OR_GREY ? either : channel;
}

#endif
