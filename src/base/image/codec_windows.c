/* Decoding images with stb_image, since gdk-pixbuf is not packaged for Windows. */
#include "base/array.h"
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

/* stb reads zeros past the end of a file, so it reads through these, which notice. */
typedef struct source {
    const uint8_t *at, *end;
    bool ran_out;
} source;

static int read_bytes(void *user, char *buffer, int size) {
    source *self = user;
    const int count = (int)MT_MIN(size, self->end - self->at);
    memcpy(buffer, self->at, (size_t)count);
    self->at += count;
    self->ran_out |= count == 0 && size > 0;
    return count;
}

static void skip_bytes(void *user, int size) {
    source *self = user;
    self->at += MT_MIN(size, self->end - self->at);
}

static int is_at_end(void *user) {
    const source *self = user;
    return self->at == self->end;
}

mt_status mt_image_decode_pixels(const uint8_t *file, size_t size, const char *extension,
                                 const mt_context *context, mt_image *image, const char **problem) {
    const bool is_old_netpbm = file[0] == 'P' && file[1] < '5'; /* text, or one bit a pixel */
    if (strcmp(extension, "tif") == 0 || strcmp(extension, "webp") == 0 || is_old_netpbm) {
        return mt_fail(
            context, MT_E_MISSING_DEPENDENCY, MT_NOWHERE,
            "decoding this %s image needs gdk-pixbuf, which this build of meshtool lacks",
            extension);
    }
    int width = 0, height = 0;
    const int length = size < INT_MAX ? (int)size : INT_MAX;
    if (stbi_info_from_memory(file, length, &width, &height, NULL) &&
        (*problem = mt_image_size_problem(width, abs(height), size))) {
        return MT_INVALID_INPUT;
    }
    source from = {file, file + size, false};
    image->pixels = stbi_load_from_callbacks(
        &(stbi_io_callbacks){read_bytes, skip_bytes, is_at_end}, &from, &width, &height, NULL, 4);
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    return image->pixels && !from.ran_out ? MT_OK : MT_INVALID_INPUT;
}
