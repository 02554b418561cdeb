/* Reads each instance of a mesh as an object, and turns its primitives into faces. */
#include "formats/gltf/read/reader.h"

#include <stdio.h>

/* What a corner costs from the allowance: it becomes several indices. */
enum { CORNER_COST = 2 };

/* How a primitive's indices make faces. */
typedef struct topology {
    mt_gltf_mode mode;
    mt_primitive primitive;
    size_t index_count;
    size_t face_count;
    size_t face_size;
} topology;

static topology topology_of(mt_gltf_mode mode, size_t count) {
    switch (mode) {
    case MT_GLTF_POINTS:
        return (topology){mode, MT_POINTS, count, count, 1};
    case MT_GLTF_LINES:
        return (topology){mode, MT_LINES, count, count % 2 == 0 ? count / 2 : 0, 2};
    case MT_GLTF_LINE_LOOP:
        return (topology){mode, MT_LINES, count, count >= 2 ? 1 : 0, count + 1};
    case MT_GLTF_LINE_STRIP:
        return (topology){mode, MT_LINES, count, count >= 2 ? 1 : 0, count};
    case MT_GLTF_TRIANGLES:
        return (topology){mode, MT_TRIANGLES, count, count % 3 == 0 ? count / 3 : 0, 3};
    default:
        return (topology){mode, MT_TRIANGLES, count, count >= 3 ? count - 2 : 0, 3};
    }
}

/* Which of the indices is this corner of this face. */
static size_t index_of_corner(const topology *shape, size_t face, size_t corner) {
    switch (shape->mode) {
    case MT_GLTF_LINE_LOOP:
        return corner % shape->index_count;
    case MT_GLTF_TRIANGLE_STRIP: /* every other one swaps two corners, to wind the same way */
        return face + (corner > 0 && face % 2 == 1 ? 3 - corner : corner);
    case MT_GLTF_TRIANGLE_FAN:
        return corner == 2 ? 0 : face + 1 + corner;
    default:
        return face * shape->face_size + corner;
    }
}

/* Fills the reader's `indices`, and widens [*low, *high) to take them in. */
static mt_status read_indices(mt_gltf_reader *reader, mt_gltf_value primitive, uint32_t total,
                              uint32_t *low, uint32_t *high) {
    const mt_gltf_value reference = mt_gltf_get(primitive, "indices");
    if (reference.json) {
        mt_gltf_accessor accessor;
        MT_TRY(mt_gltf_accessor_open(reference, 1, 1, &accessor));
        MT_TRY(mt_gltf_read_integers(&accessor, mt_gltf_whole(&accessor), &reader->indices));
    } else {
        MT_TRY(mt_gltf_spend(primitive, total));
        MT_TRY(mt_resize(reader->indices, total));
        for (uint32_t i = 0; i < total; i++) {
            reader->indices[i] = i;
        }
    }
    const uint32_t *indices = reader->indices;
    const size_t count = mt_count(indices);
    for (size_t i = 0; i < count; i++) {
        if (indices[i] >= total) {
            return mt_gltf_fail(reference, MT_E_BAD_INDEX,
                                "element %zu is %u, but there are %u vertices", i, indices[i],
                                total);
        }
        *low = MT_MIN(*low, indices[i]);
        *high = MT_MAX(*high, indices[i] + 1);
    }
    return MT_OK;
}

/* A skinned mesh ignores its node's transform, so it is mirrored only if its joints are too. */
static bool is_mirrored(const mt_gltf_reader *reader, const mt_gltf_vertices *vertices) {
    const mt_gltf_node *node = vertices->node;
    if (!node->mirrored || node->skin == MT_NONE) {
        return node->mirrored;
    }
    const mt_influences first = mt_influences_at(&reader->model->weights, vertices->first_position);
    return first.count > 0 && reader->mirroring_joints[first.joints[0]];
}

/* Corners that have no index of this kind yet get MT_NONE. */
static mt_status pad_indices(mt_vertex_stream *attribute, size_t corner_count) {
    const size_t old_count = mt_count(attribute->indices);
    MT_TRY(mt_resize(attribute->indices, corner_count));
    memset(attribute->indices + old_count, 0xFF, (corner_count - old_count) * sizeof(uint32_t));
    return MT_OK;
}

