/* Writes materials from their typed values, unless they came from glTF and can be copied. */
#include "formats/gltf/write/textures.h"
#include "material/statements.h"

typedef struct material_writer {
    mt_gltf_writer *writer;
    const mt_material *material;
    const mt_pbr_material *pbr;
    mt_gltf_material_use *use;
    json_t *json, *metallic_roughness;
} material_writer;

/* Fits a value into the range that glTF allows, and says so if that changes it. */
static float fit(const material_writer *self, const char *what, double number, double low,
                 double high) {
    const double fitted = number > low ? fmin(number, high) : low;
    if (fitted != number) {
        mt_note(self->writer->context, MT_W_LOST_IN_OUTPUT, mt_in_file(self->writer->path),
                "the %s of material '%s' is clamped from %g to %g, as glTF requires", what,
                self->material->name, number, fitted);
    }
    return (float)fitted;
}

static json_t *factor(const material_writer *self, const char *what, double number) {
    return mt_json_float(fit(self, what, number, 0, 1));
}

static const mt_texture_slot *slot(const material_writer *self, mt_slot which) {
    return &self->pbr->slots[which];
}

static bool mapped_alike(const mt_texture_slot *a, const mt_texture_slot *b) {
    const mt_uv_transform *s = &a->transform, *t = &b->transform;
    return a->uv_set == b->uv_set && s->rotation == t->rotation && s->scale[0] == t->scale[0] &&
           s->scale[1] == t->scale[1] && s->offset[0] == t->offset[0] &&
           s->offset[1] == t->offset[1];
}

/* Shows the packing's image as `mapping` would, or without a packing, `mapping`'s own. */
static mt_status write_texture(const material_writer *self, json_t *owner, const char *key,
                               const mt_texture_slot *mapping, const mt_channel_packing *packing) {
    if (!mapping->texture) {
        return MT_OK;
    }
    if (mapping->uv_set >= MT_GLTF_MAX_UV_SETS) {
        return mt_gltf_omit(&self->writer->lost, "textures on UV set %u", mapping->uv_set);
    }
    uint32_t image;
    MT_TRY(packing ? mt_gltf_find_packed_image(self->writer, packing, &image)
                   : mt_gltf_find_image(self->writer, mapping->texture, &image));
    if (image == MT_NONE) {
        return MT_OK;
    }
    self->use->uv_sets = MT_MAX(self->use->uv_sets, (int)mapping->uv_set + 1);
    return mt_gltf_set_texture(self->writer, owner, key, mapping, image);
}

/* Two slots share one texture in glTF, and so share the mapping of the first. */
static mt_status write_shared_texture(const material_writer *self, const char *key,
                                      const mt_texture_slot *first, const mt_texture_slot *second,
                                      const mt_channel_packing *packing) {
    if (first->texture && second->texture && !mapped_alike(first, second)) {
        MT_TRY(mt_gltf_omit(&self->writer->lost, "the -s and -o of %s", second->texture->key));
    }
    return write_texture(self, self->metallic_roughness, key, first->texture ? first : second,
                         packing);
}

static mt_status write_base_color_texture(const material_writer *self) {
    const mt_texture_slot *color = slot(self, MT_SLOT_BASE_COLOR);
    const mt_texture_slot *alpha = slot(self, MT_SLOT_OPACITY);
    const mt_channel_packing packing = {
        {color->texture, color->texture, color->texture, alpha->texture},
        {MT_CHANNEL_RED, MT_CHANNEL_GREEN, MT_CHANNEL_BLUE, alpha->channel}};
    const bool ready = !alpha->texture || (mt_same_image(color->texture, alpha->texture) &&
                                           alpha->channel == MT_CHANNEL_ALPHA);
    return write_shared_texture(self, "baseColorTexture", color, alpha, ready ? NULL : &packing);
}

