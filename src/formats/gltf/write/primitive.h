/* A primitive's vertex attributes and indices. */
#ifndef MT_FORMATS_GLTF_WRITE_PRIMITIVE_H
#define MT_FORMATS_GLTF_WRITE_PRIMITIVE_H

#include "formats/gltf/write/parts.h"
#include "formats/gltf/write/writer.h"

typedef struct mt_gltf_held_attribute {
    char *semantic;
    mt_attribute meaning;
    mt_gltf_elements elements;
    uint8_t *bytes; /* their data */
} mt_gltf_held_attribute;

typedef struct mt_gltf_primitive {
    mt_gltf_writer *writer;
    mt_gltf_mesh_plan *plan;
    const mt_gltf_parts *parts;
    mt_gltf_part *part;
    json_t *json; /* borrowed; has an object of "attributes" */
    bool for_draco;
    bool holds_back; /* its attributes, until all are there */
    mt_gltf_held_attribute *held;
} mt_gltf_primitive;

mt_status mt_gltf_set_attribute(mt_gltf_primitive *primitive, const char *semantic,
                                mt_attribute meaning, const mt_gltf_elements *elements);

/* Frees what it holds back. */
void mt_gltf_primitive_free(mt_gltf_primitive *primitive);

/* All but the joints and weights. The material's textures need the first `uv_sets` sets. */
mt_status mt_gltf_write_attributes(mt_gltf_primitive *primitive, uint32_t uv_sets);

/* As many sets of four as the part's vertex with the most weights needs. */
mt_status mt_gltf_write_influences(mt_gltf_primitive *primitive);

mt_status mt_gltf_write_indices(const mt_gltf_primitive *primitive);

/* Writes the attributes that were held back, and changes the part to match. As the options
 * ask, triangles are ordered, and equal vertices become one unless morphs might tell them apart. */
mt_status mt_gltf_write_merged(mt_gltf_primitive *primitive, bool has_morphs);

#endif
