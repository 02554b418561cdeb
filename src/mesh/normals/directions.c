/* Checking normals or tangents for gaps. Most models have none, so the check must be cheap. */
#include "mesh/normals/normals.h"

#include <stdatomic.h>

enum { BLOCK = 1 << 16 };

typedef struct survey {
    const mt_vertex_stream *stream;
    atomic_bool bad_value;
    atomic_bool bad_corner;
} survey;

static void survey_values(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    survey *s = user;
    const float *values = s->stream->values;
    const size_t width = s->stream->width;
    for (size_t i = begin; i < end; i++) {
        if (!mt_is_direction(values + i * width)) {
            s->bad_value = true;
            return;
        }
    }
}

static void survey_corners(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    survey *s = user;
    const uint32_t *indices = s->stream->indices;
    uint32_t bad = 0;
    if (s->bad_value) {
        for (size_t corner = begin; corner < end; corner++) {
            bad |= indices[corner] == MT_NONE ||
                   !mt_is_direction(s->stream->values + (size_t)indices[corner] * s->stream->width);
        }
    } else {
        for (size_t corner = begin; corner < end; corner++) {
            bad |= indices[corner] == MT_NONE;
        }
    }
    if (bad) {
        s->bad_corner = true;
    }
}

bool mt_lacks_directions(const mt_vertex_stream *stream, mt_pool *pool) {
    if (!stream->indices) {
        return true;
    }
    survey s = {.stream = stream};
    mt_parallel_for(pool, mt_value_count(stream), BLOCK, survey_values, &s);
    mt_parallel_for(pool, mt_count(stream->indices), BLOCK, survey_corners, &s);
    return s.bad_corner;
}
