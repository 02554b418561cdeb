/* Loading meshoptimizer. */
#include "buffers/optimize/meshopt.h"

#include <dlfcn.h>
#include <stdlib.h>

/* More than the simplifier, the hungriest of the functions, takes. */
enum { BYTES_PER_INDEX = 32, BYTES_PER_VERTEX = 128 };

mt_status mt_meshopt_load(mt_meshopt *meshopt, const mt_context *context) {
    *meshopt = (mt_meshopt){0};
    void *library = dlopen(MT_MESHOPT_SONAME, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library) {
        *meshopt = (mt_meshopt){
            .optimize_vertex_cache = dlsym(library, "meshopt_optimizeVertexCache"),
            .optimize_vertex_cache_fifo = dlsym(library, "meshopt_optimizeVertexCacheFifo"),
            .optimize_overdraw = dlsym(library, "meshopt_optimizeOverdraw"),
            .simplify = dlsym(library, "meshopt_simplify"),
        };
        dlclose(library);
    }
    if (!meshopt->optimize_vertex_cache || !meshopt->optimize_vertex_cache_fifo ||
        !meshopt->optimize_overdraw || !meshopt->simplify) {
        return mt_fail(context, MT_E_MISSING_DEPENDENCY, MT_NOWHERE,
                       "optimizing and simplifying need meshoptimizer, and " MT_MESHOPT_SONAME
                       " cannot be loaded");
    }
    return MT_OK;
}

mt_status mt_meshopt_check_memory(size_t index_count, size_t vertex_count) {
    /* Volatile, or the compiler would drop the pair of calls. */
    void *volatile room = malloc(index_count * BYTES_PER_INDEX + vertex_count * BYTES_PER_VERTEX);
    const mt_status status = mt_allocated(room);
    free(room);
    return status;
}
