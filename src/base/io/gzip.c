#include "base/io/gzip.h"

#include "base/array.h"
#include "base/io/stream_filter.h"

#include <zlib.h>

/* Real meshes shrink 3 to 30 times, and deflate can reach 1,000. */
enum { MAX_EXPANSION = 200, UNCHECKED_BYTES = 64 << 20 };

typedef struct gzip_stream {
    mt_stream stream;
    z_stream zlib;
    uint64_t packed_bytes;
    uint64_t unpacked_bytes;
    bool between_members;
    uint64_t stray_bytes; /* those that belong to no member */
    uint64_t first_stray;
    Bytef packed[MT_FILTER_BUFFER_BYTES];
} gzip_stream;

static bool refill(gzip_stream *self) {
    size_t count;
    mt_stream_read(self->stream.source, self->packed, sizeof self->packed, &count);
    self->zlib.next_in = self->packed;
    self->zlib.avail_in = (uInt)count;
    self->packed_bytes += count;
    return count > 0;
}

static uint64_t packed_offset(const gzip_stream *self) {
    return self->packed_bytes - self->zlib.avail_in;
}

/* Skips what follows a member, as gzip does: zeros that fill a block, or a stray line end. Returns
 * whether another member starts, whose magic number may be damaged in either byte. */
static bool find_next_member(gzip_stream *self) {
    z_stream *zlib = &self->zlib;
    for (; zlib->avail_in > 0 || refill(self); zlib->next_in++, zlib->avail_in--) {
        if (*zlib->next_in == 0x1F || *zlib->next_in == 0x8B) {
            return true;
        }
        if (self->stray_bytes++ == 0) {
            self->first_stray = packed_offset(self);
        }
    }
    return false;
}

static size_t read_unpacked(mt_stream *stream, char *buffer, size_t capacity) {
    gzip_stream *self = (gzip_stream *)stream;
    z_stream *zlib = &self->zlib;
    const uInt room = (uInt)MT_MIN(capacity, (size_t)UNCHECKED_BYTES);
    zlib->next_out = (Bytef *)buffer;
    zlib->avail_out = room;
    while (zlib->avail_out == room && stream->status == MT_OK) {
        if (self->between_members && !find_next_member(self)) {
            break;
        }
        if (zlib->avail_in == 0) {
            refill(self);
        }
        const int result = inflate(zlib, Z_NO_FLUSH);
        const int64_t offset = (int64_t)packed_offset(self);
        self->between_members = result == Z_STREAM_END;
        if (result == Z_STREAM_END) {
            inflateReset(zlib);
        } else if (result == Z_MEM_ERROR) {
            stream->status = MT_OUT_OF_MEMORY;
        } else if (result == Z_BUF_ERROR) {
            mt_stream_fail(stream, MT_E_TRUNCATED, offset, "the gzip data is cut short");
        } else if (result != Z_OK) {
            mt_stream_fail(stream, MT_E_MALFORMED, offset, "the gzip data is damaged: %s",
                           zlib->msg ? zlib->msg : zError(result));
        }
    }
    self->unpacked_bytes += room - zlib->avail_out;
    if (self->unpacked_bytes > UNCHECKED_BYTES + MAX_EXPANSION * self->packed_bytes) {
        mt_stream_fail(
            stream, MT_E_TOO_LARGE, -1,
            "the gzip data expands more than %d times; if that is right, unpack it first",
            MAX_EXPANSION);
    }
    return room - zlib->avail_out;
}

/* The warning waits until here, because reading may not report. */
static void end_unpacking(mt_stream *stream) {
    gzip_stream *self = (gzip_stream *)stream;
    if (self->stray_bytes > 0 && stream->status == MT_OK) {
        mt_warn(stream->context, MT_W_REPAIRED, mt_at_byte(stream->name, self->first_stray),
                "what follows the gzip data is ignored (bytes: %ju)", (uintmax_t)self->stray_bytes);
    }
    inflateEnd(&self->zlib);
}

mt_status mt_stream_unpack(mt_stream **stream) {
    if (!mt_stream_starts_with(*stream, "\x1F\x8B\x08", 3)) {
        return MT_OK;
    }
    MT_TRY(mt_stream_add_filter(stream, sizeof(gzip_stream)));
    (*stream)->read_some = read_unpacked;
    (*stream)->release = end_unpacking;
    const int gzip_header = 16;
    return inflateInit2(&((gzip_stream *)*stream)->zlib, MAX_WBITS + gzip_header) == Z_OK
               ? MT_OK
               : MT_OUT_OF_MEMORY;
}
