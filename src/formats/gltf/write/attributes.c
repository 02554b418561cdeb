/* Writes a primitive's positions, and each of its streams. */
#include "base/math/srgb.h"
#include "base/text/text.h"
#include "formats/gltf/write/primitive.h"
#include "formats/gltf/write/quantize.h"

typedef struct attribute_writer {
    mt_gltf_primitive *primitive;
    float *floats; /* of the attribute at hand */
} attribute_writer;

/* Copies the part's share of one of the mesh's arrays, or `blank` for NULL. */
static mt_status gather(attribute_writer *state, const float *values, size_t width, float blank) {
    const uint32_t *vertices = state->primitive->part->vertices;
    const size_t count = mt_count(vertices);
    MT_TRY(mt_resize(state->floats, count * width));
    float *out = state->floats;
    if (values && count == state->primitive->parts->mesh->vertex_count) {
        memcpy(out, values, count * width * sizeof *out);
        return MT_OK;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < width; c++) {
            *out++ = values ? values[vertices[i] * width + c] : blank;
        }
    }
    return MT_OK;
}

static mt_status write_floats(const attribute_writer *state, const char *semantic,
                              mt_attribute meaning, size_t width) {
    mt_gltf_primitive *primitive = state->primitive;
    mt_gltf_elements elements = {.data = state->floats,
                                 .count = mt_count(primitive->part->vertices),
                                 .width = width,
                                 .component = MT_GLTF_FLOAT,
                                 .usage = MT_GLTF_VERTEX_DATA,
                                 .with_bounds = meaning == MT_POSITION};
    /* Draco quantises for itself, but could take a colour past 1. */
    if (!primitive->for_draco || meaning == MT_COLOR) {
        MT_TRY(mt_gltf_quantize_attribute(primitive->writer, meaning, &primitive->plan->grid,
                                          &elements));
    }
    return mt_gltf_set_attribute(primitive, semantic, meaning, &elements);
}

/* One that is unit length already keeps its bits. A line or point may have none to keep. */
static mt_status write_directions(attribute_writer *state, mt_attribute meaning,
                                  const float *values) {
    static const double tolerance = 1e-6;
    const size_t width = meaning == MT_TANGENT ? 4 : 3;
    MT_TRY(gather(state, values, width, 0));
    float *end = state->floats + mt_count(state->floats);
    for (float *value = state->floats; value < end; value += width) {
        const mt_dvec3 direction = mt_dvec3_of_floats(value);
        const double square = mt_dvec3_dot(direction, direction);
        if (!(square > 0 && isfinite(square))) {
            mt_dvec3_to_floats((mt_dvec3){0, 0, 1}, value);
        } else if (fabs(square - 1) > tolerance) {
            mt_dvec3_to_floats(mt_dvec3_scale(direction, 1 / sqrt(square)), value);
        }
        if (width == 4) {
            value[3] = value[3] < 0 ? -1 : 1;
        }
    }
    return write_floats(state, meaning == MT_TANGENT ? "TANGENT" : "NORMAL", meaning, width);
}

static mt_status make_finite(attribute_writer *state, const char *what) {
    if (mt_floats_are_finite(state->floats, mt_count(state->floats))) {
        return MT_OK;
    }
    for (size_t i = 0; i < mt_count(state->floats); i++) {
        state->floats[i] = isfinite(state->floats[i]) ? state->floats[i] : 0;
    }
    return mt_gltf_omit(&state->primitive->writer->lost, "%s that are not finite (written as 0)",
                        what);
}

/* glTF's colours are linear, and from 0 to 1. */
static mt_status convert_colors(attribute_writer *state) {
    const bool is_linear = state->primitive->parts->geometry->linear_colors;
    bool clamped = false;
    for (size_t i = 0; i < mt_count(state->floats); i++) {
        float *value = &state->floats[i];
        if (!(*value >= 0 && *value <= 1)) {
            *value = *value > 1 ? 1 : 0;
            clamped = true;
        } else if (!is_linear && i % 4 != 3) {
            *value = (float)mt_srgb_to_linear(*value);
        }
    }
    return clamped ? mt_gltf_omit(&state->primitive->writer->lost, "colours outside 0 to 1")
                   : MT_OK;
}

