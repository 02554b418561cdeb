/* Choosing a few colours to stand for those of many pictures. */
#ifndef MT_BASE_IMAGE_PALETTE_H
#define MT_BASE_IMAGE_PALETTE_H

#include "base/image/image.h"

enum { MT_PALETTE_SIZE = 255 };

/* Zeroed is empty. Its memory does not depend on the pictures. */
typedef struct mt_palette {
    uint8_t colors[MT_PALETTE_SIZE][3];
    size_t count;
    struct mt_color_cell *cells;
    uint32_t *recent; /* answers of mt_palette_nearest */
} mt_palette;

/* Count one picture or more, then choose, and then look colours up. */
mt_status mt_palette_count(mt_palette *palette, const mt_image *picture);
mt_status mt_palette_choose(mt_palette *palette);
uint8_t mt_palette_nearest(mt_palette *palette, const uint8_t rgb[3]);

void mt_palette_free(mt_palette *palette);

#endif
