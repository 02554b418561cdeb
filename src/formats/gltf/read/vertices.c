/* Reads a primitive's vertices into bind space: attributes and joint weights. */
#include "formats/gltf/read/reader.h"

#include <stdio.h>

static const char *const corner_semantics[] = {
    [MT_STREAM_TEXCOORD] = "TEXCOORD_0", [MT_STREAM_NORMAL] = "NORMAL",
    [MT_STREAM_TANGENT] = "TANGENT",     [MT_STREAM_COLOR] = "",
    [MT_FIXED_STREAMS] = "TEXCOORD_1",
};

static mt_gltf_value attribute_of(const mt_gltf_vertices *vertices, const char *semantic) {
    return mt_gltf_get(mt_gltf_get(vertices->primitive, "attributes"), semantic);
}

static mt_status open_attribute(const mt_gltf_vertices *vertices, mt_gltf_value reference,
                                size_t width, size_t other_width, mt_gltf_accessor *accessor) {
    MT_TRY(mt_gltf_accessor_open(reference, width, other_width, accessor));
    if (accessor->count != vertices->total) {
        return mt_gltf_fail(reference, MT_E_MALFORMED, "has %u elements for %u positions",
                            accessor->count, vertices->total);
    }
    return MT_OK;
}

mt_status mt_gltf_read_attribute(const mt_gltf_vertices *vertices, mt_gltf_value reference,
                                 size_t width, float **floats, uint64_t *non_finite) {
    mt_gltf_accessor accessor;
    MT_TRY(open_attribute(vertices, reference, width, width, &accessor));
    return mt_gltf_read_floats(&accessor, vertices->range, floats, non_finite);
}

static mt_status read_positions(mt_gltf_reader *reader, mt_gltf_vertices *vertices) {
    mt_model *model = reader->model;
    const mt_gltf_value reference = attribute_of(vertices, "POSITION");
    const size_t first = mt_count(model->positions);
    if (vertices->range.count > MT_MAX_ELEMENTS - first) {
        return mt_gltf_fail(reference, MT_E_TOO_LARGE, "the scene has too many vertices");
    }
    vertices->first_position = (uint32_t)first;
    MT_TRY(mt_gltf_read_attribute(vertices, reference, 3, &reader->floats, NULL));
    MT_TRY(mt_resize(model->positions, first + vertices->range.count));
    const mt_daffine *to_bind = &vertices->node->to_bind;
    const bool moves = !mt_daffine_is_identity(to_bind);
    for (size_t i = 0; i < vertices->range.count; i++) {
        const mt_dvec3 position = mt_dvec3_of_floats(reader->floats + 3 * i);
        model->positions[first + i] = moves ? mt_daffine_point(to_bind, position) : position;
        if (!mt_fits_floats(model->positions[first + i])) {
            return mt_gltf_fail(reference, MT_E_BAD_POSITION,
                                "its node moves a vertex beyond the range of a float");
        }
    }
    return MT_OK;
}

static bool is_direction(uint32_t kind) {
    return kind == MT_STREAM_NORMAL || kind == MT_STREAM_TANGENT;
}

/* Moves the model's normals or tangents. Morph deltas need them as they were, so this comes last.
 */
static void move_directions(mt_model *model, const mt_gltf_vertices *vertices, uint32_t kind) {
    const mt_daffine map = mt_gltf_direction_map(vertices->node, kind);
    const bool flips = kind == MT_STREAM_TANGENT && mt_daffine_determinant(&map) < 0;
    const size_t width = model->streams[kind].width;
    float *value = model->streams[kind].values + vertices->first_value[kind] * width;
    for (size_t i = 0; i < vertices->range.count; i++, value += width) {
        mt_dvec3_to_floats(mt_dvec3_unit(mt_daffine_vector(&map, mt_dvec3_of_floats(value))),
                           value);
        if (flips) {
            value[3] = -value[3];
        }
    }
}

