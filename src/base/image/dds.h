/* Writing DDS files of block-compressed images. */
#ifndef MT_BASE_IMAGE_DDS_H
#define MT_BASE_IMAGE_DDS_H

#include "base/image/image.h"

typedef enum mt_block_format {
    MT_BC1, /* rgb */
    MT_BC3, /* rgba */
    MT_BC4, /* red */
    MT_BC5  /* red and green */
} mt_block_format;

/* Starts the empty array `*file` with a header. */
mt_status mt_dds_begin(mt_block_format format, uint32_t width, uint32_t height, size_t levels,
                       uint8_t **file);

/* Compresses the next level onto its end. */
mt_status mt_dds_add_level(mt_block_format format, const mt_image *level, mt_pool *pool,
                           uint8_t **file);

#endif
