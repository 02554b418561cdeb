/* Writes a primitive's attributes, at once or after holding them back, and its indices. */
#include "formats/gltf/write/primitive.h"

#include "base/index_table.h"
#include "base/text/text.h"

mt_status mt_gltf_set_attribute(mt_gltf_primitive *primitive, const char *semantic,
                                mt_attribute meaning, const mt_gltf_elements *elements) {
    if (!primitive->holds_back) {
        json_t *attributes = json_object_get(primitive->json, "attributes");
        return mt_gltf_set_accessor(primitive->writer, attributes, semantic, elements);
    }
    MT_TRY(mt_push(primitive->held,
                   (mt_gltf_held_attribute){.meaning = meaning, .elements = *elements}));
    mt_gltf_held_attribute *held = &mt_last(primitive->held);
    MT_TRY(mt_append(held->bytes, (const uint8_t *)elements->data,
                     elements->count * mt_gltf_stride(elements)));
    held->elements.data = held->bytes;
    return mt_text_copy(semantic, &held->semantic);
}

void mt_gltf_primitive_free(mt_gltf_primitive *primitive) {
    for (size_t i = 0; i < mt_count(primitive->held); i++) {
        free(primitive->held[i].semantic);
        mt_release(primitive->held[i].bytes);
    }
    mt_release(primitive->held);
}

/* 16 bits if no index is 0xFFFF, which restarts a strip. */
mt_status mt_gltf_write_indices(const mt_gltf_primitive *primitive, const uint32_t *indices,
                                size_t vertex_count) {
    const mt_gltf_part *part = primitive->part;
    mt_gltf_elements elements = {.data = indices,
                                 .count = mt_count(part->indices),
                                 .width = 1,
                                 .component = MT_GLTF_UINT32,
                                 .usage = MT_GLTF_INDEX_DATA,
                                 .codec = part->primitive == MT_TRIANGLES ? MT_GLTF_TRIANGLE_CODEC
                                                                          : MT_GLTF_INDEX_CODEC};
    uint16_t *shorts = NULL;
    if (vertex_count <= UINT16_MAX) {
        MT_TRY(mt_resize(shorts, elements.count));
        for (size_t i = 0; i < elements.count; i++) {
            shorts[i] = (uint16_t)indices[i];
        }
        elements.data = shorts;
        elements.component = MT_GLTF_UINT16;
    }
    const mt_status status =
        mt_gltf_set_accessor(primitive->writer, primitive->json, "indices", &elements);
    mt_release(shorts);
    return status;
}

typedef struct vertex_search {
    const mt_gltf_held_attribute *held;
    size_t vertex;
} vertex_search;

static uint8_t *bytes_of(const mt_gltf_held_attribute *held, size_t vertex) {
    return held->bytes + vertex * mt_gltf_stride(&held->elements);
}

static bool is_sought_vertex(const void *key, uint32_t vertex) {
    const vertex_search *search = key;
    bool same = true;
    for (size_t i = 0; same && i < mt_count(search->held); i++) {
        const mt_gltf_held_attribute *held = &search->held[i];
        same = memcmp(bytes_of(held, vertex), bytes_of(held, search->vertex),
                      mt_gltf_stride(&held->elements)) == 0;
    }
    return same;
}

/* Moves each new vertex down to the next free place, and gives every vertex its new number. */
static mt_status merge_vertices(mt_gltf_held_attribute *held, mt_index_table *table,
                                uint32_t *numbers) {
    uint32_t count = 0;
    for (size_t vertex = 0; vertex < mt_count(numbers); vertex++) {
        uint64_t hash = 0;
        for (size_t i = 0; i < mt_count(held); i++) {
            hash =
                31 * hash + mt_hash(bytes_of(&held[i], vertex), mt_gltf_stride(&held[i].elements));
        }
        numbers[vertex] =
            mt_index_table_find(table, hash, is_sought_vertex, &(vertex_search){held, vertex});
        if (numbers[vertex] == MT_NONE) {
            for (size_t i = 0; i < mt_count(held); i++) {
                memmove(bytes_of(&held[i], count), bytes_of(&held[i], vertex),
                        mt_gltf_stride(&held[i].elements));
            }
            MT_TRY(mt_index_table_add(table, hash, count));
            numbers[vertex] = count++;
        }
    }
    for (size_t i = 0; i < mt_count(held); i++) {
        held[i].elements.count = count;
    }
    return MT_OK;
}

static mt_status write_merged(mt_gltf_primitive *primitive, mt_index_table *table,
                              uint32_t **numbers, uint32_t **indices) {
    const mt_gltf_part *part = primitive->part;
    MT_TRY(mt_resize(*numbers, mt_count(part->vertices)));
    MT_TRY(mt_allocated(*numbers));
    MT_TRY(mt_append_all(*indices, part->indices));
    MT_TRY(mt_index_table_reserve(table, mt_count(part->vertices)));
    MT_TRY(merge_vertices(primitive->held, table, *numbers));
    for (size_t i = 0; i < mt_count(*indices); i++) {
        (*indices)[i] = (*numbers)[(*indices)[i]];
    }
    primitive->holds_back = false;
    for (size_t i = 0; i < mt_count(primitive->held); i++) {
        const mt_gltf_held_attribute held = primitive->held[i];
        MT_TRY(mt_gltf_set_attribute(primitive, held.semantic, held.meaning, &held.elements));
    }
    return mt_gltf_write_indices(primitive, *indices, table->used);
}

mt_status mt_gltf_write_merged(mt_gltf_primitive *primitive) {
    mt_index_table table = {0};
    uint32_t *numbers = NULL;
    uint32_t *indices = NULL;
    const mt_status status = write_merged(primitive, &table, &numbers, &indices);
    mt_index_table_free(&table);
    mt_release(numbers);
    mt_release(indices);
    return status;
}