static mt_status write_metallic_roughness_texture(const material_writer *self) {
    const mt_texture_slot *rough = slot(self, MT_SLOT_ROUGHNESS);
    const mt_texture_slot *metal = slot(self, MT_SLOT_METALLIC);
    const mt_channel_packing packing = {{NULL, rough->texture, metal->texture},
                                        {MT_CHANNEL_RED, rough->channel, metal->channel}};
    const bool ready = mt_same_image(rough->texture, metal->texture) &&
                       rough->channel == MT_CHANNEL_GREEN && metal->channel == MT_CHANNEL_BLUE;
    return write_shared_texture(self, "metallicRoughnessTexture", rough, metal,
                                ready ? NULL : &packing);
}

static mt_status write_normal_texture(const material_writer *self) {
    const mt_texture_slot *bump = slot(self, MT_SLOT_BUMP), *normal = slot(self, MT_SLOT_NORMAL);
    bool is_height = bump->texture && !mt_same_image(bump->texture, normal->texture);
    if (bump->texture && !normal->texture) {
        mt_image_traits traits;
        MT_TRY(mt_gltf_image_traits(self->writer, bump->texture, &traits));
        is_height = traits.grey;
        normal = is_height ? normal : bump;
    }
    MT_TRY(is_height ? mt_gltf_omit(&self->writer->lost, "height maps in map_Bump") : MT_OK);
    MT_TRY(write_texture(self, self->json, "normalTexture", normal, NULL));
    json_t *info = json_object_get(self->json, "normalTexture");
    if (!info || self->pbr->normal_scale == 1) {
        return MT_OK;
    }
    const float scale = fit(self, "normal scale", self->pbr->normal_scale, -FLT_MAX, FLT_MAX);
    return mt_gltf_set(info, "scale", mt_json_float(scale));
}

static mt_status write_occlusion_texture(const material_writer *self) {
    const mt_texture_slot *occlusion = slot(self, MT_SLOT_OCCLUSION);
    const mt_channel_packing packing = {{occlusion->texture}, {occlusion->channel}};
    MT_TRY(write_texture(self, self->json, "occlusionTexture", occlusion,
                         occlusion->channel == MT_CHANNEL_RED ? NULL : &packing));
    json_t *info = json_object_get(self->json, "occlusionTexture");
    const double strength = self->pbr->occlusion_strength;
    return info && strength != 1
               ? mt_gltf_set(info, "strength", factor(self, "occlusion strength", strength))
               : MT_OK;
}

static mt_status write_alpha_mode(const material_writer *self) {
    mt_alpha_mode mode = self->pbr->alpha_mode;
    if (mode == MT_ALPHA_AUTO) {
        const mt_texture *texture = slot(self, MT_SLOT_OPACITY)->texture;
        mt_image_traits traits = {0};
        MT_TRY(texture ? mt_gltf_image_traits(self->writer, texture, &traits) : MT_OK);
        mode = traits.alpha;
    }
    if (mode == MT_ALPHA_MASK) {
        const float cutoff = fit(self, "alpha cutoff", self->pbr->alpha_cutoff, 0, FLT_MAX);
        MT_TRY(mt_gltf_set(self->json, "alphaCutoff", mt_json_float(cutoff)));
    }
    return mode == MT_ALPHA_OPAQUE
               ? MT_OK
               : mt_gltf_set(self->json, "alphaMode", json_string(mt_alpha_mode_name(mode)));
}

static mt_status write_base_color(const material_writer *self) {
    float rgba[4];
    for (size_t i = 0; i < 3; i++) {
        rgba[i] = fit(self, "base colour", self->pbr->base_color[i], 0, 1);
    }
    rgba[3] = fit(self, "opacity", self->pbr->opacity, 0, 1);
    return mt_gltf_set(self->metallic_roughness, "baseColorFactor", mt_json_floats(rgba, 4));
}

/* A factor of 1 only passes its texture on. If that is lost, the factor alone would make the whole
 * surface metal, or make it glow white. */
static bool lost_its_texture(const material_writer *self, mt_slot which, const json_t *owner,
                             const char *key) {
    return slot(self, which)->texture && !json_object_get(owner, key);
}

