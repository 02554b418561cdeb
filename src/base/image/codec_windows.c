/* Decoding images with stb_image, since gdk-pixbuf is not packaged for Windows. */
#include "base/image/codec.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_NO_HDR
#define STBI_NO_LINEAR
#define STBI_NO_PIC
#define STBI_NO_PSD
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MAX_DIMENSIONS MT_MAX_IMAGE_SIDE
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

mt_status mt_image_decode_pixels(const uint8_t *file, size_t size, const char *extension,
                                 const mt_context *context, mt_image *image, const char **problem) {
    if (strcmp(extension, "tif") == 0 || strcmp(extension, "webp") == 0) {
        return mt_fail(context, MT_E_MISSING_DEPENDENCY, MT_NOWHERE,
                       "decoding %s images needs gdk-pixbuf, which this build of meshtool lacks",
                       extension);
    }
    int width = 0, height = 0;
    const int length = size < INT_MAX ? (int)size : INT_MAX;
    if (stbi_info_from_memory(file, length, &width, &height, NULL) &&
        (*problem = mt_image_size_problem(width, abs(height), size))) {
        return MT_INVALID_INPUT;
    }
    image->pixels = stbi_load_from_memory(file, length, &width, &height, NULL, 4);
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    return image->pixels ? MT_OK : MT_INVALID_INPUT;
}
