/* Encoding PNG with stb_image_write. */
#include "base/image/image.h"

#include "base/array.h"

#include <stdlib.h>
#include <zlib.h>

/* stb leaks the packed rows if its last allocation fails. This lasts for one call, on one thread.
 */
static _Thread_local unsigned char *packed_rows;

/* stb's own deflate asserts when memory runs out, and packs less tightly. */
static unsigned char *deflate_rows(unsigned char *rows, int size, int *packed_size, int level) {
    (void)level;
    const int effort =
        4; /* zlib's default takes twice as long on a picture, to save a few percent */
    uLongf length = compressBound((uLong)size);
    unsigned char *packed = malloc(length);
    if (!packed || compress2(packed, &length, rows, (uLong)size, effort) != Z_OK) {
        free(packed);
        return NULL;
    }
    *packed_size = (int)length;
    packed_rows = packed;
    return packed;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ASSERT(condition) ((void)0)
#define STBIW_ZLIB_COMPRESS deflate_rows
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

mt_status mt_image_encode_png(const mt_image *image, uint8_t **png) {
    int length = 0;
    packed_rows = NULL;
    uint8_t *file =
        stbi_write_png_to_mem(image->pixels, 0, (int)image->width, (int)image->height, 4, &length);
    if (!file) {
        free(packed_rows);
        return MT_OUT_OF_MEMORY;
    }
    const mt_status status = mt_append(*png, file, (size_t)length);
    free(file);
    return status;
}
