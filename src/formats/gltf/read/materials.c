/* Reads materials into typed values, and keeps their JSON for glTF output. */
#include "formats/gltf/read/textures.h"
#include "material/pbr.h"
#include "material/statements.h"

typedef struct material_reader {
    mt_carried_materials *carried;
    mt_gltf_value value;
    mt_pbr_material pbr;
    unsigned stated;
} material_reader;

static mt_status read_slot(material_reader *self, mt_gltf_value owner, const char *key,
                           mt_slot which, mt_image_channel channel) {
    self->pbr.slots[which].channel = channel;
    return mt_gltf_read_slot(self->carried, mt_gltf_get(owner, key), &self->pbr.slots[which]);
}

static void read_color(material_reader *self, mt_gltf_value factor) {
    double rgba[4] = {1, 1, 1, 1};
    mt_gltf_numbers(factor, rgba, 4);
    memcpy(self->pbr.base_color, rgba, sizeof self->pbr.base_color);
    self->pbr.opacity = rgba[3];
}

static mt_status read_metallic_roughness(material_reader *self, mt_gltf_value values) {
    read_color(self, mt_gltf_get(values, "baseColorFactor"));
    self->pbr.metallic = mt_gltf_number_at(values, "metallicFactor", 1);
    self->pbr.roughness = mt_gltf_number_at(values, "roughnessFactor", 1);
    const char *packed = "metallicRoughnessTexture";
    MT_TRY(read_slot(self, values, "baseColorTexture", MT_SLOT_BASE_COLOR, MT_CHANNEL_RGB));
    MT_TRY(read_slot(self, values, packed, MT_SLOT_ROUGHNESS, MT_CHANNEL_GREEN));
    return read_slot(self, values, packed, MT_SLOT_METALLIC, MT_CHANNEL_BLUE);
}

/* The older model becomes a non-metal of the same colour and roughness. */
static mt_status read_specular_glossiness(material_reader *self, mt_gltf_value values) {
    mt_pbr_material *pbr = &self->pbr;
    read_color(self, mt_gltf_get(values, "diffuseFactor"));
    pbr->specular[0] = pbr->specular[1] = pbr->specular[2] = 1;
    mt_gltf_numbers(mt_gltf_get(values, "specularFactor"), pbr->specular, 3);
    self->stated |= MT_STATES_SPECULAR;
    /* Rounding makes 1 - 0.9 the 0.1 that was meant. */
    pbr->roughness = round((1 - mt_gltf_number_at(values, "glossinessFactor", 1)) * 1e6) / 1e6;
    MT_TRY(read_slot(self, values, "diffuseTexture", MT_SLOT_BASE_COLOR, MT_CHANNEL_RGB));
    return read_slot(self, values, "specularGlossinessTexture", MT_SLOT_SPECULAR, MT_CHANNEL_RGB);
}

static mt_status read_alpha_mode(material_reader *self) {
    const mt_gltf_value value = mt_gltf_get(self->value, "alphaMode");
    const char *name = mt_gltf_text(value, "OPAQUE");
    for (unsigned mode = MT_ALPHA_OPAQUE; mode <= MT_ALPHA_BLEND; mode++) {
        if (strcmp(name, mt_alpha_mode_name(mode)) == 0) {
            self->pbr.alpha_mode = mode;
            self->pbr.alpha_cutoff =
                mode == MT_ALPHA_MASK ? mt_gltf_number_at(self->value, "alphaCutoff", 0.5) : 0.5;
            return MT_OK;
        }
    }
    return mt_gltf_fail(value, MT_E_MALFORMED, "'%s' is not OPAQUE, MASK or BLEND", name);
}

static mt_status read_emission(material_reader *self) {
    const mt_gltf_value factor = mt_gltf_get(self->value, "emissiveFactor");
    const mt_gltf_value boost = mt_gltf_extension(self->value, "KHR_materials_emissive_strength");
    const double strength = mt_gltf_number_at(boost, "emissiveStrength", 1);
    mt_gltf_numbers(factor, self->pbr.emission, 3);
    for (int i = 0; i < 3; i++) {
        self->pbr.emission[i] *= strength;
    }
    self->stated |= factor.json ? MT_STATES_EMISSION : 0;
    return read_slot(self, self->value, "emissiveTexture", MT_SLOT_EMISSION, MT_CHANNEL_RGB);
}

