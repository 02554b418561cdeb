/* A primitive's vertex attributes and indices. */
#ifndef MT_FORMATS_GLTF_WRITE_PRIMITIVE_H
#define MT_FORMATS_GLTF_WRITE_PRIMITIVE_H

#include "formats/gltf/write/parts.h"
#include "formats/gltf/write/writer.h"

typedef struct mt_gltf_primitive {
    mt_gltf_writer *writer;
    mt_gltf_mesh_plan *plan;
    const mt_gltf_parts *parts;
    const mt_gltf_part *part;
    json_t *json; /* borrowed; has an object of "attributes" */
} mt_gltf_primitive;

/* All but the joints and weights. The material's textures need the first `uv_sets` sets. */
mt_status mt_gltf_write_attributes(const mt_gltf_primitive *primitive, uint32_t uv_sets);

/* As many sets of four as the part's vertex with the most weights needs. */
mt_status mt_gltf_write_influences(const mt_gltf_primitive *primitive);

mt_status mt_gltf_write_indices(const mt_gltf_primitive *primitive);

#endif
