/* Packing a range of vertices into one buffer, each attribute by the fastest means that fits. */
#include "buffers/pack/pack.h"

#include "base/array.h"
#include "buffers/index/lazy_mesh.h"
#include "buffers/layout/layout.h"
#include "buffers/pack/weight_sets.h"

#include <math.h>

/* Attributes are written one after another, so a block must stay in the first-level cache. */
enum { BLOCK_VERTICES = 256 };

static bool has_attribute(const mt_indexed_mesh *mesh, mt_attribute semantic) {
    const uint32_t derived = MT_BIT(MT_BITANGENT) | MT_BIT(MT_JOINTS1) | MT_BIT(MT_WEIGHTS1);
    const uint32_t stored = MT_BIT(semantic) & derived
                                ? mt_attributes_needed(MT_BIT(semantic)) & ~derived
                                : MT_BIT(semantic);
    bool has = true;
    for (mt_attribute needed = MT_POSITION; mt_attribute_row_of(needed); needed++) {
        if (stored & MT_BIT(needed)) {
            has &= mesh->draft ? (mesh->draft->attributes & MT_BIT(needed)) != 0
                               : mt_attribute_values(mesh, needed) != NULL;
        }
    }
    return has;
}

static void warn_of_cut_weights(const mt_vertex_descriptor *layout, const mt_indexed_mesh *mesh,
                                const mt_context *context) {
    const uint32_t room = mt_layout_weight_room(layout);
    mt_fault cut = {0};
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const uint32_t extra = mesh->extra_starts[vertex + 1] - mesh->extra_starts[vertex];
        if (extra > 0 && MT_USUAL_WEIGHTS + extra > room) {
            mt_fault_note(&cut, vertex);
        }
    }
    if (cut.count > 0) {
        mt_warn_times(context, MT_W_DROPPED_WEIGHT, MT_NOWHERE, cut.count,
                      "the layout holds only the %u largest weights of vertex %zu", room,
                      cut.first);
    }
}

mt_status mt_layout_fits_mesh(const mt_vertex_descriptor *layout, const mt_indexed_mesh *mesh,
                              const mt_context *context) {
    for (size_t i = 0; i < mt_layout_attribute_count(layout) && mesh->vertex_count > 0; i++) {
        const mt_attribute semantic = layout->attributes[i].semantic;
        if (!has_attribute(mesh, semantic)) {
            return mt_fail(context, MT_E_MISSING_ATTRIBUTE, MT_NOWHERE,
                           "the layout needs %s, which the mesh does not have",
                           mt_attribute_name(semantic));
        }
    }
    if (mesh->extra_starts && mt_layout_attributes(layout) & MT_BIT(MT_WEIGHTS)) {
        warn_of_cut_weights(layout, mesh, context);
    }
    return MT_OK;
}

/* A skewed or unnormalised pair gives what it gives, as it would in a shader. */
static void derive_bitangents(const mt_indexed_mesh *slice, size_t first, size_t count,
                              float *bitangents) {
    for (size_t i = 0; i < count; i++) {
        const float *n = slice->normals + 3 * (first + i);
        const float *t = slice->tangents + 4 * (first + i);
        bitangents[3 * i + 0] = (n[1] * t[2] - n[2] * t[1]) * t[3];
        bitangents[3 * i + 1] = (n[2] * t[0] - n[0] * t[2]) * t[3];
        bitangents[3 * i + 2] = (n[0] * t[1] - n[1] * t[0]) * t[3];
    }
}

MT_ALWAYS_INLINE void copy_each(uint8_t *out, size_t out_stride, const uint8_t *source,
                                size_t source_stride, size_t count, size_t size) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        memcpy(out + i * out_stride, source + i * source_stride, size);
    }
}

/* `size` is 4, 8, 12 or 16, and as a constant turns each copy into a move or two. */
static void copy_strided(uint8_t *out, size_t out_stride, const void *source, size_t source_stride,
                         size_t count, size_t size) {
    if (out_stride == size && source_stride == size) {
        memcpy(out, source, count * size);
    } else if (size == 4) {
        copy_each(out, out_stride, source, source_stride, count, 4);
    } else if (size == 8) {
        copy_each(out, out_stride, source, source_stride, count, 8);
    } else if (size == 12) {
        copy_each(out, out_stride, source, source_stride, count, 12);
    } else {
        copy_each(out, out_stride, source, source_stride, count, 16);
    }
}