static mt_status index_attributes(mt_model *model, const mt_gltf_vertices *vertices,
                                  size_t first_corner) {
    const size_t corner_count = mt_count(model->corner_positions);
    for (int kind = 0; kind <= MT_FIXED_STREAMS; kind++) {
        mt_vertex_stream *attribute = &model->streams[kind];
        const bool present = vertices->first_value[kind] != MT_NONE;
        if (present || attribute->indices) {
            MT_TRY(pad_indices(attribute, corner_count));
        }
        const uint32_t shift = vertices->first_position - vertices->first_value[kind];
        for (size_t i = first_corner; present && i < corner_count; i++) {
            attribute->indices[i] = model->corner_positions[i] - shift;
        }
    }
    return MT_OK;
}

static mt_status add_faces(mt_gltf_reader *reader, const mt_gltf_vertices *vertices,
                           const topology *shape) {
    mt_model *model = reader->model;
    const size_t first_corner = mt_count(model->corner_positions);
    const size_t first_start = mt_count(model->face_starts);
    MT_TRY(mt_resize(model->corner_positions, first_corner + shape->face_count * shape->face_size));
    MT_TRY(mt_resize(model->face_starts, first_start + shape->face_count));
    const bool reverse = shape->primitive == MT_TRIANGLES && is_mirrored(reader, vertices);
    const uint32_t shift = vertices->first_position - vertices->range.first;
    size_t next = first_corner;
    for (size_t face = 0; face < shape->face_count; face++) {
        for (size_t i = 0; i < shape->face_size; i++) {
            const size_t corner = reverse && i > 0 ? 3 - i : i;
            model->corner_positions[next++] =
                reader->indices[index_of_corner(shape, face, corner)] + shift;
        }
        model->face_starts[first_start + face] = (uint32_t)next;
    }
    return index_attributes(model, vertices, first_corner);
}

/* From the reader's `indices`. */
static mt_status add_primitive(mt_gltf_reader *reader, mt_gltf_value primitive,
                               const mt_gltf_vertices *vertices, uint32_t object) {
    const uint64_t mode =
        mt_gltf_integer(mt_gltf_get(primitive, "mode"), MT_GLTF_TRIANGLE_FAN, MT_GLTF_TRIANGLES);
    const topology shape = topology_of((mt_gltf_mode)mode, mt_count(reader->indices));
    if (shape.face_count == 0) {
        return mt_gltf_fail(primitive, MT_E_MALFORMED, "%zu vertices do not make whole %s",
                            shape.index_count, shape.primitive == MT_LINES ? "lines" : "triangles");
    }
    const size_t corner_count = shape.face_count * shape.face_size;
    if (corner_count > MT_MAX_ELEMENTS - mt_count(reader->model->corner_positions)) {
        return mt_gltf_fail(primitive, MT_E_TOO_LARGE, "the scene has too many corners");
    }
    mt_run run = MT_PLAIN_RUN;
    run.primitive = shape.primitive;
    run.material = mt_gltf_index(mt_gltf_get(primitive, "material"), "materials");
    run.object = object;
    MT_TRY(mt_gltf_spend(primitive, CORNER_COST * corner_count));
    MT_TRY(mt_model_begin_run(reader->model, run));
    return add_faces(reader, vertices, &shape);
}

/* Reads a group of primitives that have the same vertices. Some exporters give all
 * meshes one pool of vertices, so only the stretch that these indices use is read. */
