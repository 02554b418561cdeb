/* Checking that a layout makes sense, and that a graphics API accepts it. */
#include "buffers/layout/layout.h"

#include "base/array.h"
#include "buffers/layout/vertex_format.h"

/* What every device of an API allows. */
typedef struct target_rules {
    const char *name;
    uint32_t max_buffers;
    uint32_t max_attributes;
    uint32_t max_stride;
    uint32_t stride_multiple;
} target_rules;

/* From MTLVertexBufferLayoutDescriptor, WebGPU's default limits, Vulkan's "Required Limits" and
 * d3d12.h, whose 32 slots and elements are more than a layout holds. */
static const target_rules targets[] = {
    [MT_TARGET_METAL] = {"Metal", 31, 31, MT_MAX_STRIDE, 4},
    [MT_TARGET_WEBGPU] = {"WebGPU", 8, 16, 2048, 4},
    [MT_TARGET_VULKAN] = {"Vulkan", 16, 16, 2048, 1},
    [MT_TARGET_D3D12] = {"Direct3D 12", 32, 32, 2048, 1},
};

/* Of the attribute's address, and so of both its offset and its stride. */
static uint32_t alignment_on(mt_target target, const mt_format_row *row) {
    switch (target) {
    case MT_TARGET_METAL:
        return 4;
    case MT_TARGET_VULKAN:
        return mt_format_unit(row);
    default:
        return MT_MIN(4, row->info.size);
    }
}

/* Why the attribute cannot be stored in its format, or NULL. */
static const char *format_objection(const mt_vertex_attribute *attribute, mt_number_kind kind) {
    const mt_attribute semantic = mt_meaning_of(attribute->semantic);
    const bool integer = mt_number_is_integer(kind);
    const bool biasable = !integer && !mt_number_is_signed(kind);
    if (attribute->bias && (mt_attribute_is_index(semantic) || semantic == MT_WEIGHTS)) {
        return "it is never negative, so +bias does not apply";
    }
    if (attribute->bias && !biasable) {
        return "+bias is only for unorm and ufloat formats";
    }
    if (mt_attribute_is_direction(semantic) && !mt_number_is_signed(kind) && !attribute->bias) {
        return biasable ? "it is signed; use a signed format, or add +bias to store 0.5 x + 0.5"
                        : "it is signed; use a signed format, or a unorm one with +bias";
    }
    if (mt_attribute_is_index(semantic) && mt_number_is_norm(kind)) {
        return "it holds whole numbers; use a uint format";
    }
    if (semantic == MT_WEIGHTS && integer) {
        return "it holds fractions; use a unorm or float format";
    }
    return NULL;
}

static uint64_t end_of(const mt_vertex_attribute *attribute) {
    return (uint64_t)attribute->offset + mt_vertex_format_describe(attribute->format)->size;
}

/* The attributes before this one have passed. */
static mt_status check_attribute(const mt_vertex_descriptor *layout, size_t index,
                                 const mt_context *context) {
    const mt_vertex_attribute *attribute = &layout->attributes[index];
    const char *name = mt_attribute_name(attribute->semantic);
    const mt_format_row *row = mt_format_row_of(attribute->format);
    if (!name || !row) {
        return mt_fail(context, MT_E_BAD_LAYOUT, MT_NOWHERE,
                       "attribute %zu has an unknown semantic or format", index);
    }
    if (attribute->buffer >= mt_layout_buffer_count(layout)) {
        return mt_fail(context, MT_E_BAD_LAYOUT, MT_NOWHERE,
                       "%s is in buffer %u, which has no stride", name, attribute->buffer);
    }
    const char *objection = format_objection(attribute, row->kind);
    if (objection) {
        return mt_fail(context, MT_E_BAD_LAYOUT, MT_NOWHERE, "%s cannot be %s%s: %s", name,
                       row->info.name, attribute->bias ? "+bias" : "", objection);
    }
    if (end_of(attribute) > layout->strides[attribute->buffer]) {
        return mt_fail(context, MT_E_BAD_LAYOUT, MT_NOWHERE,
                       "buffer %u: the stride of %u is too short for %s, %u bytes at offset %u",
                       attribute->buffer, layout->strides[attribute->buffer], name, row->info.size,
                       attribute->offset);
    }
    for (const mt_vertex_attribute *other = layout->attributes; other < attribute; other++) {
        if (other->buffer == attribute->buffer && other->offset < end_of(attribute) &&
            attribute->offset < end_of(other)) {
            return mt_fail(context, MT_E_BAD_LAYOUT, MT_NOWHERE,
                           "buffer %u: %s at offset %u overlaps %s, in bytes %u to %u",
                           attribute->buffer, name, attribute->offset,
                           mt_attribute_name(other->semantic), other->offset,
                           (uint32_t)end_of(other) - 1);
        }
    }
    return MT_OK;
}

