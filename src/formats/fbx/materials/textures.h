/* A material's textures. */
#ifndef MT_FORMATS_FBX_MATERIALS_TEXTURES_H
#define MT_FORMATS_FBX_MATERIALS_TEXTURES_H

#include "formats/fbx/materials/images.h"

/* Where a material is first used. That mesh names the UV sets, and in version 6100 has the textures
 * too. */
typedef struct fbx_material_use {
    const fbx_object *model, *mesh;
    uint32_t number; /* of the material, among the model's */
} fbx_material_use;

/* Gives the texture on a property of the material, or NULL. */
const fbx_object *mt_fbx_texture_on(const fbx_object *material, const char *property);

/* The same for one that version 6100 lays on the material's faces, in an element of this name. */
mt_status mt_fbx_texture_in_layer(fbx_reader *reader, const fbx_material_use *use,
                                  const char *element, const fbx_object **texture);

/* Fills in a slot, which points at `image`, or leaves it empty if the texture has no image. */
mt_status mt_fbx_read_slot(fbx_reader *reader, fbx_images *images, const fbx_material_use *use,
                           const fbx_object *texture, mt_texture *image, mt_texture_slot *slot);

#endif