static mt_status read_primitives(mt_gltf_reader *reader, const mt_gltf_node *node,
                                 mt_gltf_value primitives, mt_gltf_range group, uint32_t object) {
    mt_gltf_vertices vertices = {.node = node, .primitive = mt_gltf_at(primitives, group.first)};
    const mt_gltf_value position =
        mt_gltf_get(mt_gltf_get(vertices.primitive, "attributes"), "POSITION");
    if (!position.json) {
        return mt_gltf_omit(&reader->document.ignored, "primitives with no positions");
    }
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_accessor_open(position, 3, 3, &accessor));
    vertices.total = accessor.count;
    uint32_t low = vertices.total;
    uint32_t high = 0;
    for (uint32_t i = group.first; i < group.first + group.count; i++) {
        MT_TRY(read_indices(reader, mt_gltf_at(primitives, i), vertices.total, &low, &high));
    }
    if (low >= high) {
        return MT_OK;
    }
    vertices.range = (mt_gltf_range){low, high - low};
    MT_TRY(mt_gltf_read_vertices(reader, &vertices));
    for (uint32_t i = group.first; i < group.first + group.count; i++) {
        if (group.count > 1) { /* a lone primitive's indices are still there */
            MT_TRY(read_indices(reader, mt_gltf_at(primitives, i), vertices.total, &low, &high));
        }
        if (mt_count(reader->indices) > 0) {
            MT_TRY(add_primitive(reader, mt_gltf_at(primitives, i), &vertices, object));
        }
    }
    return MT_OK;
}

/* Also pays for the look-ups and comparisons that each instance makes. */
static mt_status check_semantics(mt_gltf_value semantics) {
    const char *semantic;
    json_t *reference;
    json_object_foreach(semantics.json, semantic, reference) {
        mt_gltf_index(mt_gltf_get(semantics, semantic), "accessors");
        MT_TRY(mt_gltf_spend(semantics, MT_GLTF_RECORD_COST + strlen(semantic)));
    }
    mt_gltf_get(semantics, "POSITION"); /* refuses what is not an object */
    return mt_gltf_spend(semantics, MT_GLTF_RECORD_COST);
}

static mt_status check_primitives(mt_gltf_value primitives) {
    for (size_t p = 0; p < mt_gltf_length(primitives); p++) {
        const mt_gltf_value primitive = mt_gltf_at(primitives, p);
        const mt_gltf_value targets = mt_gltf_get(primitive, "targets");
        MT_TRY(check_semantics(mt_gltf_require(primitive, "attributes")));
        for (size_t i = 0; i < mt_gltf_length(targets); i++) {
            MT_TRY(check_semantics(mt_gltf_at(targets, i)));
        }
    }
    return MT_OK;
}

static bool share_vertices(mt_gltf_value primitive, mt_gltf_value other) {
    const json_t *targets = mt_gltf_get(primitive, "targets").json;
    const json_t *other_targets = mt_gltf_get(other, "targets").json;
    return json_equal(mt_gltf_get(primitive, "attributes").json,
                      mt_gltf_get(other, "attributes").json) &&
           (targets == other_targets || json_equal(targets, other_targets));
}

static mt_status read_instance(mt_gltf_reader *reader, uint32_t index) {
    const mt_gltf_node *node = &reader->nodes[index];
    const mt_gltf_value mesh = mt_gltf_entry(&reader->document, "meshes", node->mesh);
    char numbered[24];
    snprintf(numbered, sizeof numbered, "node%u", index);
    const char *name = node->name ? node->name : mt_gltf_name(mesh);
    uint32_t object;
    MT_TRY(mt_gltf_spend(mesh, name ? strlen(name) : 0));
    MT_TRY(mt_names_add_unique(&reader->model->objects, name ? name : numbered, index, &object));

    const mt_gltf_value primitives = mt_gltf_get(mesh, "primitives");
    const size_t count = mt_gltf_length(primitives);
    MT_TRY(check_primitives(primitives));
    for (mt_gltf_range group = {0}; group.first < count; group.first += group.count) {
        const mt_gltf_value first = mt_gltf_at(primitives, group.first);
        group.count = 1;
        while (share_vertices(first, mt_gltf_at(primitives, group.first + group.count))) {
            group.count++;
        }
        MT_TRY(read_primitives(reader, node, primitives, group, object));
    }
    return reader->document.status;
}

mt_status mt_gltf_read_meshes(mt_gltf_reader *reader) {
    for (size_t i = 0; i < mt_count(reader->instances); i++) {
        MT_TRY(read_instance(reader, reader->instances[i]));
    }
    return MT_OK;
}
