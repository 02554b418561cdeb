/* Tasks and names, which every step needs. */
#include "formats/fbx/reader.h"

#include "base/text/text.h"
#include "base/threads/pipeline.h"

mt_status mt_fbx_create_workers(fbx_reader *reader) {
    MT_TRY(mt_resize_zeroed(reader->workers, mt_pool_size(mt_pool_of(reader->context))));
    for (size_t i = 0; i < mt_count(reader->workers); i++) {
        reader->workers[i].decoder =
            (fbx_decoder){.tree = &reader->tree,
                          .unpacking = &reader->unpacking,
                          .window = {.source = &reader->tree.source, .context = reader->context}};
    }
    return MT_OK;
}

typedef struct task_loop {
    fbx_worker *workers;
    fbx_task *task;
    void *user;
    _Atomic size_t failed_task; /* any one that has failed, so that later ones need not start */
} task_loop;

static void run_range(void *user, size_t begin, size_t end, unsigned index) {
    task_loop *loop = user;
    fbx_worker *worker = &loop->workers[index];
    for (size_t i = begin; i < end && i < loop->failed_task && worker->failure == MT_OK; i++) {
        worker->failure = loop->task(loop->user, i, worker);
        if (worker->failure != MT_OK) {
            loop->failed_task = worker->failed_task = i;
        }
    }
}

mt_status mt_fbx_run_tasks(fbx_reader *reader, size_t count, fbx_task *task, void *user) {
    /* Starting threads takes longer than reading a small file. */
    enum { LEAST_SHARED_BYTES = 128 << 10, RANGES_PER_WORKER = 32 };
    const size_t worker_count = mt_count(reader->workers);
    for (size_t i = 0; i < worker_count; i++) {
        fbx_worker *worker = &reader->workers[i];
        mt_held_reports_init(&worker->held, reader->context);
        worker->decoder.window.context = &worker->held.context;
        worker->failed_task = SIZE_MAX;
    }
    task_loop loop = {reader->workers, task, user, SIZE_MAX};
    mt_pool *pool =
        reader->tree.source.size < LEAST_SHARED_BYTES ? NULL : mt_pool_of(reader->context);
    mt_parallel_for(pool, count, 1 + count / (RANGES_PER_WORKER * MT_MAX(worker_count, 1)),
                    run_range, &loop);
    const fbx_worker *first = reader->workers;
    for (size_t i = 1; i < worker_count; i++) {
        first = reader->workers[i].failed_task < first->failed_task ? &reader->workers[i] : first;
    }
    mt_status status = first->failure;
    for (size_t i = 0; i < worker_count; i++) {
        fbx_worker *worker = &reader->workers[i];
        worker->decoder.window.context = reader->context;
        if (mt_held_reports_flush(&worker->held, worker == first ? reader->context : NULL) !=
            MT_OK) {
            status = MT_OUT_OF_MEMORY;
        }
    }
    return status;
}

mt_status mt_fbx_visit(fbx_reader *reader, const fbx_object *object) {
    const fbx_record *defaults = reader->graph.templates[object->kind];
    const uint64_t items =
        (uint64_t)object->record->extent + object->link_count + (defaults ? defaults->extent : 0);
    return mt_fbx_spend(&reader->workers->decoder, items * sizeof(void *) + strlen(object->name));
}

mt_status mt_fbx_decode_name(fbx_reader *reader, const fbx_record *record, const char *raw,
                             const char **name) {
    *name = raw;
    MT_TRY(mt_fbx_spend(&reader->workers->decoder, strlen(raw)));
    if (mt_text_is_utf8(raw)) {
        return MT_OK;
    }
    if (!reader->options->encoding) {
        mt_fbx_note_flaw(&reader->workers->findings, FBX_FLAW_NAME, record);
        return MT_OK;
    }
    char *text;
    MT_TRY(mt_text_decode(raw, strlen(raw), reader->options->encoding, reader->context, &text));
    const mt_status status = mt_fbx_tree_keep(&reader->tree, text, strlen(text), name);
    free(text);
    return status;
}