static mt_status read_corner_attribute(mt_gltf_reader *reader, mt_gltf_vertices *vertices,
                                       uint32_t kind) {
    const mt_gltf_value reference = attribute_of(vertices, corner_semantics[kind]);
    /* The specification has tangents without normals ignored. */
    const bool unusable = kind == MT_STREAM_TANGENT && !attribute_of(vertices, "NORMAL").json;
    vertices->first_value[kind] = MT_NONE;
    if (!reference.json || unusable) {
        return MT_OK;
    }
    vertices->first_value[kind] = (uint32_t)mt_value_count(&reader->model->streams[kind]);
    MT_TRY(mt_gltf_read_attribute(vertices, reference, reader->model->streams[kind].width,
                                  &reader->floats, &reader->non_finite_count));
    for (size_t i = 3; kind == MT_STREAM_TANGENT && i < mt_count(reader->floats); i += 4) {
        reader->floats[i] = reader->floats[i] < 0 ? -1 : 1;
    }
    return mt_append_all(reader->model->streams[kind].values, reader->floats);
}

/* Once one primitive has colours, the others are white. */
static mt_status read_colors(mt_gltf_reader *reader, const mt_gltf_vertices *vertices) {
    mt_model *model = reader->model;
    const mt_gltf_value reference = attribute_of(vertices, "COLOR_0");
    if (!reference.json && !model->streams[MT_STREAM_COLOR].values) {
        return MT_OK;
    }
    const size_t old_count = mt_count(model->streams[MT_STREAM_COLOR].values);
    MT_TRY(mt_resize(model->streams[MT_STREAM_COLOR].values, 4 * mt_count(model->positions)));
    for (size_t i = old_count; i < mt_count(model->streams[MT_STREAM_COLOR].values); i++) {
        model->streams[MT_STREAM_COLOR].values[i] = 1;
    }
    if (!reference.json) {
        return MT_OK;
    }
    mt_gltf_accessor accessor;
    MT_TRY(open_attribute(vertices, reference, 4, 3, &accessor));
    MT_TRY(mt_gltf_read_floats(&accessor, vertices->range, &reader->floats,
                               &reader->non_finite_count));
    for (size_t i = 0; i < vertices->range.count; i++) {
        memcpy(model->streams[MT_STREAM_COLOR].values + 4 * (vertices->first_position + i),
               reader->floats + accessor.width * i, accessor.width * sizeof(float));
    }
    return MT_OK;
}

typedef struct weight_set {
    char joints[32];
    char weights[32];
} weight_set;

static weight_set weight_set_names(size_t set) {
    weight_set names;
    snprintf(names.joints, sizeof names.joints, "JOINTS_%zu", set);
    snprintf(names.weights, sizeof names.weights, "WEIGHTS_%zu", set);
    return names;
}

static size_t count_weight_sets(const mt_gltf_vertices *vertices) {
    for (size_t count = 0;; count++) {
        const weight_set names = weight_set_names(count);
        if (!attribute_of(vertices, names.joints).json &&
            !attribute_of(vertices, names.weights).json) {
            return count;
        }
    }
}

