/* Levels of detail: further indices over an indexed mesh's own vertices. */
#ifndef MT_BUFFERS_SIMPLIFY_LODS_H
#define MT_BUFFERS_SIMPLIFY_LODS_H

#include <meshtool/buffers.h>

/* Zeroed is empty. Arrays are base/array.h's. */
typedef struct mt_lods {
    uint32_t *indices; /* these follow the mesh's own */
    /* Level k's form of submesh s is number k * submesh_count + s. */
    mt_submesh *submeshes;
    double errors[MT_MAX_LODS];
    size_t triangles[MT_MAX_LODS];
    size_t source_triangles;
} mt_lods;

/* Simplifies `count` submeshes from `first` together. Call it once for each submesh of the mesh. No
 * index reaches `index_limit` unless its submesh's own do. */
mt_status mt_lods_add(mt_lods *lods, const mt_indexed_mesh *mesh, size_t first, size_t count,
                      uint32_t index_limit, const mt_blob_extras *extras, mt_pool *pool);

void mt_lods_warn_if_short(const mt_lods *lods, const mt_blob_extras *extras, const char *path,
                           const mt_context *context);
void mt_lods_free(mt_lods *lods);

#endif
