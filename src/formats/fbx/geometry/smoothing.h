/* Normals for a mesh that has none, but says which of its edges are smooth. */
#ifndef MT_FORMATS_FBX_GEOMETRY_SMOOTHING_H
#define MT_FORMATS_FBX_GEOMETRY_SMOOTHING_H

#include "formats/fbx/geometry/mesh.h"

/* Does nothing to any other mesh. */
mt_status mt_fbx_apply_smoothing(fbx_mesh *mesh, fbx_worker *worker);

#endif