/* Whether the format is the attribute's own, or for floats that with more or fewer components. */
static bool is_plain_copy(const mt_vertex_attribute *attribute) {
    const mt_attribute semantic = attribute->semantic;
    return attribute->format == mt_natural_format(semantic) ||
           (mt_format_row_of(attribute->format)->kind == MT_NUMBER_FLOAT &&
            !mt_attribute_is_index(semantic) && semantic != MT_WEIGHTS);
}

static void copy_column(const mt_column *column, size_t source_size) {
    const size_t size = mt_vertex_format_describe(column->attribute->format)->size;
    copy_strided(column->out, column->stride, column->source, source_size, column->count,
                 MT_MIN(size, source_size));
    if (size > source_size) {
        const float defaults[4] = {0, 0, 0, mt_default_w(column->attribute->semantic)};
        copy_strided(column->out + source_size, column->stride, defaults + column->width, 0,
                     column->count, size - source_size);
    }
}

static mt_column_kernel *skinning_kernel_for(mt_attribute semantic, const mt_format_row *row) {
    const bool four_small = row->bits[3] == 8 || row->bits[3] == 16;
    if (mt_meaning_of(semantic) == MT_JOINTS && four_small && mt_number_is_integer(row->kind)) {
        return mt_pack_joints;
    }
    const bool in_order = row != mt_format_row_of(MT_UNORM8X4_BGRA);
    const bool fits_weights = four_small && in_order && mt_number_is_norm(row->kind);
    return semantic == MT_WEIGHTS && fits_weights ? mt_pack_weights : NULL;
}

/* A CPU that runs any of its family's vector kernels runs these. */
static mt_column_kernel *vector_kernel(bool half) {
#if defined(MT_HAVE_AVX2)
    return half ? mt_pack_halves_avx2 : mt_pack_norms_avx2;
#elif defined(MT_HAVE_NEON)
    return half ? mt_pack_halves_neon : mt_pack_norms_neon;
#else
    (void)half;
    return NULL;
#endif
}

/* NULL where only the reference will do. */
static mt_column_kernel *kernel_for(const mt_column *column, mt_kernel kernel) {
    const mt_attribute semantic = column->attribute->semantic;
    const mt_format_row *row = mt_format_row_of(column->attribute->format);
    const mt_number_kind kind = row->kind;
    if (mt_attribute_is_index(semantic) || semantic == MT_WEIGHTS) {
        return kernel == MT_KERNEL_SCALAR ? NULL : skinning_kernel_for(semantic, row);
    }
    const bool half = kind == MT_NUMBER_HALF;
    return kernel != MT_KERNEL_SCALAR && (half || mt_number_is_norm(kind)) ? vector_kernel(half)
                                                                           : NULL;
}

/* A total order. Values matter when one vertex is out of range in several poses. */
static bool comes_first(uint32_t attribute, size_t vertex, double value,
                        const mt_pack_report *other) {
    if (vertex != other->vertex) {
        return vertex < other->vertex;
    }
    if (attribute != other->attribute) {
        return attribute < other->attribute;
    }
    return value < other->value || isnan(other->value);
}

static void note_misfit(mt_pack_report *report, uint32_t attribute, size_t vertex, double value) {
    if (!report->out_of_range || comes_first(attribute, vertex, value, report)) {
        report->out_of_range = true;
        report->attribute = attribute;
        report->vertex = vertex;
        report->value = value;
    }
}

typedef struct block {
    const mt_indexed_mesh *slice;
    size_t first; /* within the slice */
    size_t count;
    size_t first_number; /* within the mesh */
    uint8_t *out;
    size_t stride;
    mt_kernel kernel;
} block;

/* Room for the attributes that a mesh does not store. */
typedef union derived_values {
    float bitangents[3 * BLOCK_VERTICES];
    uint16_t joints[4 * BLOCK_VERTICES];
} derived_values;

static const void *source_of(const block *vertices, mt_attribute semantic, derived_values *room) {
    if (semantic == MT_BITANGENT) {
        derive_bitangents(vertices->slice, vertices->first, vertices->count, room->bitangents);
        return room;
    }
    if (semantic == MT_JOINTS1) {
        mt_second_joints(vertices->slice, vertices->first, vertices->count, room->joints);
        return room;
    }
    const mt_attribute_row *row = mt_attribute_row_of(semantic);
    const size_t first = row->field ? vertices->first : vertices->first_number;
    return (const char *)mt_attribute_values(vertices->slice, semantic) +
           first * mt_attribute_size(row);
}

