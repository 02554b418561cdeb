/* Working out what MTL's statements mean, as the programs that write them intend. */
#include "base/array.h"
#include "material/sampler.h"
#include "material/statements.h"

#include <math.h>

static double number(const mt_material *material, const char *key, double fallback) {
    return mt_material_number(material, key, 0, fallback);
}

static double setting(const mt_material *material, const char *name, mt_slot which,
                      size_t component) {
    const mt_setting_key key = mt_setting_key_of(name, which);
    return mt_material_number(material, key.text, component, 0);
}

static double option_number(const mt_texture *texture, const char *key, size_t component,
                            double fallback) {
    const mt_property *option = mt_texture_option(texture, key);
    return option && component < option->number_count ? option->numbers[component] : fallback;
}

static bool says(const mt_property *property, const char *word) {
    return property && property->text && strcasecmp(property->text, word) == 0;
}

static mt_image_channel read_channel(const mt_texture *texture) {
    static const char *const letters[] = {"r", "g", "b", "m"};
    const mt_property *option = mt_texture_option(texture, "imfchan");
    for (unsigned i = 0; i < MT_LENGTH(letters); i++) {
        if (says(option, letters[i])) {
            return MT_CHANNEL_RED + i;
        }
    }
    return option ? MT_CHANNEL_GREY : MT_CHANNEL_RGB;
}

static mt_sampler read_sampler(const mt_material *material, mt_slot which,
                               const mt_texture *texture) {
    double numbers[MT_GL_SAMPLER_SIZE];
    for (size_t i = 0; i < MT_GL_SAMPLER_SIZE; i++) {
        numbers[i] = setting(material, "sampler", which, i);
    }
    mt_sampler sampler = mt_sampler_from_gl(numbers);
    if (says(mt_texture_option(texture, "clamp"), "on")) {
        sampler.wrap[0] = sampler.wrap[1] = MT_WRAP_CLAMP;
    }
    return sampler;
}

static mt_texture_slot read_slot(const mt_material *material, mt_slot which) {
    const mt_texture *texture = mt_material_texture(material, mt_slot_key(which));
    if (!texture) {
        return (mt_texture_slot){0};
    }
    const double set = setting(material, "uv_set", which, 0);
    const double v_scale = option_number(texture, "s", 1, 1);
    return (mt_texture_slot){
        .texture = texture,
        .channel = read_channel(texture),
        .uv_set = set >= 0 && set <= UINT16_MAX ? (uint32_t)set : 0,
        .transform = {.offset = {option_number(texture, "o", 0, 0),
                                 mt_flip_v_offset(option_number(texture, "o", 1, 0), v_scale)},
                      .scale = {option_number(texture, "s", 0, 1), v_scale},
                      .rotation = setting(material, "uv_rotation", which, 0)},
        .sampler = read_sampler(material, which, texture)};
}

static void read_color(const mt_material *material, const char *key, double fallback,
                       double color[3]) {
    const double red = number(material, key, fallback);
    for (size_t i = 0; i < 3; i++) {
        color[i] = mt_material_number(material, key, i, red);
    }
}

/* A material with `Pm` follows glTF's rules. Any other is a classic one. */
static bool is_classic(const mt_material *material) {
    return !mt_material_value(material, "Pm");
}

/* Maya and others write black where a texture takes the colour's place. */
static void read_tint(const mt_material *material, const char *key, const mt_texture_slot *slot,
                      double fallback, double color[3]) {
    read_color(material, key, slot->texture ? 1 : fallback, color);
    if (slot->texture && is_classic(material) && mt_is_black(color)) {
        color[0] = color[1] = color[2] = 1;
    }
}

static mt_alpha_mode read_alpha_mode(const mt_material *material, const mt_pbr_material *pbr) {
    const mt_property *stated = mt_material_value(material, "alpha_mode");
    for (unsigned mode = MT_ALPHA_MASK; mode <= MT_ALPHA_AUTO; mode++) {
        if (says(stated, mt_alpha_mode_name(mode))) {
            return mode;
        }
    }
    if (!stated && number(material, "alpha_cutoff", 0) > 0) {
        return MT_ALPHA_MASK;
    }
    const bool may_show_through = pbr->opacity < 1 || pbr->slots[MT_SLOT_OPACITY].texture;
    return may_show_through || is_classic(material) ? MT_ALPHA_AUTO : MT_ALPHA_OPAQUE;
}

/* The inverse of Blender's rule for the specular exponent. */
static double roughness_of(double exponent) {
    return 1 - sqrt(fmin(fmax(exponent, 0), 1000) / 1000);
}

mt_pbr_material mt_pbr_from_statements(const mt_material *material) {
    mt_pbr_material pbr = mt_default_pbr;
    mt_texture_slot *slots = pbr.slots;
    for (unsigned which = 0; which < MT_SLOT_COUNT; which++) {
        slots[which] = read_slot(material, which);
    }
    /* map_Ka is often just a copy of map_Kd. It is occlusion only where it picks a channel. */
    if (slots[MT_SLOT_OCCLUSION].channel == MT_CHANNEL_RGB) {
        slots[MT_SLOT_OCCLUSION] = (mt_texture_slot){0};
    }
    read_tint(material, "Kd", &slots[MT_SLOT_BASE_COLOR], MT_DEFAULT_GREY, pbr.base_color);
    read_tint(material, "Ke", &slots[MT_SLOT_EMISSION], 0, pbr.emission);
    read_color(material, "Ks", 0, pbr.specular);
    pbr.opacity = number(material, "d", 1);
    pbr.alpha_mode = read_alpha_mode(material, &pbr);
    pbr.alpha_cutoff = number(material, "alpha_cutoff", pbr.alpha_cutoff);
    pbr.metallic = number(material, "Pm", slots[MT_SLOT_METALLIC].texture != NULL);
    pbr.roughness =
        number(material, "Pr",
               slots[MT_SLOT_ROUGHNESS].texture ? 1 : roughness_of(number(material, "Ns", 0)));
    const mt_texture *relief =
        slots[slots[MT_SLOT_NORMAL].texture ? MT_SLOT_NORMAL : MT_SLOT_BUMP].texture;
    pbr.normal_scale = relief ? option_number(relief, "bm", 0, 1) : 1;
    pbr.occlusion_strength = number(material, "occlusion_strength", 1);
    /* Classic files set Ni without meaning it. */
    pbr.ior = mt_material_value(material, "Pr") ? number(material, "Ni", pbr.ior) : pbr.ior;
    pbr.clearcoat = number(material, "Pc", 0);
    pbr.clearcoat_roughness = number(material, "Pcr", 0);
    pbr.double_sided = number(material, "double_sided", 0) > 0;
    pbr.unlit = number(material, "unlit", 0) > 0;
    return pbr;
}
