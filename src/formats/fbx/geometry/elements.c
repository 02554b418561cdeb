/* An element's mapping says what has a value: each corner, vertex or polygon, or the whole mesh. If
 * it has an array of indices, that lies between those and the values. */
#include "formats/fbx/geometry/elements.h"

#include "base/text/text.h"
#include "formats/fbx/geometry/sharing.h"

enum { MAX_SETS = 32 };

typedef struct fbx_element_type {
    const char *name, *values, *indices;
    mt_attribute meaning;
    uint32_t width, most_sets;
} fbx_element_type;

enum { NORMALS, UVS, COLORS, TANGENTS, BINORMALS, TYPE_COUNT };

static const fbx_element_type types[TYPE_COUNT] = {
    [NORMALS] = {"LayerElementNormal", "Normals", "NormalsIndex", MT_NORMAL, 3, 1},
    [UVS] = {"LayerElementUV", "UV", "UVIndex", MT_TEXCOORD, 2, MAX_SETS},
    [COLORS] = {"LayerElementColor", "Colors", "ColorIndex", MT_COLOR, 4, MAX_SETS},
    [TANGENTS] = {"LayerElementTangent", "Tangents", "TangentsIndex", MT_NO_ATTRIBUTE, 3, 1},
    [BINORMALS] = {"LayerElementBinormal", "Binormals", "BinormalsIndex", MT_NO_ATTRIBUTE, 3, 1}};

/* The elements of one type that have values, in the order of their numbers. Returns how many. */
static size_t find_sets(const fbx_record *mesh, const fbx_element_type *type,
                        const fbx_record *sets[MAX_SETS + 1]) {
    size_t count = 0;
    FBX_FOR_CHILDREN(record, mesh) {
        if (mt_fbx_is(record, type->name) &&
            mt_fbx_has_values(mt_fbx_child(record, type->values))) {
            size_t at = MT_MIN(count, type->most_sets);
            for (; at > 0 && mt_fbx_number(sets[at - 1], 0, 0) > mt_fbx_number(record, 0, 0);
                 at--) {
                sets[at] = sets[at - 1];
            }
            sets[at] = record;
            count++;
        }
    }
    return count;
}

uint32_t mt_fbx_uv_set_named(const fbx_record *mesh, const char *name) {
    const fbx_record *sets[MAX_SETS + 1];
    const size_t count = find_sets(mesh, &types[UVS], sets);
    for (uint32_t set = 0; set < MT_MIN(count, MAX_SETS); set++) {
        if (strcmp(mt_fbx_child_string(sets[set], "Name"), name) == 0) {
            return set;
        }
    }
    return 0;
}

mt_status mt_fbx_plan_elements(fbx_reader *reader, fbx_mesh *mesh) {
    for (const fbx_element_type *type = types; type < types + TYPE_COUNT; type++) {
        const fbx_record *sets[MAX_SETS + 1];
        const size_t count = find_sets(mesh->object->record, type, sets);
        reader->workers->findings.skips[FBX_SKIPS_SETS] |= type->most_sets > 1 && count > MAX_SETS;
        for (size_t set = 0; set < MT_MIN(count, type->most_sets); set++) {
            MT_TRY(mt_push(mesh->elements, (fbx_element){sets[set], type, {.width = type->width}}));
            const char *name = type->most_sets > 1 ? mt_fbx_child_string(sets[set], "Name") : "";
            MT_TRY(mt_fbx_decode_name(reader, sets[set], name, &name));
            MT_TRY(mt_text_copy(*name ? name : NULL, &mt_last(mesh->elements).stream.name));
        }
    }
    return MT_OK;
}

