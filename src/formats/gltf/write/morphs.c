/* Writes morph targets, in time that grows with what they change. */
#include "formats/gltf/write/morphs.h"

#include "base/sort.h"
#include "buffers/index/deformers.h"
#include "formats/gltf/write/quantize.h"

/* A vertex that a morph changes, and its place in the morph's target. */
typedef struct mt_gltf_change {
    uint32_t morph;
    uint32_t vertex;
    uint32_t element;
} change;

/* A counting sort. The counts go two places up, so that `starts[v + 1]` serves as vertex v's cursor
 * while filling, and is left at its end. */
mt_status mt_gltf_index_morphs(const mt_indexed_mesh *mesh, mt_gltf_morphs *morphs) {
    const mt_morph_target *targets = mesh->deformers ? mesh->deformers->morph_targets : NULL;
    *morphs = (mt_gltf_morphs){.targets = targets};
    if (!targets) {
        return MT_OK;
    }
    MT_TRY(mt_resize_zeroed(morphs->starts, mesh->vertex_count + 2));
    size_t *starts = morphs->starts;
    for (size_t morph = 0; morph < mt_count(targets); morph++) {
        const uint32_t *elements = targets[morph].elements;
        for (size_t i = 0; i < mt_count(elements); i++) {
            starts[(size_t)elements[i] + 2]++;
        }
    }
    for (size_t i = 2; i < mt_count(starts); i++) {
        starts[i] += starts[i - 1];
    }
    MT_TRY(mt_resize(morphs->changes, mt_last(starts)));
    for (uint32_t morph = 0; morph < mt_count(targets); morph++) {
        const uint32_t *elements = targets[morph].elements;
        for (uint32_t i = 0; i < mt_count(elements); i++) {
            morphs->changes[starts[elements[i] + 1]++] = (change){morph, elements[i], i};
        }
    }
    return MT_OK;
}

void mt_gltf_morphs_free(mt_gltf_morphs *morphs) {
    mt_release(morphs->starts);
    mt_release(morphs->changes);
}

/* `last_mesh` has, for each morph, 1 + the last mesh that was given it. */
static mt_status assign(const mt_gltf_morphs *morphs, const mt_gltf_part *parts,
                        uint32_t *last_mesh, mt_gltf_mesh *meshes) {
    uint32_t mesh = 0;
    for (size_t p = 0; p < mt_count(parts); p++) {
        mesh += p > 0 && parts[p].object != parts[p - 1].object;
        for (size_t i = 0; i < mt_count(parts[p].vertices); i++) {
            const size_t *range = &morphs->starts[parts[p].vertices[i]];
            for (size_t c = range[0]; c < range[1]; c++) {
                const uint32_t morph = morphs->changes[c].morph;
                if (last_mesh[morph] != mesh + 1) {
                    last_mesh[morph] = mesh + 1;
                    MT_TRY(mt_push(meshes[mesh].morphs, morph));
                }
            }
        }
    }
    /* A morph that changes nothing goes with the one before, so that the list keeps its names. */
    for (uint32_t morph = 0; morph < mt_count(last_mesh); morph++) {
        if (last_mesh[morph] == 0) {
            last_mesh[morph] = morph > 0 ? last_mesh[morph - 1] : 1;
            MT_TRY(mt_push(meshes[last_mesh[morph] - 1].morphs, morph));
        }
    }
    for (uint32_t i = 0; i <= mesh; i++) {
        mt_sort(meshes[i].morphs, mt_compare_indices);
    }
    return MT_OK;
}

mt_status mt_gltf_assign_morphs(const mt_gltf_morphs *morphs, const mt_gltf_part *parts,
                                mt_gltf_mesh *meshes) {
    if (!morphs->targets) {
        return MT_OK;
    }
    uint32_t *last_mesh = NULL;
    MT_TRY(mt_resize_zeroed(last_mesh, mt_count(morphs->targets)));
    const mt_status status = assign(morphs, parts, last_mesh, meshes);
    mt_release(last_mesh);
    return status;
}

enum { DELTA_KIND_COUNT = 4 };

typedef struct delta_array {
    const char *semantic;
    mt_attribute meaning;
    size_t width;
    const float *values; /* or NULL */
} delta_array;

static delta_array deltas_of(const mt_morph_target *target, int kind) {
    const delta_array arrays[DELTA_KIND_COUNT] = {
        {"POSITION", MT_POSITION, 3, target->positions},
        {"NORMAL", MT_NORMAL, 3, target->normals},
        {"TANGENT", MT_TANGENT, 3, target->tangents},
        {"TEXCOORD_0", MT_TEXCOORD, 2, target->texcoords}};
    return arrays[kind];
}

