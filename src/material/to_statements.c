/* Describing typed values in MTL's classic and PBR statements. */
#include "base/array.h"
#include "material/sampler.h"
#include "material/statements.h"

#include <math.h>

static mt_status add_number(mt_material *material, const char *key, double number) {
    return mt_material_add_numbers(material, key, &number, 1);
}

static mt_status add_number_option(mt_texture *texture, const char *key, const double *numbers,
                                   size_t count) {
    return mt_texture_add_option(
        texture, &(mt_property){.key = key, .numbers = numbers, .number_count = count});
}

static mt_status add_text_option(mt_texture *texture, const char *key, const char *text) {
    return text ? mt_texture_add_option(texture, &(mt_property){.key = key, .text = text}) : MT_OK;
}

static mt_status add_mapping(mt_material *material, mt_slot which, const mt_texture_slot *slot,
                             mt_texture *texture) {
    const mt_uv_transform *transform = &slot->transform;
    const double scale[3] = {transform->scale[0], transform->scale[1], 1};
    const double offset[3] = {transform->offset[0],
                              mt_flip_v_offset(transform->offset[1], scale[1])};
    MT_TRY(offset[0] != 0 || offset[1] != 0 ? add_number_option(texture, "o", offset, 3) : MT_OK);
    MT_TRY(scale[0] != 1 || scale[1] != 1 ? add_number_option(texture, "s", scale, 3) : MT_OK);
    if (transform->rotation != 0) {
        const mt_setting_key key = mt_setting_key_of("uv_rotation", which);
        MT_TRY(add_number(material, key.text, transform->rotation));
    }
    const mt_setting_key key = mt_setting_key_of("uv_set", which);
    return slot->uv_set != 0 ? add_number(material, key.text, slot->uv_set) : MT_OK;
}

/* The whole sampler is stated only where it shows: in wraps that MTL lacks, or in sharp texels. */
static mt_status add_sampler(mt_material *material, mt_slot which, mt_sampler sampler,
                             mt_texture *texture) {
    const bool alike = sampler.wrap[0] == sampler.wrap[1];
    if (alike && sampler.wrap[0] == MT_WRAP_CLAMP) {
        MT_TRY(add_text_option(texture, "clamp", "on"));
    }
    if (alike && sampler.wrap[0] != MT_WRAP_MIRROR && sampler.mag_filter != MT_FILTER_NEAREST) {
        return MT_OK;
    }
    double numbers[MT_GL_SAMPLER_SIZE];
    mt_sampler_to_gl(sampler, numbers);
    const mt_setting_key key = mt_setting_key_of("sampler", which);
    return mt_material_add_numbers(material, key.text, numbers, MT_LENGTH(numbers));
}

mt_status mt_add_slot_statements(mt_material *material, mt_slot which, const mt_texture_slot *slot,
                                 double bump_scale) {
    static const char *const letters[MT_CHANNEL_ALPHA_OR_GREY + 1] = {[MT_CHANNEL_RED] = "r",
                                                                      [MT_CHANNEL_GREEN] = "g",
                                                                      [MT_CHANNEL_BLUE] = "b",
                                                                      [MT_CHANNEL_ALPHA] = "m",
                                                                      [MT_CHANNEL_GREY] = "l"};
    if (!slot->texture) {
        return MT_OK;
    }
    /* Without a channel, map_Ka would be an ambient colour. */
    const bool needs_channel = which == MT_SLOT_OCCLUSION && slot->channel == MT_CHANNEL_RGB;
    mt_texture *texture;
    MT_TRY(mt_material_copy_texture(material, mt_slot_key(which), slot->texture, &texture));
    MT_TRY(add_text_option(texture, "imfchan", needs_channel ? "r" : letters[slot->channel]));
    MT_TRY(bump_scale != 1 ? add_number_option(texture, "bm", &bump_scale, 1) : MT_OK);
    MT_TRY(add_mapping(material, which, slot, texture));
    return add_sampler(material, which, slot->sampler, texture);
}

