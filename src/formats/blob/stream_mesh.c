/* Streaming what no pose changes. Each worker fills one block that fits its cache, and writes it
 * while the others fill theirs. */
#include "formats/blob/blob.h"

#include "base/array.h"
#include "base/cpu.h"
#include "base/threads/pipeline.h"

enum { BLOCK_BYTES = 128 << 10 };

typedef struct block {
    size_t first;
    size_t count;
    uint8_t *bytes;
    mt_pack_report report;
} block;

typedef struct stream {
    const mt_blob *blob;
    mt_sink *sink;
    size_t count; /* vertices or indices */
    size_t size;  /* of one */
    uint32_t buffer;
    const uint32_t *indices;
    const mt_context *context;

    mt_kernel kernel;
    size_t per_block;
    block *blocks; /* per worker */
    mt_pack_report report;
} stream;

static bool take_block(void *user, size_t item, unsigned worker) {
    stream *run = user;
    const size_t first = item * run->per_block;
    if (first >= run->count) {
        return false;
    }
    run->blocks[worker].first = first;
    run->blocks[worker].count = MT_MIN(run->per_block, run->count - first);
    return true;
}

static void pack_vertices(void *user, unsigned worker) {
    const stream *run = user;
    block *mine = &run->blocks[worker];
    const mt_blob_job *job = run->blob->job;
    mt_pack_range(job->mesh, mine->first, mine->count, job->layout, run->buffer, run->kernel,
                  mine->bytes, &mine->report);
}

static void narrow_indices(void *user, unsigned worker) {
    const stream *run = user;
    const block *mine = &run->blocks[worker];
    const uint32_t *wide = run->indices + mine->first;
    uint16_t *narrow = (uint16_t *)mine->bytes;
    for (size_t i = 0; i < mine->count; i++) {
        narrow[i] = (uint16_t)wide[i];
    }
}

static mt_status write_block(void *user, unsigned worker) {
    stream *run = user;
    const block *mine = &run->blocks[worker];
    mt_pack_report_merge(&run->report, &mine->report);
    if (run->report.out_of_range) {
        return mt_pack_report_finish(&run->report, run->blob->job->layout, NULL, run->context);
    }
    mt_sink_write(run->sink, mine->bytes, mine->count * run->size);
    return mt_sink_status(run->sink);
}

static mt_status run_stream(stream *run, void (*fill)(void *user, unsigned worker)) {
    if (run->count == 0) {
        return MT_OK;
    }
    mt_pool *pool = mt_pool_of(run->context);
    run->kernel = mt_kernel_of(run->context);
    run->per_block = MT_MIN(BLOCK_BYTES / run->size, run->count);
    pool = run->per_block < run->count ? pool : NULL;

    const unsigned workers = mt_pool_size(pool);
    uint8_t *bytes = malloc(workers * run->per_block * run->size);
    run->blocks = calloc(workers, sizeof *run->blocks);
    mt_status status = MT_OUT_OF_MEMORY;
    if (bytes && run->blocks) {
        for (unsigned worker = 0; worker < workers; worker++) {
            run->blocks[worker].bytes = bytes + worker * run->per_block * run->size;
        }
        status = mt_pipeline_run(pool, &(mt_pipeline){take_block, fill, write_block, run});
    }
    free(run->blocks);
    free(bytes);
    return status;
}

mt_status mt_blob_stream_shared(mt_blob *blob, mt_sink *sink, const mt_context *context) {
    for (uint32_t buffer = 0; buffer < blob->buffer_count; buffer++) {
        if (blob->buffers[buffer].posed) {
            continue;
        }
        stream run = {.blob = blob,
                      .sink = sink,
                      .count = blob->job->mesh->vertex_count,
                      .size = blob->job->layout->strides[buffer],
                      .buffer = buffer,
                      .context = context};
        mt_sink_pad_to(sink, blob->buffers[buffer].offset);
        MT_TRY(run_stream(&run, pack_vertices));
        mt_blob_note_errors(blob, run.report.errors);
    }
    return MT_OK;
}

static mt_status stream_indices(const mt_blob *blob, const uint32_t *indices, size_t count,
                                mt_sink *sink, const mt_context *context) {
    if (blob->index_size == sizeof *indices) {
        mt_sink_write(sink, indices, count * sizeof *indices);
        return mt_sink_status(sink);
    }
    stream run = {.blob = blob,
                  .sink = sink,
                  .count = count,
                  .size = sizeof(uint16_t),
                  .indices = indices,
                  .context = context};
    return run_stream(&run, narrow_indices);
}

mt_status mt_blob_stream_indices(const mt_blob *blob, mt_sink *sink, const mt_context *context) {
    const mt_indexed_mesh *mesh = blob->job->mesh;
    const uint32_t *further = blob->lods.indices;
    mt_sink_pad_to(sink, blob->index_offset);
    MT_TRY(stream_indices(blob, mesh->indices, mesh->index_count, sink, context));
    return further ? stream_indices(blob, further, mt_count(further), sink, context) : MT_OK;
}
