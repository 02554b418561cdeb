/* Translating between a material's two views: the typed values, and MTL's statements. */
#ifndef MT_MATERIAL_STATEMENTS_H
#define MT_MATERIAL_STATEMENTS_H

#include "material/material.h"

#include <stdio.h>

/* The map statement that fills a slot. */
static inline const char *mt_slot_key(mt_slot slot) {
    static const char *const keys[MT_SLOT_COUNT] = {
        [MT_SLOT_BASE_COLOR] = "map_Kd", [MT_SLOT_OPACITY] = "map_d",
        [MT_SLOT_METALLIC] = "map_Pm",   [MT_SLOT_ROUGHNESS] = "map_Pr",
        [MT_SLOT_EMISSION] = "map_Ke",   [MT_SLOT_NORMAL] = "norm",
        [MT_SLOT_BUMP] = "map_Bump",     [MT_SLOT_OCCLUSION] = "map_Ka",
        [MT_SLOT_SPECULAR] = "map_Ks"};
    return keys[slot];
}

/* The same word serves glTF's "alphaMode" and the statement "alpha_mode". */
static inline const char *mt_alpha_mode_name(mt_alpha_mode mode) {
    static const char *const names[] = {"OPAQUE", "MASK", "BLEND", "AUTO"};
    return names[mode];
}

/* What MTL has no texture option for is a value of the material, such as "uv_set_map_Kd": other
 * programs skip an unknown statement, but take an unknown option for part of the file's name. */
typedef struct mt_setting_key {
    char text[32];
} mt_setting_key;

static inline mt_setting_key mt_setting_key_of(const char *setting, mt_slot slot) {
    mt_setting_key key;
    snprintf(key.text, sizeof key.text, "%s_%s", setting, mt_slot_key(slot));
    return key;
}

/* Turns the v of a transform's offset into that of MTL's -o, or back. */
static inline double mt_flip_v_offset(double offset, double scale) {
    return 1 - scale - offset;
}

/* Statements that are written even where their values are the defaults. With MT_STATES_SPECULAR,
 * `specular` is the caller's. */
enum { MT_STATES_EMISSION = 1, MT_STATES_IOR = 2, MT_STATES_CLEARCOAT = 4, MT_STATES_SPECULAR = 8 };

/* Both add to the material's statements. `bump_scale` is the texture's -bm. */
mt_status mt_add_pbr_statements(mt_material *material, const mt_pbr_material *pbr, unsigned stated);
mt_status mt_add_slot_statements(mt_material *material, mt_slot which, const mt_texture_slot *slot,
                                 double bump_scale);

/* What the statements say. A channel or an alpha mode that they leave open stays open. */
mt_pbr_material mt_pbr_from_statements(const mt_material *material);

#endif
