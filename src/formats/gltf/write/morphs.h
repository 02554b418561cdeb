/* Morph targets. Arrays are base/array.h's. */
#ifndef MT_FORMATS_GLTF_WRITE_MORPHS_H
#define MT_FORMATS_GLTF_WRITE_MORPHS_H

#include "formats/gltf/write/primitive.h"

/* What the morphs of an indexed mesh do to each vertex, so that a part looks only at its own. */
typedef struct mt_gltf_morphs {
    const mt_morph_target *targets;
    size_t *starts; /* vertex v has the changes [starts[v], starts[v + 1]) */
    struct mt_gltf_change *changes;
} mt_gltf_morphs;

/* Free the morphs after a failure too. */
mt_status mt_gltf_index_morphs(const mt_indexed_mesh *mesh, mt_gltf_morphs *morphs);
void mt_gltf_morphs_free(mt_gltf_morphs *morphs);

/* Gives each morph to the meshes that it changes. `meshes` has one for each object of the parts. */
mt_status mt_gltf_assign_morphs(const mt_gltf_morphs *morphs, const mt_gltf_part *parts,
                                mt_gltf_mesh *meshes);

/* Gives the primitive a target for each of the `listed` morphs, which are ascending. */
mt_status mt_gltf_write_targets(const mt_gltf_primitive *primitive, const mt_gltf_morphs *morphs,
                                const uint32_t *listed);

#endif
