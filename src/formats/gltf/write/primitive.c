/* Writes a primitive's attributes, at once or after holding them back, and its indices. */
#include "formats/gltf/write/primitive.h"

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
mt_status mt_gltf_write_indices(const mt_gltf_primitive *primitive) {
    const mt_gltf_part *part = primitive->part;
    const uint32_t *indices = part->indices;
    mt_gltf_elements elements = {.data = indices,
                                 .count = mt_count(part->indices),
                                 .width = 1,
                                 .component = MT_GLTF_UINT32,
                                 .usage = MT_GLTF_INDEX_DATA,
                                 .codec = part->primitive == MT_TRIANGLES ? MT_GLTF_TRIANGLE_CODEC
                                                                          : MT_GLTF_INDEX_CODEC};
    uint16_t *shorts = NULL;
    if (mt_count(part->vertices) <= UINT16_MAX) {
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
