/* What the parts of the PLY reader share. */
#ifndef MT_FORMATS_PLY_READER_H
#define MT_FORMATS_PLY_READER_H

#include "formats/ply/plain_records.h"
#include "mesh/model.h"

typedef struct mt_ply_fault {
    uint64_t count;
    mt_place first;
} mt_ply_fault;

typedef struct mt_ply_reader {
    mt_model *model;
    const mt_read_options *options;
    const mt_context *context;
    mt_ply_header header;
    mt_ply_body body;
    const mt_ply_element *vertices;
    mt_ply_fields vertex_fields;
    mt_run run;

    /* The record in hand. */
    mt_ply_fields fields;
    mt_ply_value *values;
    mt_place place;

    mt_vertex_stream corner_texcoords; /* those of faces, which beat those of vertices */
    mt_ply_fault bad_positions, bad_attributes, empty_faces, bad_texcoord_lists;
} mt_ply_reader;

static inline void mt_ply_note(const mt_ply_reader *reader, mt_ply_fault *kind) {
    if (kind->count++ == 0) {
        kind->first = reader->place;
    }
}

static inline const mt_ply_value *mt_ply_value_of(const mt_ply_reader *reader, size_t field) {
    return &reader->values[reader->fields.properties[field]];
}

static inline float mt_ply_finite_or(mt_ply_reader *reader, double number, float fallback) {
    if (isfinite((float)number)) {
        return (float)number;
    }
    mt_ply_note(reader, &reader->bad_attributes);
    return fallback;
}

/* vertices.c. Any thread may store a block, which returns false if a number is not finite. */
mt_status mt_ply_allocate_vertices(const mt_ply_reader *reader);
void mt_ply_store_vertex(mt_ply_reader *reader, size_t vertex);
bool mt_ply_store_vertex_block(const mt_ply_reader *reader, const mt_ply_block *block,
                               size_t first);
void mt_ply_settle_colors(const mt_ply_reader *reader);

/* faces.c */
mt_status mt_ply_begin_face(mt_ply_reader *reader, mt_primitive primitive);
mt_status mt_ply_add_record(mt_ply_reader *reader);
mt_status mt_ply_add_polygon_block(mt_ply_reader *reader, const mt_ply_block *block);
mt_status mt_ply_index_attributes(mt_ply_reader *reader);

/* elements.c */
mt_status mt_ply_read_element(mt_ply_reader *reader, const mt_ply_element *element);

#endif