/* NULL if the mesh lacks that set. */
static const float *values_of(const mt_indexed_mesh *mesh, mt_attribute meaning, uint32_t set) {
    for (size_t i = 0; i < mesh->array_count; i++) {
        if (mesh->arrays[i].meaning == meaning && mesh->arrays[i].set == set) {
            return mesh->arrays[i].values;
        }
    }
    if (meaning == MT_COLOR) {
        return set == 0 ? mesh->colors : NULL;
    }
    return set == 0 ? mesh->texcoords : set == 1 ? mesh->texcoords1 : NULL;
}

/* Sets of texcoords or colours are numbered without gaps, so one that is missing is left blank. */
static mt_status write_sets(attribute_writer *state, mt_attribute meaning, uint32_t at_least) {
    const mt_gltf_parts *parts = state->primitive->parts;
    const bool *has = state->primitive->part->has;
    uint32_t count = at_least;
    for (size_t row = 0; row < mt_count(has); row++) {
        const mt_vertex_stream *stream = &parts->geometry->streams[row];
        count = has[row] && stream->meaning == meaning ? MT_MAX(count, stream->set + 1) : count;
    }
    const bool is_color = meaning == MT_COLOR;
    const size_t width = is_color ? 4 : 2;
    for (uint32_t set = 0; set < count; set++) {
        MT_TRY(gather(state, values_of(parts->mesh, meaning, set), width, is_color ? 1 : 0));
        MT_TRY(is_color ? convert_colors(state) : make_finite(state, "texcoords"));
        char semantic[32];
        snprintf(semantic, sizeof semantic, "%s_%u", is_color ? "COLOR" : "TEXCOORD", set);
        MT_TRY(
            write_floats(state, semantic, set == 1 && !is_color ? MT_TEXCOORD1 : meaning, width));
    }
    return MT_OK;
}

/* The name of an application's own attribute starts with an underscore. */
static mt_status write_custom(attribute_writer *state, const mt_vertex_array *array) {
    MT_TRY(gather(state, array->values, array->width, 0));
    MT_TRY(make_finite(state, "attributes"));
    char *name = mt_text_escape(array->name, MT_ESCAPE_INVALID);
    char *semantic = name ? mt_text_format("%s%s", name[0] == '_' ? "" : "_", name) : NULL;
    const mt_status status =
        semantic ? write_floats(state, semantic, MT_NO_ATTRIBUTE, array->width) : MT_OUT_OF_MEMORY;
    free(name);
    free(semantic);
    return status;
}

static mt_status write_all(attribute_writer *state, uint32_t uv_sets) {
    const mt_gltf_parts *parts = state->primitive->parts;
    const mt_indexed_mesh *mesh = parts->mesh;
    const bool *has = state->primitive->part->has;
    MT_TRY(gather(state, mesh->positions, 3, 0));
    MT_TRY(write_floats(state, "POSITION", MT_POSITION, 3));
    if (has[MT_STREAM_NORMAL]) {
        MT_TRY(write_directions(state, MT_NORMAL, mesh->normals));
    }
    if (has[MT_STREAM_NORMAL] && has[MT_STREAM_TANGENT]) {
        MT_TRY(write_directions(state, MT_TANGENT, mesh->tangents));
    }
    MT_TRY(write_sets(state, MT_TEXCOORD, uv_sets));
    MT_TRY(write_sets(state, MT_COLOR, 0));
    for (size_t i = 0; i < mesh->array_count; i++) {
        const mt_vertex_array *array = &mesh->arrays[i];
        if (array->meaning == MT_NO_ATTRIBUTE &&
            has[mt_model_find_stream(parts->geometry, MT_NO_ATTRIBUTE, array->set)]) {
            MT_TRY(write_custom(state, array));
        }
    }
    return MT_OK;
}

mt_status mt_gltf_write_attributes(mt_gltf_primitive *primitive, uint32_t uv_sets) {
    attribute_writer state = {.primitive = primitive};
    const mt_status status = write_all(&state, uv_sets);
    mt_release(state.floats);
    return status;
}
