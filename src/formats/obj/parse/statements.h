/* The general path of the OBJ parser, which reads any line. */
#ifndef MT_FORMATS_OBJ_PARSE_STATEMENTS_H
#define MT_FORMATS_OBJ_PARSE_STATEMENTS_H

#include "formats/obj/parse/chunk.h"

/* One statement on its way into a chunk. */
typedef struct mt_obj_reading {
    mt_obj_chunk *chunk;
    mt_span keyword;
    mt_span rest;
    uint32_t line;
} mt_obj_reading;

static inline void mt_obj_note_here(const mt_obj_reading *reading, mt_obj_note_kind kind,
                                    mt_span sample) {
    mt_obj_note_times(&reading->chunk->notes, kind, reading->line, 1, sample);
}

/* Stores the chunk's fault, and returns its status. */
mt_status mt_obj_refuse(const mt_obj_reading *reading, mt_error_code code, const char *format, ...)
    MT_PRINTF(3, 4);

mt_status mt_obj_read_vertex(mt_obj_reading *reading, mt_obj_list list);
mt_status mt_obj_read_weights(mt_obj_reading *reading);

/* Adds an element to the chunk's open run, which must be of its primitive. */
mt_status mt_obj_read_element(mt_obj_reading *reading);

/* Whether a statement with no line end after it stops short of being whole. */
bool mt_obj_vertex_is_cut(mt_span rest, mt_obj_list list);
bool mt_obj_element_is_cut(mt_span rest, mt_primitive primitive);

#endif
