/* Writing an animated PNG (PNG, third edition, section 11.3.6). Each frame is encoded as a still
 * PNG, whose chunks then move into the animation. */
#include "base/array.h"
#include "base/image/movie.h"

#include <math.h>
#include <zlib.h>

/* A still has its signature and header, one chunk of data, and its ending. */
enum { HEADER_BYTES = 33, CHUNK_LEAD = 8, CHUNK_TAIL = 4, ENDING_BYTES = 12 };

typedef struct writer {
    const mt_movie *movie;
    mt_sink *sink;
    mt_frame_pair frames;
    uint8_t *cropped, *png;
    uint32_t sequence;
} writer;

static void write_summed(mt_sink *sink, const void *bytes, size_t size, uLong *crc) {
    mt_sink_write(sink, bytes, size);
    *crc = crc32_z(*crc, bytes, size);
}

static void write_word(mt_sink *sink, uint32_t word, uLong *crc) {
    const uint32_t big_endian = __builtin_bswap32(word);
    write_summed(sink, &big_endian, sizeof big_endian, crc);
}

/* A chunk holds `count` numbers, and then `size` bytes. */
static void write_chunk(mt_sink *sink, const char *type, const uint32_t *words, size_t count,
                        const uint8_t *bytes, size_t size) {
    uLong crc = 0, unused = 0;
    write_word(sink, (uint32_t)(count * sizeof *words + size), &unused);
    write_summed(sink, type, 4, &crc);
    for (size_t i = 0; i < count; i++) {
        write_word(sink, words[i], &crc);
    }
    if (size > 0) {
        write_summed(sink, bytes, size, &crc);
    }
    write_word(sink, (uint32_t)crc, &unused);
}

/* A fraction of a second: the numerator, and below it the denominator, in 16 bits each. */
static uint32_t delay_of(double fps) {
    const uint32_t numerator = fps <= 65 ? 1000 : 50;
    return numerator << 16 | (uint32_t)lround(fps * numerator);
}

static mt_status encode_change(writer *self) {
    const mt_rectangle box = self->frames.changed;
    const size_t row_size = 4 * (size_t)box.width;
    MT_TRY(mt_resize(self->cropped, row_size * box.height));
    for (size_t y = 0; y < box.height; y++) {
        const size_t at = 4 * ((box.top + y) * self->movie->width + box.left);
        memcpy(self->cropped + y * row_size, self->frames.current.pixels + at, row_size);
    }
    mt_truncate(self->png, 0);
    return mt_image_encode_png(&(mt_image){box.width, box.height, self->cropped}, &self->png);
}

static mt_status write_frame(writer *self, size_t frame) {
    static const uint8_t keep_and_replace[] = {0, 0};
    MT_TRY(mt_frame_pair_advance(&self->frames, self->movie, frame));
    MT_TRY(encode_change(self));
    if (frame == 0) {
        mt_sink_write(self->sink, self->png, HEADER_BYTES);
        write_chunk(self->sink, "acTL", (uint32_t[]){self->movie->frame_count, 0}, 2, NULL, 0);
    }
    const mt_rectangle box = self->frames.changed;
    const uint32_t control[] = {self->sequence++, box.width, box.height,
                                box.left,         box.top,   delay_of(self->movie->fps)};
    write_chunk(self->sink, "fcTL", control, MT_LENGTH(control), keep_and_replace, 2);
    const uint8_t *data = self->png + HEADER_BYTES + CHUNK_LEAD;
    const size_t size =
        mt_count(self->png) - (HEADER_BYTES + CHUNK_LEAD + CHUNK_TAIL + ENDING_BYTES);
    if (frame == 0) {
        write_chunk(self->sink, "IDAT", NULL, 0, data, size);
    } else {
        write_chunk(self->sink, "fdAT", (uint32_t[]){self->sequence++}, 1, data, size);
    }
    return mt_sink_status(self->sink);
}

mt_status mt_apng_write(const mt_movie *movie, mt_sink *sink, const mt_context *context) {
    writer self = {.movie = movie, .sink = sink};
    mt_status status = MT_OK;
    for (size_t frame = 0; frame < movie->frame_count && status == MT_OK; frame++) {
        mt_report_progress(context, frame, movie->frame_count);
        status = write_frame(&self, frame);
    }
    write_chunk(sink, "IEND", NULL, 0, NULL, 0);
    mt_frame_pair_free(&self.frames);
    mt_release(self.cropped);
    mt_release(self.png);
    return status;
}