static mt_status write_metallic_and_roughness(const material_writer *self) {
    json_t *owner = self->metallic_roughness;
    const mt_texture *texture = slot(self, MT_SLOT_METALLIC)->texture;
    const bool packed_without = texture && mt_texture_is_missing(texture) &&
                                !mt_same_image(texture, slot(self, MT_SLOT_ROUGHNESS)->texture);
    const bool unmapped = packed_without || lost_its_texture(self, MT_SLOT_METALLIC, owner,
                                                             "metallicRoughnessTexture");
    const double metallic = unmapped && self->pbr->metallic == 1 ? 0 : self->pbr->metallic;
    MT_TRY(mt_gltf_set(owner, "metallicFactor", factor(self, "metalness", metallic)));
    return mt_gltf_set(owner, "roughnessFactor", factor(self, "roughness", self->pbr->roughness));
}

static mt_status write_emission(const material_writer *self) {
    float rgb[3];
    for (size_t i = 0; i < 3; i++) {
        rgb[i] = fit(self, "emission", self->pbr->emission[i], 0, FLT_MAX);
    }
    const float strength = glm_vec3_max(rgb);
    const bool unmapped = lost_its_texture(self, MT_SLOT_EMISSION, self->json, "emissiveTexture");
    if (strength == 0 || (unmapped && glm_vec3_eq(rgb, 1))) {
        json_object_del(self->json, "emissiveFactor");
        return MT_OK;
    }
    const char *extension = "KHR_materials_emissive_strength";
    json_object_del(json_object_get(self->json, "extensions"), extension);
    if (strength > 1) {
        glm_vec3_divs(rgb, strength, rgb);
        MT_TRY(
            mt_gltf_set_extension(self->writer, self->json, extension,
                                  json_pack("{so}", "emissiveStrength", mt_json_float(strength))));
    }
    return mt_gltf_set(self->json, "emissiveFactor", mt_json_floats(rgb, 3));
}

static mt_status write_extensions(const material_writer *self) {
    const mt_pbr_material *pbr = self->pbr;
    if (pbr->ior != mt_default_pbr.ior) {
        /* KHR_materials_ior allows 0 too, which means that all light is reflected. */
        const float ior =
            pbr->ior == 0 ? 0 : fit(self, "index of refraction", pbr->ior, 1, FLT_MAX);
        MT_TRY(mt_gltf_set_extension(self->writer, self->json, "KHR_materials_ior",
                                     json_pack("{so}", "ior", mt_json_float(ior))));
    }
    const float coat = fit(self, "clearcoat", pbr->clearcoat, 0, 1);
    if (coat > 0) {
        json_t *roughness = factor(self, "clearcoat roughness", pbr->clearcoat_roughness);
        MT_TRY(mt_gltf_set_extension(self->writer, self->json, "KHR_materials_clearcoat",
                                     json_pack("{so so}", "clearcoatFactor", mt_json_float(coat),
                                               "clearcoatRoughnessFactor", roughness)));
    }
    if (pbr->unlit) {
        MT_TRY(
            mt_gltf_set_extension(self->writer, self->json, "KHR_materials_unlit", json_object()));
    }
    return pbr->double_sided ? mt_gltf_set(self->json, "doubleSided", json_true()) : MT_OK;
}

static bool is_written(const material_writer *self, const mt_texture *texture) {
    for (unsigned which = 0; which < MT_SLOT_COUNT; which++) {
        if (slot(self, which)->texture == texture) {
            return which != MT_SLOT_SPECULAR;
        }
    }
    /* An ambient texture is often just a copy of the diffuse one. */
    return strcmp(texture->key, "map_Ka") == 0 &&
           mt_same_image(texture, slot(self, MT_SLOT_BASE_COLOR)->texture);
}

