/* Copying vertices' values out of the model, as floats. */
#include "base/cpu.h"
#include "base/threads/parallel.h"
#include "buffers/index/lazy_mesh.h"
#include "buffers/pack/pack.h"

/* Attributes are gathered in turn, so a block's corners must stay in the cache. */
enum { BLOCK_VERTICES = 1 << 12, PREFETCH_VERTICES = 512 };

/* How many vertices past a range it is safe to look. */
static size_t reach_after(const mt_draft *draft, size_t end) {
    return MT_MIN(draft->vertex_count - end, PREFETCH_VERTICES);
}

/* Vertices reach into the corner arrays in no order that the CPU could foresee. */
MT_ALWAYS_INLINE uint32_t look_up(const uint32_t *corners, const uint32_t *per_corner,
                                  size_t vertex, size_t reach) {
    if (corners) {
        __builtin_prefetch(per_corner + corners[vertex + reach]);
    }
    return mt_draft_lookup(corners, per_corner, vertex);
}

static void gather_positions(const mt_draft *draft, size_t first, size_t count, float *out) {
    const mt_dvec3 *positions = draft->model.positions;
    const uint32_t *corners = draft->corners, *indices = draft->model.corner_positions;
    const size_t reach = reach_after(draft, first + count);
    for (size_t i = 0; i < count; i++) {
        mt_dvec3_to_floats(positions[look_up(corners, indices, first + i, reach)], out + 3 * i);
    }
}

/* Inlined, so that each kind's width is a constant. A corner without a value gets zeros. */
MT_ALWAYS_INLINE void gather_values(const mt_draft *draft, mt_corner_kind kind, size_t first,
                                    size_t count, float *out) {
    const mt_corner_attribute attribute = draft->model.attributes[kind];
    const uint32_t *corners = draft->corners;
    const size_t width = mt_corner_width(kind), reach = reach_after(draft, first + count);
    const bool flip = draft->flip_v && width == 2;
    for (size_t i = 0; i < count; i++, out += width) {
        const uint32_t index = look_up(corners, attribute.indices, first + i, reach);
        if (index == MT_NONE) {
            memset(out, 0, width * sizeof *out);
            continue;
        }
        memcpy(out, attribute.values + index * width, width * sizeof *out);
        if (flip) {
            out[1] = 1 - out[1];
        }
    }
}

static void gather_extras(const mt_draft *draft, size_t first, const mt_indexed_mesh *slice) {
    const mt_model *model = &draft->model;
    float *colors = (float *)slice->colors, *weights = (float *)slice->weights;
    uint16_t *joints = (uint16_t *)slice->joints;
    uint32_t *sources = (uint32_t *)slice->source_indices;
    for (size_t i = 0; i < slice->vertex_count; i++) {
        const size_t position = mt_draft_lookup(draft->corners, model->corner_positions, first + i);
        if (colors) {
            memcpy(colors + 4 * i, model->colors + 4 * position, 4 * sizeof *colors);
        }
        if (joints) {
            memcpy(joints + 4 * i, model->influences[position].joints, 4 * sizeof *joints);
            memcpy(weights + 4 * i, model->influences[position].weights, 4 * sizeof *weights);
        }
        if (sources) {
            sources[i] =
                model->source_indices ? model->source_indices[position] : (uint32_t)position;
        }
    }
}

/* Writes each array that the slice has. They are const only to the mesh's users. */
static void fill_slice(const mt_draft *draft, size_t first, const mt_indexed_mesh *slice) {
    const size_t count = slice->vertex_count;
    if (slice->positions) {
        gather_positions(draft, first, count, (float *)slice->positions);
    }
    if (slice->normals) {
        gather_values(draft, MT_CORNER_NORMAL, first, count, (float *)slice->normals);
    }
    if (slice->texcoords) {
        gather_values(draft, MT_CORNER_TEXCOORD, first, count, (float *)slice->texcoords);
    }
    if (slice->texcoords1) {
        gather_values(draft, MT_CORNER_TEXCOORD1, first, count, (float *)slice->texcoords1);
    }
    if (slice->tangents && draft->tangents) {
        memcpy((float *)slice->tangents, draft->tangents + 4 * first, 4 * count * sizeof(float));
    } else if (slice->tangents) {
        gather_values(draft, MT_CORNER_TANGENT, first, count, (float *)slice->tangents);
    }
    if (slice->colors || slice->joints || slice->source_indices) {
        gather_extras(draft, first, slice);
    }
}

mt_indexed_mesh mt_draft_peek(const mt_draft *draft, uint32_t attributes, size_t first,
                              size_t count, mt_peek_room *room) {
    const float *floats[MT_SOURCE_INDEX];
    for (mt_attribute attribute = 0; attribute < MT_SOURCE_INDEX; attribute++) {
        floats[attribute] = attributes & MT_BIT(attribute) ? room->floats[attribute] : NULL;
    }
    const mt_indexed_mesh slice = {
        .vertex_count = count,
        .positions = floats[MT_POSITION],
        .normals = floats[MT_NORMAL],
        .tangents = floats[MT_TANGENT],
        .texcoords = floats[MT_TEXCOORD],
        .texcoords1 = floats[MT_TEXCOORD1],
        .colors = floats[MT_COLOR],
        .joints = floats[MT_WEIGHTS] ? room->joints : NULL,
        .weights = floats[MT_WEIGHTS],
        .source_indices = attributes & MT_BIT(MT_SOURCE_INDEX) ? room->source_indices : NULL,
    };
    fill_slice(draft, first, &slice);
    return slice;
}

typedef struct gathering {
    const mt_draft *draft;
    const mt_indexed_mesh *mesh;
} gathering;

static void gather_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const gathering *g = user;
    const mt_indexed_mesh slice = mt_vertex_slice(g->mesh, begin, end - begin);
    fill_slice(g->draft, begin, &slice);
}

mt_status mt_draft_gather(const mt_draft *draft, mt_pool *pool, mt_indexed_mesh *mesh) {
    const struct {
        mt_attribute attribute;
        void *address;
        size_t vertex_size;
    } arrays[] = {
        {MT_POSITION, &mesh->positions, 3 * sizeof(float)},
        {MT_NORMAL, &mesh->normals, 3 * sizeof(float)},
        {MT_TANGENT, &mesh->tangents, 4 * sizeof(float)},
        {MT_TEXCOORD, &mesh->texcoords, 2 * sizeof(float)},
        {MT_TEXCOORD1, &mesh->texcoords1, 2 * sizeof(float)},
        {MT_COLOR, &mesh->colors, 4 * sizeof(float)},
        {MT_JOINTS, &mesh->joints, 4 * sizeof(uint16_t)},
        {MT_WEIGHTS, &mesh->weights, 4 * sizeof(float)},
        {MT_SOURCE_INDEX, &mesh->source_indices, sizeof(uint32_t)},
    };
    for (size_t i = 0; i < MT_LENGTH(arrays); i++) {
        if (draft->attributes & MT_BIT(arrays[i].attribute)) {
            MT_TRY(mt_array_resize(arrays[i].address, arrays[i].vertex_size, draft->vertex_count,
                                   false));
        }
    }
    mt_parallel_for(pool, draft->vertex_count, BLOCK_VERTICES, gather_block,
                    &(gathering){draft, mesh});
    return MT_OK;
}
