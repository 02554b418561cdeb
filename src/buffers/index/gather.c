/* Copying vertices' values out of the model, as floats. */
#include "base/cpu.h"
#include "base/text/text.h"
#include "buffers/index/lazy_mesh.h"

/* Attributes are gathered in turn, so a block's corners must stay in the cache. */
enum { BLOCK_VERTICES = 1 << 12, PREFETCH_VERTICES = 512 };

/* How many vertices past a range it is safe to look. */
static size_t reach_after(const mt_lazy_mesh *lazy, size_t end) {
    return MT_MIN(lazy->vertex_count - end, PREFETCH_VERTICES);
}

/* Vertices reach into the corner arrays in no order that the CPU could foresee. */
MT_ALWAYS_INLINE uint32_t look_up(const uint32_t *corners, const uint32_t *per_corner,
                                  size_t vertex, size_t reach) {
    if (corners) {
        __builtin_prefetch(per_corner + corners[vertex + reach]);
    }
    return mt_lazy_mesh_lookup(corners, per_corner, vertex);
}

static uint32_t position_of(const mt_lazy_mesh *lazy, size_t vertex) {
    return mt_lazy_mesh_lookup(lazy->corners, lazy->model.corner_positions, vertex);
}

static void gather_positions(const mt_lazy_mesh *lazy, size_t first, size_t count, float *out) {
    const mt_dvec3 *positions = lazy->model.positions;
    const uint32_t *corners = lazy->corners, *indices = lazy->model.corner_positions;
    const size_t reach = reach_after(lazy, first + count);
    for (size_t i = 0; i < count; i++) {
        mt_dvec3_to_floats(positions[look_up(corners, indices, first + i, reach)], out + 3 * i);
    }
}

/* Inlined, so that the width is a constant. */
MT_ALWAYS_INLINE void gather_values(const mt_lazy_mesh *lazy, const mt_vertex_stream *stream,
                                    size_t width, size_t first, size_t count, float *out) {
    const uint32_t *corners = lazy->corners;
    const uint32_t *indices = stream->per_position ? lazy->model.corner_positions : stream->indices;
    const float *values = stream->values, one = mt_stream_blank(stream);
    const float blank[MT_MAX_STREAM_WIDTH] = {one, one, one, one};
    const size_t reach = reach_after(lazy, first + count);
    const bool flip = width == 2 && lazy->flip_v && stream->meaning == MT_TEXCOORD;
    for (size_t i = 0; i < count; i++, out += width) {
        const uint32_t index = look_up(corners, indices, first + i, reach);
        if (index == MT_NONE) {
            memcpy(out, blank, width * sizeof *out);
            continue;
        }
        memcpy(out, values + index * width, width * sizeof *out);
        if (flip) {
            out[1] = 1 - out[1];
        }
    }
}

static void gather_stream(const mt_lazy_mesh *lazy, uint32_t row, size_t first, size_t count,
                          float *out) {
    const mt_vertex_stream *stream = &lazy->model.streams[row];
    if (row == MT_STREAM_TANGENT && lazy->tangents) {
        memcpy(out, lazy->tangents + 4 * first, 4 * count * sizeof *out);
    } else if (stream->width == 1) {
        gather_values(lazy, stream, 1, first, count, out);
    } else if (stream->width == 2) {
        gather_values(lazy, stream, 2, first, count, out);
    } else if (stream->width == 3) {
        gather_values(lazy, stream, 3, first, count, out);
    } else {
        gather_values(lazy, stream, 4, first, count, out);
    }
}

static void gather_four_weights(const mt_lazy_mesh *lazy, size_t first, size_t count,
                                uint16_t *joints, float *weights) {
    for (size_t i = 0; i < count; i++) {
        const mt_influences row =
            mt_influences_at(&lazy->model.weights, position_of(lazy, first + i));
        mt_first_four(row, joints + 4 * i, weights + 4 * i);
    }
}

static void gather_source_indices(const mt_lazy_mesh *lazy, size_t first, size_t count,
                                  uint32_t *out) {
    const uint32_t *sources = lazy->model.source_indices;
    for (size_t i = 0; i < count; i++) {
        const uint32_t position = position_of(lazy, first + i);
        out[i] = sources ? sources[position] : position;
    }
}

/* Writes each field that the slice has. They are const only to the mesh's users. */
static void fill_slice(const mt_lazy_mesh *lazy, size_t first, const mt_indexed_mesh *slice) {
    const size_t count = slice->vertex_count;
    for (mt_attribute attribute = MT_POSITION; mt_attribute_row_of(attribute); attribute++) {
        void *out = mt_attribute_row_of(attribute)->field
                        ? (void *)mt_attribute_values(slice, attribute)
                        : NULL;
        if (!out || attribute == MT_JOINTS) {
            continue;
        }
        if (attribute == MT_POSITION) {
            gather_positions(lazy, first, count, out);
        } else if (attribute == MT_WEIGHTS) {
            gather_four_weights(lazy, first, count, (uint16_t *)slice->joints, out);
        } else if (attribute == MT_SOURCE_INDEX) {
            gather_source_indices(lazy, first, count, out);
        } else {
            gather_stream(lazy, mt_stream_of_attribute(&lazy->model, attribute), first, count, out);
        }
    }
}

