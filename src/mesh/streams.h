/* A model's attributes besides its positions: one table, which every edit loops over. */
#ifndef MT_MESH_STREAMS_H
#define MT_MESH_STREAMS_H

#include "base/array.h"

#include <meshtool/mesh.h>

/* Every model has these rows, filled or not. Further sets follow them. */
enum { MT_STREAM_TEXCOORD, MT_STREAM_NORMAL, MT_STREAM_TANGENT, MT_STREAM_COLOR, MT_FIXED_STREAMS };

enum { MT_MAX_STREAM_WIDTH = 4 };

/* A stream either has a value for each position, or a pool of values that corners index. Only
 * colours and attributes without a meaning may be per position. */
typedef struct mt_vertex_stream {
    mt_attribute meaning; /* MT_TEXCOORD, MT_NORMAL, MT_TANGENT, MT_COLOR or MT_NO_ATTRIBUTE */
    uint32_t set;         /* from 0, among those of its meaning */
    uint32_t width;       /* floats in a value: uv, xyz, xyzw or rgba */
    bool per_position;
    char *name;        /* what its file called it, or NULL */
    float *values;     /* may hold unused values; a normal may be zero or not finite */
    uint32_t *indices; /* per corner, MT_NONE where it has none; NULL if no corner has one */
} mt_vertex_stream;

static inline mt_vertex_stream mt_empty_stream(mt_attribute meaning, uint32_t set) {
    const uint32_t width = meaning == MT_TEXCOORD ? 2 : meaning == MT_NORMAL ? 3 : 4;
    return (mt_vertex_stream){
        .meaning = meaning, .set = set, .width = width, .per_position = meaning == MT_COLOR};
}

static inline bool mt_stream_is_filled(const mt_vertex_stream *stream) {
    return stream->per_position ? stream->values != NULL : stream->indices != NULL;
}

static inline size_t mt_value_count(const mt_vertex_stream *stream) {
    return mt_count(stream->values) / stream->width;
}

/* What stands for each float of a missing value: colours are white, and all else is zero. */
static inline float mt_stream_blank(const mt_vertex_stream *stream) {
    return stream->meaning == MT_COLOR ? 1 : 0;
}

/* The row of this meaning and set, filled or not, or MT_NONE. */
uint32_t mt_model_find_stream(const mt_model *model, mt_attribute meaning, uint32_t set);

/* Finds that row, or appends an empty one: colours per position, and all else per corner. The
 * caller sets the width and name of one without a meaning. The table may move. */
mt_status mt_model_add_stream(mt_model *model, mt_attribute meaning, uint32_t set, uint32_t *row);

/* The same for the row that matches another model's, whose name and width it takes. Rows without a
 * meaning match by name. */
mt_status mt_model_add_stream_like(mt_model *model, const mt_vertex_stream *like, uint32_t *row);

/* Turns a stream that is per position into one that corners index. */
mt_status mt_stream_index_by_corner(const mt_model *model, mt_vertex_stream *stream);

/* Both lengthen a stream to `count`: its values with blanks, or its indices with MT_NONE. */
mt_status mt_stream_pad_values(mt_vertex_stream *stream, size_t count);
mt_status mt_stream_pad_indices(mt_vertex_stream *stream, size_t count);

/* Empties a stream. It stays in the table. */
void mt_stream_clear(mt_vertex_stream *stream);

/* A shallow copy of the model with a table of its own, whose rows the caller may point elsewhere.
 * Release `view->streams`, and nothing else. */
mt_status mt_model_view(const mt_model *model, mt_model *view);

#endif
