/* Decoding accessors: strided, normalised, sparse, or with no data at all. */
#ifndef MT_FORMATS_GLTF_READ_ACCESSOR_H
#define MT_FORMATS_GLTF_READ_ACCESSOR_H

#include "formats/gltf/read/document.h"
#include "formats/gltf/spec.h"

typedef struct mt_gltf_range {
    uint32_t first, count;
} mt_gltf_range;

/* Every element that it describes is known to lie within its buffer. */
typedef struct mt_gltf_accessor {
    mt_gltf_value value;
    uint32_t count;
    size_t width; /* components per element */
    mt_gltf_component component;
    bool normalized;
    const uint8_t *elements; /* NULL for zeros */
    size_t stride;
    uint32_t sparse_count;
    size_t sparse_index_size;
    const uint8_t *sparse_indices;
    const uint8_t *sparse_elements;
} mt_gltf_accessor;

/* How many components the accessor's elements have, if they are scalars or vectors; else 0. */
size_t mt_gltf_accessor_width(mt_gltf_value reference);

/* Opens the accessor that `reference`, which is present, is the index of. Its elements must have
 * `width` or `other_width` components. */
mt_status mt_gltf_accessor_open(mt_gltf_value reference, size_t width, size_t other_width,
                                mt_gltf_accessor *accessor);

static inline size_t mt_gltf_element_size(const mt_gltf_accessor *accessor) {
    return accessor->width * mt_gltf_component_size(accessor->component);
}

static inline mt_gltf_range mt_gltf_whole(const mt_gltf_accessor *accessor) {
    return (mt_gltf_range){0, accessor->count};
}

/* Both resize an array to hold the components of the elements in `range`. NaN and infinity are
 * refused, unless there is a `non_finite` to count them in: then they become 0. */
mt_status mt_gltf_read_floats(const mt_gltf_accessor *accessor, mt_gltf_range range, float **floats,
                              uint64_t *non_finite);
mt_status mt_gltf_read_integers(const mt_gltf_accessor *accessor, mt_gltf_range range,
                                uint32_t **integers);

/* Reads only the sparse elements in `range`, and their places in it. */
mt_status mt_gltf_read_sparse(const mt_gltf_accessor *accessor, mt_gltf_range range,
                              uint32_t **places, float **floats);

#endif
