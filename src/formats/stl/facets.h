/* Giving the corners of a binary STL's facets shared positions, on the pool. */
#ifndef MT_FORMATS_STL_FACETS_H
#define MT_FORMATS_STL_FACETS_H

#include "mesh/model.h"

typedef struct mt_stl_findings {
    bool has_colors;    /* some facet's spare field is in use */
    uint32_t bad_facet; /* the first with a coordinate that is not finite, or MT_NONE */
} mt_stl_findings;

/* Fills an empty model's positions, in order of first use, and its triangles. It stops at a bad
 * facet. Fails only for memory. */
mt_status mt_stl_weld_facets(const uint8_t *facets, uint32_t count, mt_pool *pool, mt_model *model,
                             mt_stl_findings *findings);

#endif
