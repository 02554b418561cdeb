/* Gives each mesh a target for each morph that changes it. */
#include "buffers/index/deformers.h"
#include "formats/gltf/write/writer.h"

/* A vertex that a morph changes, and its place in the morph's target. */
typedef struct change {
    uint32_t morph;
    uint32_t vertex;
    uint32_t element;
} change;

typedef struct morph_writer {
    mt_gltf_writer *writer;
    const mt_morph_target *targets;
    size_t *starts; /* vertex v of the mesh has the changes [starts[v], starts[v + 1]) */
    change *by_vertex;
    uint32_t *last_mesh; /* per morph: 1 + the last mesh that was given it */
    change *in_part;     /* by morph, then by the part's vertex */
    uint32_t *places;
    float *deltas;
} morph_writer;

/* A counting sort. The counts go two places up, so that `starts[v + 1]` serves as vertex v's cursor
 * while filling, and is left at its end. */
static mt_status index_by_vertex(morph_writer *state) {
    const size_t vertex_count = state->writer->mesh->vertex_count;
    MT_TRY(mt_resize_zeroed(state->starts, vertex_count + 2));
    for (size_t morph = 0; morph < mt_count(state->targets); morph++) {
        const uint32_t *elements = state->targets[morph].elements;
        for (size_t i = 0; i < mt_count(elements); i++) {
            state->starts[(size_t)elements[i] + 2]++;
        }
    }
    for (size_t i = 2; i < vertex_count + 2; i++) {
        state->starts[i] += state->starts[i - 1];
    }
    MT_TRY(mt_resize(state->by_vertex, mt_last(state->starts)));
    for (uint32_t morph = 0; morph < mt_count(state->targets); morph++) {
        const uint32_t *elements = state->targets[morph].elements;
        for (uint32_t i = 0; i < mt_count(elements); i++) {
            state->by_vertex[state->starts[elements[i] + 1]++] = (change){morph, elements[i], i};
        }
    }
    return MT_OK;
}

static mt_status find_morphs_of_part(morph_writer *state, uint32_t mesh, const mt_gltf_part *part) {
    for (size_t i = 0; i < mt_count(part->vertices); i++) {
        const uint32_t vertex = part->vertices[i];
        for (size_t c = state->starts[vertex]; c < state->starts[vertex + 1]; c++) {
            const uint32_t morph = state->by_vertex[c].morph;
            if (state->last_mesh[morph] != mesh + 1) {
                state->last_mesh[morph] = mesh + 1;
                MT_TRY(mt_push(state->writer->mesh_nodes[mesh].morphs, morph));
            }
        }
    }
    return MT_OK;
}

/* A morph that changes nothing goes with the one before, so that the list keeps its names. */
static mt_status assign_morphs(morph_writer *state) {
    mt_gltf_mesh_node *meshes = state->writer->mesh_nodes;
    if (mt_count(meshes) == 0) {
        return MT_OK;
    }
    MT_TRY(mt_resize_zeroed(state->last_mesh, mt_count(state->targets)));
    for (uint32_t mesh = 0; mesh < mt_count(meshes); mesh++) {
        for (size_t i = 0; i < meshes[mesh].part_count; i++) {
            MT_TRY(find_morphs_of_part(state, mesh, &meshes[mesh].parts[i]));
        }
    }
    for (uint32_t morph = 0; morph < mt_count(state->targets); morph++) {
        if (state->last_mesh[morph] == 0) {
            state->last_mesh[morph] = morph > 0 ? state->last_mesh[morph - 1] : 1;
            MT_TRY(mt_push(meshes[state->last_mesh[morph] - 1].morphs, morph));
        }
    }
    return MT_OK;
}

static int compare_changes(const void *a, const void *b) {
    const change *first = a;
    const change *second = b;
    const int by_morph = mt_gltf_compare_indices(&first->morph, &second->morph);
    return by_morph ? by_morph : mt_gltf_compare_indices(&first->vertex, &second->vertex);
}

static mt_status collect_changes(morph_writer *state, const mt_gltf_part *part) {
    MT_TRY(mt_resize(state->in_part, 0));
    for (uint32_t i = 0; i < mt_count(part->vertices); i++) {
        const uint32_t vertex = part->vertices[i];
        for (size_t c = state->starts[vertex]; c < state->starts[vertex + 1]; c++) {
            const change *found = &state->by_vertex[c];
            MT_TRY(mt_push(state->in_part, (change){found->morph, i, found->element}));
        }
    }
    qsort(state->in_part, mt_count(state->in_part), sizeof(change), compare_changes);
    return MT_OK;
}

enum { DELTA_KIND_COUNT = 4 };

typedef struct delta_array {
    const char *semantic;
    size_t width;
    const float *values; /* or NULL */
} delta_array;

static delta_array deltas_of(const mt_morph_target *target, int kind) {
    const delta_array arrays[DELTA_KIND_COUNT] = {{"POSITION", 3, target->positions},
                                                  {"NORMAL", 3, target->normals},
                                                  {"TANGENT", 3, target->tangents},
                                                  {"TEXCOORD_0", 2, target->texcoords}};
    return arrays[kind];
}

