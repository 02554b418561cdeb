/* Giving each distinct combination of a position and attribute indices a vertex number. */
#ifndef MT_BUFFERS_INDEX_NUMBERING_H
#define MT_BUFFERS_INDEX_NUMBERING_H

#include "mesh/model.h"

typedef struct mt_corner_keys {
    size_t corner_count;
    size_t position_count;
    const uint32_t *positions;       /* per corner */
    const mt_vertex_stream *streams; /* an array or NULL; the indices of each are a key */
    const uint32_t *extra;           /* one more key for each corner, or NULL */
} mt_corner_keys;

/* The model's position and attribute indices. */
mt_corner_keys mt_model_corner_keys(const mt_model *model);

/* Vertices are in position order, then in order of first use. */
typedef struct mt_numbering {
    size_t vertex_count;
    const uint32_t *positions; /* the keys' own */
    /* Per position: its first vertex; then the count. NULL if every index is the vertex itself. */
    uint32_t *firsts;
    uint32_t *ranks; /* per corner: which of its position's vertices; NULL if always the first */
} mt_numbering;

/* Free the numbering even if this fails. */
mt_status mt_number_vertices(const mt_corner_keys *corners, mt_pool *pool, mt_numbering *numbering);
void mt_numbering_free(mt_numbering *numbering);

static inline uint32_t mt_vertex_of(const mt_numbering *numbering, size_t corner) {
    const uint32_t position = numbering->positions[corner];
    return (numbering->firsts ? numbering->firsts[position] : position) +
           (numbering->ranks ? numbering->ranks[corner] : 0);
}

#endif
