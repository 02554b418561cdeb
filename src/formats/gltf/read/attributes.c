/* Reads a primitive's positions, and its other attributes into streams. */
#include "base/text/text.h"
#include "formats/gltf/read/vertices.h"

#include <stdio.h>

/* What an attribute's name says of it. */
typedef struct semantic_row {
    const char *name; /* a closing '_' is followed by the set's number */
    mt_attribute meaning;
    uint32_t width;
    uint32_t other_width; /* that files also have */
} semantic_row;

static const semantic_row semantics[] = {
    {"TEXCOORD_", MT_TEXCOORD, 2, 3},
    {"NORMAL", MT_NORMAL, 3, 4},
    {"TANGENT", MT_TANGENT, 4, 4},
    {"COLOR_", MT_COLOR, 4, 3},
};

static const semantic_row *find_semantic(const char *semantic, uint32_t *set) {
    for (size_t i = 0; i < MT_LENGTH(semantics); i++) {
        const char *name = semantics[i].name;
        const size_t length = strlen(name);
        if (!mt_starts_with(semantic, name)) {
            continue;
        }
        *set = (uint32_t)strtoull(semantic + length, NULL, 10) % MT_MAX_SCENE_STREAMS;
        char number[16] = "";
        if (name[length - 1] == '_') {
            snprintf(number, sizeof number, "%u", *set);
        }
        return strcmp(semantic + length, number) == 0 ? &semantics[i] : NULL;
    }
    return NULL;
}

static mt_status read_positions(mt_gltf_reader *reader, mt_gltf_vertices *vertices) {
    mt_model *geometry = vertices->geometry;
    const size_t first = mt_count(geometry->positions);
    if (vertices->range.count > MT_MAX_ELEMENTS - first) {
        return mt_gltf_fail(vertices->primitive, MT_E_TOO_LARGE, "the mesh has too many vertices");
    }
    vertices->first_position = (uint32_t)first;
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_open_attribute(vertices, "POSITION", 3, 3, &accessor));
    MT_TRY(mt_gltf_read_floats(&accessor, vertices->range, &reader->floats, NULL));
    MT_TRY(mt_resize(geometry->positions, first + vertices->range.count));
    for (size_t i = 0; i < vertices->range.count; i++) {
        geometry->positions[first + i] = mt_dvec3_of_floats(reader->floats + 3 * i);
    }
    return MT_OK;
}

/* Appends the reader's `floats`, whose elements may be narrower or wider than the stream's. */
static mt_status append_values(const mt_gltf_reader *reader, size_t width,
                               mt_vertex_stream *stream) {
    if (width == stream->width) {
        return mt_append_all(stream->values, reader->floats);
    }
    const size_t first = mt_value_count(stream), count = mt_count(reader->floats) / width;
    MT_TRY(mt_stream_pad_values(stream, first + count));
    for (size_t i = 0; i < count; i++) {
        memcpy(stream->values + (first + i) * stream->width, reader->floats + i * width,
               MT_MIN(width, stream->width) * sizeof(float));
    }
    return MT_OK;
}

static mt_status read_stream(mt_gltf_reader *reader, mt_gltf_vertices *vertices,
                             const mt_gltf_accessor *accessor, const mt_vertex_stream *like) {
    MT_TRY(
        mt_gltf_read_floats(accessor, vertices->range, &reader->floats, &reader->flaws.non_finite));
    for (size_t i = 3; like->meaning == MT_TANGENT && i < mt_count(reader->floats); i += 4) {
        reader->floats[i] = reader->floats[i] < 0 ? -1 : 1;
    }
    uint32_t row;
    MT_TRY(mt_model_add_stream_like(vertices->geometry, like, &row));
    mt_vertex_stream *stream = &vertices->geometry->streams[row];
    if (row >= MT_MAX_SCENE_STREAMS) {
        free(mt_pop(vertices->geometry->streams).name);
        return mt_gltf_fail(vertices->primitive, MT_E_TOO_LARGE,
                            "the mesh has more than %d kinds of attribute", MT_MAX_SCENE_STREAMS);
    }
    MT_TRY(stream->per_position ? mt_stream_pad_values(stream, vertices->first_position) : MT_OK);
    vertices->first_value[row] = (uint32_t)mt_value_count(stream);
    return append_values(reader, accessor->width, stream);
}