mt_status mt_fbx_decode_element(fbx_element *element, fbx_worker *worker) {
    mt_vertex_stream *stream = &element->stream;
    const fbx_record *values = mt_fbx_child(element->record, element->type->values);
    MT_TRY(mt_fbx_read_floats(&worker->decoder, values, &stream->values));
    mt_truncate(stream->values, mt_value_count(stream) * stream->width);
    if (!mt_floats_are_finite(stream->values, mt_count(stream->values))) {
        mt_fbx_note_flaw(&worker->findings, FBX_FLAW_ATTRIBUTE_VALUE, values);
        for (size_t i = 0; i < mt_count(stream->values); i++) {
            stream->values[i] = isfinite(stream->values[i]) ? stream->values[i] : 0;
        }
    }
    return mt_fbx_read_indices(
        &worker->decoder, mt_fbx_child(element->record, element->type->indices), &stream->indices);
}

typedef enum mapping { BY_CORNER, BY_POSITION, BY_FACE, ALL_SAME, UNKNOWN_MAPPING } mapping;

static mapping mapping_of(const fbx_element *element, size_t corner_count) {
    const char *name = mt_fbx_child_string(element->record, "MappingInformationType");
    const mt_vertex_stream *stream = &element->stream;
    if (strcmp(name, "ByPolygon") == 0) {
        /* Some old exporters say this when they mean corners. */
        const size_t count = stream->indices ? mt_count(stream->indices) : mt_value_count(stream);
        return count == corner_count ? BY_CORNER : BY_FACE;
    }
    return strcmp(name, "ByPolygonVertex") == 0                              ? BY_CORNER
           : strcmp(name, "ByVertice") == 0 || strcmp(name, "ByVertex") == 0 ? BY_POSITION
           : strcmp(name, "AllSame") == 0                                    ? ALL_SAME
                                                                             : UNKNOWN_MAPPING;
}

/* Replaces the indices as they were stored with one for each corner. */
static mt_status spread(const mt_model *geometry, mapping how, mt_vertex_stream *stream) {
    const size_t corner_count = mt_count(geometry->corner_positions);
    const size_t stored_count = mt_count(stream->indices);
    if (how == BY_CORNER && stored_count >= corner_count) {
        mt_truncate(stream->indices, corner_count);
        return MT_OK;
    }
    uint32_t *indices = NULL;
    MT_TRY(mt_resize(indices, corner_count));
    if (how == BY_POSITION) {
        memcpy(indices, geometry->corner_positions, corner_count * sizeof *indices);
    }
    for (uint32_t corner = 0; how == BY_CORNER && corner < corner_count; corner++) {
        indices[corner] = corner;
    }
    for (uint32_t face = 0; how >= BY_FACE && face < mt_face_count(geometry); face++) {
        for (size_t i = geometry->face_starts[face]; i < geometry->face_starts[face + 1]; i++) {
            indices[i] = how == BY_FACE ? face : 0;
        }
    }
    for (size_t corner = 0; stored_count > 0 && how != ALL_SAME && corner < corner_count;
         corner++) {
        indices[corner] =
            indices[corner] < stored_count ? stream->indices[indices[corner]] : INT32_MAX;
    }
    mt_release(stream->indices);
    stream->indices = indices;
    return MT_OK;
}

/* Returns false if some index was out of range. -1 is the file's own way to give no value. */
static bool clear_bad_indices(mt_vertex_stream *stream) {
    const uint32_t value_count = (uint32_t)mt_value_count(stream);
    uint32_t *indices = stream->indices;
    int any_bad = 0;
    for (size_t i = 0, count = mt_count(indices); i < count; i++) {
        any_bad |= (indices[i] >= value_count) & (indices[i] != MT_NONE);
        indices[i] = indices[i] < value_count ? indices[i] : MT_NONE;
    }
    return !any_bad;
}

