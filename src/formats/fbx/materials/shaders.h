/* The physically based materials of Maya and 3ds Max, each of which has its own names for
 * much the same properties. */
#ifndef MT_FORMATS_FBX_MATERIALS_SHADERS_H
#define MT_FORMATS_FBX_MATERIALS_SHADERS_H

#include "formats/fbx/properties.h"

#include <meshtool/material.h>

/* Each name follows `prefix`, and is NULL if the shader has no such property. */
typedef struct fbx_shader {
    const char *prefix;
    const char *signature; /* a property that tells it from the shaders after it */
    const char *base_color, *base_weight, *metallic, *emission, *emission_weight;
    const char *roughness, *is_glossiness; /* if the second is 1, the first is its complement */
    const char *opacity, *transparency, *ior, *clearcoat, *clearcoat_roughness;
    const char *alpha_mode, *alpha_cutoff, *double_sided;
    const char *maps[MT_SLOT_COUNT];
    const char *map_prefix;
    const char *switch_affixes[2]; /* around a map's name, for the property that turns it on */
} fbx_shader;

enum { FBX_SHADER_NAME_BYTES = 64 };

/* NULL for a Lambert or Phong material. */
const fbx_shader *mt_fbx_shader_of(fbx_properties properties);

/* Starts from mt_default_pbr, and leaves the slots empty. */
mt_pbr_material mt_fbx_shader_values(const fbx_shader *shader, fbx_properties properties);

/* Gives the property that a slot's texture is connected to. Returns false if there is none, if it
 * is turned off, or if it holds glossiness, which no slot can show. */
bool mt_fbx_shader_map(const fbx_shader *shader, fbx_properties properties, mt_slot slot,
                       char name[FBX_SHADER_NAME_BYTES]);

#endif