/* Fills in four of each vertex's `row_size` entries in the reader's `weights`. */
static mt_status read_weight_set(mt_gltf_reader *reader, const mt_gltf_vertices *vertices,
                                 size_t set, size_t row_size) {
    const weight_set names = weight_set_names(set);
    const mt_gltf_value attributes = mt_gltf_get(vertices->primitive, "attributes");
    const mt_gltf_value joints = mt_gltf_require(attributes, names.joints);
    const mt_gltf_value weights = mt_gltf_require(attributes, names.weights);
    mt_gltf_accessor accessor;
    MT_TRY(open_attribute(vertices, joints, 4, 4, &accessor));
    MT_TRY(mt_gltf_read_integers(&accessor, vertices->range, &reader->integers));
    MT_TRY(mt_gltf_read_attribute(vertices, weights, 4, &reader->floats, NULL));
    const uint32_t *skin = reader->skin_joints[vertices->node->skin];
    for (size_t i = 0; i < mt_count(reader->floats); i++) {
        const float weight = reader->floats[i];
        const uint32_t joint = reader->integers[i];
        const size_t vertex = vertices->range.first + i / 4;
        if (weight < 0) {
            return mt_gltf_fail(weights, MT_E_BAD_RIG, "vertex %zu has a negative weight", vertex);
        }
        if (weight > 0 && joint >= mt_count(skin)) {
            return mt_gltf_fail(joints, MT_E_BAD_INDEX,
                                "vertex %zu has joint %u, but skins[%u] has %zu", vertex, joint,
                                vertices->node->skin, mt_count(skin));
        }
        reader->weights[i / 4 * row_size + 4 * set + i % 4] =
            (mt_joint_weight){weight > 0 ? skin[joint] : 0, weight};
    }
    return MT_OK;
}

static mt_status read_influences(mt_gltf_reader *reader, const mt_gltf_vertices *vertices) {
    mt_model *model = reader->model;

    const size_t count = vertices->range.count;
    MT_TRY(mt_weight_table_reserve(&model->weights, count, count));
    if (vertices->node->skin == MT_NONE) {
        const mt_influences whole = {&(uint16_t){(uint16_t)vertices->node->mesh_joint}, &(float){1},
                                     1};
        for (size_t i = 0; i < count; i++) {
            MT_TRY(mt_weight_table_add_row(&model->weights, whole));
        }
        return MT_OK;
    }
    const size_t row_size = 4 * count_weight_sets(vertices);
    MT_TRY(mt_gltf_spend(vertices->primitive, row_size * count));
    MT_TRY(mt_resize(reader->weights, row_size * count));
    for (size_t set = 0; set < row_size / 4; set++) {
        MT_TRY(read_weight_set(reader, vertices, set, row_size));
    }
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_weight_table_add(&model->weights, reader->weights + i * row_size, row_size,
                                   &reader->weight_faults));
    }
    return MT_OK;
}

static mt_status note_other_attributes(mt_gltf_reader *reader, const mt_gltf_vertices *vertices) {
    const mt_gltf_value attributes = mt_gltf_get(vertices->primitive, "attributes");
    const char *semantic;
    json_t *reference;
    json_object_foreach(attributes.json, semantic, reference) {
        bool known = strcmp(semantic, "POSITION") == 0 || strcmp(semantic, "COLOR_0") == 0 ||
                     strncmp(semantic, "JOINTS_", 7) == 0 || strncmp(semantic, "WEIGHTS_", 8) == 0;
        for (int kind = 0; kind <= MT_FIXED_STREAMS; kind++) {
            known |= strcmp(semantic, corner_semantics[kind]) == 0;
        }
        MT_TRY(known ? MT_OK : mt_gltf_omit(&reader->document.ignored, "attribute %s", semantic));
    }
    return MT_OK;
}

mt_status mt_gltf_read_vertices(mt_gltf_reader *reader, mt_gltf_vertices *vertices) {
    MT_TRY(note_other_attributes(reader, vertices));
    MT_TRY(read_positions(reader, vertices));
    MT_TRY(read_colors(reader, vertices));
    for (int kind = 0; kind <= MT_FIXED_STREAMS; kind++) {
        MT_TRY(read_corner_attribute(reader, vertices, (uint32_t)kind));
    }
    if (reader->model->rig) {
        MT_TRY(read_influences(reader, vertices));
        MT_TRY(mt_gltf_read_targets(reader, vertices));
    }
    const bool moves = !mt_daffine_is_identity(&vertices->node->to_bind);
    for (int kind = 0; moves && kind <= MT_FIXED_STREAMS; kind++) {
        if (is_direction((uint32_t)kind) && vertices->first_value[kind] != MT_NONE) {
            move_directions(reader->model, vertices, (uint32_t)kind);
        }
    }
    return reader->document.status;
}
