/* Turns a mesh's primitives into faces. */
#include "formats/gltf/read/carried.h"
#include "formats/gltf/read/vertices.h"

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
        return (topology){mode, MT_LINES, count, count / 2, 2};
    case MT_GLTF_LINE_LOOP:
        return (topology){mode, MT_LINES, count, count >= 2 ? 1 : 0, count + 1};
    case MT_GLTF_LINE_STRIP:
        return (topology){mode, MT_LINES, count, count >= 2 ? 1 : 0, count};
    case MT_GLTF_TRIANGLES:
        return (topology){mode, MT_TRIANGLES, count, count / 3, 3};
    default:
        return (topology){mode, MT_TRIANGLES, count, count >= 3 ? count - 2 : 0, 3};
    }
}

/* Which of the indices is this corner, counting those of all the faces. */
static size_t index_of_corner(const topology *shape, size_t place) {
    const size_t face = place / 3, corner = place % 3;
    switch (shape->mode) {
    case MT_GLTF_LINE_LOOP:
        return place % shape->index_count;
    case MT_GLTF_TRIANGLE_STRIP: /* every other one swaps two corners, to wind the same way */
        return face + (corner > 0 && face % 2 == 1 ? 3 - corner : corner);
    case MT_GLTF_TRIANGLE_FAN:
        return corner == 2 ? 0 : face + 1 + corner;
    default:
        return place;
    }
}

static mt_status load_indices(mt_gltf_reader *reader, const mt_gltf_vertices *vertices,
                              mt_gltf_value primitive) {
    if (vertices->draco.indices) {
        mt_truncate(reader->indices, 0);
        return mt_append(reader->indices, vertices->draco.indices, vertices->draco.index_count);
    }
    if (mt_gltf_optional_index(primitive, "indices", "accessors") != MT_NONE) {
        mt_gltf_accessor accessor;
        MT_TRY(mt_gltf_accessor_open(mt_gltf_get(primitive, "indices"), 1, 1, &accessor));
        return mt_gltf_read_integers(&accessor, mt_gltf_whole(&accessor), &reader->indices);
    }
    MT_TRY(mt_gltf_spend(primitive, vertices->total));
    MT_TRY(mt_resize(reader->indices, vertices->total));
    for (uint32_t i = 0; i < vertices->total; i++) {
        reader->indices[i] = i;
    }
    return MT_OK;
}

/* Fills the reader's `indices`, and widens [*low, *high) to take them in. */
static mt_status read_indices(mt_gltf_reader *reader, const mt_gltf_vertices *vertices,
                              mt_gltf_value primitive, uint32_t *low, uint32_t *high) {
    MT_TRY(load_indices(reader, vertices, primitive));
    const uint32_t *indices = reader->indices;
    const size_t count = mt_count(indices);
    uint32_t least = *low, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = MT_MIN(least, indices[i]);
        most = MT_MAX(most, indices[i]);
    }
    for (size_t i = 0; most >= vertices->total && i < count; i++) {
        if (indices[i] >= vertices->total) {
            return mt_gltf_fail(mt_gltf_get(primitive, "indices"), MT_E_BAD_INDEX,
                                "element %zu is %u, but there are %u vertices", i, indices[i],
                                vertices->total);
        }
    }
    *low = least;
    *high = MT_MAX(*high, count > 0 ? most + 1 : 0);
    return MT_OK;
}

static mt_status index_streams(const mt_gltf_vertices *vertices, size_t first_corner) {
    mt_model *geometry = vertices->geometry;
    const size_t corner_count = mt_count(geometry->corner_positions);
    for (size_t row = 0; row < mt_count(geometry->streams); row++) {
        mt_vertex_stream *stream = &geometry->streams[row];
        const bool present = !stream->per_position && vertices->first_value[row] != MT_NONE;
        if (present || stream->indices) {
            MT_TRY(mt_stream_pad_indices(stream, corner_count));
        }
        const uint32_t shift = vertices->first_position - vertices->first_value[row];
        for (size_t i = first_corner; present && i < corner_count; i++) {
            stream->indices[i] = geometry->corner_positions[i] - shift;
        }
    }
    return MT_OK;
}

static mt_status add_faces(const uint32_t *indices, const mt_gltf_vertices *vertices,
                           const topology *shape) {
    mt_model *geometry = vertices->geometry;
    const size_t first_corner = mt_count(geometry->corner_positions);
    const size_t first_start = mt_count(geometry->face_starts);
    MT_TRY(
        mt_resize(geometry->corner_positions, first_corner + shape->face_count * shape->face_size));
    MT_TRY(mt_resize(geometry->face_starts, first_start + shape->face_count));
    const uint32_t shift = vertices->first_position - vertices->range.first;
    uint32_t *corners = geometry->corner_positions + first_corner;
    for (size_t i = 0; i < shape->face_count * shape->face_size; i++) {
        const size_t index = shape->mode == MT_GLTF_TRIANGLES ? i : index_of_corner(shape, i);
        corners[i] = indices[index] + shift;
    }
    for (size_t face = 0; face < shape->face_count; face++) {
        geometry->face_starts[first_start + face] =
            (uint32_t)(first_corner + (face + 1) * shape->face_size);
    }
    return index_streams(vertices, first_corner);
}

