/* Decoding images with stb_image, behind the checks that it lacks. */
#include "base/image/image.h"

#include <stdlib.h>
#include <string.h>

/* stb_image passes its allocator no user pointer. This lasts for one call, on one thread. */
static _Thread_local struct {
    size_t limit; /* stops a PNG that inflates to far more than its pixels */
    bool ran_out;
} allocator;

static void *noting_failure(void *memory) {
    allocator.ran_out |= !memory;
    return memory;
}

/* Zeroed, because a damaged file can leave parts of stb_image's buffers unwritten. */
static void *allocate(size_t size) {
    return size > allocator.limit ? NULL : noting_failure(calloc(size ? size : 1, 1));
}

static void *reallocate(void *memory, size_t size) {
    return size > allocator.limit ? NULL : noting_failure(realloc(memory, size));
}

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC allocate
#define STBI_REALLOC reallocate
#define STBI_FREE free
#pragma GCC diagnostic ignored "-Wunused-function"
#ifdef __clang_analyzer__
#undef STB_IMAGE_IMPLEMENTATION
#undef STB_IMAGE_STATIC
#endif
#include <stb_image.h>

enum {
    MAX_PIXELS_PER_BYTE = 8 * 1032, /* a one-bit PNG at deflate's best ratio */
    MAX_BYTES_PER_PIXEL = 32,       /* 16-bit RGBA, in a buffer that grows by doubling */
    DECODER_BYTES = 1 << 20
};

static bool huffman_tables_fit(const uint8_t *bytes, size_t size, size_t at, size_t end) {
    while (at < end) {
        size_t symbols = 0;
        for (size_t i = at + 1; i <= at + 16 && i < size; i++) {
            symbols += bytes[i];
        }
        if (symbols > 256) {
            return false;
        }
        at += 17 + symbols;
    }
    return true;
}

/* Before 2.28, stb_image overruns a JPEG Huffman table that claims more than 256 symbols. */
static bool is_overfull_jpeg(const uint8_t *bytes, size_t size) {
    enum { MARKER = 0xFF, HUFFMAN_TABLES = 0xC4, FIRST_RESTART = 0xD0, END_OF_IMAGE = 0xD9 };
    if (bytes[0] != MARKER) {
        return false;
    }
    for (size_t at = 0; at + 4 <= size; at++) {
        const uint8_t kind = bytes[at + 1];
        if (bytes[at] == MARKER && kind == END_OF_IMAGE) {
            break;
        }
        if (bytes[at] != MARKER || kind == 0 || kind == MARKER ||
            (kind >= FIRST_RESTART && kind < END_OF_IMAGE)) {
            continue;
        }
        const size_t end = at + 2 + (size_t)(bytes[at + 2] << 8 | bytes[at + 3]);
        if (kind == HUFFMAN_TABLES && !huffman_tables_fit(bytes, size, at + 4, end)) {
            return true;
        }
        at = end - 1;
    }
    return false;
}

/* Reading from memory, stb_image takes a cut BMP or TGA to end in black. Callbacks see the cut. */
typedef struct source {
    const uint8_t *bytes;
    size_t left;
    bool overrun;
} source;

static void skip_bytes(void *user, int count) {
    source *from = user;
    const size_t taken = (size_t)count < from->left ? (size_t)count : from->left;
    from->bytes += taken;
    from->left -= taken;
}

static int read_bytes(void *user, char *buffer, int capacity) {
    source *from = user;
    const uint8_t *start = from->bytes;
    from->overrun |= from->left == 0;
    skip_bytes(from, capacity);
    memcpy(buffer, start, (size_t)(from->bytes - start));
    return (int)(from->bytes - start);
}

static int at_end(void *user) {
    return ((const source *)user)->left == 0;
}

/* Returns the problem, or NULL. */
static const char *decode(const uint8_t *bytes, size_t size, mt_image *image) {
    static const char damaged[] = "it is damaged or cut short";
    int width, height, channels;
    if (size > INT32_MAX) {
        return "it is larger than 2 GiB";
    }
    if (size > 0 && is_overfull_jpeg(bytes, size)) {
        return damaged;
    }
    if (size == 0 || !stbi_info_from_memory(bytes, (int)size, &width, &height, &channels)) {
        return "it is not a PNG, JPEG, BMP or TGA image";
    }
    const long long columns = width, rows = llabs(height); /* negative in a top-down BMP */
    if (columns > MT_MAX_IMAGE_SIDE || rows > MT_MAX_IMAGE_SIDE) {
        return "it is more than 16384 pixels wide or high";
    }
    if (columns < 1 || rows < 1 || (size_t)(columns * rows) / MAX_PIXELS_PER_BYTE > size) {
        return damaged;
    }

    allocator.limit += (size_t)(columns * rows) * MAX_BYTES_PER_PIXEL + 2 * size;
    source from = {bytes, size, false};
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    image->pixels = stbi_load_from_callbacks(&callbacks, &from, &width, &height, &channels, 4);
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    return image->pixels && !from.overrun ? NULL : damaged;
}

mt_status mt_image_decode(const void *file, size_t size, mt_image *image, const char **problem) {
    *image = (mt_image){0};
    allocator.limit = DECODER_BYTES;
    allocator.ran_out = false;
    const char *found = decode(file, size, image);
    if (problem) {
        *problem = found;
    }
    if (!found && !allocator.ran_out) {
        return MT_OK;
    }
    mt_image_free(image);
    return allocator.ran_out ? MT_OUT_OF_MEMORY : MT_INVALID_INPUT;
}

void mt_image_free(mt_image *image) {
    free(image->pixels);
    *image = (mt_image){0};
}
