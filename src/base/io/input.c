/* Opening an input with the filters that it needs, and reading one whole. */
#include "base/array.h"
#include "base/io/encoding.h"
#include "base/io/gzip.h"
#include "base/io/stream_filter.h"
#include "base/threads/pipeline.h"

#include <stdatomic.h>

static mt_status close_if_failed(mt_stream **stream, mt_status status) {
    if (status != MT_OK) {
        mt_stream_close(*stream);
        *stream = NULL;
    }
    return status;
}

static mt_status open_stored(const mt_input *input, const mt_context *context, mt_stream **stream) {
    return close_if_failed(stream, mt_stream_open_stored(input, context, stream));
}

mt_status mt_stream_open(const mt_input *input, const mt_context *context, mt_stream **stream) {
    MT_TRY(open_stored(input, context, stream));
    return close_if_failed(stream, mt_stream_unpack(stream));
}

mt_status mt_stream_open_text(const mt_input *input, const char *encoding,
                              const mt_context *context, mt_stream **stream) {
    MT_TRY(mt_stream_open(input, context, stream));
    return close_if_failed(stream, mt_stream_decode(stream, encoding));
}

/* One huge page, which one thread then clears and fills while it is in the cache. */
enum { FETCH_BYTES = 2 << 20 };

typedef struct fetching {
    const mt_stream *stream;
    uint64_t offset;
    char *bytes;
    atomic_int error;
} fetching;

static void fetch_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    fetching *job = user;
    const int error =
        mt_stream_fetch(job->stream, job->offset + begin, job->bytes + begin, end - begin);
    if (error) {
        job->error = error;
    }
}

/* Reads the start of a large plain file on the pool, and sets `*size` to how much that was. */
static mt_status fetch_most(mt_stream *stream, char **bytes, size_t *size) {
    if (stream->size_hint < 2 * FETCH_BYTES) {
        return MT_OK;
    }
    MT_TRY(mt_resize(*bytes, stream->size_hint + 1));
    if (mt_stream_read(stream, *bytes, MT_STREAM_PEEK_BYTES, size) != MT_OK) {
        return mt_stream_report(stream);
    }
    fetching job = {.stream = stream, .bytes = *bytes + *size};
    const size_t rest = stream->size_hint - *size;
    if (mt_stream_skip(stream, rest, &job.offset)) {
        mt_parallel_for(mt_pool_of(stream->context), rest, FETCH_BYTES, fetch_block, &job);
        *size += rest;
    }
    return job.error ? mt_fail(stream->context, MT_E_CANNOT_READ, mt_in_file(stream->name),
                               "cannot read: %s", strerror(job.error))
                     : MT_OK;
}

static mt_status read_rest(mt_stream *stream, char **bytes) {
    size_t size = 0;
    MT_TRY(fetch_most(stream, bytes, &size));
    for (size_t capacity = MT_MAX(stream->size_hint + 1, 4096);; capacity *= 2) {
        MT_TRY(mt_resize(*bytes, capacity));
        size_t count;
        if (mt_stream_read(stream, *bytes + size, capacity - size, &count) != MT_OK) {
            return mt_stream_report(stream);
        }
        size += count;
        if (size < capacity) {
            (*bytes)[size] = '\0';
            mt_truncate(*bytes, size);
            return MT_OK;
        }
    }
}

static mt_status read_and_close(mt_stream *stream, char **bytes) {
    const mt_status status = read_rest(stream, bytes);
    mt_stream_close(stream);
    if (status != MT_OK) {
        mt_release(*bytes);
    }
    return status;
}

static mt_status read_bytes_and_close(mt_stream *stream, uint8_t **bytes) {
    char *all = NULL;
    const mt_status status = read_and_close(stream, &all);
    *bytes = (uint8_t *)all;
    return status;
}

mt_status mt_input_read_all(const mt_input *input, const mt_context *context, uint8_t **bytes) {
    *bytes = NULL;
    mt_stream *stream;
    MT_TRY(mt_stream_open(input, context, &stream));
    return read_bytes_and_close(stream, bytes);
}

mt_status mt_file_read(const char *path, const mt_context *context, uint8_t **bytes) {
    *bytes = NULL;
    const mt_input input = {.path = path};
    mt_stream *stream;
    MT_TRY(open_stored(&input, context, &stream));
    return read_bytes_and_close(stream, bytes);
}

mt_status mt_input_read_text(const mt_input *input, const char *encoding, const mt_context *context,
                             char **text) {
    *text = NULL;
    mt_stream *stream;
    MT_TRY(mt_stream_open_text(input, encoding, context, &stream));
    return read_and_close(stream, text);
}
