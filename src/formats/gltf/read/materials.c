/* Reads materials into MTL's classic and PBR keys. */
#include "base/text/text.h"
#include "formats/gltf/material_keys.h"
#include "formats/gltf/read/reader.h"
#include "material/pbr.h"

/* The share of light that glTF has a non-metal reflect, seen head on. */
static const double dielectric_reflectance = 0.04;

/* Both of glTF's shading models come to this. */
typedef struct surface {
    double color[4];
    double specular[3];
    double metallic;
    double roughness;
    mt_gltf_value color_texture;
} surface;

/* For numbers that are worked out, which would otherwise print with 17 digits. */
static double rounded(double number) {
    return round(number * 1e6) / 1e6;
}

static mt_status add_number(mt_material *material, const char *key, double number) {
    return mt_material_add_numbers(material, key, &number, 1);
}

static mt_status read_channel(mt_gltf_reader *reader, mt_gltf_value info, mt_material *material,
                              const char *key, const char *channel) {
    const mt_property option = {.key = "imfchan", .text = channel};
    return mt_gltf_read_texture(reader, info, material, key, &option);
}

static surface metallic_roughness(mt_gltf_value pbr) {
    surface look = {.color = {1, 1, 1, 1}, .color_texture = mt_gltf_get(pbr, "baseColorTexture")};
    mt_gltf_numbers(mt_gltf_get(pbr, "baseColorFactor"), look.color, 4);
    look.metallic = mt_gltf_number(mt_gltf_get(pbr, "metallicFactor"), 1);
    look.roughness = mt_gltf_number(mt_gltf_get(pbr, "roughnessFactor"), 1);
    /* A classic highlight does not dim as it widens, so roughness dims it here. */
    for (int i = 0; i < 3; i++) {
        const double reflectance =
            dielectric_reflectance * (1 - look.metallic) + look.color[i] * look.metallic;
        look.specular[i] = rounded(reflectance * (1 - look.roughness));
    }
    return look;
}

static surface specular_glossiness(mt_gltf_value pbr) {
    surface look = {.color = {1, 1, 1, 1},
                    .specular = {1, 1, 1},
                    .color_texture = mt_gltf_get(pbr, "diffuseTexture")};
    mt_gltf_numbers(mt_gltf_get(pbr, "diffuseFactor"), look.color, 4);
    mt_gltf_numbers(mt_gltf_get(pbr, "specularFactor"), look.specular, 3);
    look.roughness = rounded(1 - mt_gltf_number(mt_gltf_get(pbr, "glossinessFactor"), 1));
    return look;
}

/* An opaque material's alpha means nothing. */
static mt_status read_alpha(mt_gltf_reader *reader, mt_gltf_value value, const surface *look,
                            mt_material *material) {
    const mt_gltf_value alpha_mode = mt_gltf_get(value, "alphaMode");
    const char *mode = mt_gltf_text(alpha_mode, "OPAQUE");
    if (strcmp(mode, "OPAQUE") == 0) {
        return add_number(material, "d", 1);
    }
    if (strcmp(mode, "MASK") != 0 && strcmp(mode, "BLEND") != 0) {
        return mt_gltf_fail(alpha_mode, MT_E_MALFORMED, "'%s' is not OPAQUE, MASK or BLEND", mode);
    }
    MT_TRY(add_number(material, "d", look->color[3]));
    MT_TRY(mt_material_add_value(material, &(mt_property){.key = "alpha_mode", .text = mode}));
    if (strcmp(mode, "MASK") == 0) {
        const double cutoff = mt_gltf_number(mt_gltf_get(value, "alphaCutoff"), 0.5);
        MT_TRY(add_number(material, "alpha_cutoff", cutoff));
    }
    return read_channel(reader, look->color_texture, material, "map_d", "m");
}

static mt_status read_surface(mt_gltf_reader *reader, mt_gltf_value value, mt_material *material) {
    const mt_gltf_value pbr = mt_gltf_get(value, "pbrMetallicRoughness");
    const mt_gltf_value legacy = mt_gltf_extension(value, "KHR_materials_pbrSpecularGlossiness");
    const surface look = legacy.json ? specular_glossiness(legacy) : metallic_roughness(pbr);
    MT_TRY(mt_material_add_numbers(material, "Kd", look.color, 3));
    MT_TRY(mt_material_add_numbers(material, "Ks", look.specular, 3));
    MT_TRY(add_number(material, "Ns", rounded(mt_gltf_exponent_of(look.roughness))));
    MT_TRY(add_number(material, "Pm", look.metallic));
    MT_TRY(add_number(material, "Pr", look.roughness));
    MT_TRY(mt_gltf_read_texture(reader, look.color_texture, material, "map_Kd", NULL));
    MT_TRY(read_alpha(reader, value, &look, material));
    if (legacy.json) {
        const mt_gltf_value specular = mt_gltf_get(legacy, "specularGlossinessTexture");
        return mt_gltf_read_texture(reader, specular, material, "map_Ks", NULL);
    }
    const mt_gltf_value packed = mt_gltf_get(pbr, "metallicRoughnessTexture");
    MT_TRY(read_channel(reader, packed, material, "map_Pr", "g"));
    return read_channel(reader, packed, material, "map_Pm", "b");
}

