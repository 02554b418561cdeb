/* Buffer views and accessors. */
#ifndef MT_FORMATS_GLTF_WRITE_DATA_H
#define MT_FORMATS_GLTF_WRITE_DATA_H

#include "base/text/json.h"
#include "formats/gltf/spec.h"

#include <meshtool/mesh.h>

struct mt_gltf_writer;

typedef enum mt_gltf_usage {
    MT_GLTF_OTHER_DATA,
    MT_GLTF_VERTEX_DATA = 34962,
    MT_GLTF_INDEX_DATA = 34963
} mt_gltf_usage;

/* These two are the modes and filters of EXT_meshopt_compression. */
typedef enum mt_gltf_codec {
    MT_GLTF_ATTRIBUTE_CODEC,
    MT_GLTF_TRIANGLE_CODEC,
    MT_GLTF_INDEX_CODEC,
    MT_GLTF_UNCOMPRESSED
} mt_gltf_codec;

typedef enum mt_gltf_filter {
    MT_GLTF_UNFILTERED,
    MT_GLTF_OCTAHEDRAL,
    MT_GLTF_QUATERNION,
    MT_GLTF_EXPONENTIAL
} mt_gltf_filter;

/* In a quantised or compressed file, all accessors of one kind share a view. */
typedef struct mt_gltf_view_kind {
    mt_gltf_usage usage;
    uint32_t stride;
    mt_gltf_codec codec;
    mt_gltf_filter filter;
    uint32_t normalized; /* keeps weights apart from joints */
} mt_gltf_view_kind;

typedef struct mt_gltf_view {
    uint8_t *bytes;
    mt_gltf_view_kind kind;
    bool shared;
} mt_gltf_view;

/* Refuses a GLB that would have this many bytes, if its header cannot count them. */
mt_status mt_gltf_check_size(const struct mt_gltf_writer *writer, uint64_t size);

/* Copies bytes that are never compressed, such as an image. */
mt_status mt_gltf_add_view(struct mt_gltf_writer *writer, const void *data, size_t size,
                           uint32_t *view);

/* Floats that are not finite are refused. */
typedef struct mt_gltf_elements {
    const void *data;
    size_t count;
    size_t width;
    mt_gltf_component component;
    mt_gltf_usage usage;
    bool normalized;
    bool with_bounds; /* for one or three floats or 16-bit unsigned integers */
    /* If set, `data` holds only the elements at these places, and the other ones are zero. */
    const uint32_t *sparse_indices;
    size_t sparse_count;

    mt_gltf_codec codec;
    /* For MT_GLTF_EXPONENTIAL, `data` has floats that are multiples of 2 to the `exponent`, fewer
     * than 2^23 from zero. For the other filters it is encoded already. */
    mt_gltf_filter filter;
    int exponent;
} mt_gltf_elements;

/* The bytes from one element to the next. A vertex attribute is padded to a multiple of four. */
static inline size_t mt_gltf_stride(const mt_gltf_elements *elements) {
    const size_t size = elements->width * mt_gltf_component_size(elements->component);
    return elements->usage == MT_GLTF_VERTEX_DATA ? (size + 3) / 4 * 4 : size;
}

static inline size_t mt_gltf_stored_count(const mt_gltf_elements *elements) {
    return elements->sparse_indices ? elements->sparse_count : elements->count;
}

/* Turns a copy of some of the elements' data into what is stored. */
void mt_gltf_apply_filter(const mt_gltf_elements *elements, uint8_t *bytes, size_t size);

/* Replaces the view's bytes with what its codec makes of them. */
mt_status mt_gltf_compress_view(mt_gltf_view *view);

/* How many bytes the elements would take in a view of their own. */
mt_status mt_gltf_measure(const struct mt_gltf_writer *writer, const mt_gltf_elements *elements,
                          size_t *size);

/* In a quantised file, short lists that are equal share an accessor. */
mt_status mt_gltf_add_accessor(struct mt_gltf_writer *writer, const mt_gltf_elements *elements,
                               uint32_t *accessor);

/* The first adds one unless it has given one for equal elements, which the second tells. They are
 * not sparse. */
mt_status mt_gltf_share_accessor(struct mt_gltf_writer *writer, const mt_gltf_elements *elements,
                                 uint32_t *accessor);
bool mt_gltf_has_shared_accessor(const struct mt_gltf_writer *writer,
                                 const mt_gltf_elements *elements);

/* One with no view, for elements that an extension stores and decodes to `count` of. */
mt_status mt_gltf_add_bare_accessor(struct mt_gltf_writer *writer, const mt_gltf_elements *elements,
                                    size_t count, uint32_t *accessor);

/* Adds an accessor, and sets a member of `object`, which is borrowed, to its index. */
mt_status mt_gltf_set_accessor(struct mt_gltf_writer *writer, json_t *object, const char *key,
                               const mt_gltf_elements *elements);

#endif
