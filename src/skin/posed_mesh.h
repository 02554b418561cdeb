/* An indexed mesh in one pose at a time. */
#ifndef MT_SKIN_POSED_MESH_H
#define MT_SKIN_POSED_MESH_H

#include "mesh/model.h"

#include <meshtool/skin.h>

enum { MT_POSED_ARRAYS = 4 };

/* Zeroed is empty. */
typedef struct mt_posed_mesh {
    mt_indexed_mesh mesh; /* a view, whose attributes are those of the last pose set */
    uint32_t attributes;  /* those that a pose changes */
    mt_skinner *skinner;  /* NULL without a rig or vertices */
    mt_poses *rest;       /* the rest pose alone; NULL without a rig */
    mt_vertex_descriptor layout;
    float *arrays[MT_POSED_ARRAYS];
    float *palette, *morph_weights;
} mt_posed_mesh;

/* `rig` may be NULL, and gives `skinning` its counts. Until a pose is set, the attributes that it
 * changes mean nothing. Free the posed mesh even if this fails. */
mt_status mt_posed_mesh_init(mt_posed_mesh *posed, const mt_indexed_mesh *mesh, const mt_rig *rig,
                             mt_skinner_options skinning, const mt_context *context);
mt_status mt_posed_mesh_set(mt_posed_mesh *posed, const mt_poses *poses, size_t pose,
                            const mt_context *context);
void mt_posed_mesh_free(mt_posed_mesh *posed);

#endif
