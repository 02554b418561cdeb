#include "formats/obj/parse/parse.h"

#include "base/cpu.h"
#include "base/threads/pipeline.h"
#include "formats/obj/parse/splitter.h"

typedef struct slot {
    mt_obj_piece piece;
    mt_obj_chunk chunk;
    bool opens_file;
    const char *other_format;
} slot;

typedef struct parser {
    const mt_context *context;
    const mt_obj_consumer *consumer;
    const char *file;
    bool shortcuts;
    slot *slots;
    mt_obj_splitter splitter;

    /* Kept by the stage that runs in order. */
    mt_obj_totals *totals;
    uint64_t next_line;
    uint64_t padding_line; /* where a run of NULs began, or 0 */
    uint64_t text_size;
} parser;

static bool take_piece(void *user, size_t item, unsigned worker) {
    parser *self = user;
    self->slots[worker].opens_file = item == 0;
    return mt_obj_split(&self->splitter, &self->slots[worker].piece);
}

static void parse_piece(void *user, unsigned worker) {
    const parser *self = user;
    slot *own = &self->slots[worker];
    mt_obj_piece *piece = &own->piece;
    mt_obj_fill_gap(&self->splitter, piece);
    piece->out_of_memory |= mt_obj_chunk_reset(&own->chunk, piece->text, piece->size,
                                               self->consumer->counts_only) != MT_OK;
    if (piece->out_of_memory || piece->fetch_error) {
        return;
    }
    own->other_format = own->opens_file ? mt_obj_identify_other(piece->text, piece->size) : NULL;
    mt_obj_chunk_parse(&own->chunk, (mt_obj_text){piece->text, piece->text + piece->size, 0},
                       self->shortcuts);
}

/* Deals with relative indices that reach back before the start of the file. */
static mt_status check_reach(const parser *self, mt_obj_chunk *chunk, mt_obj_list list) {
    if (chunk->lowest[list] >= -(int64_t)chunk->counts_before[list]) {
        return MT_OK;
    }
    for (size_t element = 0, corner = 0; element < chunk->element_count; element++) {
        const uint32_t line = chunk->element_lines[element];
        for (; corner < chunk->element_ends[element]; corner++) {
            uint32_t *index = &chunk->slots[list][corner];
            if (!mt_obj_is_relative(*index) || mt_obj_relative_index(chunk, list, *index) >= 0) {
                continue;
            }
            if (list == MT_OBJ_V) {
                return mt_fail(self->context, MT_E_BAD_INDEX,
                               mt_at_line(self->file, chunk->first_line + line),
                               "a negative index counts back past the first position");
            }
            *index = MT_NONE;
            mt_obj_note_times(&chunk->notes, MT_NOTE_BAD_ATTRIBUTE_INDEX, line, 1, MT_NO_SAMPLE);
        }
    }
    return MT_OK;
}

/* In the order of the places where they can be, so that every chunk size gives the same error. */
static mt_status report_faults(const parser *self, slot *own) {
    const mt_context *context = self->context;
    mt_obj_chunk *chunk = &own->chunk;
    if (own->piece.out_of_memory || chunk->fault.status == MT_OUT_OF_MEMORY) {
        return MT_OUT_OF_MEMORY;
    }
    if (own->piece.fetch_error) {
        return mt_fail(context, MT_E_CANNOT_READ, mt_in_file(self->file), "cannot read: %s",
                       strerror(own->piece.fetch_error));
    }
    if (own->other_format) {
        return mt_fail(context, MT_E_NOT_A_MESH, mt_in_file(self->file),
                       "this is %s, not a Wavefront OBJ mesh", own->other_format);
    }
    if (self->padding_line && chunk->has_text) {
        return mt_fail(context, MT_E_NOT_A_MESH, mt_at_line(self->file, self->padding_line),
                       MT_OBJ_NUL_MESSAGE);
    }
    for (mt_obj_list list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        MT_TRY(check_reach(self, chunk, list));
    }
    if (chunk->fault.status != MT_OK) {
        return mt_fail(context, chunk->fault.code,
                       mt_at_line(self->file, chunk->first_line + chunk->fault.line), "%s",
                       chunk->fault.message);
    }
    if (own->piece.line_too_long) {
        return mt_fail(context, MT_E_TOO_LARGE, mt_at_line(self->file, chunk->first_line),
                       "this line is longer than the limit of %d MiB", MT_OBJ_MAX_LINE >> 20);
    }
    return own->piece.stream_failed ? mt_stream_report(self->splitter.stream) : MT_OK;
}

static mt_status add_to_totals(parser *self, const mt_obj_chunk *chunk) {
    mt_obj_totals *totals = self->totals;
    for (size_t list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        totals->counts[list] += chunk->counts[list];
        if (totals->counts[list] > MT_OBJ_MAX_VALUES && !chunk->counts_only) {
            return mt_fail(self->context, MT_E_TOO_LARGE, mt_in_file(self->file),
                           "there are more than %d positions, texcoords or normals",
                           MT_OBJ_MAX_VALUES);
        }
    }
    totals->elements += chunk->element_count;
    totals->corners += chunk->corner_count;
    mt_obj_notes_merge(&totals->notes, &chunk->notes, chunk->first_line);
    if (chunk->ends_in_padding && !self->padding_line) {
        self->padding_line = chunk->first_line + chunk->padding_line;
    }
    self->next_line += chunk->line_count;
    return MT_OK;
}

