/* The inside of a stream: a chain of filters that ends at the input itself. */
#ifndef MT_BASE_IO_STREAM_FILTER_H
#define MT_BASE_IO_STREAM_FILTER_H

#include "base/io/stream.h"

enum { MT_STREAM_PEEK_BYTES = 4, MT_FILTER_BUFFER_BYTES = 64 << 10 };

/* A filter's own struct starts with this one. */
struct mt_stream {
    /* Stores at least one byte, unless it is at the end or fails. */
    size_t (*read_some)(mt_stream *stream, char *buffer, size_t capacity);
    void (*release)(mt_stream *stream);
    mt_stream *source; /* NULL at the end of the chain */
    const char *name;
    const mt_context *context;
    uint64_t size_hint;

    char ahead[MT_STREAM_PEEK_BYTES]; /* what a peek read, and the next read gives */
    size_t ahead_count;
    bool ended;

    mt_status status;
    mt_error_code error;
    int64_t error_offset;
    char message[160];
};

/* Starts a chain, which yields the bytes as they are stored. The caller closes `*stream` whatever
 * happens. */
mt_status mt_stream_open_stored(const mt_input *input, const mt_context *context,
                                mt_stream **stream);

/* Allocates `size` zeroed bytes for a filter of `*stream`, and puts it at the head of the chain. */
mt_status mt_stream_add_filter(mt_stream **stream, size_t size);

/* Whether the stream starts with these bytes, which stay unread. */
bool mt_stream_starts_with(mt_stream *stream, const char *bytes, size_t count);

/* Keeps a failure for mt_stream_report. `offset` may be -1. */
void mt_stream_fail(mt_stream *stream, mt_error_code code, int64_t offset, const char *format, ...)
    MT_PRINTF(4, 5);

#endif
