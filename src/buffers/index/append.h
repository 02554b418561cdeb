/* Growing an indexed mesh that is not lazy, and that mt_indexed_mesh_free will free. */
#ifndef MT_BUFFERS_INDEX_APPEND_H
#define MT_BUFFERS_INDEX_APPEND_H

#include <meshtool/mesh.h>

/* Gives each vertex `value` for an attribute that the mesh lacks. One that packing derives from
 * others is left alone. */
mt_status mt_indexed_mesh_fill(mt_indexed_mesh *mesh, mt_attribute attribute, const float value[4]);

/* Appends the vertices, indices, submeshes and morph targets of `part`, which must have the same
 * attributes as any earlier part. Its submeshes keep their indices, and get a base vertex. */
mt_status mt_indexed_mesh_append(mt_indexed_mesh *whole, const mt_indexed_mesh *part);

#endif