/* Sparse when that is smaller. No changes are written as one zero, which more programs read than
 * an accessor with no data. */
static mt_status write_deltas(morph_writer *state, json_t *target, delta_array from,
                              const change *changes, size_t change_count, size_t vertex_count) {
    const size_t count = from.values ? change_count : 0;
    const size_t width = from.width;
    const size_t sparse_count = MT_MAX(count, 1);
    const bool sparse = sparse_count * (width + 1) < vertex_count * width;
    mt_truncate(state->deltas, 0);
    mt_truncate(state->places, 0);
    MT_TRY(mt_resize_zeroed(state->deltas, (sparse ? sparse_count : vertex_count) * width));
    MT_TRY(mt_resize_zeroed(state->places, sparse_count));
    for (size_t i = 0; i < count; i++) {
        state->places[i] = changes[i].vertex;
        memcpy(state->deltas + (sparse ? i : changes[i].vertex) * width,
               from.values + changes[i].element * width, width * sizeof(float));
    }
    const mt_gltf_elements elements = {
        .data = state->deltas,
        .count = vertex_count,
        .width = width,
        .component = MT_GLTF_FLOAT,
        .usage = MT_GLTF_VERTEX_DATA,
        .with_bounds = strcmp(from.semantic, "POSITION") == 0,
        .sparse_indices = sparse ? state->places : NULL,
        .sparse_count = sparse_count,
    };
    return mt_gltf_set_accessor(state->writer, target, from.semantic, &elements);
}

/* All of a primitive's targets get the same attributes: three.js needs that. */
static mt_status write_targets(morph_writer *state, const uint32_t *morphs,
                               const mt_gltf_part *part, json_t *primitive) {
    bool wanted[DELTA_KIND_COUNT] = {true};
    for (size_t i = 0; i < mt_count(morphs); i++) {
        for (int kind = 0; kind < DELTA_KIND_COUNT; kind++) {
            const delta_array from = deltas_of(&state->targets[morphs[i]], kind);
            wanted[kind] |=
                mt_count(from.values) > 0 &&
                json_object_get(json_object_get(primitive, "attributes"), from.semantic);
        }
    }
    MT_TRY(collect_changes(state, part));
    size_t end = 0;
    for (size_t i = 0; i < mt_count(morphs); i++) {
        const size_t first = end;
        while (end < mt_count(state->in_part) && state->in_part[end].morph == morphs[i]) {
            end++;
        }
        json_t *target = json_object();
        MT_TRY(mt_gltf_append(primitive, "targets", target));
        for (int kind = 0; kind < DELTA_KIND_COUNT; kind++) {
            if (wanted[kind]) {
                MT_TRY(write_deltas(state, target, deltas_of(&state->targets[morphs[i]], kind),
                                    state->in_part + first, end - first, mt_count(part->vertices)));
            }
        }
    }
    return MT_OK;
}

static mt_status write_mesh_morphs(morph_writer *state, const mt_gltf_mesh_node *mesh) {
    qsort(mesh->morphs, mt_count(mesh->morphs), sizeof *mesh->morphs, mt_gltf_compare_indices);
    json_t *extras = json_object();
    MT_TRY(mt_gltf_set(mesh->mesh, "extras", extras));
    for (size_t i = 0; i < mt_count(mesh->morphs); i++) {
        const mt_morph *morph = &state->writer->rig->morphs[mesh->morphs[i]];
        MT_TRY(mt_gltf_append(extras, "targetNames", mt_json_text(morph->name)));
        MT_TRY(mt_gltf_append(mesh->mesh, "weights", mt_json_float(morph->rest_weight)));
    }
    const json_t *primitives = json_object_get(mesh->mesh, "primitives");
    for (size_t i = 0; i < mesh->part_count; i++) {
        MT_TRY(write_targets(state, mesh->morphs, &mesh->parts[i], json_array_get(primitives, i)));
    }
    return MT_OK;
}

static mt_status write_all(morph_writer *state) {
    const mt_gltf_mesh_node *meshes = state->writer->mesh_nodes;
    MT_TRY(index_by_vertex(state));
    MT_TRY(assign_morphs(state));
    for (size_t i = 0; i < mt_count(meshes); i++) {
        MT_TRY(meshes[i].morphs ? write_mesh_morphs(state, &meshes[i]) : MT_OK);
    }
    return MT_OK;
}

mt_status mt_gltf_write_morphs(mt_gltf_writer *writer) {
    if (!writer->mesh->deformers) {
        return MT_OK;
    }
    morph_writer state = {.writer = writer, .targets = writer->mesh->deformers->morph_targets};
    const mt_status status = write_all(&state);
    mt_release(state.starts);
    mt_release(state.by_vertex);
    mt_release(state.last_mesh);
    mt_release(state.in_part);
    mt_release(state.places);
    mt_release(state.deltas);
    return status;
}
