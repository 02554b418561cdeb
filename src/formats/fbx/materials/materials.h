/* Materials. */
#ifndef MT_FORMATS_FBX_MATERIALS_MATERIALS_H
#define MT_FORMATS_FBX_MATERIALS_MATERIALS_H

#include "formats/fbx/materials/textures.h"

/* Adds the material to the scene's model on its first use. Its `made` is its index there. */
mt_status mt_fbx_read_material(fbx_reader *reader, fbx_images *images, fbx_object *material,
                               const fbx_material_use *use);

#endif
