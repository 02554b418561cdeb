/* Copying each vertex's values out of the model, as floats. */
#include "base/cpu.h"
#include "base/parallel.h"
#include "buffers/draft.h"
#include "mesh/bounds.h"

enum { BLOCK_VERTICES = 1 << 14, SLICE_VERTICES = 512 };

/* The share of the bounding diagonal by which narrowing may move a position unremarked. */
#define VISIBLE_ERROR 1e-4

typedef struct extent {
    mt_bounds bounds;
    double error;
} extent;

typedef struct gathering {
    const mt_draft *draft;
    bool flip_v;
    float *positions;
    float *values[MT_CORNER_KIND_COUNT];
    float *colors;
    uint16_t *joints;
    float *weights;
    uint32_t *source_indices;
    extent *extents; /* per block */
} gathering;

static void gather_positions(const gathering *g, size_t begin, size_t end, extent *seen) {
    const mt_draft draft = *g->draft;
    const mt_dvec3 *positions = draft.model->positions;
    const uint32_t *corner_positions = draft.model->corner_positions;
    mt_bounds bounds = seen->bounds;
    double errors[3] = {seen->error, 0, 0};
    for (size_t vertex = begin; vertex < end; vertex++) {
        const mt_dvec3 position = positions[mt_draft_lookup(&draft, corner_positions, vertex)];
        mt_bounds_add(&bounds, position);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const double exact = mt_dvec3_axis(position, axis);
            const float narrow = (float)exact;
            g->positions[3 * vertex + (size_t)axis] = narrow;
            errors[axis] = MT_MAX(errors[axis], fabs(exact - narrow));
        }
    }
    *seen = (extent){bounds, MT_MAX(errors[0], MT_MAX(errors[1], errors[2]))};
}

/* Inlined, so that each kind's width is a constant. A corner without a value gets zeros. */
MT_ALWAYS_INLINE void gather_values(const gathering *g, mt_corner_kind kind, size_t begin,
                                    size_t end) {
    float *out = g->values[kind];
    if (!out) {
        return;
    }
    const mt_draft draft = *g->draft;
    const mt_corner_attribute attribute = draft.model->attributes[kind];
    const size_t width = mt_corner_width(kind);
    const bool flip = g->flip_v && width == 2;
    for (size_t vertex = begin; vertex < end; vertex++) {
        const uint32_t index = mt_draft_lookup(&draft, attribute.indices, vertex);
        float *value = out + vertex * width;
        if (index == MT_NONE) {
            memset(value, 0, width * sizeof *value);
            continue;
        }
        memcpy(value, attribute.values + index * width, width * sizeof *value);
        if (flip) {
            value[1] = 1 - value[1];
        }
    }
}

static void gather_extras(const gathering *g, size_t begin, size_t end) {
    const mt_model *model = g->draft->model;
    for (size_t vertex = begin; vertex < end; vertex++) {
        const size_t position = mt_draft_lookup(g->draft, model->corner_positions, vertex);
        if (g->colors) {
            memcpy(g->colors + 4 * vertex, model->colors + 4 * position, 4 * sizeof(float));
        }
        if (g->joints) {
            const mt_influences *influences = &model->influences[position];
            memcpy(g->joints + 4 * vertex, influences->joints, sizeof influences->joints);
            memcpy(g->weights + 4 * vertex, influences->weights, sizeof influences->weights);
        }
        if (g->source_indices) {
            g->source_indices[vertex] =
                model->source_indices ? model->source_indices[position] : (uint32_t)position;
        }
    }
}

static mt_status gather_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const gathering *g = user;
    extent seen = {.bounds = MT_EMPTY_BOUNDS};
    for (size_t first = begin; first < end; first += SLICE_VERTICES) {
        const size_t last = MT_MIN(first + SLICE_VERTICES, end);
        gather_positions(g, first, last, &seen);
        gather_values(g, MT_CORNER_NORMAL, first, last);
        gather_values(g, MT_CORNER_TEXCOORD, first, last);
        gather_values(g, MT_CORNER_TEXCOORD1, first, last);
        gather_values(g, MT_CORNER_TANGENT, first, last);
        if (g->colors || g->joints || g->source_indices) {
            gather_extras(g, first, last);
        }
    }
    g->extents[begin / BLOCK_VERTICES] = seen;
    return MT_OK;
}

