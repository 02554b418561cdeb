/* A mesh's positions and polygons. */
#ifndef MT_FORMATS_FBX_GEOMETRY_POLYGONS_H
#define MT_FORMATS_FBX_GEOMETRY_POLYGONS_H

#include "formats/fbx/geometry/mesh.h"

mt_status mt_fbx_read_positions(fbx_mesh *mesh, double metres, fbx_worker *worker);
mt_status mt_fbx_read_polygons(fbx_mesh *mesh, fbx_worker *worker);

/* Call once both are in, before anything follows a corner to its position. */
mt_status mt_fbx_check_polygons(const fbx_mesh *mesh, fbx_worker *worker);

/* Each face's material number, as a mesh's record gives them: the last stands for all the rest. */
mt_status mt_fbx_read_face_materials(const fbx_record *mesh, fbx_worker *worker,
                                     uint32_t **numbers);

/* Call last, once the streams are in: gives faces their materials, and drops the short ones. */
mt_status mt_fbx_finish_faces(fbx_mesh *mesh, fbx_worker *worker);

#endif
