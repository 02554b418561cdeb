/* Writes each object as a node with a mesh, and each of its parts as a primitive. */
#include "formats/gltf/write/writer.h"

typedef struct primitive_writer {
    mt_gltf_writer *writer;
    const mt_gltf_part *part;
    json_t *attributes;
    /* Scratch. */
    float *floats;
    uint16_t *shorts;
} primitive_writer;

/* Copies the part's share of one of the mesh's arrays, or zeros for NULL, to `floats`. */
static mt_status gather(primitive_writer *state, const float *values, size_t width) {
    const uint32_t *vertices = state->part->vertices;
    const size_t count = mt_count(vertices);
    MT_TRY(mt_resize(state->floats, count * width));
    float *out = state->floats;
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < width; c++) {
            *out++ = values ? values[vertices[i] * width + c] : 0;
        }
    }
    return MT_OK;
}

static mt_status write_floats(primitive_writer *state, const char *semantic, size_t width) {
    const mt_gltf_elements elements = {state->floats,
                                       mt_count(state->part->vertices),
                                       width,
                                       MT_GLTF_FLOAT,
                                       MT_GLTF_VERTEX_DATA,
                                       .with_bounds = strcmp(semantic, "POSITION") == 0};
    return mt_gltf_set_accessor(state->writer, state->attributes, semantic, &elements);
}

/* One that is unit length already keeps its bits. A line or point may have none to keep. */
static mt_status write_directions(primitive_writer *state, const char *semantic,
                                  const float *values, size_t width) {
    static const double tolerance = 1e-6;
    MT_TRY(gather(state, values, width));
    float *end = state->floats + mt_count(state->floats);
    for (float *value = state->floats; value < end; value += width) {
        const mt_dvec3 direction = mt_dvec3_of_floats(value);
        if (!(fabs(mt_dvec3_dot(direction, direction) - 1) <= tolerance)) {
            const mt_dvec3 unit = mt_dvec3_unit(direction);
            mt_dvec3_to_floats(mt_dvec3_dot(unit, unit) > 0 ? unit : (mt_dvec3){0, 0, 1}, value);
        }
        if (width == 4) {
            value[3] = value[3] < 0 ? -1 : 1;
        }
    }
    return write_floats(state, semantic, width);
}

static mt_status write_texcoords(primitive_writer *state, const char *semantic,
                                 const float *values) {
    MT_TRY(gather(state, values, 2));
    if (!mt_floats_are_finite(state->floats, mt_count(state->floats))) {
        MT_TRY(mt_gltf_omit(&state->writer->lost, "texcoords that are not finite (now 0)"));
        for (size_t i = 0; i < mt_count(state->floats); i++) {
            state->floats[i] = isfinite(state->floats[i]) ? state->floats[i] : 0;
        }
    }
    return write_floats(state, semantic, 2);
}

static mt_status write_colors(primitive_writer *state) {
    MT_TRY(gather(state, state->writer->mesh->colors, 4));
    bool clamped = false;
    for (size_t i = 0; i < mt_count(state->floats); i++) {
        if (!(state->floats[i] >= 0 && state->floats[i] <= 1)) {
            state->floats[i] = state->floats[i] > 1 ? 1 : 0;
            clamped = true;
        }
    }
    MT_TRY(clamped ? mt_gltf_omit(&state->writer->lost, "colours outside 0 to 1") : MT_OK);
    return write_floats(state, "COLOR_0", 4);
}

static mt_status write_influences(primitive_writer *state) {
    const mt_indexed_mesh *mesh = state->writer->mesh;
    const uint32_t *vertices = state->part->vertices;
    const size_t count = mt_count(vertices);
    MT_TRY(gather(state, mesh->weights, 4));
    MT_TRY(mt_resize(state->shorts, 4 * count));
    for (size_t i = 0; i < count; i++) {
        memcpy(state->shorts + 4 * i, mesh->joints + 4 * (size_t)vertices[i], 4 * sizeof(uint16_t));
        if (state->floats[4 * i] == 0) {
            state->floats[4 * i] = 1;
            state->shorts[4 * i] = (uint16_t)state->writer->still_joint;
        }
    }
    const mt_gltf_elements joints = {state->shorts, count, 4, MT_GLTF_UINT16,
                                     .usage = MT_GLTF_VERTEX_DATA};
    MT_TRY(mt_gltf_set_accessor(state->writer, state->attributes, "JOINTS_0", &joints));
    return write_floats(state, "WEIGHTS_0", 4);
}

