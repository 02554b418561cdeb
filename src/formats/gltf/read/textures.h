/* Reads textures: their images, embedded or in files, and how they are mapped. */
#ifndef MT_FORMATS_GLTF_READ_TEXTURES_H
#define MT_FORMATS_GLTF_READ_TEXTURES_H

#include "formats/gltf/read/reader.h"
#include "material/carried.h"

/* Fills all of a slot but its channel from a textureInfo, which may be absent. The slot's texture
 * is one of `carried`'s images, which is read on first use. */
mt_status mt_gltf_read_slot(mt_carried_materials *carried, mt_gltf_value info,
                            mt_texture_slot *slot);

/* Keeps the file's lists, and reads the images that no slot has used. */
mt_status mt_gltf_carry_materials(mt_gltf_reader *reader, mt_carried_materials *carried);

#endif