static mt_status deliver_chunk(void *user, unsigned worker) {
    parser *self = user;
    slot *own = &self->slots[worker];
    mt_obj_chunk *chunk = &own->chunk;
    chunk->first_line = self->next_line;
    memcpy(chunk->counts_before, self->totals->counts, sizeof chunk->counts_before);
    chunk->elements_before = self->totals->elements;
    chunk->corners_before = self->totals->corners;
    MT_TRY(report_faults(self, own));
    MT_TRY(add_to_totals(self, chunk));

    const uint64_t done = own->piece.stream_position;
    const uint64_t total = mt_stream_size_hint(self->splitter.stream);
    self->text_size += own->piece.size;
    if (total > done && own->piece.size > 0) {
        const double text_left = (double)(total - done) * (double)self->text_size / (double)done;
        chunk->share_left = text_left / (double)own->piece.size;
    }
    mt_report_progress(self->context, done, total);
    return self->consumer->accept(self->consumer->user, chunk);
}

static void follow_up(void *user, unsigned worker) {
    const parser *self = user;
    self->consumer->follow_up(self->consumer->user, &self->slots[worker].chunk);
}

/* A chunk's text and results stay within a core's own cache. For a file of a few megabytes, smaller
 * ones let the other threads start sooner, with less memory to clear. */
static size_t chunk_size_for(uint64_t file_size) {
    return file_size >= 1 << 20 && file_size <= 8 << 20 ? 48 << 10 : 128 << 10;
}

mt_status mt_obj_stream(const mt_input *input, const mt_read_options *options,
                        const mt_context *context, const mt_obj_consumer *consumer,
                        mt_obj_totals *totals) {
    parser self = {.context = context,
                   .consumer = consumer,
                   .file = mt_input_name(input),
                   .shortcuts = !context || context->kernel != MT_KERNEL_SCALAR,
                   .totals = totals,
                   .next_line = 1};
    MT_TRY(mt_stream_open_text(input, options->encoding, context, &self.splitter.stream));
    self.splitter.chunk_size = options->chunk_size
                                   ? MT_MIN(options->chunk_size, MT_OBJ_MAX_LINE)
                                   : chunk_size_for(mt_stream_size_hint(self.splitter.stream));
    mt_status status = mt_resize_zeroed(self.slots, mt_pool_size(mt_pool_of(context)));
    if (status == MT_OK) {
        const mt_pipeline pipeline = {take_piece, parse_piece, deliver_chunk, &self};
        status = mt_pipeline_run_following_up(mt_pool_of(context), &pipeline,
                                              consumer->follow_up ? follow_up : NULL);
    }
    for (size_t i = 0; i < mt_count(self.slots); i++) {
        mt_release(self.slots[i].piece.buffer);
        mt_obj_chunk_free(&self.slots[i].chunk);
    }
    mt_release(self.slots);
    mt_release(self.splitter.carried);
    mt_stream_close(self.splitter.stream);
    return status;
}

mt_status mt_obj_require_mesh(const mt_obj_totals *totals, const char *file,
                              const mt_context *context) {
    const mt_obj_note *free_form = &totals->notes.of[MT_NOTE_FREE_FORM];
    const mt_obj_note *unknown = &totals->notes.of[MT_NOTE_UNKNOWN_STATEMENT];
    if (totals->elements == 0 && free_form->count > 0) {
        return mt_fail(context, MT_E_UNSUPPORTED, mt_at_line(file, free_form->line),
                       "the file has only free-form curves and surfaces; export it as polygons");
    }
    if (totals->counts[MT_OBJ_V] > 0) {
        return MT_OK;
    }
    if (unknown->count > 0) {
        return mt_fail(context, MT_E_NOT_A_MESH, mt_at_line(file, unknown->line),
                       "this is not a Wavefront OBJ mesh: it has no vertices, and '%s' is not a "
                       "statement",
                       unknown->sample);
    }
    return mt_fail(context, MT_E_NOT_A_MESH, mt_in_file(file),
                   "the mesh is empty: the file has no vertices");
}

typedef struct batch_receiver {
    mt_obj_callback *on_batch;
    void *user;
} batch_receiver;

static mt_status pass_on_batch(void *user, mt_obj_chunk *chunk) {
    const batch_receiver *receiver = user;
    mt_obj_chunk_resolve(chunk);
    mt_obj_batch batch = {.first_line = chunk->first_line,
                          .positions = chunk->positions,
                          .colors = chunk->colored_count > 0 ? chunk->colors : NULL,
                          .texcoords = chunk->texcoords,
                          .texcoord_depths = chunk->has_depths ? chunk->depths : NULL,
                          .normals = chunk->normals,
                          .element_count = chunk->element_count,
                          .element_ends = chunk->element_ends,
                          .element_lines = chunk->element_lines,
                          .corner_count = chunk->corner_count,
                          .statements = chunk->statements,
                          .statement_count = mt_count(chunk->statements),
                          .weights = chunk->weights,
                          .weight_count = mt_count(chunk->weights),
                          .paint = chunk->paint,
                          .paint_count = mt_count(chunk->paint)};
    for (mt_obj_list list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        batch.counts_before[list] = chunk->counts_before[list];
        batch.counts[list] = chunk->counts[list];
        batch.lines[list] = chunk->lines[list];
        batch.indices[list] = mt_obj_has_indices(chunk, list) ? chunk->slots[list] : NULL;
    }
    return receiver->on_batch(receiver->user, &batch);
}

mt_status mt_obj_parse(const mt_input *input, const mt_read_options *options,
                       const mt_context *context, mt_obj_callback *on_batch, void *user) {
    batch_receiver receiver = {on_batch, user};
    mt_obj_totals totals = {0};
    MT_TRY(mt_obj_stream(input, options ? options : &(mt_read_options){0}, context,
                         &(mt_obj_consumer){.accept = pass_on_batch, .user = &receiver}, &totals));
    mt_obj_notes_report(&totals.notes, mt_input_name(input), context);
    return MT_OK;
}