/* Every classic file has Ka, Ks and the like, so only values that change the look are named. */
static mt_status note_unwritten_statements(const material_writer *self) {
    static const char *const values[] = {"Ps", "aniso"};
    const mt_material *material = self->material;
    for (size_t i = 0; i < MT_LENGTH(values); i++) {
        if (mt_material_number(material, values[i], 0, 0) != 0) {
            MT_TRY(mt_gltf_omit(&self->writer->lost, "%s", values[i]));
        }
    }
    if (!mt_material_value(material, "Pr")) {
        fit(self, "specular exponent", mt_material_number(material, "Ns", 0, 0), 0, 1000);
    }
    for (size_t i = 0; i < material->texture_count; i++) {
        if (!is_written(self, &material->textures[i])) {
            MT_TRY(mt_gltf_omit(&self->writer->lost, "%s", material->textures[i].key));
        }
    }
    return MT_OK;
}

static mt_status write_typed(material_writer *self) {
    self->json =
        json_pack("{so s{}}", "name", mt_json_text(self->material->name), "pbrMetallicRoughness");
    MT_TRY(mt_gltf_add(self->writer, "materials", self->json, &self->use->index));
    self->metallic_roughness = json_object_get(self->json, "pbrMetallicRoughness");
    MT_TRY(write_base_color(self));
    MT_TRY(write_alpha_mode(self));
    MT_TRY(write_base_color_texture(self));
    MT_TRY(write_metallic_roughness_texture(self));
    MT_TRY(write_metallic_and_roughness(self));
    MT_TRY(write_texture(self, self->json, "emissiveTexture", slot(self, MT_SLOT_EMISSION), NULL));
    MT_TRY(write_emission(self));
    MT_TRY(write_normal_texture(self));
    MT_TRY(write_occlusion_texture(self));
    MT_TRY(write_extensions(self));
    return note_unwritten_statements(self);
}

/* Whether a number, or each in an array, is from 0 to 1. */
static bool in_range(const json_t *owner, const char *key) {
    const json_t *value = json_object_get(owner, key);
    bool fits = json_number_value(value) >= 0 && json_number_value(value) <= 1;
    for (size_t i = 0; i < json_array_size(value); i++) {
        const double number = json_number_value(json_array_get(value, i));
        fits &= number >= 0 && number <= 1;
    }
    return fits;
}

/* Factors that the source had out of range are written again, so that the output is valid. */
static mt_status write_carried(material_writer *self) {
    MT_TRY(mt_gltf_copy_material(self->writer, self->material, self->use, &self->json));
    const json_t *factors = self->metallic_roughness =
        json_object_get(self->json, "pbrMetallicRoughness");
    MT_TRY(in_range(factors, "baseColorFactor") ? MT_OK : write_base_color(self));
    if (!in_range(factors, "metallicFactor") || !in_range(factors, "roughnessFactor")) {
        MT_TRY(write_metallic_and_roughness(self));
    }
    MT_TRY(in_range(self->json, "emissiveFactor") ? MT_OK : write_emission(self));
    /* A missing or repeated name is made up from the material's place, so a move must keep it. */
    return self->use->index == self->material->carried_index
               ? MT_OK
               : mt_gltf_set(self->json, "name", mt_json_text(self->material->name));
}

mt_status mt_gltf_write_material(mt_gltf_writer *writer, uint32_t material) {
    const mt_material *source = &writer->model->materials[material];
    material_writer self = {writer, source, source->pbr, .use = &writer->materials[material]};
    if (self.use->written) {
        return MT_OK;
    }
    self.use->written = true;
    return source->carried ? write_carried(&self) : write_typed(&self);
}

mt_status mt_gltf_write_all_materials(mt_gltf_writer *writer) {
    const mt_material *materials = writer->model->materials;
    if (mt_count(materials) > 0 && materials[0].carried) {
        MT_TRY(mt_gltf_copy_all_textures(writer, &materials[0]));
    }
    for (uint32_t i = 0; i < mt_count(materials); i++) {
        MT_TRY(mt_gltf_write_material(writer, i));
    }
    return MT_OK;
}
