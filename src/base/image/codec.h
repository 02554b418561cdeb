/* The library that decodes images: codec_posix.c or codec_windows.c. */
#ifndef MT_BASE_IMAGE_CODEC_H
#define MT_BASE_IMAGE_CODEC_H

#include "base/image/image.h"

/* `extension` is from mt_image_extension. MT_INVALID_INPUT without a `*problem` means damage. */
mt_status mt_image_decode_pixels(const uint8_t *file, size_t size, const char *extension,
                                 const mt_context *context, mt_image *image, const char **problem);

#define MT_DAMAGED_IMAGE "it is damaged or cut short"

/* Why a file of `size` bytes must not be decoded to this many pixels; or NULL. */
static inline const char *mt_image_size_problem(int width, int height, size_t size) {
    enum { ALWAYS_ALLOWED = 4096 * 4096, MAX_PIXELS_PER_BYTE = 8 * 1032 }; /* a one-bit PNG's */
    const uint64_t pixels = (uint64_t)width * (uint64_t)height;
    if (width > MT_MAX_IMAGE_SIDE || height > MT_MAX_IMAGE_SIDE) {
        return "it is more than 16384 pixels wide or high";
    }
    return pixels > ALWAYS_ALLOWED && pixels / MAX_PIXELS_PER_BYTE > size ? MT_DAMAGED_IMAGE : NULL;
}

#endif
