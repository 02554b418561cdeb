/* Reading the vertices of one primitive, or of several that share them. */
#ifndef MT_FORMATS_GLTF_READ_VERTICES_H
#define MT_FORMATS_GLTF_READ_VERTICES_H

#include "formats/gltf/read/reader.h"

/* A stretch of one primitive's attribute accessors, and where it went in the geometry. */
typedef struct mt_gltf_vertices {
    mt_model *geometry;
    uint32_t skin; /* the shortest that the mesh is used with, or MT_NONE */
    mt_gltf_value primitive;
    mt_gltf_draco draco; /* zeroed unless the primitive is compressed */
    uint32_t total;      /* the accessors' count */
    mt_gltf_range range; /* the part that is read */
    uint32_t first_position;
    uint32_t first_value[MT_MAX_SCENE_STREAMS]; /* per stream; MT_NONE for one that it lacks */
} mt_gltf_vertices;

static inline mt_gltf_value mt_gltf_attribute(const mt_gltf_vertices *vertices,
                                              const char *semantic) {
    return mt_gltf_get(mt_gltf_get(vertices->primitive, "attributes"), semantic);
}

/* Fails unless the accessor has an element for each vertex. */
static inline mt_status mt_gltf_check_count(const mt_gltf_vertices *vertices,
                                            mt_gltf_value reference,
                                            const mt_gltf_accessor *accessor) {
    return accessor->count == vertices->total
               ? MT_OK
               : mt_gltf_fail(reference, MT_E_MALFORMED, "has %u elements for %u positions",
                              accessor->count, vertices->total);
}

/* As mt_gltf_accessor_open, for an attribute of the primitive, which must be present. */
static inline mt_status mt_gltf_open_attribute(const mt_gltf_vertices *vertices,
                                               const char *semantic, size_t width,
                                               size_t other_width, mt_gltf_accessor *accessor) {
    const mt_gltf_value reference =
        mt_gltf_require(mt_gltf_get(vertices->primitive, "attributes"), semantic);
    MT_TRY(mt_gltf_accessor_open(reference, width, other_width, accessor));
    MT_TRY(mt_gltf_draco_supply(&vertices->draco, semantic, accessor));
    return mt_gltf_check_count(vertices, reference, accessor);
}

/* Each appends the stretch to the geometry. The first sets the last two fields above. */
mt_status mt_gltf_read_attributes(mt_gltf_reader *reader, mt_gltf_vertices *vertices);
mt_status mt_gltf_read_weights(mt_gltf_reader *reader, const mt_gltf_vertices *vertices);
mt_status mt_gltf_read_targets(mt_gltf_reader *reader, const mt_gltf_vertices *vertices);

#endif
