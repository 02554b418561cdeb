/* Reads a primitive's morph targets into bind space, keeping only the vertices that they change. */
#include "formats/gltf/read/reader.h"

typedef enum delta_kind { POSITIONS, NORMALS, TANGENTS, TEXCOORDS, DELTA_KIND_COUNT } delta_kind;

static const struct {
    const char *semantic;
    size_t width;
    uint32_t base; /* for all but positions */
} delta_kinds[DELTA_KIND_COUNT] = {
    [POSITIONS] = {"POSITION", 3, MT_FIXED_STREAMS},
    [NORMALS] = {"NORMAL", 3, MT_STREAM_NORMAL},
    [TANGENTS] = {"TANGENT", 3, MT_STREAM_TANGENT},
    [TEXCOORDS] = {"TEXCOORD_0", 2, MT_STREAM_TEXCOORD},
};

/* A direction is made unit length once it is moved, so its delta shrinks by as much. */
static mt_status move_deltas(const mt_model *model, const mt_gltf_vertices *vertices,
                             delta_kind kind, float *deltas) {
    const uint32_t base = delta_kinds[kind].base;
    const mt_daffine map = mt_gltf_direction_map(vertices->node, base);
    for (size_t i = 0; i < vertices->range.count; i++) {
        mt_dvec3 delta = mt_daffine_vector(&map, mt_dvec3_of_floats(deltas + 3 * i));
        if (kind != POSITIONS) {
            const float *value = model->streams[base].values +
                                 (vertices->first_value[base] + i) * model->streams[base].width;
            const double length =
                mt_dvec3_length(mt_daffine_vector(&map, mt_dvec3_of_floats(value)));
            delta = mt_dvec3_scale(delta, length > 0 ? 1 / length : 0);
        }
        if (!mt_fits_floats(delta)) {
            return mt_gltf_fail(vertices->primitive, MT_E_BAD_NUMBER,
                                "its node moves a morph target beyond the range of a float");
        }
        mt_dvec3_to_floats(delta, deltas + 3 * i);
    }
    return MT_OK;
}

/* Leaves `*deltas` empty if the target has none of this kind. */
static mt_status read_deltas(const mt_model *model, const mt_gltf_vertices *vertices,
                             mt_gltf_value target, delta_kind kind, float **deltas) {
    const mt_gltf_value reference = mt_gltf_get(target, delta_kinds[kind].semantic);
    mt_truncate(*deltas, 0);
    if (!reference.json ||
        (kind != POSITIONS && vertices->first_value[delta_kinds[kind].base] == MT_NONE)) {
        return MT_OK;
    }
    MT_TRY(mt_gltf_read_attribute(vertices, reference, delta_kinds[kind].width, deltas, NULL));
    const bool moves = kind != TEXCOORDS && !mt_daffine_is_identity(&vertices->node->to_bind);
    return moves ? move_deltas(model, vertices, kind, *deltas) : MT_OK;
}

static bool any_delta(float *const *deltas, size_t vertex) {
    for (int kind = 0; kind < DELTA_KIND_COUNT; kind++) {
        const size_t width = delta_kinds[kind].width;
        for (size_t i = 0; mt_count(deltas[kind]) > 0 && i < width; i++) {
            if (deltas[kind][vertex * width + i] != 0) {
                return true;
            }
        }
    }
    return false;
}

/* Appends the vertices that the deltas change. */
static mt_status extend_target(const mt_gltf_vertices *vertices, float *const *deltas,
                               mt_morph_target *target) {
    const size_t old_count = mt_count(target->elements);
    for (uint32_t i = 0; i < vertices->range.count; i++) {
        if (any_delta(deltas, i)) {
            MT_TRY(mt_push(target->elements, vertices->first_position + i));
        }
    }
    const size_t count = mt_count(target->elements);
    float **const kept[] = {&target->positions, &target->normals, &target->tangents,
                            &target->texcoords};
    for (int kind = 0; count > old_count && kind < DELTA_KIND_COUNT; kind++) {
        const size_t width = delta_kinds[kind].width;
        const bool present = mt_count(deltas[kind]) > 0;
        if (present || *kept[kind]) {
            MT_TRY(mt_resize_zeroed(*kept[kind], count * width));
        }
        for (size_t i = old_count; present && i < count; i++) {
            const size_t vertex = target->elements[i] - vertices->first_position;
            memcpy(*kept[kind] + i * width, deltas[kind] + vertex * width, width * sizeof(float));
        }
    }
    return MT_OK;
}

static mt_status read_target(mt_gltf_reader *reader, const mt_gltf_vertices *vertices,
                             mt_gltf_value value, float **deltas, mt_morph_target *target) {
    size_t known = 0;
    MT_TRY(mt_gltf_spend(value, vertices->range.count));
    for (int kind = 0; kind < DELTA_KIND_COUNT; kind++) {
        MT_TRY(read_deltas(reader->model, vertices, value, (delta_kind)kind, &deltas[kind]));
        known += mt_gltf_get(value, delta_kinds[kind].semantic).json != NULL;
    }
    if (json_object_size(value.json) > known) {
        MT_TRY(mt_gltf_omit(&reader->document.ignored, "morphs of colours or other attributes"));
    }
    return extend_target(vertices, deltas, target);
}

mt_status mt_gltf_read_targets(mt_gltf_reader *reader, const mt_gltf_vertices *vertices) {
    const mt_gltf_value targets = mt_gltf_get(vertices->primitive, "targets");
    const size_t count = mt_gltf_length(targets);
    if (count > 0 && count != vertices->node->morph_count) {
        return mt_gltf_fail(targets, MT_E_MALFORMED, "has %zu, but another primitive has %u", count,
                            vertices->node->morph_count);
    }
    float *deltas[DELTA_KIND_COUNT] = {0};
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < count; i++) {
        status = read_target(reader, vertices, mt_gltf_at(targets, i), deltas,
                             &reader->model->morph_targets[vertices->node->first_morph + i]);
    }
    for (int kind = 0; kind < DELTA_KIND_COUNT; kind++) {
        mt_release(deltas[kind]);
    }
    return status;
}
