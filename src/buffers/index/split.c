/* Splitting for 16-bit indices. Primitives fill one window of vertices after another, in their own
 * order. A vertex is copied into each window that uses it; small submeshes share a window. */
#include "buffers/index/lazy_mesh.h"

enum { WINDOW_VERTICES = 0xFFFF };

typedef struct splitting {
    mt_lazy_mesh *lazy;
    uint32_t *copies;    /* per old vertex: one more than its latest copy, or 0 */
    uint32_t *originals; /* per new vertex */
    uint32_t base;       /* the first vertex of the window */
    mt_submesh *ranges;
} splitting;

static bool fits_window(const splitting *s, const uint32_t *indices, size_t size) {
    size_t needed = mt_count(s->originals) - s->base;
    for (size_t i = 0; i < size; i++) {
        needed += s->copies[indices[i]] <= s->base;
    }
    return needed <= WINDOW_VERTICES;
}

static mt_status split_submesh(splitting *s, mt_submesh submesh, const mt_context *context) {
    const size_t size = mt_primitive_size(submesh.primitive);
    const size_t first = submesh.first_index, end = first + submesh.index_count;
    for (size_t at = first; at < end; at += size) {
        uint32_t *indices = s->lazy->indices + at;
        const bool fits = fits_window(s, indices, size);
        if (!fits && mt_count(s->originals) > MT_MAX_ELEMENTS - WINDOW_VERTICES) {
            return mt_fail(context, MT_E_TOO_LARGE, mt_in_file(s->lazy->model.path),
                           "splitting would make more than %u vertices", MT_MAX_ELEMENTS);
        }
        if (!fits) {
            s->base = (uint32_t)mt_count(s->originals);
        }
        if (!fits || at == first) {
            MT_TRY(mt_push(s->ranges,
                           (mt_submesh){submesh.material, submesh.primitive, at, 0, s->base}));
        }
        mt_last(s->ranges).index_count += size;
        for (size_t i = 0; i < size; i++) {
            uint32_t *copy = &s->copies[indices[i]];
            if (*copy <= s->base) {
                MT_TRY(mt_push(s->originals, indices[i]));
                *copy = (uint32_t)mt_count(s->originals);
            }
            indices[i] = *copy - 1 - s->base;
        }
    }
    return MT_OK;
}

static mt_status split(splitting *s, const mt_context *context) {
    mt_lazy_mesh *lazy = s->lazy;
    MT_TRY(mt_resize_zeroed(s->copies, lazy->vertex_count));
    MT_TRY(mt_reserve(s->originals, lazy->vertex_count));
    for (size_t i = 0; i < mt_count(lazy->submeshes); i++) {
        MT_TRY(split_submesh(s, lazy->submeshes[i], context));
    }
    const size_t count = mt_count(s->originals);
    if (lazy->tangents) {
        float *tangents = NULL;
        MT_TRY(mt_resize(tangents, 4 * count));
        for (size_t vertex = 0; vertex < count; vertex++) {
            memcpy(tangents + 4 * vertex, lazy->tangents + 4 * (size_t)s->originals[vertex],
                   4 * sizeof(float));
        }
        mt_release(lazy->tangents);
        lazy->tangents = tangents;
    }
    for (size_t vertex = 0; vertex < count; vertex++) {
        s->originals[vertex] = lazy->corners[s->originals[vertex]];
    }
    mt_release(lazy->corners);
    mt_release(lazy->submeshes);
    lazy->vertex_count = count;
    lazy->corners = s->originals;
    lazy->submeshes = s->ranges;
    s->originals = NULL;
    s->ranges = NULL;
    return MT_OK;
}

mt_status mt_lazy_mesh_split(mt_lazy_mesh *lazy, const mt_context *context) {
    if (lazy->vertex_count <= WINDOW_VERTICES) {
        return MT_OK;
    }
    splitting s = {.lazy = lazy};
    const mt_status status = split(&s, context);
    mt_release(s.copies);
    mt_release(s.originals);
    mt_release(s.ranges);
    return status;
}
