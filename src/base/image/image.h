/* Telling image files apart, decoding them, and encoding PNG. */
#ifndef MT_BASE_IMAGE_IMAGE_H
#define MT_BASE_IMAGE_IMAGE_H

#include "base/report.h"

enum { MT_MAX_IMAGE_SIDE = 16384 };

/* Zeroed is empty. */
typedef struct mt_image {
    uint32_t width, height;
    uint8_t *pixels; /* rgba, top row first; malloc'd */
} mt_image;

static inline size_t mt_pixel_count(const mt_image *image) {
    return (size_t)image->width * image->height;
}

/* The usual extension of the image file that starts with these bytes ("png", "jpg", "dds", ...),
 * or NULL if it is not an image. */
const char *mt_image_extension(const void *data, size_t size);

/* Whether `extension` is the `usual` one in any letter case, or its long form, such as "jpeg". */
bool mt_is_spelling_of(const char *extension, const char *usual);

/* Decodes PNG, JPEG, BMP, TGA, TIFF, WebP, GIF or Netpbm. A bad image is seldom fatal, so it is not
 * reported: the status is MT_INVALID_INPUT, and `*problem` is static text that says what is wrong.
 * `problem` may be NULL. A decoder that is not installed is reported. */
mt_status mt_image_decode(const void *file, size_t size, const mt_context *context, mt_image *image,
                          const char **problem);
void mt_image_free(mt_image *image);

/* Appends a file to the array `*png`. Each side is from 1 to MT_MAX_IMAGE_SIDE. Only memory can
 * fail. */
mt_status mt_image_encode_png(const mt_image *image, uint8_t **png);

#endif
