/* Finding equal values among the few corners of each position. */
#include "formats/fbx/geometry/sharing.h"

static bool same_value(const float *a, const float *b, size_t width) {
    bool same = a[0] == b[0];
    for (size_t i = 1; same && i < width; i++) {
        same = a[i] == b[i];
    }
    return same;
}

/* `latest` starts each position's chain of distinct corners, and `earlier` carries it on. */
static void share_along_chains(const mt_model *geometry, mt_vertex_stream *stream, uint32_t *latest,
                               uint32_t *earlier) {
    enum { LONGEST_SEARCH = 16 };
    const size_t width = stream->width;
    uint32_t *indices = stream->indices;
    for (uint32_t corner = 0; corner < mt_count(indices); corner++) {
        if (indices[corner] == MT_NONE) {
            continue;
        }
        const float *value = stream->values + indices[corner] * width;
        uint32_t *head = &latest[geometry->corner_positions[corner]], other = *head;
        for (int step = 0;
             other != MT_NONE && !same_value(value, stream->values + indices[other] * width, width);
             step++) {
            other = step < LONGEST_SEARCH ? earlier[other] : MT_NONE;
        }
        if (other == MT_NONE) {
            earlier[corner] = *head;
            *head = corner;
        } else {
            indices[corner] = indices[other];
        }
    }
}

/* Moves the values that are still used to the front. `places` has room for each value. */
static void drop_unused_values(mt_vertex_stream *stream, uint32_t *places) {
    const size_t width = stream->width, value_count = mt_value_count(stream);
    uint32_t *indices = stream->indices;
    memset(places, 0, value_count * sizeof *places);
    for (size_t corner = 0; corner < mt_count(indices); corner++) {
        if (indices[corner] != MT_NONE) {
            places[indices[corner]] = 1;
        }
    }
    uint32_t kept = 0;
    for (size_t value = 0; value < value_count; value++) {
        for (size_t i = 0; i < width; i++) {
            stream->values[kept * width + i] = stream->values[value * width + i];
        }
        const uint32_t is_used = places[value];
        places[value] = kept;
        kept += is_used;
    }
    for (size_t corner = 0; corner < mt_count(indices); corner++) {
        indices[corner] = indices[corner] == MT_NONE ? MT_NONE : places[indices[corner]];
    }
    mt_truncate(stream->values, kept * width);
    mt_array_trim(&stream->values, sizeof *stream->values);
}

mt_status mt_fbx_share_values(const mt_model *geometry, mt_vertex_stream *stream) {
    const size_t position_count = mt_count(geometry->positions);
    uint32_t *work = NULL;
    MT_TRY(mt_resize(work,
                     MT_MAX(position_count + mt_count(stream->indices), mt_value_count(stream))));
    memset(work, 0xFF, position_count * sizeof *work);
    share_along_chains(geometry, stream, work, work + position_count);
    drop_unused_values(stream, work);
    mt_release(work);
    return MT_OK;
}
