/* meshoptimizer, loaded when it is first needed. Linking it would bring libstdc++ into every
 * start-up, and that alone takes longer than converting a small file. */
#ifndef MT_BUFFERS_OPTIMIZE_MESHOPT_H
#define MT_BUFFERS_OPTIMIZE_MESHOPT_H

#include "base/report.h"

#include <meshoptimizer.h>

typedef struct mt_meshopt {
    __typeof__(meshopt_optimizeVertexCache) *optimize_vertex_cache;
    __typeof__(meshopt_optimizeVertexCacheFifo) *optimize_vertex_cache_fifo;
    __typeof__(meshopt_optimizeOverdraw) *optimize_overdraw;
    __typeof__(meshopt_simplify) *simplify;
    __typeof__(meshopt_buildMeshletsBound) *meshlets_bound;
    __typeof__(meshopt_buildMeshlets) *build_meshlets;
    __typeof__(meshopt_buildMeshletsScan) *scan_meshlets;
    __typeof__(meshopt_computeMeshletBounds) *compute_meshlet_bounds;
} mt_meshopt;

/* The library stays loaded. */
mt_status mt_meshopt_load(mt_meshopt *meshopt, const mt_context *context);

/* meshoptimizer aborts if it cannot allocate, so ask this before each call. */
mt_status mt_meshopt_check_memory(size_t index_count, size_t vertex_count);

#endif