static mt_status add_slot(mt_material *material, const mt_pbr_material *pbr, mt_slot which) {
    const bool scales = which == MT_SLOT_NORMAL || which == MT_SLOT_BUMP;
    return mt_add_slot_statements(material, which, &pbr->slots[which],
                                  scales ? pbr->normal_scale : 1);
}

static mt_status add_alpha(mt_material *material, const mt_pbr_material *pbr) {
    MT_TRY(add_number(material, "d", pbr->opacity));
    if (pbr->alpha_mode == MT_ALPHA_OPAQUE) {
        return MT_OK;
    }
    const mt_property mode = {.key = "alpha_mode", .text = mt_alpha_mode_name(pbr->alpha_mode)};
    MT_TRY(mt_material_add_value(material, &mode));
    if (pbr->alpha_mode == MT_ALPHA_MASK) {
        MT_TRY(add_number(material, "alpha_cutoff", pbr->alpha_cutoff));
    }
    return pbr->alpha_mode == MT_ALPHA_AUTO ? MT_OK : add_slot(material, pbr, MT_SLOT_OPACITY);
}

/* MTL's exponent runs from 0 to 1000, and relates to roughness as in Blender. It is rounded, or it
 * would print with 17 digits. */
static double exponent_of(double roughness) {
    return round(1000 * (1 - roughness) * (1 - roughness) * 1e6) / 1e6;
}

static mt_status add_surface(mt_material *material, const mt_pbr_material *pbr) {
    MT_TRY(mt_material_add_numbers(material, "Kd", pbr->base_color, 3));
    MT_TRY(mt_material_add_numbers(material, "Ks", pbr->specular, 3));
    MT_TRY(add_number(material, "Ns", exponent_of(pbr->roughness)));
    MT_TRY(add_number(material, "Pm", pbr->metallic));
    MT_TRY(add_number(material, "Pr", pbr->roughness));
    MT_TRY(add_slot(material, pbr, MT_SLOT_BASE_COLOR));
    MT_TRY(add_alpha(material, pbr));
    MT_TRY(add_slot(material, pbr, MT_SLOT_SPECULAR));
    MT_TRY(add_slot(material, pbr, MT_SLOT_ROUGHNESS));
    return add_slot(material, pbr, MT_SLOT_METALLIC);
}

static mt_status add_extensions(mt_material *material, const mt_pbr_material *pbr,
                                unsigned stated) {
    if (stated & MT_STATES_IOR || pbr->ior != mt_default_pbr.ior) {
        MT_TRY(add_number(material, "Ni", pbr->ior));
    }
    if (stated & MT_STATES_CLEARCOAT || pbr->clearcoat != 0) {
        MT_TRY(add_number(material, "Pc", pbr->clearcoat));
        MT_TRY(add_number(material, "Pcr", pbr->clearcoat_roughness));
    }
    MT_TRY(add_number(material, "illum", pbr->unlit ? 0 : 2));
    return pbr->unlit ? add_number(material, "unlit", 1) : MT_OK;
}

mt_status mt_add_pbr_statements(mt_material *material, const mt_pbr_material *pbr,
                                unsigned stated) {
    MT_TRY(add_surface(material, pbr));
    if (stated & MT_STATES_EMISSION || pbr->slots[MT_SLOT_EMISSION].texture ||
        !mt_is_black(pbr->emission)) {
        MT_TRY(mt_material_add_numbers(material, "Ke", pbr->emission, 3));
    }
    MT_TRY(add_slot(material, pbr, MT_SLOT_EMISSION));
    MT_TRY(add_slot(material, pbr, MT_SLOT_NORMAL));
    MT_TRY(add_slot(material, pbr, MT_SLOT_BUMP));
    if (pbr->occlusion_strength != 1) {
        MT_TRY(add_number(material, "occlusion_strength", pbr->occlusion_strength));
    }
    MT_TRY(add_slot(material, pbr, MT_SLOT_OCCLUSION));
    MT_TRY(add_extensions(material, pbr, stated));
    return pbr->double_sided ? add_number(material, "double_sided", 1) : MT_OK;
}
