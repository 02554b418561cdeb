/* A file's bytes at any offset. A plain file is never held whole: each thread looks at it through
 * a small window, so that memory goes only to what is made from it. */
#ifndef MT_FORMATS_FBX_SYNTAX_SOURCE_H
#define MT_FORMATS_FBX_SYNTAX_SOURCE_H

#include "base/array.h"
#include "base/io/stream.h"

typedef struct fbx_source {
    const char *name;
    mt_stream *stream;
    char *whole; /* all the bytes of a pipe or a gzip file, which cannot be read twice */
    uint64_t size;
    bool is_text;
} fbx_source;

/* Close it even if this fails. */
mt_status mt_fbx_source_open(fbx_source *source, const mt_input *input, const mt_context *context);
void mt_fbx_source_close(fbx_source *source);

/* For a message: the offset in a binary file, or its line in a text file, which takes a scan. */
mt_place mt_fbx_place(const fbx_source *source, uint64_t offset);

/* Holds the bytes from `start` to `stop`. Set the first two fields, and release `buffer`. */
typedef struct fbx_window {
    const fbx_source *source;
    const mt_context *context;
    char *buffer;
    const char *bytes;
    uint64_t start, stop;
} fbx_window;

typedef struct fbx_bytes {
    const char *at, *end;
} fbx_bytes;

mt_status mt_fbx_window_move(fbx_window *window, uint64_t offset, size_t size);

/* Gives at least `size` bytes from `offset`, or all that are left. They last until the next call.
 * `offset` must not be past the file's end. */
static inline mt_status mt_fbx_view(fbx_window *window, uint64_t offset, size_t size,
                                    fbx_bytes *view) {
    if (!window->bytes || offset < window->start ||
        MT_MIN(offset + size, window->source->size) > window->stop) {
        MT_TRY(mt_fbx_window_move(window, offset, size));
    }
    view->at = window->bytes + (offset - window->start);
    view->end = window->bytes + (window->stop - window->start);
    return MT_OK;
}

/* The bytes must all be in the file. */
mt_status mt_fbx_copy(fbx_window *window, uint64_t offset, size_t size, void *out);

#define mt_fbx_fail(window, code, offset, ...)                                                     \
    mt_fail((window)->context, code, mt_fbx_place((window)->source, offset), __VA_ARGS__)

#endif
