/* Decoding image files, and encoding PNG. */
#ifndef MT_BASE_IMAGE_IMAGE_H
#define MT_BASE_IMAGE_IMAGE_H

#include "base/status.h"

enum { MT_MAX_IMAGE_SIDE = 16384 };

/* Zeroed is empty. */
typedef struct mt_image {
    uint32_t width, height;
    uint8_t *pixels; /* rgba, top row first; malloc'd */
} mt_image;

/* Decodes PNG, JPEG, BMP or TGA. It reports nothing, since a bad image is seldom fatal: with
 * MT_INVALID_INPUT, `*problem` is static text that says what is wrong. `problem` may be NULL. */
mt_status mt_image_decode(const void *file, size_t size, mt_image *image, const char **problem);
void mt_image_free(mt_image *image);

/* Sets `*png` to a malloc'd file. Sides must be from 1 to MT_MAX_IMAGE_SIDE. Fails only for memory.
 */
mt_status mt_image_encode_png(const mt_image *image, uint8_t **png, size_t *size);

#endif
