/* The table of shaders. */
#include "formats/fbx/materials/shaders.h"

#include "material/pbr.h"

#include <math.h>
#include <stdio.h>

static const fbx_shader shaders[] = {
    /* Maya's Standard Surface, and Arnold's. */
    {"Maya|", "baseColor", .base_color = "baseColor", .base_weight = "base",
     .metallic = "metalness", .emission = "emissionColor", .emission_weight = "emission",
     .roughness = "specularRoughness", .opacity = "opacity", .transparency = "transmission",
     .ior = "specularIOR", .clearcoat = "coat", .clearcoat_roughness = "coatRoughness",
     .maps = {[MT_SLOT_BASE_COLOR] = "baseColor",
              [MT_SLOT_OPACITY] = "opacity",
              [MT_SLOT_METALLIC] = "metalness",
              [MT_SLOT_ROUGHNESS] = "specularRoughness",
              [MT_SLOT_EMISSION] = "emissionColor",
              [MT_SLOT_BUMP] = "normalCamera",
              [MT_SLOT_SPECULAR] = "specularColor"}},
    /* Maya's Stingray PBS. */
    {"Maya|", "use_color_map", .base_color = "base_color", .metallic = "metallic",
     .emission = "emissive", .emission_weight = "emissive_intensity", .roughness = "roughness",
     .opacity = "opacity", .map_prefix = "TEX_", .switch_affixes = {"use_", ""},
     .maps = {[MT_SLOT_BASE_COLOR] = "color_map",
              [MT_SLOT_METALLIC] = "metallic_map",
              [MT_SLOT_ROUGHNESS] = "roughness_map",
              [MT_SLOT_EMISSION] = "emissive_map",
              [MT_SLOT_NORMAL] = "normal_map",
              [MT_SLOT_OCCLUSION] = "ao_map"}},
    /* 3ds Max's OpenPBR. */
    {"3dsMax|Parameters|", "base_metalness", .base_color = "base_color",
     .base_weight = "base_weight", .metallic = "base_metalness", .emission = "emission_color",
     .emission_weight = "emission_weight", .roughness = "specular_roughness",
     .transparency = "transmission_weight", .ior = "specular_ior", .clearcoat = "coat_weight",
     .clearcoat_roughness = "coat_roughness", .switch_affixes = {"", "_on"},
     .maps = {[MT_SLOT_BASE_COLOR] = "base_color_map",
              [MT_SLOT_OPACITY] = "geometry_opacity_map",
              [MT_SLOT_METALLIC] = "base_metalness_map",
              [MT_SLOT_ROUGHNESS] = "specular_roughness_map",
              [MT_SLOT_EMISSION] = "emission_color_map",
              [MT_SLOT_NORMAL] = "geometry_normal_map",
              [MT_SLOT_BUMP] = "bump_map",
              [MT_SLOT_SPECULAR] = "specular_color_map"}},
    /* 3ds Max's Physical Material. */
    {"3dsMax|Parameters|", "base_color", .base_color = "base_color", .base_weight = "base_weight",
     .metallic = "metalness", .emission = "emit_color", .emission_weight = "emission",
     .roughness = "roughness", .is_glossiness = "roughness_inv", .transparency = "transparency",
     .ior = "trans_ior", .clearcoat = "coating", .clearcoat_roughness = "coat_roughness",
     .switch_affixes = {"", "_on"},
     .maps = {[MT_SLOT_BASE_COLOR] = "base_color_map",
              [MT_SLOT_OPACITY] = "cutout_map",
              [MT_SLOT_METALLIC] = "metalness_map",
              [MT_SLOT_ROUGHNESS] = "roughness_map",
              [MT_SLOT_EMISSION] = "emit_color_map",
              [MT_SLOT_BUMP] = "bump_map",
              [MT_SLOT_SPECULAR] = "refl_color_map"}},
    /* 3ds Max's glTF Material. */
    {"3dsMax|main|", "alphaMode", .base_color = "baseColor", .metallic = "metalness",
     .emission = "emissionColor", .roughness = "roughness", .alpha_mode = "alphaMode",
     .alpha_cutoff = "alphaCutoff", .double_sided = "DoubleSided",
     .maps = {[MT_SLOT_BASE_COLOR] = "baseColorMap",
              [MT_SLOT_OPACITY] = "AlphaMap",
              [MT_SLOT_METALLIC] = "metalnessMap",
              [MT_SLOT_ROUGHNESS] = "roughnessMap",
              [MT_SLOT_EMISSION] = "emissionMap",
              [MT_SLOT_NORMAL] = "normalMap",
              [MT_SLOT_OCCLUSION] = "ambientOcclusionMap"}},
    /* 3ds Max's two PBR Materials: metal and roughness, then specular and glossiness. */
    {"3dsMax|main|", "metalness", .base_color = "baseColor", .metallic = "metalness",
     .emission = "emit_color", .roughness = "roughness", .is_glossiness = "useGlossiness",
     .maps = {[MT_SLOT_BASE_COLOR] = "base_color_map",
              [MT_SLOT_OPACITY] = "opacity_map",
              [MT_SLOT_METALLIC] = "metalness_map",
              [MT_SLOT_ROUGHNESS] = "roughness_map",
              [MT_SLOT_EMISSION] = "emit_color_map",
              [MT_SLOT_NORMAL] = "norm_map",
              [MT_SLOT_OCCLUSION] = "ao_map"}},
    {"3dsMax|main|", "glossiness", .base_color = "baseColor", .emission = "emit_color",
     .roughness = "glossiness", .is_glossiness = "useGlossiness",
     .maps = {[MT_SLOT_BASE_COLOR] = "base_color_map",
              [MT_SLOT_OPACITY] = "opacity_map",
              [MT_SLOT_ROUGHNESS] = "glossiness_map",
              [MT_SLOT_EMISSION] = "emit_color_map",
              [MT_SLOT_NORMAL] = "norm_map",
              [MT_SLOT_OCCLUSION] = "ao_map",
              [MT_SLOT_SPECULAR] = "specular_map"}}};