mt_indexed_mesh mt_lazy_mesh_peek(const mt_lazy_mesh *lazy, uint32_t attributes, size_t first,
                                  size_t count, mt_peek_room *room) {
    mt_indexed_mesh slice = {.vertex_count = count};
    for (mt_attribute attribute = MT_POSITION; attribute < MT_LENGTH(room->arrays); attribute++) {
        const size_t field = mt_attribute_row_of(attribute)->field;
        if (field && attributes & MT_BIT(attribute)) {
            const void *array = &room->arrays[attribute];
            memcpy((char *)&slice + field, &array, sizeof array);
        }
    }
    fill_slice(lazy, first, &slice);
    return slice;
}

bool mt_lazy_mesh_wants_array(const mt_lazy_mesh *lazy, uint32_t row) {
    const mt_vertex_stream *stream = &lazy->model.streams[row];
    const mt_attribute attribute = mt_attribute_of_set(stream->meaning, stream->set);
    if (!mt_stream_is_filled(stream) || row == lazy->tangent_uvs ||
        (attribute && mt_attribute_row_of(attribute)->field)) {
        return false;
    }
    return lazy->all_sets || (attribute && lazy->attributes & MT_BIT(attribute));
}

typedef struct gathering {
    const mt_lazy_mesh *lazy;
    const mt_indexed_mesh *mesh;
} gathering;

static void gather_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const gathering *job = user;
    const mt_indexed_mesh slice = mt_vertex_slice(job->mesh, begin, end - begin);
    fill_slice(job->lazy, begin, &slice);
    for (size_t i = 0; i < job->mesh->array_count; i++) {
        const mt_vertex_array *array = &job->mesh->arrays[i];
        gather_stream(job->lazy,
                      mt_model_find_stream(&job->lazy->model, array->meaning, array->set), begin,
                      end - begin, (float *)array->values + begin * array->width);
    }
}

static mt_status allocate_array(const mt_lazy_mesh *lazy, uint32_t row, mt_indexed_mesh *mesh) {
    const mt_vertex_stream *stream = &lazy->model.streams[row];
    MT_TRY(mt_array_resize(&mesh->arrays, sizeof *mesh->arrays, mesh->array_count + 1, true));
    mt_vertex_array *array = (mt_vertex_array *)&mesh->arrays[mesh->array_count++];
    *array =
        (mt_vertex_array){.meaning = stream->meaning, .set = stream->set, .width = stream->width};
    MT_TRY(mt_text_copy(stream->name, (char **)&array->name));
    return mt_array_resize(&array->values, stream->width * sizeof(float), lazy->vertex_count,
                           false);
}

static mt_status gather_extra_weights(const mt_lazy_mesh *lazy, mt_indexed_mesh *mesh) {
    mt_weight_table extra = {0};
    mt_status status = mt_weight_table_reserve(&extra, lazy->vertex_count, 0);
    for (size_t vertex = 0; status == MT_OK && vertex < lazy->vertex_count; vertex++) {
        const mt_influences row = mt_influences_at(&lazy->model.weights, position_of(lazy, vertex));
        status = mt_weight_table_add_row(&extra, mt_past_four(row));
    }
    mesh->extra_starts = extra.starts;
    mesh->extra_joints = extra.joints;
    mesh->extra_weights = extra.weights;
    return status;
}

mt_status mt_lazy_mesh_gather(const mt_lazy_mesh *lazy, mt_pool *pool, mt_indexed_mesh *mesh) {
    for (mt_attribute attribute = MT_POSITION; mt_attribute_row_of(attribute); attribute++) {
        const mt_attribute_row *row = mt_attribute_row_of(attribute);
        if (row->field && lazy->attributes & MT_BIT(attribute)) {
            MT_TRY(mt_array_resize((char *)mesh + row->field, mt_attribute_size(row),
                                   lazy->vertex_count, false));
        }
    }
    for (uint32_t row = 0; row < mt_count(lazy->model.streams); row++) {
        MT_TRY(mt_lazy_mesh_wants_array(lazy, row) ? allocate_array(lazy, row, mesh) : MT_OK);
    }
    mt_parallel_for(pool, lazy->vertex_count, BLOCK_VERTICES, gather_block,
                    &(gathering){lazy, mesh});
    return lazy->extra_weights ? gather_extra_weights(lazy, mesh) : MT_OK;
}
