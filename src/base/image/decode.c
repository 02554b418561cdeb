/* Decoding an image file to pixels. */
#include "base/array.h"
#include "base/image/codec.h"
#include "base/io/cursor.h"

/* A TGA may fill its pixels out to 32 bits with zeros, which are not alpha. */
static void ignore_blank_alpha(const mt_image *image) {
    const size_t size = 4 * mt_pixel_count(image);
    for (size_t i = 3; i < size; i += 4) {
        if (image->pixels[i] != 0) {
            return;
        }
    }
    for (size_t i = 3; i < size; i += 4) {
        image->pixels[i] = UINT8_MAX;
    }
}

/* The WebP decoder gives no sign of a cut, but the file states its size. */
static bool is_cut_riff(const uint8_t *file, size_t size) {
    mt_cursor cursor = {.bytes = file, .size = size};
    mt_cursor_take(&cursor, 4);
    const uint32_t stated = mt_cursor_unsigned(&cursor, 4);
    return stated > mt_cursor_left(&cursor);
}

static bool is_decodable(const char *extension) {
    static const char *const decodable[] = {"png", "jpg", "bmp", "tga", "tif",
                                            "gif", "pbm", "pgm", "ppm", "webp"};
    for (size_t i = 0; extension && i < MT_LENGTH(decodable); i++) {
        if (strcmp(extension, decodable[i]) == 0) {
            return true;
        }
    }
    return false;
}

mt_status mt_image_decode(const void *file, size_t size, const mt_context *context, mt_image *image,
                          const char **problem) {
    *image = (mt_image){0};
    const char *extension = mt_image_extension(file, size);
    const char *found = NULL;
    if (!is_decodable(extension)) {
        found = "it is not a PNG, JPEG, BMP, TGA, TIFF, WebP, GIF or Netpbm image";
    } else if (strcmp(extension, "webp") == 0 && is_cut_riff(file, size)) {
        found = MT_DAMAGED_IMAGE;
    }
    const mt_status status =
        found ? MT_INVALID_INPUT
              : mt_image_decode_pixels(file, size, extension, context, image, &found);
    if (status != MT_OK) {
        mt_image_free(image);
    } else if (strcmp(extension, "tga") == 0) {
        ignore_blank_alpha(image);
    }
    if (problem) {
        *problem = !found && status == MT_INVALID_INPUT ? MT_DAMAGED_IMAGE : found;
    }
    return status;
}

void mt_image_free(mt_image *image) {
    free(image->pixels);
    *image = (mt_image){0};
}
