/* Takes a primitive's attributes, and writes them or holds them back for Draco. */
#include "formats/gltf/write/primitive.h"

#include "base/text/text.h"

mt_status mt_gltf_set_attribute(mt_gltf_primitive *primitive, const char *semantic,
                                mt_attribute meaning, const mt_gltf_elements *elements) {
    if (!primitive->for_draco) {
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
