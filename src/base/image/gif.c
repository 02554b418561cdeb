/* Writing an animated GIF with giflib, which is loaded on first use. */
#include "base/array.h"
#include "base/image/movie.h"
#include "base/image/palette.h"
#include "base/library.h"
#include "libraries.h"

#include <gif_lib.h>
#include <math.h>

#define FUNCTIONS(X)                                                                               \
    X(EGifOpen)                                                                                    \
    X(EGifSetGifVersion)                                                                           \
    X(EGifPutScreenDesc)                                                                           \
    X(EGifPutExtensionLeader)                                                                      \
    X(EGifPutExtensionBlock)                                                                       \
    X(EGifPutExtensionTrailer)                                                                     \
    X(EGifGCBToExtension)                                                                          \
    X(EGifPutExtension)                                                                            \
    X(EGifPutImageDesc)                                                                            \
    X(EGifPutLine)                                                                                 \
    X(EGifCloseFile)

typedef struct functions {
#define AS_MEMBER(name) __typeof__(name) *(name);
    FUNCTIONS(AS_MEMBER)
} functions;

/* Delays are in hundredths of a second, and browsers slow down any that is less than two. */
enum { UNCHANGED = MT_PALETTE_SIZE, SAMPLED_FRAMES = 4, LEAST_DELAY = 2 };

typedef struct writer {
    functions api;
    const mt_movie *movie;
    GifFileType *file;
    mt_palette palette;
    mt_frame_pair frames;
    GifPixelType *row;
} writer;

/* Since our sink takes everything, giflib can fail only for memory. */
static int write_bytes(GifFileType *file, const GifByteType *bytes, int size) {
    mt_sink_write(file->UserData, bytes, (size_t)size);
    return size;
}

static mt_status status_of(bool succeeded) {
    return succeeded ? MT_OK : MT_OUT_OF_MEMORY;
}

static mt_status choose_palette(writer *self) {
    const size_t total = self->movie->frame_count, count = MT_MIN(total, SAMPLED_FRAMES);
    for (size_t i = 0; i < count; i++) {
        MT_TRY(
            mt_frame_pair_advance(&self->frames, self->movie, (2 * i + 1) * total / (2 * count)));
        MT_TRY(mt_palette_count(&self->palette, &self->frames.current));
    }
    mt_frame_pair_free(&self->frames);
    return mt_palette_choose(&self->palette);
}

static mt_status write_header(const writer *self) {
    static const GifByteType loop_for_ever[] = {1, 0, 0};
    GifColorType colors[MT_PALETTE_SIZE + 1] = {0};
    memcpy(colors, self->palette.colors, sizeof self->palette.colors);
    const ColorMapObject map = {MT_LENGTH(colors), 8, false, colors};
    const functions *api = &self->api;
    api->EGifSetGifVersion(self->file, true);
    return status_of(api->EGifPutScreenDesc(self->file, (int)self->movie->width,
                                            (int)self->movie->height, 8, 0, &map) &&
                     api->EGifPutExtensionLeader(self->file, APPLICATION_EXT_FUNC_CODE) &&
                     api->EGifPutExtensionBlock(self->file, 11, "NETSCAPE2.0") &&
                     api->EGifPutExtensionBlock(self->file, sizeof loop_for_ever, loop_for_ever) &&
                     api->EGifPutExtensionTrailer(self->file));
}

static mt_status write_frame(writer *self, int delay) {
    const functions *api = &self->api;
    const uint8_t *pixels = self->frames.current.pixels, *before = self->frames.previous.pixels;
    const mt_rectangle box = self->frames.changed;
    const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, delay,
                                          before ? UNCHANGED : NO_TRANSPARENT_COLOR};
    GifByteType block[4];
    const int size = (int)api->EGifGCBToExtension(&control, block);
    MT_TRY(status_of(api->EGifPutExtension(self->file, GRAPHICS_EXT_FUNC_CODE, size, block) &&
                     api->EGifPutImageDesc(self->file, (int)box.left, (int)box.top, (int)box.width,
                                           (int)box.height, false, NULL)));
    for (size_t y = box.top; y < box.top + box.height; y++) {
        for (size_t x = 0; x < box.width; x++) {
            const size_t at = 4 * (y * self->movie->width + box.left + x);
            self->row[x] = before && memcmp(pixels + at, before + at, 3) == 0
                               ? UNCHANGED
                               : mt_palette_nearest(&self->palette, pixels + at);
        }
        MT_TRY(status_of(api->EGifPutLine(self->file, self->row, (int)box.width)));
    }
    return MT_OK;
}

static int64_t start_of(const mt_movie *movie, size_t frame) {
    return llround(100 * (double)frame / movie->fps);
}

static mt_status write_frames(writer *self, mt_sink *sink, const mt_context *context) {
    const mt_movie *movie = self->movie;
    MT_TRY(mt_resize(self->row, movie->width));
    MT_TRY(choose_palette(self));
    MT_TRY(write_header(self));
    for (size_t frame = 0, next; frame < movie->frame_count; frame = next) {
        mt_report_progress(context, frame, movie->frame_count);
        int64_t delay = 0;
        for (next = frame; delay < LEAST_DELAY;) {
            delay = start_of(movie, ++next) - start_of(movie, frame);
        }
        MT_TRY(mt_frame_pair_advance(&self->frames, movie, frame));
        MT_TRY(write_frame(self, (int)delay));
        MT_TRY(mt_sink_status(sink));
    }
    return MT_OK;
}

mt_status mt_gif_write(const mt_movie *movie, mt_sink *sink, const mt_context *context) {
    static const mt_library library = MT_LIBRARY_GIF;
#define AS_SYMBOL(name) MT_SYMBOL(functions, name, name),
    static const mt_symbol symbols[] = {FUNCTIONS(AS_SYMBOL)};
    writer self = {.movie = movie};
    MT_TRY(mt_library_load(&library, "writing a GIF", symbols, MT_LENGTH(symbols), &self.api,
                           context));
    self.file = self.api.EGifOpen(sink, write_bytes, NULL);
    MT_TRY(mt_allocated(self.file));
    const mt_status status = write_frames(&self, sink, context);
    self.api.EGifCloseFile(self.file, NULL);
    mt_palette_free(&self.palette);
    mt_frame_pair_free(&self.frames);
    mt_release(self.row);
    return status;
}
