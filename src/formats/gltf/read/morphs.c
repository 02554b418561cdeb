/* Reads a primitive's morph targets, keeping only the vertices that they change. A sparse target
 * takes time for those vertices alone. */
#include "formats/gltf/read/vertices.h"

enum { DELTA_KIND_COUNT = 4 };

static const struct {
    const char *semantic;
    size_t width;
    uint32_t base; /* the stream that it changes */
} delta_kinds[DELTA_KIND_COUNT] = {
    {"POSITION", 3, MT_NONE},
    {"NORMAL", 3, MT_STREAM_NORMAL},
    {"TANGENT", 3, MT_STREAM_TANGENT},
    {"TEXCOORD_0", 2, MT_STREAM_TEXCOORD},
};

/* One kind of one target's deltas. */
typedef struct delta_list {
    bool present;
    bool sparse;      /* else there is a delta for every vertex */
    uint32_t *places; /* if sparse: the vertex of each delta, rising */
    float *values;
    size_t count, next;
} delta_list;

/* Some exporters lay every sparse target over one view of zeros. */
static bool has_zero_base(mt_gltf_reader *reader, const mt_gltf_accessor *accessor) {
    if (!accessor->elements) {
        return true;
    }
    const size_t size = accessor->count * accessor->stride;
    if (accessor->sparse_count == 0 || accessor->stride != mt_gltf_element_size(accessor)) {
        return false;
    }
    if (accessor->elements != reader->zeros.data || size > reader->zeros.size) {
        for (size_t i = 0; i < size; i++) {
            if (accessor->elements[i] != 0) {
                return false;
            }
        }
        reader->zeros = (mt_gltf_bytes){accessor->elements, size};
    }
    return true;
}

static mt_status read_deltas(mt_gltf_reader *reader, const mt_gltf_vertices *vertices,
                             mt_gltf_value target, size_t kind, delta_list *list) {
    const mt_gltf_value reference = mt_gltf_get(target, delta_kinds[kind].semantic);
    const uint32_t base = delta_kinds[kind].base;
    const size_t width = delta_kinds[kind].width;
    list->count = list->next = 0;
    list->present = reference.json && (base == MT_NONE || vertices->first_value[base] != MT_NONE);
    if (!list->present) {
        return MT_OK;
    }
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_accessor_open(reference, width, width, &accessor));
    MT_TRY(mt_gltf_check_count(vertices, reference, &accessor));
    list->sparse = vertices->range.count == vertices->total ? has_zero_base(reader, &accessor)
                                                            : !accessor.elements;
    MT_TRY(list->sparse
               ? mt_gltf_read_sparse(&accessor, vertices->range, &list->places, &list->values)
               : mt_gltf_read_floats(&accessor, vertices->range, &list->values, NULL));
    list->count = mt_count(list->values) / width;
    return MT_OK;
}

/* The vertex of the list's next delta, or MT_NONE. */
static uint32_t next_vertex(const delta_list *list) {
    if (list->next == list->count) {
        return MT_NONE;
    }
    return list->sparse ? list->places[list->next] : (uint32_t)list->next;
}

/* Takes the deltas of the lowest vertex that any list has left. Returns it, or MT_NONE. */
static uint32_t take_vertex(delta_list *lists, float deltas[DELTA_KIND_COUNT][3], bool *changes) {
    uint32_t vertex = MT_NONE;
    for (size_t kind = 0; kind < DELTA_KIND_COUNT; kind++) {
        vertex = MT_MIN(vertex, next_vertex(&lists[kind]));
    }
    *changes = false;
    for (size_t kind = 0; vertex != MT_NONE && kind < DELTA_KIND_COUNT; kind++) {
        delta_list *list = &lists[kind];
        const size_t width = delta_kinds[kind].width;
        const bool has = next_vertex(list) == vertex;
        for (size_t i = 0; i < width; i++) {
            deltas[kind][i] = has ? list->values[list->next * width + i] : 0;
            *changes |= deltas[kind][i] != 0;
        }
        list->next += has;
    }
    return vertex;
}

static mt_status extend_target(delta_list *lists, uint32_t first_position,
                               mt_morph_target *target) {
    float **const kept[] = {&target->positions, &target->normals, &target->tangents,
                            &target->texcoords};
    float deltas[DELTA_KIND_COUNT][3];
    bool changes;
    for (uint32_t vertex; (vertex = take_vertex(lists, deltas, &changes)) != MT_NONE;) {
        if (!changes) {
            continue;
        }
        const size_t count = mt_count(target->elements);
        MT_TRY(mt_push(target->elements, first_position + vertex));
        for (size_t kind = 0; kind < DELTA_KIND_COUNT; kind++) {
            const size_t width = delta_kinds[kind].width;
            if (lists[kind].present || *kept[kind]) {
                MT_TRY(mt_resize_zeroed(*kept[kind], (count + 1) * width));
                memcpy(*kept[kind] + count * width, deltas[kind], width * sizeof(float));
            }
        }
    }
    return MT_OK;
}

static mt_status read_target(mt_gltf_reader *reader, const mt_gltf_vertices *vertices,
                             mt_gltf_value value, delta_list *lists, mt_morph_target *target) {
    size_t known = 0;
    for (size_t kind = 0; kind < DELTA_KIND_COUNT; kind++) {
        MT_TRY(read_deltas(reader, vertices, value, kind, &lists[kind]));
        known += mt_gltf_get(value, delta_kinds[kind].semantic).json != NULL;
    }
    if (mt_json_member_count(value.json) > known) {
        MT_TRY(mt_gltf_omit(&reader->document.ignored, "morphs of colours or other attributes"));
    }
    return extend_target(lists, vertices->first_position, target);
}

mt_status mt_gltf_read_targets(mt_gltf_reader *reader, const mt_gltf_vertices *vertices) {
    const mt_gltf_value targets = mt_gltf_get(vertices->primitive, "targets");
    const size_t count = mt_gltf_length(targets);
    mt_morph_target *kept = vertices->geometry->morph_targets;
    if (count > 0 && count != mt_count(kept)) {
        return mt_gltf_fail(targets, MT_E_MALFORMED, "has %zu, but another primitive has %zu",
                            count, mt_count(kept));
    }
    delta_list lists[DELTA_KIND_COUNT] = {0};
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < count; i++) {
        status = read_target(reader, vertices, mt_gltf_at(targets, i), lists, &kept[i]);
    }
    for (size_t kind = 0; kind < DELTA_KIND_COUNT; kind++) {
        mt_release(lists[kind].places);
        mt_release(lists[kind].values);
    }
    return status;
}