/* UV sets are numbered without gaps, and must be there for the textures that use them. */
static mt_status write_attributes(primitive_writer *state, int uv_sets_needed) {
    const mt_indexed_mesh *mesh = state->writer->mesh;
    const bool *has = state->part->has;
    MT_TRY(gather(state, mesh->positions, 3));
    MT_TRY(write_floats(state, "POSITION", 3));
    if (has[MT_STREAM_NORMAL]) {
        MT_TRY(write_directions(state, "NORMAL", mesh->normals, 3));
    }
    if (has[MT_STREAM_NORMAL] && has[MT_STREAM_TANGENT]) {
        MT_TRY(write_directions(state, "TANGENT", mesh->tangents, 4));
    }
    const bool second_set = mesh->texcoords1 || uv_sets_needed > 1;
    if (has[MT_STREAM_TEXCOORD] || uv_sets_needed > 0 || second_set) {
        MT_TRY(write_texcoords(state, "TEXCOORD_0", mesh->texcoords));
    }
    MT_TRY(second_set ? write_texcoords(state, "TEXCOORD_1", mesh->texcoords1) : MT_OK);
    MT_TRY(mesh->colors ? write_colors(state) : MT_OK);
    return state->writer->skin != MT_NONE ? write_influences(state) : MT_OK;
}

/* 16 bits if no index is 0xFFFF, which restarts a strip. */
static mt_status write_indices(primitive_writer *state, json_t *primitive) {
    const uint32_t *indices = state->part->indices;
    mt_gltf_elements elements = {indices, mt_count(indices), 1, MT_GLTF_UINT32,
                                 .usage = MT_GLTF_INDEX_DATA};
    if (mt_count(state->part->vertices) <= UINT16_MAX) {
        MT_TRY(mt_resize(state->shorts, elements.count));
        for (size_t i = 0; i < elements.count; i++) {
            state->shorts[i] = (uint16_t)indices[i];
        }
        elements.data = state->shorts;
        elements.component = MT_GLTF_UINT16;
    }
    return mt_gltf_set_accessor(state->writer, primitive, "indices", &elements);
}

static mt_status write_primitive(primitive_writer *state, json_t *mesh) {
    static const mt_gltf_mode modes[] = {[MT_TRIANGLES] = MT_GLTF_TRIANGLES,
                                         [MT_LINES] = MT_GLTF_LINES,
                                         [MT_POINTS] = MT_GLTF_POINTS};
    mt_gltf_writer *writer = state->writer;
    const mt_submesh *submesh = state->part->submesh;
    json_t *primitive = json_pack("{si s{}}", "mode", modes[submesh->primitive], "attributes");
    MT_TRY(mt_gltf_append(mesh, "primitives", primitive));
    state->attributes = json_object_get(primitive, "attributes");
    int uv_sets_needed = 0;
    if (submesh->material != MT_NONE) {
        MT_TRY(mt_gltf_write_material(writer, submesh->material));
        const mt_gltf_material_use *use = &writer->materials[submesh->material];
        MT_TRY(mt_gltf_set(primitive, "material", json_integer(use->index)));
        uv_sets_needed = use->uv_sets;
    }
    MT_TRY(write_attributes(state, uv_sets_needed));
    return write_indices(state, primitive);
}

static json_t *object_named(const mt_model *model, uint32_t object) {
    return object == MT_NONE ? json_object()
                             : json_pack("{so}", "name", mt_json_text(model->objects.list[object]));
}

static mt_status begin_mesh(mt_gltf_writer *writer, const mt_gltf_part *first) {
    mt_gltf_mesh_node added = {.mesh = object_named(writer->model, first->object), .parts = first};
    uint32_t mesh;
    MT_TRY(mt_gltf_add(writer, "meshes", added.mesh, &mesh));
    json_t *node = object_named(writer->model, first->object);
    mt_json_set(&node, "mesh", json_integer(mesh));
    if (writer->skin != MT_NONE) {
        mt_json_set(&node, "skin", json_integer(writer->skin));
    }
    MT_TRY(mt_gltf_add_to_scene(writer, node, &added.node));
    return mt_push(writer->mesh_nodes, added);
}

static mt_status write_parts(primitive_writer *state) {
    mt_gltf_writer *writer = state->writer;
    for (size_t i = 0; i < mt_count(writer->parts); i++) {
        state->part = &writer->parts[i];
        if (i == 0 || writer->parts[i].object != writer->parts[i - 1].object) {
            MT_TRY(begin_mesh(writer, state->part));
        }
        mt_last(writer->mesh_nodes).part_count++;
        MT_TRY(write_primitive(state, mt_last(writer->mesh_nodes).mesh));
    }
    return MT_OK;
}

mt_status mt_gltf_write_meshes(mt_gltf_writer *writer) {
    primitive_writer state = {.writer = writer};
    const mt_status status = write_parts(&state);
    mt_release(state.floats);
    mt_release(state.shorts);
    return status;
}
