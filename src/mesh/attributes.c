/* The names of attributes, and which ones a model has. */
#include "mesh/model.h"

const char *mt_attribute_name(mt_attribute attribute) {
    static const char *const names[] = {
        [MT_POSITION] = "position", [MT_NORMAL] = "normal",
        [MT_TANGENT] = "tangent",   [MT_BITANGENT] = "bitangent",
        [MT_TEXCOORD] = "texcoord", [MT_TEXCOORD1] = "texcoord1",
        [MT_COLOR] = "color",       [MT_JOINTS] = "joints",
        [MT_WEIGHTS] = "weights",   [MT_SOURCE_INDEX] = "source_index",
    };
    return (size_t)attribute < MT_LENGTH(names) ? names[attribute] : NULL;
}

uint32_t mt_model_attributes(const mt_model *model) {
    const mt_corner_attribute *corners = model->attributes;
    return MT_BIT(MT_POSITION) | (corners[MT_CORNER_NORMAL].indices ? MT_BIT(MT_NORMAL) : 0) |
           (corners[MT_CORNER_TANGENT].indices ? MT_BIT(MT_TANGENT) : 0) |
           (corners[MT_CORNER_TEXCOORD].indices ? MT_BIT(MT_TEXCOORD) : 0) |
           (corners[MT_CORNER_TEXCOORD1].indices ? MT_BIT(MT_TEXCOORD1) : 0) |
           (model->colors ? MT_BIT(MT_COLOR) : 0) |
           (model->influences ? MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS) : 0);
}
