/* Compresses buffer views. */
#include "formats/gltf/write/meshopt.h"

#include "base/library.h"
#include "libraries.h"

mt_status mt_gltf_meshopt_load(mt_gltf_meshopt *meshopt, const mt_context *context) {
    static const mt_library library = MT_LIBRARY_MESHOPTIMIZER;
    static const mt_symbol symbols[] = {
        MT_SYMBOL(mt_gltf_meshopt, set_vertex_version, meshopt_encodeVertexVersion),
        MT_SYMBOL(mt_gltf_meshopt, set_index_version, meshopt_encodeIndexVersion),
        MT_SYMBOL(mt_gltf_meshopt, attribute_bound, meshopt_encodeVertexBufferBound),
        MT_SYMBOL(mt_gltf_meshopt, encode_attributes, meshopt_encodeVertexBuffer),
        MT_SYMBOL(mt_gltf_meshopt, triangle_bound, meshopt_encodeIndexBufferBound),
        MT_SYMBOL(mt_gltf_meshopt, encode_triangles, meshopt_encodeIndexBuffer),
        MT_SYMBOL(mt_gltf_meshopt, index_bound, meshopt_encodeIndexSequenceBound),
        MT_SYMBOL(mt_gltf_meshopt, encode_indices, meshopt_encodeIndexSequence),
        MT_SYMBOL(mt_gltf_meshopt, encode_octahedral, meshopt_encodeFilterOct),
        MT_SYMBOL(mt_gltf_meshopt, encode_quaternions, meshopt_encodeFilterQuat),
    };
    MT_TRY(mt_library_load(&library, "meshopt compression", symbols, MT_LENGTH(symbols), meshopt,
                           context));
    /* The extension fixes these versions, and the library's defaults change between releases. */
    meshopt->set_vertex_version(0);
    meshopt->set_index_version(1);
    return MT_OK;
}

static mt_status encode_attributes(const mt_gltf_meshopt *meshopt, const mt_gltf_view *view,
                                   uint8_t **encoded) {
    const size_t stride = view->kind.stride;
    const size_t count = mt_count(view->bytes) / stride;
    MT_TRY(mt_resize(*encoded, meshopt->attribute_bound(count, stride)));
    const size_t size =
        meshopt->encode_attributes(*encoded, mt_count(*encoded), view->bytes, count, stride);
    return mt_resize(*encoded, size);
}

/* The encoders take only 32-bit indices. */
static mt_status encode_indices(const mt_gltf_meshopt *meshopt, const mt_gltf_view *view,
                                uint8_t **encoded) {
    const bool triangles = view->kind.codec == MT_GLTF_TRIANGLE_CODEC;
    const size_t stride = view->kind.stride;
    const size_t count = mt_count(view->bytes) / stride;
    uint32_t *indices = NULL;
    MT_TRY(mt_resize(indices, count));
    const void *stored = view->bytes;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        indices[i] = stride == sizeof(uint16_t) ? ((const uint16_t *)stored)[i]
                                                : ((const uint32_t *)stored)[i];
        highest = MT_MAX(highest, indices[i]);
    }
    const size_t room =
        (triangles ? meshopt->triangle_bound : meshopt->index_bound)(count, (size_t)highest + 1);
    const mt_status status = mt_resize(*encoded, room);
    if (status == MT_OK) {
        const size_t size = (triangles ? meshopt->encode_triangles
                                       : meshopt->encode_indices)(*encoded, room, indices, count);
        mt_truncate(*encoded, size);
    }
    mt_release(indices);
    return status;
}

mt_status mt_gltf_meshopt_compress(const mt_gltf_meshopt *meshopt, mt_gltf_view *view) {
    uint8_t *encoded = NULL;
    const mt_status status = view->kind.codec == MT_GLTF_ATTRIBUTE_CODEC
                                 ? encode_attributes(meshopt, view, &encoded)
                                 : encode_indices(meshopt, view, &encoded);
    mt_release(view->bytes);
    view->bytes = encoded;
    return status;
}

void mt_gltf_meshopt_describe(const mt_gltf_view_kind *kind, size_t size, mt_json_printer *json) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};
    mt_json_put_integer(json, "byteStride", kind->stride);
    mt_json_put_integer(json, "count", size / kind->stride);
    mt_json_put_string(json, "mode", modes[kind->codec]);
    if (kind->filter != MT_GLTF_UNFILTERED) {
        mt_json_put_string(json, "filter", filters[kind->filter]);
    }
}