mt_status mt_fbx_map_element(const mt_model *geometry, fbx_element *element, fbx_worker *worker) {
    mt_vertex_stream *stream = &element->stream;
    const size_t corner_count = mt_count(geometry->corner_positions);
    const mapping how = mapping_of(element, corner_count);
    if (mt_value_count(stream) == 0 || corner_count == 0 || how == UNKNOWN_MAPPING) {
        if (mt_value_count(stream) > 0 && how == UNKNOWN_MAPPING) {
            mt_fbx_note_flaw(&worker->findings, FBX_FLAW_MAPPING, element->record);
        }
        mt_release(stream->indices);
        return MT_OK;
    }
    MT_TRY(mt_fbx_spend(&worker->decoder, corner_count * sizeof *stream->indices));
    MT_TRY(spread(geometry, how, stream));
    if (!clear_bad_indices(stream)) {
        mt_fbx_note_flaw(&worker->findings, FBX_FLAW_ATTRIBUTE_INDEX, element->record);
    }
    const bool repeats =
        how == BY_FACE || (how == BY_CORNER && mt_value_count(stream) >= corner_count);
    return repeats ? mt_fbx_share_values(geometry, stream) : MT_OK;
}

static mt_dvec3 vector_at(const mt_vertex_stream *stream, size_t corner) {
    return stream && stream->indices && stream->indices[corner] != MT_NONE
               ? mt_dvec3_of_floats(stream->values + (size_t)stream->indices[corner] * 3)
               : (mt_dvec3){0};
}

/* A tangent's fourth number says on which side its binormal lies. If a corner has no tangent, the
 * mesh gets none, and they can then be generated for all of it alike. */
static mt_status install_tangents(mt_model *geometry, const mt_vertex_stream *tangents,
                                  const mt_vertex_stream *binormals) {
    mt_vertex_stream *stream = &geometry->streams[MT_STREAM_TANGENT];
    const size_t count = mt_count(geometry->corner_positions);
    MT_TRY(mt_resize(stream->values, 4 * count));
    MT_TRY(mt_resize(stream->indices, count));
    for (uint32_t corner = 0; corner < count; corner++) {
        const mt_dvec3 normal = vector_at(&geometry->streams[MT_STREAM_NORMAL], corner);
        const mt_dvec3 tangent = mt_dvec3_unit(vector_at(tangents, corner));
        if (mt_dvec3_is_zero(tangent)) {
            mt_stream_clear(stream);
            return MT_OK;
        }
        float *value = stream->values + (size_t)corner * 4;
        mt_dvec3_to_floats(tangent, value);
        value[3] = mt_dvec3_dot(mt_dvec3_cross(normal, tangent), vector_at(binormals, corner)) < 0
                       ? -1
                       : 1;
        stream->indices[corner] = corner;
    }
    return mt_fbx_share_values(geometry, stream);
}

mt_status mt_fbx_install_elements(fbx_mesh *mesh) {
    mt_model *geometry = mesh->geometry;
    const mt_vertex_stream *found[TYPE_COUNT] = {0};
    uint32_t sets[TYPE_COUNT] = {0};
    for (size_t i = 0; i < mt_count(mesh->elements); i++) {
        fbx_element *element = &mesh->elements[i];
        if (!element->stream.indices) {
            continue;
        }
        found[element->type - types] = &element->stream;
        if (element->type->meaning != MT_NO_ATTRIBUTE) {
            uint32_t row;
            element->stream.meaning = element->type->meaning;
            element->stream.set = sets[element->type - types]++;
            MT_TRY(
                mt_model_add_stream(geometry, element->stream.meaning, element->stream.set, &row));
            geometry->streams[row] = element->stream;
            element->stream = (mt_vertex_stream){0};
        }
    }
    return found[NORMALS] && found[TANGENTS]
               ? install_tangents(geometry, found[TANGENTS], found[BINORMALS])
               : MT_OK;
}

void mt_fbx_elements_free(fbx_element *elements) {
    for (size_t i = 0; i < mt_count(elements); i++) {
        free(elements[i].stream.name);
        mt_release(elements[i].stream.values);
        mt_release(elements[i].stream.indices);
    }
    mt_release(elements);
}
