#include "material/pbr.h"

#include "base/array.h"
#include "base/math/trig.h"
#include "base/text/text.h"
#include "material/statements.h"

#include <math.h>

mt_uv_transform mt_uv_transform_flip(mt_uv_transform transform) {
    const mt_sin_cos turn = mt_sin_cos_radians(transform.rotation);
    transform.offset[0] -= turn.sin * transform.scale[1];
    transform.offset[1] = mt_flip_v_offset(transform.offset[1], turn.cos * transform.scale[1]);
    return transform;
}

static void choose_channel(mt_texture_slot *slot, mt_image_channel usual) {
    if (slot->texture && slot->channel == MT_CHANNEL_RGB) {
        slot->channel = usual;
    }
}

static void resolve_slots(mt_texture_slot slots[MT_SLOT_COUNT]) {
    /* One image for both is packed as in glTF. */
    const bool packed =
        mt_same_image(slots[MT_SLOT_ROUGHNESS].texture, slots[MT_SLOT_METALLIC].texture);
    choose_channel(&slots[MT_SLOT_ROUGHNESS], packed ? MT_CHANNEL_GREEN : MT_CHANNEL_GREY);
    choose_channel(&slots[MT_SLOT_METALLIC], packed ? MT_CHANNEL_BLUE : MT_CHANNEL_GREY);
    choose_channel(&slots[MT_SLOT_OCCLUSION], MT_CHANNEL_RED);
    const bool shared =
        mt_same_image(slots[MT_SLOT_OPACITY].texture, slots[MT_SLOT_BASE_COLOR].texture);
    choose_channel(&slots[MT_SLOT_OPACITY], shared ? MT_CHANNEL_ALPHA : MT_CHANNEL_ALPHA_OR_GREY);
    for (unsigned which = 0; which < MT_SLOT_COUNT; which++) {
        const bool is_color =
            which == MT_SLOT_BASE_COLOR || which == MT_SLOT_EMISSION || which == MT_SLOT_SPECULAR;
        slots[which].color_space = is_color ? MT_COLOR_SPACE_SRGB : MT_COLOR_SPACE_LINEAR;
    }
}

/* Without a texture of its own, opacity comes from the alpha of the base colour's. */
static void resolve_alpha(mt_pbr_material *pbr) {
    mt_texture_slot *opacity = &pbr->slots[MT_SLOT_OPACITY];
    const mt_texture_slot *color = &pbr->slots[MT_SLOT_BASE_COLOR];
    if (pbr->alpha_mode == MT_ALPHA_AUTO && (pbr->opacity < 1 || opacity->texture)) {
        pbr->alpha_mode = MT_ALPHA_BLEND;
    } else if (pbr->alpha_mode == MT_ALPHA_AUTO && !color->texture) {
        pbr->alpha_mode = MT_ALPHA_OPAQUE;
    } else if (pbr->alpha_mode == MT_ALPHA_OPAQUE) {
        pbr->opacity = 1;
        *opacity = (mt_texture_slot){0};
    }
    if (pbr->alpha_mode != MT_ALPHA_OPAQUE && !opacity->texture && color->texture) {
        *opacity = *color;
        opacity->channel = MT_CHANNEL_ALPHA;
    }
}

static mt_status finish(mt_material *material, const mt_pbr_material *pbr, mt_material_view given,
                        mt_place where) {
    char *file;
    MT_TRY(mt_text_copy(where.file, &file));
    mt_free_const(material->file);
    material->file = file;
    material->line = where.line;
    material->defined = true;
    return mt_material_store_pbr(material, pbr, given);
}

mt_status mt_material_define_from_statements(mt_material *material, mt_place where) {
    mt_pbr_material pbr = mt_pbr_from_statements(material);
    resolve_alpha(&pbr);
    resolve_slots(pbr.slots);
    return finish(material, &pbr, MT_VIEW_STATEMENTS, where);
}

/* A classic highlight does not dim as it widens, so roughness dims it here. It is rounded, or it
 * would print with 17 digits. */
static void derive_specular(mt_pbr_material *pbr) {
    const double dielectric_reflectance = 0.04;
    for (int i = 0; i < 3; i++) {
        const double reflectance =
            dielectric_reflectance * (1 - pbr->metallic) + pbr->base_color[i] * pbr->metallic;
        pbr->specular[i] = round(reflectance * (1 - pbr->roughness) * 1e6) / 1e6;
    }
}

mt_status mt_material_define_pbr_stating(mt_material *material, const mt_pbr_material *pbr,
                                         unsigned stated, mt_place where) {
    mt_pbr_material own = *pbr;
    if (!(stated & MT_STATES_SPECULAR)) {
        derive_specular(&own);
    }
    resolve_alpha(&own);
    MT_TRY(mt_add_pbr_statements(material, &own, stated));
    for (unsigned which = 0; which < MT_SLOT_COUNT; which++) {
        const bool borrows = which == MT_SLOT_OPACITY && own.alpha_mode == MT_ALPHA_AUTO;
        own.slots[which].texture =
            mt_material_texture(material, mt_slot_key(borrows ? MT_SLOT_BASE_COLOR : which));
    }
    resolve_slots(own.slots);
    return finish(material, &own, MT_VIEW_TYPED, where);
}

mt_status mt_material_define_pbr(mt_material *material, const mt_pbr_material *pbr,
                                 mt_place where) {
    return mt_material_define_pbr_stating(material, pbr, 0, where);
}

mt_status mt_material_define_phong(mt_material *material, const mt_phong_material *phong,
                                   mt_place where) {
    const mt_property values[] = {
        {"Ka", NULL, phong->ambient, 3},    {"Kd", NULL, phong->diffuse, 3},
        {"Ks", NULL, phong->specular, 3},   {"Ke", NULL, phong->emission, 3},
        {"Ns", NULL, &phong->shininess, 1}, {"d", NULL, &phong->opacity, 1}};
    for (size_t i = 0; i < MT_LENGTH(values); i++) {
        MT_TRY(mt_material_add_value(material, &values[i]));
    }
    if (phong->double_sided) {
        MT_TRY(mt_material_add_numbers(material, "double_sided", &(double){1}, 1));
    }
    for (unsigned which = 0; which < MT_SLOT_COUNT; which++) {
        MT_TRY(mt_add_slot_statements(material, which, &phong->slots[which], 1));
    }
    return mt_material_define_from_statements(material, where);
}
