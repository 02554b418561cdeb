/* Finding equal values among the few corners of each position. */
#include "formats/fbx/geometry/sharing.h"

#include "base/cpu.h"

enum { LONGEST_SEARCH = 16 };

/* Each position has a chain of the distinct values that it has had so far, newest first. */
typedef struct chains {
    float *values;
    uint32_t *newest; /* per position */
    uint32_t *older;  /* per value */
} chains;

MT_ALWAYS_INLINE bool same_value(const float *a, const float *b, size_t width) {
    bool same = true;
    for (size_t i = 0; i < width; i++) {
        same &= a[i] == b[i];
    }
    return same;
}

/* Returns how many values there are. It is inline so that `width` is a constant. */
MT_ALWAYS_INLINE size_t share(const uint32_t *positions, const mt_vertex_stream *stream,
                              size_t width, chains found) {
    uint32_t *indices = stream->indices, count = 0;
    for (size_t corner = 0, end = mt_count(indices); corner < end; corner++) {
        if (indices[corner] == MT_NONE) {
            continue;
        }
        const float *value = stream->values + indices[corner] * width;
        uint32_t *newest = &found.newest[positions[corner]], index = *newest;
        for (int step = 0;
             index != MT_NONE && !same_value(value, found.values + index * width, width); step++) {
            index = step < LONGEST_SEARCH ? found.older[index] : MT_NONE;
        }
        if (index == MT_NONE) {
            memcpy(found.values + count * width, value, width * sizeof *value);
            found.older[count] = *newest;
            index = *newest = count++;
        }
        indices[corner] = index;
    }
    return count;
}

mt_status mt_fbx_share_values(const mt_model *geometry, mt_vertex_stream *stream) {
    const size_t position_count = mt_count(geometry->positions);
    const size_t corner_count = mt_count(stream->indices), width = stream->width;
    float *values = NULL;
    uint32_t *links = NULL;
    MT_TRY(mt_resize(links, position_count + corner_count));
    const mt_status status = mt_resize(values, corner_count * width);
    if (status == MT_OK) {
        memset(links, 0xFF, position_count * sizeof *links);
        const chains found = {values, links, links + position_count};
        const uint32_t *positions = geometry->corner_positions;
        const size_t count = width == 2   ? share(positions, stream, 2, found)
                             : width == 3 ? share(positions, stream, 3, found)
                                          : share(positions, stream, 4, found);
        mt_truncate(values, count * width);
        mt_release(stream->values);
        stream->values = values;
        mt_array_trim(&stream->values, sizeof *values);
    }
    mt_release(links);
    return status;
}
