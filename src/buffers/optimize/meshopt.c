/* Loading meshoptimizer. */
#include "buffers/optimize/meshopt.h"

#include "base/array.h"
#include "base/library.h"
#include "libraries.h"

/* More than the simplifier, the hungriest of the functions, takes. */
enum { BYTES_PER_INDEX = 32, BYTES_PER_VERTEX = 128 };

mt_status mt_meshopt_load(mt_meshopt *meshopt, const mt_context *context) {
    static const mt_library library = MT_LIBRARY_MESHOPTIMIZER;
    static const mt_symbol symbols[] = {
        MT_SYMBOL(mt_meshopt, optimize_vertex_cache, meshopt_optimizeVertexCache),
        MT_SYMBOL(mt_meshopt, optimize_vertex_cache_fifo, meshopt_optimizeVertexCacheFifo),
        MT_SYMBOL(mt_meshopt, optimize_overdraw, meshopt_optimizeOverdraw),
        MT_SYMBOL(mt_meshopt, simplify, meshopt_simplify),
        MT_SYMBOL(mt_meshopt, meshlets_bound, meshopt_buildMeshletsBound),
        MT_SYMBOL(mt_meshopt, build_meshlets, meshopt_buildMeshlets),
        MT_SYMBOL(mt_meshopt, scan_meshlets, meshopt_buildMeshletsScan),
        MT_SYMBOL(mt_meshopt, compute_meshlet_bounds, meshopt_computeMeshletBounds),
    };
    return mt_library_load(&library, "optimizing or simplifying", symbols, MT_LENGTH(symbols),
                           meshopt, context);
}

mt_status mt_meshopt_check_memory(size_t index_count, size_t vertex_count) {
    /* Volatile, or the compiler would drop the pair of calls. */
    void *volatile room = malloc(index_count * BYTES_PER_INDEX + vertex_count * BYTES_PER_VERTEX);
    const mt_status status = mt_allocated(room);
    free(room);
    return status;
}
