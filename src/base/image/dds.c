/* stb_dxt compresses the blocks. The header is the one without DirectX 10's extension, which every
 * reader knows. */
#include "base/image/dds.h"

#include "base/array.h"
#include "base/threads/pipeline.h"

#define STB_DXT_IMPLEMENTATION
#define STB_DXT_STATIC
#include <stb_dxt.h>

enum { SIDE = 4, BLOCKS_PER_TASK = 1024 };

/* Microsoft's DDS_HEADER, after the magic. */
typedef struct dds_header {
    char magic[4];
    uint32_t size, flags, height, width, linear_size, depth, mip_count, reserved[11];
    uint32_t format_size, format_flags;
    char four_cc[4];
    uint32_t bit_count, masks[4];
    uint32_t caps[4], last_reserved;
} dds_header;

enum {
    DDSD_TEXTURE = 0x1007, /* caps, height, width and pixel format */
    DDSD_MIPMAPCOUNT = 0x20000,
    DDSD_LINEARSIZE = 0x80000,
    DDPF_FOURCC = 0x4,
    DDSCAPS_COMPLEX = 0x8,
    DDSCAPS_TEXTURE = 0x1000,
    DDSCAPS_MIPMAP = 0x400000
};

static size_t block_size(mt_block_format format) {
    return format == MT_BC1 || format == MT_BC4 ? 8 : 16;
}

static size_t blocks_along(uint32_t side) {
    return (side + SIDE - 1) / SIDE;
}

mt_status mt_dds_begin(mt_block_format format, uint32_t width, uint32_t height, size_t levels,
                       uint8_t **file) {
    static const char *const codes[] = {"DXT1", "DXT5", "ATI1", "ATI2"};
    dds_header header = {
        .magic = {'D', 'D', 'S', ' '},
        .size = sizeof header - sizeof header.magic,
        .flags = DDSD_TEXTURE | DDSD_MIPMAPCOUNT | DDSD_LINEARSIZE,
        .height = height,
        .width = width,
        .linear_size = (uint32_t)(blocks_along(width) * blocks_along(height) * block_size(format)),
        .mip_count = (uint32_t)levels,
        .format_size = 32,
        .format_flags = DDPF_FOURCC,
        .caps = {DDSCAPS_COMPLEX | DDSCAPS_TEXTURE | DDSCAPS_MIPMAP}};
    memcpy(header.four_cc, codes[format], sizeof header.four_cc);
    return mt_append(*file, (const uint8_t *)&header, sizeof header);
}

typedef struct compressing {
    mt_block_format format;
    const mt_image *image;
    uint8_t *blocks;
} compressing;

static void compress_blocks(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const compressing *job = user;
    const mt_image *image = job->image;
    const size_t across = blocks_along(image->width);
    for (size_t block = begin; block < end; block++) {
        uint8_t rgba[SIDE * SIDE][4], channels[4][SIDE * SIDE];
        for (size_t i = 0; i < MT_LENGTH(rgba); i++) {
            /* A block that overhangs the image repeats its edge. */
            const size_t x = MT_MIN(block % across * SIDE + i % SIDE, image->width - 1);
            const size_t y = MT_MIN(block / across * SIDE + i / SIDE, image->height - 1);
            memcpy(rgba[i], image->pixels + 4 * (y * image->width + x), 4);
            for (size_t channel = 0; channel < 4; channel++) {
                channels[channel][i] = rgba[i][channel];
            }
            rgba[i][3] = UINT8_MAX;
        }
        uint8_t *out = job->blocks + block * block_size(job->format);
        if (job->format != MT_BC1) {
            stb_compress_bc4_block(out, channels[job->format == MT_BC3 ? 3 : 0]);
            out += 8;
        }
        if (job->format == MT_BC5) {
            stb_compress_bc4_block(out, channels[1]);
        } else if (job->format != MT_BC4) {
            stb_compress_dxt_block(out, rgba[0], 0, STB_DXT_HIGHQUAL);
        }
    }
}

mt_status mt_dds_add_level(mt_block_format format, const mt_image *level, mt_pool *pool,
                           uint8_t **file) {
    const size_t start = mt_count(*file);
    const size_t count = blocks_along(level->width) * blocks_along(level->height);
    MT_TRY(mt_resize(*file, start + count * block_size(format)));
    compressing job = {format, level, *file + start};
    mt_parallel_for(pool, count, BLOCKS_PER_TASK, compress_blocks, &job);
    return MT_OK;
}
