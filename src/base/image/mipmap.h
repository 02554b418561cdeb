/* An image at every scale, filtered in linear light. */
#ifndef MT_BASE_IMAGE_MIPMAP_H
#define MT_BASE_IMAGE_MIPMAP_H

#include "base/image/image.h"

enum { MT_MIP_FULL = UINT16_MAX };

typedef struct mt_mip_level {
    uint32_t width, height;
    uint16_t *texels; /* rgba, top row first */
} mt_mip_level;

/* Zeroed is empty. */
typedef struct mt_mipmap {
    mt_mip_level *levels; /* each half the size of the last, down to one texel */
    bool has_alpha;
} mt_mipmap;

typedef struct mt_mip_options {
    uint32_t width, height; /* of the first level: at most the image's */
    const float *linear;    /* what each of the 256 values of red, green and blue stands for */
    bool alpha_is_data;     /* else invisible texels do not tint visible ones */
} mt_mip_options;

/* Free the mipmap even if this fails. */
mt_status mt_mipmap_build(const mt_image *image, const mt_mip_options *options, mt_mipmap *mipmap);
void mt_mipmap_free(mt_mipmap *mipmap);

#endif
