/* Adding a buffer to a layout, from the names of its attributes and formats. */
#include "buffers/layout/layout.h"

#include "base/array.h"
#include "buffers/layout/vertex_format.h"

#include <meshtool/text.h>

static mt_status find_attribute(const mt_buffer_builder *builder, const char *name,
                                mt_attribute *semantic) {
    mt_suggestion nearest = {.wanted = name};
    for (*semantic = MT_POSITION; mt_attribute_name(*semantic); (*semantic)++) {
        if (strcmp(name, mt_attribute_name(*semantic)) == 0) {
            return MT_OK;
        }
        mt_suggestion_offer(&nearest, mt_attribute_name(*semantic));
    }
    /* By spelling alone, the commonest other name would be taken for "color". */
    const char *meant = strcasecmp(name, "uv") == 0 ? "texcoord" : nearest.best;
    return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                   "%s: unknown attribute '%s'; did you mean '%s'?", builder->label, name, meant);
}

static mt_status find_format(const mt_buffer_builder *builder, const char *name,
                             mt_vertex_format *format) {
    *format = mt_vertex_format_named(name);
    if (*format != MT_NO_FORMAT) {
        return MT_OK;
    }
    mt_suggestion nearest = {.wanted = name};
    for (mt_vertex_format known = MT_UINT8; mt_format_row_of(known); known++) {
        mt_suggestion_offer(&nearest, mt_format_row_of(known)->info.name);
        mt_suggestion_offer(&nearest, mt_format_row_of(known)->info.alias);
    }
    return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                   "%s: unknown format '%s'; did you mean '%s'? (`meshtool formats` lists them)",
                   builder->label, name, nearest.best);
}

/* The first multiple of 4 past every attribute that the buffer has so far. */
static uint32_t next_offset(const mt_vertex_descriptor *layout, size_t buffer) {
    uint32_t end = 0;
    const size_t count = mt_layout_attribute_count(layout);
    for (size_t i = 0; i < count; i++) {
        const mt_vertex_attribute *attribute = &layout->attributes[i];
        const mt_vertex_format_info *format = mt_vertex_format_describe(attribute->format);
        if (attribute->buffer == buffer && format) {
            end = MT_MAX(end, attribute->offset + format->size);
        }
    }
    return (end + 3) / 4 * 4;
}

mt_status mt_buffer_builder_add(const mt_buffer_builder *builder, const char *name,
                                const char *format, uint32_t offset, bool bias) {
    mt_vertex_descriptor *layout = builder->layout;
    const size_t count = mt_layout_attribute_count(layout);
    const uint32_t buffer = (uint32_t)mt_layout_buffer_count(layout);
    if (count == MT_MAX_ATTRIBUTES || buffer == MT_MAX_BUFFERS) {
        return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                       "%s: a layout holds at most %d attributes and %d buffers", builder->label,
                       MT_MAX_ATTRIBUTES, MT_MAX_BUFFERS);
    }
    mt_vertex_attribute attribute = {.buffer = buffer, .bias = bias};
    MT_TRY(find_attribute(builder, name, &attribute.semantic));
    attribute.format = mt_natural_format(attribute.semantic);
    if (format) {
        MT_TRY(find_format(builder, format, &attribute.format));
    }
    attribute.offset = offset == MT_NONE ? next_offset(layout, buffer) : offset;
    layout->attributes[count] = attribute;
    return MT_OK;
}

mt_status mt_buffer_builder_set_default(const mt_buffer_builder *builder, const float *numbers,
                                        size_t count) {
    mt_vertex_descriptor *layout = builder->layout;
    const mt_attribute semantic =
        layout->attributes[mt_layout_attribute_count(layout) - 1].semantic;
    const mt_attribute_row *row = mt_attribute_row_of(semantic);
    if (count > row->width) {
        return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                       "%s: a default for %s has at most %u numbers", builder->label, row->name,
                       row->width);
    }
    if (count > 0 || !(layout->defaulted & MT_BIT(semantic))) {
        mt_layout_use_usual_default(layout, semantic);
    }
    memcpy(layout->defaults[semantic], numbers, count * sizeof *numbers);
    return MT_OK;
}

mt_status mt_buffer_builder_finish(const mt_buffer_builder *builder, uint32_t stride) {
    const size_t buffer = mt_layout_buffer_count(builder->layout);
    const uint32_t tightest = next_offset(builder->layout, buffer);
    if (tightest == 0) {
        return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                       "%s: a buffer needs at least one attribute", builder->label);
    }
    if (stride == 0) {
        return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                       "%s: a stride of 0 is too short", builder->label);
    }
    builder->layout->strides[buffer] = stride == MT_NONE ? tightest : stride;
    return MT_OK;
}
