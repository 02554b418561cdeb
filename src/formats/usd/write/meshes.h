/* The properties and children of a Mesh prim. */
#ifndef MT_FORMATS_USD_WRITE_MESHES_H
#define MT_FORMATS_USD_WRITE_MESHES_H

#include "formats/usd/write/writer.h"

/* USD meshes hold nothing else. */
bool mt_usd_has_polygons(const mt_model *geometry);

/* The prim's metadata, or NULL. */
const char *mt_usd_mesh_schemas(const usd_writer *writer, const mt_scene_node *node);

/* Writes the node's mesh, inside the prim's braces. */
mt_status mt_usd_write_mesh(usd_writer *writer, const mt_scene_node *node);

#endif
