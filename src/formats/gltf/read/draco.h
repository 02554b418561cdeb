/* Primitives under KHR_draco_mesh_compression. */
#ifndef MT_FORMATS_GLTF_READ_DRACO_H
#define MT_FORMATS_GLTF_READ_DRACO_H

#include "formats/gltf/read/accessor.h"

/* All the file's compressed primitives, which are decoded together. Zeroed is not yet. */
typedef struct mt_gltf_draco_store {
    uint8_t *bytes;
    mt_gltf_bytes *meshes; /* per buffer view; empty for one that is damaged */
} mt_gltf_draco_store;

/* One decoded primitive. Zeroed is one that is not compressed. */
typedef struct mt_gltf_draco {
    mt_gltf_value ids; /* of its attributes, by semantic */
    uint32_t vertex_count, index_count;
    const uint32_t *indices; /* NULL for a point cloud */
    mt_gltf_bytes attributes;
} mt_gltf_draco;

static inline mt_gltf_value mt_gltf_draco_extension(mt_gltf_value primitive) {
    return mt_gltf_extension(primitive, "KHR_draco_mesh_compression");
}

/* Leaves `draco` zeroed if the primitive is not compressed, or has its data uncompressed too. */
mt_status mt_gltf_draco_open(mt_gltf_value primitive, mt_gltf_draco_store *store,
                             mt_gltf_draco *draco);

/* Points an open accessor at the decoded values of the attribute, if there are any. */
mt_status mt_gltf_draco_supply(const mt_gltf_draco *draco, const char *semantic,
                               mt_gltf_accessor *accessor);

#endif