static mt_status check_layout(const mt_vertex_descriptor *layout, const mt_context *context) {
    const size_t attribute_count = mt_layout_attribute_count(layout);
    if (attribute_count == 0) {
        return mt_fail(context, MT_E_BAD_LAYOUT, MT_NOWHERE, "the layout has no attributes");
    }
    for (size_t i = 0; i < attribute_count; i++) {
        MT_TRY(check_attribute(layout, i, context));
    }
    for (uint32_t buffer = 0; buffer < mt_layout_buffer_count(layout); buffer++) {
        if (mt_buffer_attributes(layout, buffer) == 0) {
            return mt_fail(context, MT_E_BAD_LAYOUT, MT_NOWHERE, "buffer %u has no attributes",
                           buffer);
        }
        if (layout->strides[buffer] > MT_MAX_STRIDE) {
            return mt_fail(context, MT_E_BAD_LAYOUT, MT_NOWHERE,
                           "buffer %u: the stride of %u is over the limit of %d", buffer,
                           layout->strides[buffer], MT_MAX_STRIDE);
        }
    }
    return MT_OK;
}

/* A format that every target has, and that holds all that this one does. */
static mt_vertex_format portable_stand_in(mt_vertex_format format) {
    if (format < MT_UNORM10_10_10_2) {
        return format + 1; /* only the x3 ones are missing, and x4 follows each */
    }
    return format == MT_SNORM10_10_10_2 ? MT_SNORM16X4 : MT_FLOAT16X4;
}

static mt_status check_attribute_on(mt_target target, const mt_vertex_attribute *attribute,
                                    uint32_t stride, const mt_context *context) {
    const target_rules *rules = &targets[target];
    const mt_format_row *row = mt_format_row_of(attribute->format);
    const char *name = mt_attribute_name(attribute->semantic);
    if (!mt_vertex_format_on_target(attribute->format, target)) {
        return mt_fail(context, MT_E_NOT_ON_TARGET, MT_NOWHERE,
                       "%s: %s does not guarantee the format %s; try %s", name, rules->name,
                       row->info.name,
                       mt_vertex_format_describe(portable_stand_in(attribute->format))->name);
    }
    const uint32_t alignment = alignment_on(target, row);
    if (attribute->offset % alignment != 0) {
        return mt_fail(context, MT_E_NOT_ON_TARGET, MT_NOWHERE,
                       "%s: %s needs the offset of a %s to be a multiple of %u, not %u", name,
                       rules->name, row->info.name, alignment, attribute->offset);
    }
    const uint32_t multiple = MT_MAX(alignment, rules->stride_multiple);
    if (stride % multiple != 0 || stride > rules->max_stride) {
        return mt_fail(context, MT_E_NOT_ON_TARGET, MT_NOWHERE,
                       "buffer %u: %s needs its stride to be a multiple of %u up to %u, not %u",
                       attribute->buffer, rules->name, multiple, rules->max_stride, stride);
    }
    return MT_OK;
}

static mt_status check_layout_on(mt_target target, const mt_vertex_descriptor *layout,
                                 const mt_context *context) {
    const target_rules *rules = &targets[target];
    const size_t buffer_count = mt_layout_buffer_count(layout);
    const size_t attribute_count = mt_layout_attribute_count(layout);
    if (buffer_count > rules->max_buffers || attribute_count > rules->max_attributes) {
        return mt_fail(context, MT_E_NOT_ON_TARGET, MT_NOWHERE,
                       "%s guarantees %u buffers and %u attributes, and the layout has %zu and %zu",
                       rules->name, rules->max_buffers, rules->max_attributes, buffer_count,
                       attribute_count);
    }
    for (size_t i = 0; i < attribute_count; i++) {
        const mt_vertex_attribute *attribute = &layout->attributes[i];
        MT_TRY(check_attribute_on(target, attribute, layout->strides[attribute->buffer], context));
    }
    return MT_OK;
}

mt_status mt_layout_validate(const mt_vertex_descriptor *layout, mt_target target,
                             const mt_context *context) {
    if ((unsigned)target >= MT_LENGTH(targets)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "unknown target %u", target);
    }
    MT_TRY(check_layout(layout, context));
    return target == MT_TARGET_ANY ? MT_OK : check_layout_on(target, layout, context);
}
