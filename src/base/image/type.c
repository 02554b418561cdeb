/* Telling an image's format from its first bytes. */
#include "base/array.h"
#include "base/image/image.h"

typedef struct signature {
    const char *extension;
    size_t offset;
    const char *bytes;
    size_t size;
} signature;

#define SIGNATURE(extension, offset, bytes)                                                        \
    { extension, offset, bytes, sizeof(bytes) - 1 }

static const signature signatures[] = {
    SIGNATURE("png", 0, "\x89PNG\r\n\x1A\n"),
    SIGNATURE("jpg", 0, "\xFF\xD8\xFF"),
    SIGNATURE("gif", 0, "GIF87a"),
    SIGNATURE("gif", 0, "GIF89a"),
    SIGNATURE("dds", 0, "DDS \x7C\0\0\0"),
    SIGNATURE("ktx", 0, "\xABKTX 11\xBB"),
    SIGNATURE("ktx2", 0, "\xABKTX 20\xBB"),
    SIGNATURE("tif", 0, "II*\0"),
    SIGNATURE("tif", 0, "MM\0*"),
    SIGNATURE("tif", 0, "II+\0"),
    SIGNATURE("tif", 0, "MM\0+"),
    SIGNATURE("psd", 0, "8BPS\0"),
    SIGNATURE("exr", 0, "v/1\x01"),
    SIGNATURE("hdr", 0, "#?RADIANCE"),
    SIGNATURE("hdr", 0, "#?RGBE"),
    SIGNATURE("webp", 8, "WEBPVP8"),
    SIGNATURE("avif", 4, "ftypavif"),
};

/* "BM" alone also starts words, so the size of the second header must be a likely one too. */
static bool is_bmp(const uint8_t *bytes, size_t size) {
    return size >= 26 && memcmp(bytes, "BM", 2) == 0 && bytes[14] >= 12 &&
           memcmp(bytes + 15, "\0\0\0", 3) == 0;
}

/* TGA has no signature: this checks the colour map type, image type, size and pixel depth. */
static bool is_tga(const uint8_t *bytes, size_t size) {
    if (size < 18) {
        return false;
    }
    const unsigned type = bytes[2] & ~8u; /* without the run-length flag */
    const unsigned depth = bytes[16];
    return bytes[1] <= 1 && type >= 1 && type <= 3 && (bytes[12] || bytes[13]) &&
           (bytes[14] || bytes[15]) &&
           (depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32);
}

static const char *netpbm_extension(const uint8_t *bytes, size_t size) {
    static const char *const extensions[] = {"pbm", "pgm", "ppm"};
    const bool matches = size >= 8 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6' &&
                         (bytes[2] == '\n' || bytes[2] == '\r' || bytes[2] == ' ');
    return matches ? extensions[(bytes[1] - '1') % 3] : NULL;
}

const char *mt_image_extension(const void *data, size_t size) {
    const uint8_t *bytes = data;
    for (size_t i = 0; i < MT_LENGTH(signatures); i++) {
        const signature *known = &signatures[i];
        if (size >= known->offset + known->size &&
            memcmp(bytes + known->offset, known->bytes, known->size) == 0) {
            return known->extension;
        }
    }
    if (is_bmp(bytes, size)) {
        return "bmp";
    }
    return is_tga(bytes, size) ? "tga" : netpbm_extension(bytes, size);
}

bool mt_is_spelling_of(const char *extension, const char *usual) {
    return strcasecmp(extension, usual) == 0 ||
           (strcasecmp(extension, "jpeg") == 0 && strcmp(usual, "jpg") == 0) ||
           (strcasecmp(extension, "tiff") == 0 && strcmp(usual, "tif") == 0);
}