/* Sets `*object` only for a primitive that carries something. */
static mt_status carry_primitive(mt_gltf_value primitive, mt_scene_mesh *mesh, uint32_t *object) {
    const size_t count = mt_count(mesh->carried_by_object);
    json_t *carried = NULL;
    mt_status status = mt_gltf_carry(primitive, &carried);
    if (status == MT_OK && carried) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
        status = mt_push(mesh->carried_by_object, carried);
    }
    if (status != MT_OK || !carried) {
        json_decref(carried);
        return status;
    }
    return mt_names_add_unique(&mesh->geometry->objects, "primitive", count, object);
}

/* From the reader's `indices`. */
static mt_status add_primitive(mt_gltf_reader *reader, mt_gltf_value primitive,
                               const mt_gltf_vertices *vertices, mt_scene_mesh *mesh) {
    const uint64_t mode =
        mt_gltf_integer(mt_gltf_get(primitive, "mode"), MT_GLTF_TRIANGLE_FAN, MT_GLTF_TRIANGLES);
    /* Draco gives back whole triangles, whatever went in. */
    const topology shape =
        topology_of(vertices->draco.indices ? MT_GLTF_TRIANGLES : (mt_gltf_mode)mode,
                    mt_count(reader->indices));
    const size_t corner_count = shape.face_count * shape.face_size;
    if (corner_count < shape.index_count) {
        mt_gltf_repair(primitive, MT_GLTF_LEFTOVER_INDICES,
                       "%zu vertices do not make whole %s, and those left over are skipped",
                       shape.index_count, shape.primitive == MT_LINES ? "lines" : "triangles");
    }
    if (corner_count == 0) {
        return MT_OK;
    }
    if (corner_count > MT_MAX_ELEMENTS - mt_count(mesh->geometry->corner_positions)) {
        return mt_gltf_fail(primitive, MT_E_TOO_LARGE, "the mesh has too many corners");
    }
    mt_run run = MT_PLAIN_RUN;
    run.primitive = shape.primitive;
    run.material = mt_gltf_optional_index(primitive, "material", "materials");
    MT_TRY(mt_gltf_spend(primitive, CORNER_COST * corner_count));
    MT_TRY(carry_primitive(primitive, mesh, &run.object));
    MT_TRY(mt_model_begin_run(mesh->geometry, run));
    return add_faces(reader->indices, vertices, &shape);
}

/* Reads a group of primitives that have the same vertices. Some exporters give all meshes one pool
 * of vertices, so only the stretch that these indices use is read. */
static mt_status read_group(mt_gltf_reader *reader, mt_gltf_vertices *vertices,
                            mt_gltf_value primitives, mt_gltf_range group, mt_scene_mesh *mesh) {
    const mt_gltf_value position = mt_gltf_attribute(vertices, "POSITION");
    if (!position.json) {
        return mt_gltf_omit(&reader->document.ignored, "primitives with no positions");
    }
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_accessor_open(position, 3, 3, &accessor));
    MT_TRY(mt_gltf_draco_open(vertices->primitive, &reader->draco, &vertices->draco));
    MT_TRY(mt_gltf_draco_supply(&vertices->draco, "POSITION", &accessor));
    vertices->total = accessor.count;
    uint32_t low = vertices->total;
    uint32_t high = 0;
    for (uint32_t i = group.first; i < group.first + group.count; i++) {
        MT_TRY(read_indices(reader, vertices, mt_gltf_at(primitives, i), &low, &high));
    }
    if (low >= high) {
        return MT_OK;
    }
    vertices->range = (mt_gltf_range){low, high - low};
    MT_TRY(mt_gltf_read_attributes(reader, vertices));
    MT_TRY(mt_gltf_read_weights(reader, vertices));
    MT_TRY(mt_gltf_read_targets(reader, vertices));
    for (uint32_t i = group.first; i < group.first + group.count; i++) {
        if (group.count > 1) { /* a lone primitive's indices are still there */
            MT_TRY(load_indices(reader, vertices, mt_gltf_at(primitives, i)));
        }
        MT_TRY(add_primitive(reader, mt_gltf_at(primitives, i), vertices, mesh));
    }
    return MT_OK;
}

static mt_status check_semantics(mt_gltf_value semantics) {
    for (size_t i = 0; i < mt_json_member_count(semantics.json); i++) {
        mt_gltf_index(mt_gltf_get(semantics, semantics.json->children[i].key), "accessors");
    }
    mt_gltf_get(semantics, "POSITION"); /* refuses what is not an object */
    return semantics.document->status;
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
    const mt_json_node *targets = mt_gltf_get(primitive, "targets").json;
    const mt_json_node *other_targets = mt_gltf_get(other, "targets").json;
    return other.json &&
           mt_json_equal(mt_gltf_get(primitive, "attributes").json,
                         mt_gltf_get(other, "attributes").json) &&
           mt_json_equal(targets, other_targets) && !mt_gltf_draco_extension(primitive).json &&
           !mt_gltf_draco_extension(other).json;
}

mt_status mt_gltf_read_primitives(mt_gltf_reader *reader, mt_gltf_value primitives, uint32_t skin,
                                  mt_scene_mesh *mesh) {
    const size_t count = mt_gltf_length(primitives);
    MT_TRY(check_primitives(primitives));
    for (mt_gltf_range group = {0}; group.first < count; group.first += group.count) {
        mt_gltf_vertices vertices = {.geometry = mesh->geometry,
                                     .skin = skin,
                                     .primitive = mt_gltf_at(primitives, group.first)};
        group.count = 1;
        while (
            share_vertices(vertices.primitive, mt_gltf_at(primitives, group.first + group.count))) {
            group.count++;
        }
        MT_TRY(read_group(reader, &vertices, primitives, group, mesh));
    }
    return reader->document.status;
}
