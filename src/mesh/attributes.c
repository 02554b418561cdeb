/* The table of attributes. Layouts, packing, .meshbin files and mt_diff all work from it. */
#include "mesh/attributes.h"

#include "mesh/model.h"

#define FIELD(name) offsetof(mt_indexed_mesh, name)

static const mt_attribute_row rows[MT_ATTRIBUTE_LIMIT] = {
    [MT_POSITION] = {"position", MT_POSITION, 0, 3, FIELD(positions)},
    [MT_NORMAL] = {"normal", MT_NORMAL, 0, 3, FIELD(normals)},
    [MT_TANGENT] = {"tangent", MT_TANGENT, 0, 4, FIELD(tangents)},
    [MT_BITANGENT] = {"bitangent", MT_BITANGENT, 0, 3, 0},
    [MT_TEXCOORD] = {"texcoord", MT_TEXCOORD, 0, 2, FIELD(texcoords)},
    [MT_TEXCOORD1] = {"texcoord1", MT_TEXCOORD, 1, 2, FIELD(texcoords1)},
    [MT_COLOR] = {"color", MT_COLOR, 0, 4, FIELD(colors)},
    [MT_JOINTS] = {"joints", MT_JOINTS, 0, 4, FIELD(joints)},
    [MT_WEIGHTS] = {"weights", MT_WEIGHTS, 0, 4, FIELD(weights)},
    [MT_SOURCE_INDEX] = {"source_index", MT_SOURCE_INDEX, 0, 1, FIELD(source_indices)},
    [MT_JOINTS1] = {"joints1", MT_JOINTS, 1, 4, 0},
    [MT_WEIGHTS1] = {"weights1", MT_WEIGHTS, 1, 4, 0},
    [MT_TEXCOORD2] = {"texcoord2", MT_TEXCOORD, 2, 2, 0},
    [MT_COLOR1] = {"color1", MT_COLOR, 1, 4, 0},
};

const mt_attribute_row *mt_attribute_row_of(mt_attribute attribute) {
    return (size_t)attribute < MT_LENGTH(rows) && rows[attribute].name ? &rows[attribute] : NULL;
}

const char *mt_attribute_name(mt_attribute attribute) {
    return mt_attribute_row_of(attribute) ? rows[attribute].name : NULL;
}

mt_attribute mt_attribute_of_set(mt_attribute meaning, uint32_t set) {
    for (mt_attribute attribute = MT_POSITION; mt_attribute_row_of(attribute); attribute++) {
        if (rows[attribute].meaning == meaning && rows[attribute].set == set) {
            return attribute;
        }
    }
    return MT_NO_ATTRIBUTE;
}

uint32_t mt_stream_of_attribute(const mt_model *model, mt_attribute attribute) {
    return mt_model_find_stream(model, rows[attribute].meaning, rows[attribute].set);
}

uint32_t mt_model_attributes(const mt_model *model) {
    uint32_t set = MT_BIT(MT_POSITION);
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        const mt_vertex_stream *stream = &model->streams[row];
        if (mt_stream_is_filled(stream)) {
            set |= MT_BIT(mt_attribute_of_set(stream->meaning, stream->set));
        }
    }
    if (model->weights.starts) {
        set |= MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS);
    }
    return set & ~MT_BIT(MT_NO_ATTRIBUTE);
}

const void *mt_attribute_values(const mt_indexed_mesh *mesh, mt_attribute attribute) {
    const mt_attribute_row *row = &rows[attribute];
    const void *values = NULL;
    if (row->field) {
        memcpy(&values, (const char *)mesh + row->field, sizeof values);
        return values;
    }
    for (size_t i = 0; i < mesh->array_count; i++) {
        const mt_vertex_array *array = &mesh->arrays[i];
        if (array->meaning == row->meaning && array->set == row->set &&
            array->width == row->width) {
            values = array->values;
        }
    }
    return values;
}

mt_indexed_mesh mt_vertex_slice(const mt_indexed_mesh *mesh, size_t first, size_t count) {
    mt_indexed_mesh slice = {
        .vertex_count = count,
        .extra_starts = mesh->extra_starts ? mesh->extra_starts + first : NULL,
        .extra_joints = mesh->extra_joints,
        .extra_weights = mesh->extra_weights,
        .arrays = mesh->arrays,
        .array_count = mesh->array_count,
    };
#pragma GCC unroll 32 /* so that the table folds away: packing takes a slice for each block */
    for (size_t attribute = 0; attribute < MT_LENGTH(rows); attribute++) {
        const char *values = NULL;
        if (rows[attribute].field) {
            memcpy(&values, (const char *)mesh + rows[attribute].field, sizeof values);
        }
        if (values) {
            values += first * mt_attribute_size(&rows[attribute]);
            memcpy((char *)&slice + rows[attribute].field, &values, sizeof values);
        }
    }
    return slice;
}
