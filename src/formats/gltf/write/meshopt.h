/* EXT_meshopt_compression, through meshoptimizer. */
#ifndef MT_FORMATS_GLTF_WRITE_MESHOPT_H
#define MT_FORMATS_GLTF_WRITE_MESHOPT_H

#include "formats/gltf/write/writer.h"

#include <meshoptimizer.h>

#define MT_GLTF_MESHOPT "EXT_meshopt_compression"

typedef struct mt_gltf_meshopt {
    __typeof__(meshopt_encodeVertexVersion) *set_vertex_version;
    __typeof__(meshopt_encodeIndexVersion) *set_index_version;
    __typeof__(meshopt_encodeVertexBufferBound) *attribute_bound;
    __typeof__(meshopt_encodeVertexBuffer) *encode_attributes;
    __typeof__(meshopt_encodeIndexBufferBound) *triangle_bound;
    __typeof__(meshopt_encodeIndexBuffer) *encode_triangles;
    __typeof__(meshopt_encodeIndexSequenceBound) *index_bound;
    __typeof__(meshopt_encodeIndexSequence) *encode_indices;
    __typeof__(meshopt_encodeFilterOct) *encode_octahedral;
    __typeof__(meshopt_encodeFilterQuat) *encode_quaternions;
} mt_gltf_meshopt;

mt_status mt_gltf_meshopt_load(mt_gltf_meshopt *meshopt, const mt_context *context);

/* Replaces the view's bytes. */
mt_status mt_gltf_meshopt_compress(const mt_gltf_meshopt *meshopt, mt_gltf_view *view);

/* Prints the members of the extension that tell how to get `size` bytes back. */
void mt_gltf_meshopt_describe(const mt_gltf_view_kind *kind, size_t size, mt_json_printer *json);

#endif
