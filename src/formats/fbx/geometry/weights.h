/* A skinned mesh's weights. */
#ifndef MT_FORMATS_FBX_GEOMETRY_WEIGHTS_H
#define MT_FORMATS_FBX_GEOMETRY_WEIGHTS_H

#include "formats/fbx/geometry/mesh.h"

mt_status mt_fbx_decode_cluster(fbx_cluster *cluster, fbx_worker *worker);
void mt_fbx_cluster_clear(fbx_cluster *cluster);

/* The positions and the clusters must be in. A vertex without weights is given to `spare_joint`. */
mt_status mt_fbx_read_weights(fbx_mesh *mesh, uint32_t spare_joint, fbx_worker *worker);

#endif
