/* Where a glTF file's bytes are: the GLB container, buffers and buffer views. */
#ifndef MT_FORMATS_GLTF_READ_CONTAINER_H
#define MT_FORMATS_GLTF_READ_CONTAINER_H

#include "formats/gltf/read/document.h"

/* Reads the JSON, alone or in a GLB, into a document that has its first three fields set and the
 * rest zeroed. Close it even after a failure. */
mt_status mt_gltf_open(mt_gltf_document *document);
void mt_gltf_close(mt_gltf_document *document);

/* Both fill an empty array from a string value, and report a malformed URI. */
mt_status mt_gltf_uri_path(mt_gltf_value uri, char **path);
mt_status mt_gltf_uri_data(mt_gltf_value uri, uint8_t **bytes);

/* The bytes of an entry of `bufferViews`. They last until the document is closed. */
mt_status mt_gltf_view_bytes(mt_gltf_value view, mt_gltf_bytes *bytes);

/* The largest offset or length: JSON's whole numbers are exact up to here. */
#define MT_GLTF_MAX_SIZE (UINT64_C(1) << 53)

#endif