static mt_status allocate(gathering *g, uint32_t attributes) {
    const size_t count = g->draft->vertex_count;
    const struct {
        mt_attribute attribute;
        float **array;
        size_t width;
    } arrays[] = {
        {MT_POSITION, &g->positions, 3},
        {MT_NORMAL, &g->values[MT_CORNER_NORMAL], 3},
        {MT_TANGENT, &g->values[MT_CORNER_TANGENT], 4},
        {MT_TEXCOORD, &g->values[MT_CORNER_TEXCOORD], 2},
        {MT_TEXCOORD1, &g->values[MT_CORNER_TEXCOORD1], 2},
        {MT_COLOR, &g->colors, 4},
    };
    MT_TRY(mt_resize(g->positions, 3 * count));
    for (size_t i = 0; i < MT_LENGTH(arrays); i++) {
        if (attributes & MT_BIT(arrays[i].attribute)) {
            MT_TRY(mt_resize(*arrays[i].array, arrays[i].width * count));
        }
    }
    if (attributes & (MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS))) {
        MT_TRY(mt_resize(g->joints, 4 * count));
        MT_TRY(mt_resize(g->weights, 4 * count));
    }
    if (attributes & MT_BIT(MT_SOURCE_INDEX)) {
        MT_TRY(mt_resize(g->source_indices, count));
    }
    return mt_resize(g->extents, mt_block_count(count, BLOCK_VERTICES));
}

/* Sets the mesh's bounds and error, and judges what narrowing did. */
static mt_status review(const gathering *g, const mt_context *context, mt_indexed_mesh *mesh) {
    if (mesh->vertex_count == 0) {
        return MT_OK;
    }
    mt_bounds bounds = MT_EMPTY_BOUNDS;
    for (size_t block = 0; block < mt_count(g->extents); block++) {
        mt_bounds_merge(&bounds, &g->extents[block].bounds);
        mesh->position_error = MT_MAX(mesh->position_error, g->extents[block].error);
    }
    const mt_place place = mt_in_file(g->draft->model->path);
    if (!isfinite(mesh->position_error)) {
        return mt_fail(context, MT_E_OUT_OF_RANGE, place,
                       "a position is too large for float32; try --scale or --center");
    }
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double size = bounds.max[axis] - bounds.min[axis];
        squares += size * size;
        mesh->bounds.min[axis] = (float)bounds.min[axis];
        mesh->bounds.max[axis] = (float)bounds.max[axis];
    }
    const double diagonal = sqrt(squares);
    if (diagonal > 0 && mesh->position_error > VISIBLE_ERROR * diagonal) {
        mt_warn(context, MT_W_PRECISION_LOSS, place,
                "float32 moves positions by up to %.3g in a model that is %.3g across; "
                "--center would keep more precision",
                mesh->position_error, diagonal);
    }
    return MT_OK;
}

mt_status mt_draft_gather(const mt_draft *draft, uint32_t attributes, bool flip_v,
                          const mt_context *context, mt_indexed_mesh *mesh) {
    gathering g = {.draft = draft, .flip_v = flip_v};
    mt_status status = allocate(&g, attributes);
    mesh->vertex_count = draft->vertex_count;
    mesh->positions = g.positions;
    mesh->normals = g.values[MT_CORNER_NORMAL];
    mesh->tangents = g.values[MT_CORNER_TANGENT];
    mesh->texcoords = g.values[MT_CORNER_TEXCOORD];
    mesh->texcoords1 = g.values[MT_CORNER_TEXCOORD1];
    mesh->colors = g.colors;
    mesh->joints = g.joints;
    mesh->weights = g.weights;
    mesh->source_indices = g.source_indices;
    if (status == MT_OK) {
        status = mt_for_blocks(mt_pool_of(context), draft->vertex_count, BLOCK_VERTICES,
                               gather_block, &g);
    }
    if (status == MT_OK) {
        status = review(&g, context, mesh);
    }
    mt_release(g.extents);
    return status;
}
