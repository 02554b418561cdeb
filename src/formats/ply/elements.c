/* Reading one element's records: in blocks on the pool where they are plain, else one by one. */
#include "base/threads/pipeline.h"
#include "formats/ply/reader.h"

typedef struct slot {
    mt_ply_block block;
    uint64_t first; /* the number of its first record */
    bool is_plain;
} slot;

typedef struct element_reading {
    mt_ply_reader *reader;
    const mt_ply_element *element;
    mt_ply_body body; /* a copy, for the threads to read while the reader's moves on */
    slot *slots;
    const char *next_block;
    uint64_t taken, done; /* records */
} element_reading;

static mt_status read_one_by_one(element_reading *self, uint64_t end) {
    mt_ply_reader *reader = self->reader;
    for (; self->done < end; self->done++) {
        MT_TRY(mt_ply_read_record(&reader->body, self->element, reader->values, &reader->place));
        if (self->element == reader->vertices) {
            mt_ply_store_vertex(reader, self->done);
        } else {
            MT_TRY(mt_ply_add_record(reader));
        }
    }
    return MT_OK;
}

static bool take_block(void *user, size_t item, unsigned worker) {
    (void)item;
    element_reading *self = user;
    slot *own = &self->slots[worker];
    mt_ply_find_block(&self->body, self->element, self->next_block,
                      self->element->count - self->taken, &own->block);
    own->first = self->taken;
    self->taken += own->block.count;
    self->next_block = own->block.end;
    return own->block.count > 0;
}

static void decode_block(void *user, unsigned worker) {
    const element_reading *self = user;
    const mt_ply_reader *reader = self->reader;
    slot *own = &self->slots[worker];
    own->is_plain = self->element == reader->vertices
                        ? mt_ply_decode_numbers(&self->body, self->element, &own->block) &&
                              mt_ply_store_vertex_block(reader, &own->block, own->first)
                        : mt_ply_decode_polygons(&self->body, self->element, &reader->fields,
                                                 reader->vertices->count, &own->block);
}

/* The first block that is not plain stops the run, with a status that no one else sees. */
static mt_status add_block(void *user, unsigned worker) {
    element_reading *self = user;
    mt_ply_reader *reader = self->reader;
    const slot *own = &self->slots[worker];
    if (!own->is_plain ||
        own->block.corner_count > MT_MAX_ELEMENTS - mt_count(reader->model->corner_positions)) {
        return MT_INVALID_INPUT;
    }
    if (self->element != reader->vertices) {
        MT_TRY(mt_ply_add_polygon_block(reader, &own->block));
    }
    reader->body.words.at = own->block.end;
    reader->body.words.line += own->block.count;
    self->done += own->block.count;
    return MT_OK;
}

/* Each setback doubles the stretch that is read one by one, so that few blocks are wasted. */
static mt_status read_in_blocks(element_reading *self) {
    mt_ply_reader *reader = self->reader;
    mt_pool *pool = mt_pool_of(reader->context);
    MT_TRY(mt_resize_zeroed(self->slots, mt_pool_size(pool)));
    for (uint64_t stretch = 1024; self->done < self->element->count; stretch *= 2) {
        if (reader->body.encoding == MT_PLY_ASCII) {
            mt_words_seek(&reader->body.words);
        }
        self->next_block = reader->body.words.at;
        self->taken = self->done;
        const mt_pipeline pipeline = {take_block, decode_block, add_block, self};
        if (mt_pipeline_run(pool, &pipeline) == MT_OUT_OF_MEMORY) {
            return MT_OUT_OF_MEMORY;
        }
        MT_TRY(read_one_by_one(self, MT_MIN(self->done + stretch, self->element->count)));
    }
    return MT_OK;
}

mt_status mt_ply_read_element(mt_ply_reader *reader, const mt_ply_element *element) {
    reader->fields = mt_ply_fields_of(element);
    const bool has_faces = element->count > 0 && reader->fields.role == MT_PLY_FACES;
    if (has_faces && !mt_ply_has(&reader->fields, MT_PLY_INDICES)) {
        return mt_fail(reader->context, MT_E_MALFORMED,
                       mt_at_line(reader->body.path, element->line),
                       "the faces have no list named 'vertex_indices'");
    }
    MT_TRY(mt_ply_check_count(&reader->body, element));
    if (mt_count(element->properties) > mt_count(reader->values)) {
        MT_TRY(mt_resize_zeroed(reader->values, mt_count(element->properties)));
    }
    MT_TRY(element == reader->vertices ? mt_ply_allocate_vertices(reader) : MT_OK);
    const bool shortcuts = !reader->context || reader->context->kernel != MT_KERNEL_SCALAR;
    element_reading self = {.reader = reader, .element = element, .body = reader->body};
    const mt_status status = shortcuts && (has_faces || element == reader->vertices)
                                 ? read_in_blocks(&self)
                                 : read_one_by_one(&self, element->properties ? element->count : 0);
    for (size_t i = 0; i < mt_count(self.slots); i++) {
        mt_ply_block_free(&self.slots[i].block);
    }
    mt_release(self.slots);
    return status;
}
