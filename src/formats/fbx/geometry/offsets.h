/* A shape's offsets. */
#ifndef MT_FORMATS_FBX_GEOMETRY_OFFSETS_H
#define MT_FORMATS_FBX_GEOMETRY_OFFSETS_H

#include "formats/fbx/geometry/mesh.h"

/* Fills in one of the geometry's morph targets. The positions must be in. */
mt_status mt_fbx_read_offsets(const fbx_mesh *mesh, size_t shape, double metres,
                              fbx_worker *worker);

#endif