static bool pack_column(const block *vertices, const mt_vertex_descriptor *layout,
                        mt_column *column, double *error, mt_misfit *misfit) {
    const mt_attribute semantic = column->attribute->semantic;
    if (semantic == MT_WEIGHTS1 || (semantic == MT_WEIGHTS && vertices->slice->extra_starts)) {
        column->codec = mt_codec_of(column->attribute->format);
        return mt_pack_weight_set(vertices->slice, vertices->first, layout, column, error, misfit);
    }
    derived_values room;
    mt_column filled = *column;
    filled.source = source_of(vertices, semantic, &room);
    if (is_plain_copy(filled.attribute)) {
        copy_column(&filled, mt_attribute_size(mt_attribute_row_of(semantic)));
        return true;
    }
    filled.codec = mt_codec_of(filled.attribute->format);
    mt_column_kernel *fast = kernel_for(&filled, vertices->kernel);
    return (fast && fast(&filled, error)) || mt_pack_column_reference(&filled, error, misfit);
}

static void pack_attribute(const block *vertices, const mt_vertex_descriptor *layout,
                           uint32_t index, mt_pack_report *report) {
    const mt_vertex_attribute *attribute = &layout->attributes[index];
    mt_column column = {.attribute = attribute,
                        .width = mt_attribute_row_of(attribute->semantic)->width,
                        .count = vertices->count,
                        .out = vertices->out + attribute->offset,
                        .stride = vertices->stride};
    double error = 0;
    mt_misfit misfit;
    if (pack_column(vertices, layout, &column, &error, &misfit)) {
        report->errors[index] = MT_MAX(report->errors[index], error);
    } else {
        note_misfit(report, index, vertices->first_number + misfit.vertex, misfit.value);
    }
}

void mt_pack_slice(const mt_indexed_mesh *slice, size_t first, const mt_vertex_descriptor *layout,
                   uint32_t buffer, mt_kernel kernel, void *out, mt_pack_report *report) {
    const size_t attribute_count = mt_layout_attribute_count(layout);
    uint32_t members[MT_MAX_ATTRIBUTES];
    size_t member_count = 0;
    size_t padding = layout->strides[buffer];
    for (uint32_t i = 0; i < attribute_count; i++) {
        if (layout->attributes[i].buffer == buffer) {
            members[member_count++] = i;
            padding -= mt_vertex_format_describe(layout->attributes[i].format)->size;
        }
    }

    block vertices = {.slice = slice, .stride = layout->strides[buffer], .kernel = kernel};
    for (; vertices.first < slice->vertex_count; vertices.first += BLOCK_VERTICES) {
        vertices.count = MT_MIN(BLOCK_VERTICES, slice->vertex_count - vertices.first);
        vertices.first_number = first + vertices.first;
        vertices.out = (uint8_t *)out + vertices.first * vertices.stride;
        if (padding > 0) {
            memset(vertices.out, 0, vertices.count * vertices.stride);
        }
        for (size_t i = 0; i < member_count; i++) {
            pack_attribute(&vertices, layout, members[i], report);
        }
    }
}

void mt_pack_range(const mt_indexed_mesh *mesh, size_t first, size_t count,
                   const mt_vertex_descriptor *layout, uint32_t buffer, mt_kernel kernel, void *out,
                   mt_pack_report *report) {
    const uint32_t attributes = mt_attributes_needed(mt_buffer_attributes(layout, buffer));
    const size_t step = mesh->draft ? MT_PEEK_VERTICES : count;
    mt_peek_room room;
    for (size_t done = 0; done < count; done += step) {
        const size_t at = first + done, size = MT_MIN(step, count - done);
        const mt_indexed_mesh slice =
            mesh->draft ? mt_lazy_mesh_peek(mesh->draft, attributes, at, size, &room)
                        : mt_vertex_slice(mesh, at, size);
        mt_pack_slice(&slice, at, layout, buffer, kernel,
                      (uint8_t *)out + done * layout->strides[buffer], report);
    }
}

void mt_pack_report_merge(mt_pack_report *into, const mt_pack_report *from) {
    for (size_t i = 0; i < MT_MAX_ATTRIBUTES; i++) {
        into->errors[i] = MT_MAX(into->errors[i], from->errors[i]);
    }
    if (from->out_of_range) {
        note_misfit(into, from->attribute, from->vertex, from->value);
    }
}
