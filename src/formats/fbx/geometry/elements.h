/* Normals, tangents, UV sets and colours. The calls come in the order given here. */
#ifndef MT_FORMATS_FBX_GEOMETRY_ELEMENTS_H
#define MT_FORMATS_FBX_GEOMETRY_ELEMENTS_H

#include "formats/fbx/geometry/mesh.h"

/* Lists the mesh's elements. */
mt_status mt_fbx_plan_elements(fbx_reader *reader, fbx_mesh *mesh);

mt_status mt_fbx_decode_element(fbx_element *element, fbx_worker *worker);

/* Gives each corner its index. The polygons must be in. */
mt_status mt_fbx_map_element(const mt_model *geometry, fbx_element *element, fbx_worker *worker);

/* Moves the elements into the geometry's streams. */
mt_status mt_fbx_install_elements(fbx_mesh *mesh);

/* The set of this name among a mesh's UV sets, or else 0. */
uint32_t mt_fbx_uv_set_named(const fbx_record *mesh, const char *name);

void mt_fbx_elements_free(fbx_element *elements);

#endif