typedef struct target_writer {
    const mt_gltf_primitive *primitive;
    const mt_gltf_morphs *morphs;
    change *changes;                  /* by morph, then by the part's vertex */
    uint32_t zeros[DELTA_KIND_COUNT]; /* an accessor of no change, or MT_NONE as yet */
    uint32_t *places;
    float *deltas;
} target_writer;

static int compare_changes(const void *a, const void *b) {
    const change *first = a;
    const change *second = b;
    const int by_morph = MT_ORDER(first->morph, second->morph);
    return by_morph ? by_morph : MT_ORDER(first->vertex, second->vertex);
}

static mt_status collect_changes(target_writer *state) {
    const uint32_t *vertices = state->primitive->part->vertices;
    MT_TRY(mt_reserve(state->changes, 1));
    for (uint32_t i = 0; i < mt_count(vertices); i++) {
        const size_t *range = &state->morphs->starts[vertices[i]];
        for (size_t c = range[0]; c < range[1]; c++) {
            const change *found = &state->morphs->changes[c];
            MT_TRY(mt_push(state->changes, (change){found->morph, i, found->element}));
        }
    }
    mt_sort(state->changes, compare_changes);
    return MT_OK;
}

/* Sparse when that is smaller. No changes are written as one zero, which more programs read than
 * an accessor with no data. */
static mt_status add_deltas(target_writer *state, delta_array from, const change *changes,
                            size_t count, uint32_t *accessor) {
    mt_gltf_writer *writer = state->primitive->writer;
    const size_t vertex_count = mt_count(state->primitive->part->vertices);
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
    mt_gltf_elements elements = {
        .data = state->deltas,
        .count = vertex_count,
        .width = width,
        .component = MT_GLTF_FLOAT,
        .usage = MT_GLTF_VERTEX_DATA,
        .with_bounds = from.meaning == MT_POSITION,
        .sparse_indices = sparse ? state->places : NULL,
        .sparse_count = sparse_count,
    };
    MT_TRY(mt_gltf_quantize_deltas(writer, from.meaning, &state->primitive->plan->grid, &elements));
    return mt_gltf_add_accessor(writer, &elements, accessor);
}

static mt_status write_deltas(target_writer *state, json_t *target, uint32_t morph, int kind,
                              const change *changes, size_t change_count) {
    const delta_array from = deltas_of(&state->morphs->targets[morph], kind);
    const size_t count = from.values ? change_count : 0;
    uint32_t own = MT_NONE;
    uint32_t *accessor = count > 0 ? &own : &state->zeros[kind];
    MT_TRY(*accessor == MT_NONE ? add_deltas(state, from, changes, count, accessor) : MT_OK);
    return mt_gltf_set(target, from.semantic, json_integer(*accessor));
}

/* All of a primitive's targets get the same attributes: three.js needs that. */
static mt_status write_targets(target_writer *state, const uint32_t *listed) {
    json_t *primitive = state->primitive->json;
    bool wanted[DELTA_KIND_COUNT] = {true};
    for (size_t i = 0; i < mt_count(listed); i++) {
        for (int kind = 0; kind < DELTA_KIND_COUNT; kind++) {
            const delta_array from = deltas_of(&state->morphs->targets[listed[i]], kind);
            wanted[kind] |=
                mt_count(from.values) > 0 &&
                json_object_get(json_object_get(primitive, "attributes"), from.semantic);
        }
    }
    MT_TRY(collect_changes(state));
    size_t end = 0;
    for (size_t i = 0; i < mt_count(listed); i++) {
        const size_t first = end;
        while (end < mt_count(state->changes) && state->changes[end].morph == listed[i]) {
            end++;
        }
        json_t *target = json_object();
        MT_TRY(mt_gltf_append(primitive, "targets", target));
        for (int kind = 0; kind < DELTA_KIND_COUNT; kind++) {
            if (wanted[kind]) {
                MT_TRY(write_deltas(state, target, listed[i], kind, state->changes + first,
                                    end - first));
            }
        }
    }
    return MT_OK;
}

mt_status mt_gltf_write_targets(const mt_gltf_primitive *primitive, const mt_gltf_morphs *morphs,
                                const uint32_t *listed) {
    target_writer state = {primitive, morphs, .zeros = {MT_NONE, MT_NONE, MT_NONE, MT_NONE}};
    const mt_status status = listed ? write_targets(&state, listed) : MT_OK;
    mt_release(state.changes);
    mt_release(state.places);
    mt_release(state.deltas);
    return status;
}
