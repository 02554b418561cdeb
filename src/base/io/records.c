/* Writing a long list of records through a pipeline. */
#include "base/io/records.h"

#include "base/threads/pipeline.h"

/* A block is about 150 KB of OBJ text, which fits a core's cache and keeps system calls rare. */
enum { RECORDS_PER_BLOCK = 4096 };

typedef struct block {
    size_t begin;
    char *bytes;
    mt_status status;
} block;

typedef struct record_writer {
    mt_sink *sink;
    size_t count;
    mt_record_formatter *format;
    const void *user;
    block *blocks; /* one per worker */
} record_writer;

static bool take_block(void *user, size_t item, unsigned worker) {
    record_writer *writer = user;
    writer->blocks[worker].begin = item * RECORDS_PER_BLOCK;
    return writer->blocks[worker].begin < writer->count;
}

static void format_block(void *user, unsigned worker) {
    const record_writer *writer = user;
    block own = writer->blocks[worker]; /* a copy, since neighbours share its cache line */
    const size_t end = MT_MIN(own.begin + RECORDS_PER_BLOCK, writer->count);
    mt_truncate(own.bytes, 0);
    own.status = writer->format(writer->user, own.begin, end, &own.bytes);
    writer->blocks[worker] = own;
}

static mt_status write_block(void *user, unsigned worker) {
    const record_writer *writer = user;
    const block *done = &writer->blocks[worker];
    MT_TRY(done->status);
    mt_sink_write(writer->sink, done->bytes, mt_count(done->bytes));
    return mt_sink_status(writer->sink);
}

mt_status mt_write_records(mt_sink *sink, size_t count, mt_record_formatter *format,
                           const void *user, const mt_context *context) {
    record_writer writer = {sink, count, format, user, NULL};
    mt_pool *pool = mt_pool_of(context);
    MT_TRY(mt_resize_zeroed(writer.blocks, mt_pool_size(pool)));
    const mt_status status =
        mt_pipeline_run(pool, &(mt_pipeline){take_block, format_block, write_block, &writer});
    for (size_t i = 0; i < mt_count(writer.blocks); i++) {
        mt_release(writer.blocks[i].bytes);
    }
    mt_release(writer.blocks);
    return status;
}
