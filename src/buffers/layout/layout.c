/* Default layouts, and what a layout holds. */
#include "buffers/layout/layout.h"

#include "base/array.h"

mt_vertex_format mt_natural_format(mt_attribute semantic) {
    const mt_attribute_row *row = mt_attribute_row_of(semantic);
    const mt_vertex_format single = row->meaning == MT_JOINTS         ? MT_UINT16
                                    : row->meaning == MT_SOURCE_INDEX ? MT_UINT32
                                                                      : MT_FLOAT32;
    return single + row->width - 1;
}

void mt_layout_use_usual_default(mt_vertex_descriptor *layout, mt_attribute semantic) {
    const bool is_frame = semantic == MT_TANGENT || semantic == MT_BITANGENT;
    const float blank = mt_meaning_of(semantic) == MT_COLOR ? 1 : 0;
    const float value[4] = {is_frame ? 1 : blank, blank, blank, is_frame ? 1 : blank};
    layout->defaulted |= MT_BIT(semantic);
    memcpy(layout->defaults[is_frame ? MT_TANGENT : semantic], value, sizeof value);
}

size_t mt_layout_attribute_count(const mt_vertex_descriptor *layout) {
    size_t count = 0;
    while (count < MT_MAX_ATTRIBUTES && layout->attributes[count].semantic != MT_NO_ATTRIBUTE) {
        count++;
    }
    return count;
}

size_t mt_layout_buffer_count(const mt_vertex_descriptor *layout) {
    size_t count = 0;
    while (count < MT_MAX_BUFFERS && layout->strides[count] != 0) {
        count++;
    }
    return count;
}

uint32_t mt_buffer_attributes(const mt_vertex_descriptor *layout, uint32_t buffer) {
    uint32_t set = 0;
    const size_t count = mt_layout_attribute_count(layout);
    for (size_t i = 0; i < count; i++) {
        const mt_vertex_attribute *attribute = &layout->attributes[i];
        if (attribute->buffer == buffer && mt_attribute_row_of(attribute->semantic)) {
            set |= MT_BIT(attribute->semantic);
        }
    }
    return set;
}

uint32_t mt_layout_attributes(const mt_vertex_descriptor *layout) {
    uint32_t set = MT_BIT(MT_POSITION);
    const size_t count = mt_layout_buffer_count(layout);
    for (uint32_t buffer = 0; buffer < count; buffer++) {
        set |= mt_buffer_attributes(layout, buffer);
    }
    if (set & MT_BIT(MT_BITANGENT)) {
        set |= MT_BIT(MT_NORMAL) | MT_BIT(MT_TANGENT);
    }
    return set;
}

void mt_layout_default(uint32_t attributes, bool planar, mt_vertex_descriptor *layout) {
    static const mt_attribute usual[] = {MT_POSITION, MT_NORMAL, MT_TEXCOORD, MT_COLOR};
    *layout = (mt_vertex_descriptor){0};
    uint32_t count = 0;
    for (size_t i = 0; i < MT_LENGTH(usual); i++) {
        if (attributes & MT_BIT(usual[i])) {
            const mt_vertex_format format = mt_natural_format(usual[i]);
            const uint32_t buffer = planar ? count : 0;
            layout->attributes[count++] =
                (mt_vertex_attribute){usual[i], format, buffer, layout->strides[buffer], false};
            layout->strides[buffer] += mt_vertex_format_describe(format)->size;
        }
    }
}
