/* Defining a material. A reader calls one of the mt_material_define functions, once, on a material
 * that is not yet defined. Each leaves both views whole: the typed values and the MTL statements.
 *
 * A slot's texture is the caller's own, with only `path` set, or for an embedded image `data` and
 * `size` too (see mt_embed_image). Afterwards, mt_material_locate_textures finds the files. */
#ifndef MT_MATERIAL_PBR_H
#define MT_MATERIAL_PBR_H

#include "material/material.h"

/* A slot that shows the whole of `texture` on the first UV set, and repeats it. Where one number is
 * needed, MT_CHANNEL_RGB stands for the slot's usual channel. */
static inline mt_texture_slot mt_slot_of(const mt_texture *texture) {
    return (mt_texture_slot){.texture = texture, .transform = {.scale = {1, 1}}};
}

/* Converts a transform of coordinates that start at the bottom left, as FBX's and USD's do, or
 * converts one back. */
mt_uv_transform mt_uv_transform_flip(mt_uv_transform transform);

/* Start from mt_default_pbr. `specular` and the slots' colour spaces are worked out here. */
mt_status mt_material_define_pbr(mt_material *material, const mt_pbr_material *pbr, mt_place where);

/* The same, with flags from statements.h that say what else the source stated. */
mt_status mt_material_define_pbr_stating(mt_material *material, const mt_pbr_material *pbr,
                                         unsigned stated, mt_place where);

/* Colours are linear, and already multiplied by any factor of their own. */
typedef struct mt_phong_material {
    double ambient[3], diffuse[3], specular[3], emission[3];
    double shininess; /* the exponent, from 0 to 1000 */
    double opacity;
    bool double_sided;
    mt_texture_slot slots[MT_SLOT_COUNT]; /* the diffuse texture is the base colour's */
} mt_phong_material;

mt_status mt_material_define_phong(mt_material *material, const mt_phong_material *phong,
                                   mt_place where);

/* For a reader that has added the statements itself. */
mt_status mt_material_define_from_statements(mt_material *material, mt_place where);

#endif