static mt_status read_emission(mt_gltf_reader *reader, mt_gltf_value value, mt_material *material) {
    const mt_gltf_value factor = mt_gltf_get(value, "emissiveFactor");
    const mt_gltf_value texture = mt_gltf_get(value, "emissiveTexture");
    const mt_gltf_value boost = mt_gltf_extension(value, "KHR_materials_emissive_strength");
    const double strength = mt_gltf_number(mt_gltf_get(boost, "emissiveStrength"), 1);
    double color[3] = {0, 0, 0};
    mt_gltf_numbers(factor, color, 3);
    for (int i = 0; i < 3; i++) {
        color[i] *= strength;
    }
    if (factor.json || texture.json) {
        MT_TRY(mt_material_add_numbers(material, "Ke", color, 3));
    }
    return mt_gltf_read_texture(reader, texture, material, "map_Ke", NULL);
}

static mt_status read_relief(mt_gltf_reader *reader, mt_gltf_value value, mt_material *material) {
    const mt_gltf_value normal = mt_gltf_get(value, "normalTexture");
    const double scale = mt_gltf_number(mt_gltf_get(normal, "scale"), 1);
    const mt_property option = {.key = "bm", .numbers = &scale, .number_count = 1};
    MT_TRY(mt_gltf_read_texture(reader, normal, material, "norm", scale != 1 ? &option : NULL));
    const mt_gltf_value occlusion = mt_gltf_get(value, "occlusionTexture");
    const double strength = mt_gltf_number(mt_gltf_get(occlusion, "strength"), 1);
    MT_TRY(strength != 1 ? add_number(material, "occlusion_strength", strength) : MT_OK);
    return read_channel(reader, occlusion, material, "map_Ka", "r");
}

static mt_status read_extensions(mt_gltf_value value, mt_material *material) {
    const mt_gltf_value ior = mt_gltf_extension(value, "KHR_materials_ior");
    const mt_gltf_value coat = mt_gltf_extension(value, "KHR_materials_clearcoat");
    if (ior.json) {
        MT_TRY(add_number(material, "Ni", mt_gltf_number(mt_gltf_get(ior, "ior"), 1.5)));
    }
    if (coat.json) {
        const mt_gltf_value roughness = mt_gltf_get(coat, "clearcoatRoughnessFactor");
        MT_TRY(add_number(material, "Pc", mt_gltf_number(mt_gltf_get(coat, "clearcoatFactor"), 0)));
        MT_TRY(add_number(material, "Pcr", mt_gltf_number(roughness, 0)));
    }
    if (mt_gltf_get(coat, "clearcoatTexture").json ||
        mt_gltf_get(coat, "clearcoatRoughnessTexture").json ||
        mt_gltf_get(coat, "clearcoatNormalTexture").json) {
        MT_TRY(mt_gltf_omit(&value.document->ignored, "clearcoat textures"));
    }
    const bool unlit = mt_gltf_extension(value, "KHR_materials_unlit").json != NULL;
    MT_TRY(add_number(material, "illum", unlit ? 0 : 2));
    return unlit ? add_number(material, "unlit", 1) : MT_OK;
}

/* glTF's names need not be there, or differ. */
static mt_status add_material(mt_model *model, const char *name, mt_names *taken) {
    const size_t index = mt_count(model->materials);
    char numbered[32];
    snprintf(numbered, sizeof numbered, "material%zu", index);
    uint32_t added;
    MT_TRY(mt_names_add_unique(taken, name ? name : numbered, index, &added));
    return mt_model_intern_material(model, taken->list[added], strlen(taken->list[added]), &added);
}

static mt_status read_material(mt_gltf_reader *reader, mt_gltf_value value, mt_names *taken) {
    MT_TRY(add_material(reader->model, mt_gltf_name(value), taken));
    mt_material *material = &mt_last(reader->model->materials);
    material->defined = true;
    MT_TRY(read_surface(reader, value, material));
    MT_TRY(read_emission(reader, value, material));
    MT_TRY(read_relief(reader, value, material));
    MT_TRY(read_extensions(value, material));
    if (mt_gltf_flag(mt_gltf_get(value, "doubleSided"))) {
        MT_TRY(add_number(material, "double_sided", 1));
    }
    MT_TRY(mt_material_define_from_statements(material, mt_in_file(reader->model->path)));
    return reader->document.status;
}

mt_status mt_gltf_read_materials(mt_gltf_reader *reader) {
    const mt_gltf_value materials = mt_gltf_top(&reader->document, "materials");
    const size_t image_count = mt_gltf_length(mt_gltf_top(&reader->document, "images"));
    mt_names taken = {0};
    mt_status status = mt_resize_zeroed(reader->image_slots, image_count);
    for (size_t i = 0; status == MT_OK && i < mt_gltf_length(materials); i++) {
        status = read_material(reader, mt_gltf_at(materials, i), &taken);
    }
    mt_names_free(&taken);
    return status == MT_OK ? reader->document.status : status;
}
