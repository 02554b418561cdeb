/* Ordering triangles so that meshopt's codecs store them, and their vertices, in few bytes. */
#ifndef MT_FORMATS_GLTF_MESHOPT_ORDER_H
#define MT_FORMATS_GLTF_MESHOPT_ORDER_H

#include "base/array.h"

enum { MT_GLTF_ROW_ALIGNMENT = 16 };

/* Each row has all the attributes of a vertex as they are stored, and then zeros up to a multiple
 * of the alignment, so that the compiler can compare rows with vectors. */
typedef struct mt_gltf_rows {
    uint8_t *bytes;
    size_t count, stride;
} mt_gltf_rows;

/* Reorders the triangles and turns their corners, for vertices that will be numbered by first use.
 * `places` has a number below the count of rows for each; those with one position share it. */
mt_status mt_gltf_order_triangles(const mt_gltf_rows *rows, const uint32_t *places,
                                  uint32_t *indices, size_t index_count);

#endif
