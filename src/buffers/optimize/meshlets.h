/* Cutting an indexed mesh's triangles into meshlets. */
#ifndef MT_BUFFERS_OPTIMIZE_MESHLETS_H
#define MT_BUFFERS_OPTIMIZE_MESHLETS_H

#include <meshtool/buffers.h>
#include <meshtool/meshbin.h>

/* Arrays are base/array.h's, and hold what a .meshbin's sections do. Zeroed is empty. */
typedef struct mt_meshlets {
    meshbin_meshlet *list;
    uint32_t *vertices;
    meshbin_meshlet_triangle *triangles;
} mt_meshlets;

/* The limits must be in range. Free the meshlets even if this fails. */
mt_status mt_meshlets_build(const mt_indexed_mesh *mesh, const mt_blob_extras *extras,
                            const mt_context *context, mt_meshlets *meshlets);
void mt_meshlets_free(mt_meshlets *meshlets);

#endif
