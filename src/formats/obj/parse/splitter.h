/* Cutting a stream into pieces of whole statements, which can then be parsed apart. */
#ifndef MT_FORMATS_OBJ_PARSE_SPLITTER_H
#define MT_FORMATS_OBJ_PARSE_SPLITTER_H

#include "base/io/stream.h"

enum {
    MT_OBJ_MAX_LINE = 256 << 20, /* bytes, with its continuations */
    MT_OBJ_MARGIN = 128          /* zero bytes on each side of a piece, for wide loads */
};

typedef struct mt_obj_splitter {
    mt_stream *stream;
    size_t chunk_size;
    char *carried; /* an array: the start of the next piece */
    bool ended;
} mt_obj_splitter;

/* Zeroed is empty. The caller releases `buffer`. */
typedef struct mt_obj_piece {
    char *buffer;
    char *text;
    size_t size;
    struct {
        size_t start, size;
        uint64_t stream_offset;
    } gap;
    uint64_t stream_position; /* for progress */

    /* Why the input stops after this piece, if not because it is over. */
    bool line_too_long;
    bool stream_failed;
    bool out_of_memory;
    int fetch_error; /* an errno value; the piece is then empty */
} mt_obj_piece;

/* One thread at a time. Where it can, it reads only the piece's end and leaves a gap, so that
 * reading is parallel too. False after the last piece. */
bool mt_obj_split(mt_obj_splitter *splitter, mt_obj_piece *piece);

/* Any thread, before the piece is parsed. */
void mt_obj_fill_gap(const mt_obj_splitter *splitter, mt_obj_piece *piece);

#endif
