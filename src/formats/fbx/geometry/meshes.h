/* The meshes that nodes show, with their materials, skins and blend shapes. */
#ifndef MT_FORMATS_FBX_GEOMETRY_MESHES_H
#define MT_FORMATS_FBX_GEOMETRY_MESHES_H

#include "formats/fbx/reader.h"

mt_status mt_fbx_read_meshes(fbx_reader *reader);

#endif
