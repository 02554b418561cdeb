/* Reading a file out of order. */
#include "formats/fbx/syntax/source.h"

enum { WINDOW_BYTES = 32 << 10, LOOK_BEHIND = 4 << 10 };

static mt_status read_rest(fbx_source *source, const char *first, size_t first_size) {
    MT_TRY(mt_reserve(source->whole, WINDOW_BYTES));
    MT_TRY(mt_append(source->whole, first, first_size));
    for (size_t count = WINDOW_BYTES; count == WINDOW_BYTES;) {
        const size_t size = mt_count(source->whole);
        MT_TRY(mt_resize(source->whole, size + WINDOW_BYTES));
        if (mt_stream_read(source->stream, source->whole + size, WINDOW_BYTES, &count) != MT_OK) {
            return mt_stream_report(source->stream);
        }
        mt_truncate(source->whole, size + count);
    }
    source->size = mt_count(source->whole);
    return MT_OK;
}

mt_status mt_fbx_source_open(fbx_source *source, const mt_input *input, const mt_context *context) {
    static const char magic[] = "Kaydara FBX Binary";
    *source = (fbx_source){.name = mt_input_name(input)};
    MT_TRY(mt_stream_open(input, context, &source->stream));
    char first[sizeof magic - 1];
    size_t count;
    if (mt_stream_read(source->stream, first, sizeof first, &count) != MT_OK) {
        return mt_stream_report(source->stream);
    }
    source->is_text = count < sizeof first || memcmp(first, magic, sizeof first) != 0;
    source->size = mt_stream_size_hint(source->stream);
    uint64_t offset;
    return mt_stream_skip(source->stream, 0, &offset) ? MT_OK : read_rest(source, first, count);
}

void mt_fbx_source_close(fbx_source *source) {
    mt_stream_close(source->stream);
    mt_release(source->whole);
}

/* Returns 0 or an errno value. */
static int fetch(const fbx_source *source, uint64_t offset, size_t size, char *out) {
    if (source->whole) {
        memcpy(out, source->whole + offset, size);
        return 0;
    }
    return mt_stream_fetch(source->stream, offset, out, size);
}

mt_place mt_fbx_place(const fbx_source *source, uint64_t offset) {
    if (!source->is_text) {
        return mt_at_byte(source->name, offset);
    }
    uint64_t line = 1;
    char block[4096];
    for (uint64_t done = 0; done < offset; done += sizeof block) {
        const size_t size = MT_MIN(sizeof block, offset - done);
        if (fetch(source, done, size, block) != 0) {
            return mt_at_byte(source->name, offset);
        }
        for (size_t i = 0; i < size; i++) {
            line += block[i] == '\n';
        }
    }
    return mt_at_line(source->name, line);
}

static mt_status fetch_or_fail(const fbx_window *window, uint64_t offset, size_t size, char *out) {
    const int error = fetch(window->source, offset, size, out);
    return error == 0 ? MT_OK
                      : mt_fail(window->context, MT_E_CANNOT_READ,
                                mt_at_byte(window->source->name, offset), "cannot read: %s",
                                strerror(error));
}

mt_status mt_fbx_window_move(fbx_window *window, uint64_t offset, size_t size) {
    const fbx_source *source = window->source;
    window->bytes = source->whole;
    window->start = 0;
    window->stop = source->size;
    if (!source->whole) {
        /* An object's lists are not read in the order in which they are stored. */
        const size_t behind = MT_MIN(offset, LOOK_BEHIND);
        offset -= behind;
        size = MT_MIN(MT_MAX(behind + size, WINDOW_BYTES), source->size - offset);
        MT_TRY(mt_resize(window->buffer, size));
        MT_TRY(fetch_or_fail(window, offset, size, window->buffer));
        window->bytes = window->buffer;
        window->start = offset;
        window->stop = offset + size;
    }
    return MT_OK;
}

mt_status mt_fbx_copy(fbx_window *window, uint64_t offset, size_t size, void *out) {
    if (size >= WINDOW_BYTES) {
        return fetch_or_fail(window, offset, size, out);
    }
    fbx_bytes view;
    MT_TRY(mt_fbx_view(window, offset, size, &view));
    memcpy(out, view.at, size);
    return MT_OK;
}
