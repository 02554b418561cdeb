/* Dividing an indexed mesh, which is grouped by material alone, into glTF's meshes and primitives.
 * Arrays are base/array.h's. */
#ifndef MT_FORMATS_GLTF_WRITE_PARTS_H
#define MT_FORMATS_GLTF_WRITE_PARTS_H

#include "mesh/model.h"

/* One object's share of one submesh. */
typedef struct mt_gltf_part {
    uint32_t object; /* or MT_NONE */
    const mt_submesh *submesh;
    bool has[MT_FIXED_STREAMS]; /* whether any of its corners has the attribute */
    uint32_t *vertices;         /* the mesh's, ascending */
    uint32_t *indices;          /* into `vertices` */
} mt_gltf_part;

/* `mesh` was built from `model`, and not split. Parts come by object, then by submesh. Free them
 * after a failure too. */
mt_status mt_gltf_find_parts(const mt_model *model, const mt_indexed_mesh *mesh,
                             mt_gltf_part **parts);
void mt_gltf_parts_free(mt_gltf_part *parts);

/* A viewer shades a mesh with no normals flat, so a smoothing group needs them worked out. */
static inline bool mt_gltf_is_smooth(const mt_run *run) {
    return run->primitive == MT_TRIANGLES && run->smoothing != 0 &&
           run->smoothing != MT_SMOOTHING_UNSET;
}

/* For qsort and bsearch. */
int mt_gltf_compare_indices(const void *a, const void *b);

#endif