/* A NULL name gives one that no property has. */
static const char *full_name(const fbx_shader *shader, const char *before, const char *name,
                             const char *after, char buffer[FBX_SHADER_NAME_BYTES]) {
    snprintf(buffer, FBX_SHADER_NAME_BYTES, "%s%s%s%s", shader->prefix, before, name ? name : "",
             after);
    return buffer;
}

static double number(const fbx_shader *shader, fbx_properties properties, const char *name,
                     double fallback) {
    char buffer[FBX_SHADER_NAME_BYTES];
    return mt_fbx_real(properties, full_name(shader, "", name, "", buffer), fallback);
}

const fbx_shader *mt_fbx_shader_of(fbx_properties properties) {
    for (size_t i = 0; i < MT_LENGTH(shaders); i++) {
        if (!isnan(number(&shaders[i], properties, shaders[i].signature, NAN))) {
            return &shaders[i];
        }
    }
    return NULL;
}

static void read_color(const fbx_shader *shader, fbx_properties properties, const char *name,
                       const char *weight_name, double fallback, double color[3]) {
    char buffer[FBX_SHADER_NAME_BYTES];
    mt_fbx_vector(properties, full_name(shader, "", name, "", buffer), fallback, color);
    const double weight = number(shader, properties, weight_name, 1);
    for (int i = 0; i < 3; i++) {
        color[i] *= weight;
    }
}

mt_pbr_material mt_fbx_shader_values(const fbx_shader *shader, fbx_properties properties) {
    mt_pbr_material pbr = mt_default_pbr;
    read_color(shader, properties, shader->base_color, shader->base_weight, 1, pbr.base_color);
    read_color(shader, properties, shader->emission, shader->emission_weight, 0, pbr.emission);
    pbr.metallic = number(shader, properties, shader->metallic, 0);
    pbr.roughness = number(shader, properties, shader->roughness, 1);
    if (number(shader, properties, shader->is_glossiness, 0) == 1) {
        pbr.roughness = 1 - pbr.roughness;
    }
    pbr.opacity = number(shader, properties, shader->opacity, 1) *
                  (1 - number(shader, properties, shader->transparency, 0));
    pbr.ior = number(shader, properties, shader->ior, pbr.ior);
    pbr.clearcoat = number(shader, properties, shader->clearcoat, 0);
    pbr.clearcoat_roughness = number(shader, properties, shader->clearcoat_roughness, 0);
    const double mode = number(shader, properties, shader->alpha_mode, 0);
    pbr.alpha_mode = mode == 1   ? MT_ALPHA_OPAQUE
                     : mode == 2 ? MT_ALPHA_MASK
                     : mode == 3 ? MT_ALPHA_BLEND
                                 : MT_ALPHA_AUTO;
    pbr.alpha_cutoff = number(shader, properties, shader->alpha_cutoff, pbr.alpha_cutoff);
    pbr.double_sided = number(shader, properties, shader->double_sided, 0) != 0;
    return pbr;
}

bool mt_fbx_shader_map(const fbx_shader *shader, fbx_properties properties, mt_slot slot,
                       char name[FBX_SHADER_NAME_BYTES]) {
    const char *map = shader->maps[slot];
    if (!map ||
        (slot == MT_SLOT_ROUGHNESS && number(shader, properties, shader->is_glossiness, 0) == 1)) {
        return false;
    }
    const bool is_on =
        !shader->switch_affixes[0] || mt_fbx_real(properties,
                                                  full_name(shader, shader->switch_affixes[0], map,
                                                            shader->switch_affixes[1], name),
                                                  1) != 0;
    full_name(shader, shader->map_prefix ? shader->map_prefix : "", map, "", name);
    return is_on;
}