static mt_status read_normals_and_occlusion(material_reader *self) {
    const mt_gltf_value value = self->value;
    self->pbr.normal_scale = mt_gltf_number_at(mt_gltf_get(value, "normalTexture"), "scale", 1);
    self->pbr.occlusion_strength =
        mt_gltf_number_at(mt_gltf_get(value, "occlusionTexture"), "strength", 1);
    MT_TRY(read_slot(self, value, "normalTexture", MT_SLOT_NORMAL, MT_CHANNEL_RGB));
    return read_slot(self, value, "occlusionTexture", MT_SLOT_OCCLUSION, MT_CHANNEL_RED);
}

static void read_extensions(material_reader *self) {
    const mt_gltf_value ior = mt_gltf_extension(self->value, "KHR_materials_ior");
    const mt_gltf_value coat = mt_gltf_extension(self->value, "KHR_materials_clearcoat");
    self->pbr.ior = mt_gltf_number_at(ior, "ior", self->pbr.ior);
    self->pbr.clearcoat = mt_gltf_number_at(coat, "clearcoatFactor", 0);
    self->pbr.clearcoat_roughness = mt_gltf_number_at(coat, "clearcoatRoughnessFactor", 0);
    self->pbr.unlit = mt_gltf_extension(self->value, "KHR_materials_unlit").json != NULL;
    self->stated |= (ior.json ? MT_STATES_IOR : 0) | (coat.json ? MT_STATES_CLEARCOAT : 0);
}

static mt_status read_values(material_reader *self) {
    const mt_gltf_value older =
        mt_gltf_extension(self->value, "KHR_materials_pbrSpecularGlossiness");
    MT_TRY(older.json
               ? read_specular_glossiness(self, older)
               : read_metallic_roughness(self, mt_gltf_get(self->value, "pbrMetallicRoughness")));
    MT_TRY(read_alpha_mode(self));
    MT_TRY(read_emission(self));
    MT_TRY(read_normals_and_occlusion(self));
    read_extensions(self);
    self->pbr.double_sided = mt_gltf_flag(mt_gltf_get(self->value, "doubleSided"));
    return self->value.document->status;
}

/* glTF's names need not be there, or differ. */
static mt_status add_material(mt_model *model, const char *name) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "material%zu", mt_count(model->materials));
    uint32_t added;
    return mt_model_add_material(model, name ? name : numbered, &added);
}

static mt_status read_material(mt_model *model, mt_carried_materials *carried,
                               mt_gltf_value value) {
    MT_TRY(add_material(model, mt_gltf_name(value)));
    mt_material *material = &mt_last(model->materials);
    material->carried = mt_carried_materials_retain(carried);
    material->carried_index = mt_count(model->materials) - 1;
    material_reader self = {.carried = carried, .value = value, .pbr = mt_default_pbr};
    MT_TRY(read_values(&self));
    return mt_material_define_pbr_stating(material, &self.pbr, self.stated,
                                          mt_in_file(model->path));
}

mt_status mt_gltf_read_materials(mt_gltf_reader *reader) {
    mt_gltf_document *document = &reader->document;
    const mt_gltf_value materials = mt_gltf_top(document, "materials");
    if (mt_gltf_length(materials) == 0) {
        return document->status;
    }
    mt_carried_materials *carried;
    MT_TRY(mt_carried_materials_create(&carried));
    mt_status status =
        mt_resize_zeroed(carried->images, mt_gltf_length(mt_gltf_top(document, "images")));
    for (size_t i = 0; status == MT_OK && i < mt_gltf_length(materials); i++) {
        status = read_material(reader->model, carried, mt_gltf_at(materials, i));
    }
    if (status == MT_OK) {
        status = mt_gltf_carry_materials(reader, carried);
    }
    mt_carried_materials_release(carried);
    return status;
}
