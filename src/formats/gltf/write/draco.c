/* Compresses a primitive with the Draco module, which also does the quantising. */
#include "formats/gltf/write/draco.h"

#include "base/library.h"
#include "formats/gltf/write/quantize.h"
#include "libraries.h"

#define EXTENSION "KHR_draco_mesh_compression"

mt_status mt_gltf_draco_load(mt_gltf_draco_encoder *encoder, const mt_context *context) {
    static const mt_library library = MT_LIBRARY_DRACO;
    static const mt_symbol symbol = MT_SYMBOL(mt_gltf_draco_encoder, encode, mt_draco_encode);
    return mt_library_load(&library, "Draco compression", &symbol, 1, encoder, context);
}

/* The bits, at least `usual`, that put values within `limit` if a span of them is `range` long.
 * Gives 0, which leaves floats as they are, where their own rounding would count. */
static int bits_for(double range, double limit, int usual) {
    enum { MOST_BITS = 18 };
    int bits = usual;
    while (bits <= MOST_BITS && range / ((1 << bits) - 1) > limit) {
        bits++;
    }
    return bits <= MOST_BITS ? bits : 0;
}

static void choose_bits(const mt_gltf_primitive *primitive, const mt_gltf_held_attribute *held,
                        mt_draco_array *array) {
    const double limit = mt_gltf_error_limit(primitive->writer, held->meaning);
    const mt_gltf_grid *grid = &primitive->plan->draco_grid;
    if (held->meaning == MT_POSITION && grid->step > 0) {
        /* All primitives are on one grid, so no cracks open between them. */
        array->bits = 16;
        array->range = (float)(grid->step * UINT16_MAX);
        mt_dvec3_to_floats(grid->origin, array->origin);
    } else if (held->meaning == MT_NORMAL || held->meaning == MT_TANGENT) {
        array->bits = bits_for(8, limit, 10);
    } else if (held->meaning == MT_TEXCOORD || held->meaning == MT_TEXCOORD1) {
        float low, high;
        mt_gltf_find_range(&held->elements, &low, &high);
        array->bits = bits_for((double)high - low, fmin(limit, 1.0 / 4095), 12);
    }
}

typedef struct receiver {
    mt_gltf_writer *writer;
    mt_status status;
} receiver;

static bool take_bytes(void *user, const void *data, size_t size) {
    receiver *self = user;
    uint32_t view;
    self->status = mt_gltf_add_view(self->writer, data, size, &view);
    return self->status == MT_OK;
}

/* The accessors have no view, and count what the decoder will give. */
static mt_status describe(const mt_gltf_primitive *primitive, mt_draco_header header) {
    mt_gltf_writer *writer = primitive->writer;
    const json_int_t view = (json_int_t)mt_count(writer->views) - 1;
    json_t *extension = json_pack("{sI s{}}", "bufferView", view, "attributes");
    MT_TRY(mt_gltf_set_extension(writer, primitive->json, EXTENSION, extension));
    MT_TRY(mt_gltf_use_extension(writer, EXTENSION, true));
    for (uint32_t i = 0; i < mt_count(primitive->held); i++) {
        const mt_gltf_held_attribute *held = &primitive->held[i];
        uint32_t accessor;
        MT_TRY(mt_gltf_add_bare_accessor(writer, &held->elements, header.vertex_count, &accessor));
        MT_TRY(mt_gltf_set(json_object_get(primitive->json, "attributes"), held->semantic,
                           json_integer(accessor)));
        MT_TRY(
            mt_gltf_set(json_object_get(extension, "attributes"), held->semantic, json_integer(i)));
    }
    const bool is_short = header.vertex_count <= UINT16_MAX;
    const mt_gltf_elements indices = {.width = 1,
                                      .component = is_short ? MT_GLTF_UINT16 : MT_GLTF_UINT32};
    uint32_t accessor;
    MT_TRY(mt_gltf_add_bare_accessor(writer, &indices, header.index_count, &accessor));
    return mt_gltf_set(primitive->json, "indices", json_integer(accessor));
}

mt_status mt_gltf_draco_write(const mt_gltf_primitive *primitive, bool keeps_order) {
    mt_gltf_writer *writer = primitive->writer;
    mt_draco_array *arrays = NULL;
    MT_TRY(mt_resize(arrays, mt_count(primitive->held)));
    for (size_t i = 0; i < mt_count(arrays); i++) {
        const mt_gltf_held_attribute *held = &primitive->held[i];
        arrays[i] = (mt_draco_array){held->semantic, held->elements.data, held->elements.component,
                                     (uint32_t)held->elements.width,
                                     .normalized = held->elements.normalized};
        if (writer->options->quantize) {
            choose_bits(primitive, held, &arrays[i]);
        }
    }
    const mt_draco_job job = {.arrays = arrays,
                              .array_count = (uint32_t)mt_count(arrays),
                              .vertex_count = (uint32_t)mt_count(primitive->part->vertices),
                              .indices = primitive->part->indices,
                              .index_count = mt_count(primitive->part->indices),
                              .keeps_order = keeps_order};
    mt_draco_header header;
    receiver taker = {writer, MT_OK};
    const bool had_memory = writer->draco->encode(&job, &header, take_bytes, &taker);
    mt_release(arrays);
    MT_TRY(taker.status);
    MT_TRY(had_memory ? MT_OK : MT_OUT_OF_MEMORY);
    return header.attribute_count > 0
               ? describe(primitive, header)
               : mt_fail(writer->context, MT_E_CANNOT_REPRESENT, mt_in_file(writer->path),
                         "Draco cannot encode one of the meshes");
}