static mt_status read_known(mt_gltf_reader *reader, mt_gltf_vertices *vertices,
                            const char *semantic, const semantic_row *kind, uint32_t set) {
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_open_attribute(vertices, semantic, kind->width, kind->other_width, &accessor));
    if (accessor.width > kind->width) {
        mt_gltf_repair(mt_gltf_attribute(vertices, semantic), MT_GLTF_EXTRA_COMPONENT,
                       "has %zu components, and the first %u are read", accessor.width,
                       kind->width);
    }
    const bool small = accessor.component == MT_GLTF_UINT8 || accessor.component == MT_GLTF_UINT16;
    if (kind->meaning == MT_COLOR && small && !accessor.normalized) {
        mt_gltf_repair(accessor.value, MT_GLTF_UNNORMALIZED_COLOR,
                       "holds colours as integers, so it is read as normalized");
        accessor.normalized = true;
    }
    const mt_vertex_stream like = mt_empty_stream(kind->meaning, set);
    return read_stream(reader, vertices, &accessor, &like);
}

/* A float holds every integer of up to 16 bits, which is all that glTF allows here. */
static mt_status read_custom(mt_gltf_reader *reader, mt_gltf_vertices *vertices,
                             const char *semantic, size_t width) {
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_open_attribute(vertices, semantic, width, width, &accessor));
    const mt_vertex_stream like = {.meaning = MT_NO_ATTRIBUTE,
                                   .width = (uint32_t)width,
                                   .per_position = true,
                                   .name = (char *)semantic};
    return read_stream(reader, vertices, &accessor, &like);
}

static bool is_read_elsewhere(const char *semantic) {
    return strcmp(semantic, "POSITION") == 0 || mt_starts_with(semantic, "JOINTS_") ||
           mt_starts_with(semantic, "WEIGHTS_");
}

static mt_status read_attribute(mt_gltf_reader *reader, mt_gltf_vertices *vertices,
                                const char *semantic) {
    const mt_gltf_value reference = mt_gltf_attribute(vertices, semantic);
    if (!reference.json || is_read_elsewhere(semantic)) {
        return MT_OK;
    }
    uint32_t set;
    const semantic_row *kind = find_semantic(semantic, &set);
    /* The specification has tangents without normals ignored. */
    if (kind && kind->meaning == MT_TANGENT && !mt_gltf_attribute(vertices, "NORMAL").json) {
        return MT_OK;
    }
    if (kind && set <= (kind->meaning == MT_TEXCOORD)) {
        return read_known(reader, vertices, semantic, kind, set);
    }
    const size_t width = mt_gltf_accessor_width(reference);
    if (!kind && (semantic[0] != '_' || width == 0)) {
        return mt_gltf_omit(&reader->document.ignored, "attribute %s", semantic);
    }
    const char *outer = mt_gltf_begin_optional(&reader->document, "the attribute");
    const mt_status status = kind ? read_known(reader, vertices, semantic, kind, set)
                                  : read_custom(reader, vertices, semantic, width);
    return mt_gltf_end_optional(&reader->document, outer, status, NULL);
}

mt_status mt_gltf_read_attributes(mt_gltf_reader *reader, mt_gltf_vertices *vertices) {
    mt_model *geometry = vertices->geometry;
    memset(vertices->first_value, 0xFF, sizeof vertices->first_value);
    MT_TRY(read_positions(reader, vertices));
    const mt_json_node *attributes = mt_gltf_get(vertices->primitive, "attributes").json;
    for (size_t i = 0; i < mt_json_member_count(attributes); i++) {
        MT_TRY(read_attribute(reader, vertices, attributes->children[i].key));
    }
    /* Once one primitive has colours, say, the others are white. */
    for (size_t row = 0; row < mt_count(geometry->streams); row++) {
        mt_vertex_stream *stream = &geometry->streams[row];
        if (stream->per_position && stream->values) {
            MT_TRY(mt_stream_pad_values(stream, mt_count(geometry->positions)));
        }
    }
    return reader->document.status;
}
