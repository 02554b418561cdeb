/* Writing a long list of records: formatted in parallel, a block at a time, and written in order.
 */
#ifndef MT_BASE_IO_RECORDS_H
#define MT_BASE_IO_RECORDS_H

#include "base/array.h"
#include "base/io/sink.h"

/* Appends records [begin, end) to the array `*bytes`. Runs on any thread; fails only for memory. */
typedef mt_status mt_record_formatter(const void *user, size_t begin, size_t end, char **bytes);

/* A failed write is left for mt_sink_close to report. */
mt_status mt_write_records(mt_sink *sink, size_t count, mt_record_formatter *format,
                           const void *user, const mt_context *context);

/* For formatters: sets `*out` to the end of the array, with room for `size` more bytes. */
static inline mt_status mt_make_room(char **bytes, size_t size, char **out) {
    const size_t used = mt_count(*bytes);
    if (!*bytes || size > stbds_arrcap(*bytes) - used) {
        MT_TRY(mt_reserve(*bytes, used + size));
    }
    *out = *bytes + used;
    return MT_OK;
}

/* Makes the array end at `out`, which is within that room. */
static inline void mt_fill_to(char *bytes, const char *out) {
    mt_truncate(bytes, (size_t)(out - bytes));
}

static inline mt_status mt_append_text(char **bytes, const char *text) {
    return mt_append(*bytes, text, strlen(text));
}

#endif
