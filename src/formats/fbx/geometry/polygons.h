/* A mesh's positions and polygons. */
#ifndef MT_FORMATS_FBX_GEOMETRY_POLYGONS_H
#define MT_FORMATS_FBX_GEOMETRY_POLYGONS_H

#include "formats/fbx/geometry/mesh.h"

mt_status mt_fbx_read_positions(fbx_mesh *mesh, double metres, fbx_worker *worker);
mt_status mt_fbx_read_polygons(fbx_mesh *mesh, fbx_worker *worker);

/* Call once both are in, before anything follows a corner to its position. */
mt_status mt_fbx_check_polygons(const fbx_mesh *mesh, fbx_worker *worker);

/* Reads the faces' material numbers from a mesh's record, which may be NULL. */
mt_status mt_fbx_read_face_materials(const fbx_record *mesh, fbx_worker *worker,
                                     uint32_t **numbers);

/* The last number stands for all the faces after it. */
static inline uint32_t mt_fbx_face_material(const uint32_t *numbers, size_t face) {
    return mt_count(numbers) > 0 ? numbers[MT_MIN(face, mt_count(numbers) - 1)] : 0;
}

/* Call last, once the streams are in: gives faces their materials, and drops the short ones. */
mt_status mt_fbx_finish_faces(fbx_mesh *mesh, fbx_worker *worker);

#endif
