/* Writes MTL's materials as metallic-roughness ones. */
#include "formats/gltf/material_keys.h"
#include "formats/gltf/write/writer.h"
#include "material/material.h"

typedef struct material_writer {
    mt_gltf_writer *writer;
    const mt_material *material;
    mt_gltf_material_use *use;
    json_t *json;
} material_writer;

/* NaN gives `low`. */
static float clamped(double number, double low, double high) {
    return (float)(number > low ? fmin(number, high) : low);
}

static float factor(const mt_material *material, const char *key, double fallback) {
    return clamped(mt_material_number(material, key, 0, fallback), 0, 1);
}

static float option_number(const mt_texture *texture, const char *key, size_t component,
                           double fallback) {
    const mt_property *option = mt_texture_option(texture, key);
    const bool given = option && component < option->number_count;
    return clamped(given ? option->numbers[component] : fallback, -FLT_MAX, FLT_MAX);
}

static const char *option_text(const mt_texture *texture, const char *key) {
    const mt_property *option = texture ? mt_texture_option(texture, key) : NULL;
    return option && option->text ? option->text : "";
}

static double setting(const material_writer *state, const mt_texture *texture, const char *name,
                      size_t component, double fallback) {
    const mt_gltf_key key = mt_gltf_texture_key(name, texture->key);
    return mt_material_number(state->material, key.text, component, fallback);
}

static int sampler_number(const material_writer *state, const mt_texture *texture, size_t member) {
    static const int allowed[MT_GLTF_SAMPLER_SIZE][6] = {{10497, 33071, 33648},
                                                         {10497, 33071, 33648},
                                                         {9728, 9729},
                                                         {9728, 9729, 9984, 9985, 9986, 9987}};
    const bool clamps = member < 2 && strcasecmp(option_text(texture, "clamp"), "on") == 0;
    const double number = setting(state, texture, "sampler", member, clamps ? MT_GLTF_CLAMP : 0);
    for (size_t i = 0; i < MT_LENGTH(allowed[member]); i++) {
        if (number == allowed[member][i]) {
            return allowed[member][i];
        }
    }
    return 0;
}

/* Finds or adds the pair of an image and the sampler that `texture` calls for. */
static mt_status add_texture(const material_writer *state, const mt_texture *texture,
                             uint32_t image, uint32_t *index) {
    mt_gltf_writer *writer = state->writer;
    int numbers[MT_GLTF_SAMPLER_SIZE];
    for (size_t i = 0; i < MT_GLTF_SAMPLER_SIZE; i++) {
        numbers[i] = sampler_number(state, texture, i);
    }
    char key[64];
    snprintf(key, sizeof key, "%u %d %d %d %d", image, numbers[0], numbers[1], numbers[2],
             numbers[3]);
    const size_t known = mt_count(writer->texture_keys.list);
    MT_TRY(mt_names_intern(&writer->texture_keys, key, strlen(key), index));
    if (*index < known) {
        return MT_OK;
    }
    json_t *entry = json_pack("{sI}", "source", (json_int_t)image);
    MT_TRY(mt_gltf_add(writer, "textures", entry, NULL));
    if (!numbers[0] && !numbers[1] && !numbers[2] && !numbers[3]) {
        return MT_OK;
    }
    json_t *sampler = json_object();
    for (size_t i = 0; i < MT_GLTF_SAMPLER_SIZE; i++) {
        if (numbers[i]) {
            mt_json_set(&sampler, mt_gltf_sampler_member(i), json_integer(numbers[i]));
        }
    }
    uint32_t sampler_index;
    MT_TRY(mt_gltf_add(writer, "samplers", sampler, &sampler_index));
    return mt_gltf_set(entry, "sampler", json_integer(sampler_index));
}

static mt_status write_mapping(const material_writer *state, const mt_texture *texture,
                               json_t *info) {
    const int set = setting(state, texture, "uv_set", 0, 0) == 1;
    state->use->uv_sets = MT_MAX(state->use->uv_sets, set + 1);
    MT_TRY(set == 1 ? mt_gltf_set(info, "texCoord", json_integer(1)) : MT_OK);
    const float scale[] = {option_number(texture, "s", 0, 1), option_number(texture, "s", 1, 1)};
    const double v = mt_gltf_flip_offset(option_number(texture, "o", 1, 0), scale[1]);
    const float offset[] = {option_number(texture, "o", 0, 0), clamped(v, -FLT_MAX, FLT_MAX)};
    const float rotation = clamped(setting(state, texture, "uv_rotation", 0, 0), -FLT_MAX, FLT_MAX);
    if (scale[0] == 1 && scale[1] == 1 && offset[0] == 0 && offset[1] == 0 && rotation == 0) {
        return MT_OK;
    }
    return mt_gltf_set_extension(state->writer, info, "KHR_texture_transform",
                                 json_pack("{so so so}", "offset", mt_json_floats(offset, 2),
                                           "rotation", mt_json_float(rotation), "scale",
                                           mt_json_floats(scale, 2)));
}

static bool mapped_alike(const mt_texture *a, const mt_texture *b) {
    bool alike = true;
    for (size_t axis = 0; axis < 2; axis++) {
        alike &= option_number(a, "s", axis, 1) == option_number(b, "s", axis, 1) &&
                 option_number(a, "o", axis, 0) == option_number(b, "o", axis, 0);
    }
    return alike;
}

/* Sets `key` of `owner` to the recipe's image, mapped as its first source is, if there is one. */
static mt_status write_texture(const material_writer *state, json_t *owner, const char *key,
                               mt_gltf_recipe recipe) {
    const mt_texture *first = NULL;
    for (int i = 0; i < 4; i++) {
        const mt_texture *source = recipe.sources[i];
        first = first ? first : source;
        if (source && !mapped_alike(first, source)) {
            MT_TRY(mt_gltf_omit(&state->writer->lost, "the -s and -o of %s", source->key));
        }
    }
    uint32_t image = MT_NONE;
    MT_TRY(first ? mt_gltf_add_image(state->writer, &recipe, &image) : MT_OK);
    if (image == MT_NONE) {
        return MT_OK;
    }
    uint32_t index;
    MT_TRY(add_texture(state, first, image, &index));
    json_t *info = json_pack("{sI}", "index", (json_int_t)index);
    MT_TRY(mt_gltf_set(owner, key, info));
    return write_mapping(state, first, info);
}

static mt_gltf_recipe whole_image(const mt_texture *texture) {
    return (mt_gltf_recipe){{texture}, {MT_GLTF_WHOLE_IMAGE}};
}

static bool same_image(const mt_texture *a, const mt_texture *b) {
    return a && b && a->data == b->data && strcmp(a->path, b->path) == 0;
}

/* MTL's -imfchan: red, green, blue or matte. */
static int channel_of(const mt_texture *texture, int fallback) {
    static const char channels[] = "rgbm";
    const char *name = option_text(texture, "imfchan");
    const char *found = strlen(name) == 1 ? strchr(channels, name[0]) : NULL;
    return found ? (int)(found - channels) : name[0] ? MT_GLTF_BRIGHTNESS : fallback;
}

static mt_status write_alpha_mode(const material_writer *state, bool translucent) {
    const mt_property *given = mt_material_value(state->material, "alpha_mode");
    const char *mode = given && given->text ? given->text : "";
    if (strcmp(mode, "MASK") == 0) {
        const double cutoff = mt_material_number(state->material, "alpha_cutoff", 0, 0.5);
        MT_TRY(mt_gltf_set(state->json, "alphaCutoff", mt_json_float(clamped(cutoff, 0, FLT_MAX))));
        return mt_gltf_set(state->json, "alphaMode", json_string(mode));
    }
    const bool blends = translucent || strcmp(mode, "BLEND") == 0;
    return blends ? mt_gltf_set(state->json, "alphaMode", json_string("BLEND")) : MT_OK;
}

/* A colour that is not given is `fallback` in every channel. */
static void read_color(const mt_material *material, const char *key, double fallback, double high,
                       float rgb[3]) {
    const double red = mt_material_number(material, key, 0, fallback);
    for (size_t i = 0; i < 3; i++) {
        rgb[i] = clamped(mt_material_number(material, key, i, red), 0, high);
    }
}

static mt_status write_base_color(const material_writer *state, json_t *pbr) {
    const mt_texture *color = mt_material_texture(state->material, "map_Kd");
    const mt_texture *alpha = mt_material_texture(state->material, "map_d");
    float rgba[4] = {[3] = factor(state->material, "d", 1)};
    read_color(state->material, "Kd", mt_material_default_grey(state->material), 1, rgba);
    MT_TRY(mt_gltf_set(pbr, "baseColorFactor", mt_json_floats(rgba, 4)));
    MT_TRY(write_alpha_mode(state, rgba[3] < 1 || alpha));
    const mt_gltf_recipe mixed = {{color, color, color, alpha},
                                  {0, 1, 2, channel_of(alpha, MT_GLTF_ALPHA_OR_BRIGHTNESS)}};
    const bool ready = !alpha || (same_image(color, alpha) && channel_of(alpha, 3) == 3);
    return write_texture(state, pbr, "baseColorTexture", ready ? whole_image(color) : mixed);
}

static mt_status write_metallic_roughness(const material_writer *state, json_t *pbr) {
    const mt_material *material = state->material;
    const mt_texture *rough = mt_material_texture(material, "map_Pr");
    const mt_texture *metal = mt_material_texture(material, "map_Pm");
    const mt_gltf_recipe mixed = {
        {NULL, rough, metal},
        {0, channel_of(rough, MT_GLTF_BRIGHTNESS), channel_of(metal, MT_GLTF_BRIGHTNESS)}};
    const bool ready =
        same_image(rough, metal) && channel_of(rough, 1) == 1 && channel_of(metal, 2) == 2;
    const char *key = "metallicRoughnessTexture";
    MT_TRY(write_texture(state, pbr, key, ready ? whole_image(rough) : mixed));
    const bool mapped = json_object_get(pbr, key) != NULL;
    const double classic = mt_gltf_roughness_of(mt_material_number(material, "Ns", 0, 0));
    MT_TRY(
        mt_gltf_set(pbr, "metallicFactor", mt_json_float(factor(material, "Pm", mapped && metal))));
    return mt_gltf_set(pbr, "roughnessFactor",
                       mt_json_float(factor(material, "Pr", mapped && rough ? 1 : classic)));
}

static mt_status write_emission(const material_writer *state) {
    const mt_texture *texture = mt_material_texture(state->material, "map_Ke");
    MT_TRY(write_texture(state, state->json, "emissiveTexture", whole_image(texture)));
    const bool mapped = json_object_get(state->json, "emissiveTexture") != NULL;
    float rgb[3];
    read_color(state->material, "Ke", mapped, FLT_MAX, rgb);
    const float strength = MT_MAX(rgb[0], MT_MAX(rgb[1], rgb[2]));
    if (strength > 1) {
        glm_vec3_divs(rgb, strength, rgb);
        MT_TRY(
            mt_gltf_set_extension(state->writer, state->json, "KHR_materials_emissive_strength",
                                  json_pack("{so}", "emissiveStrength", mt_json_float(strength))));
    }
    return strength > 0 ? mt_gltf_set(state->json, "emissiveFactor", mt_json_floats(rgb, 3))
                        : MT_OK;
}

/* Gives a texture that was written a number that is 1 by default. */
static mt_status set_amount(json_t *info, const char *key, float amount) {
    return info && amount != 1 ? mt_gltf_set(info, key, mt_json_float(amount)) : MT_OK;
}

/* Most exporters put a normal map in map_Bump. A grey image there is a true height map. */
static mt_status write_normals(const material_writer *state) {
    const mt_texture *bump = mt_material_texture(state->material, "map_Bump");
    const mt_texture *texture = mt_material_texture(state->material, "norm");
    bool is_height = bump && texture && !same_image(bump, texture);
    if (bump && !texture) {
        MT_TRY(mt_gltf_image_is_grey(state->writer, bump, &is_height));
        texture = is_height ? NULL : bump;
    }
    MT_TRY(is_height ? mt_gltf_omit(&state->writer->lost, "height maps in map_Bump") : MT_OK);
    if (!texture) {
        return MT_OK;
    }
    MT_TRY(write_texture(state, state->json, "normalTexture", whole_image(texture)));
    return set_amount(json_object_get(state->json, "normalTexture"), "scale",
                      option_number(texture, "bm", 0, 1));
}

/* map_Ka is often just a copy of map_Kd. It is occlusion only where it picks the red channel. */
static mt_status write_occlusion(const material_writer *state) {
    const mt_texture *texture = mt_material_texture(state->material, "map_Ka");
    if (channel_of(texture, MT_GLTF_BRIGHTNESS) != 0) {
        const mt_texture *color = mt_material_texture(state->material, "map_Kd");
        const bool lost = texture && !same_image(texture, color);
        return lost ? mt_gltf_omit(&state->writer->lost, "map_Ka") : MT_OK;
    }
    MT_TRY(write_texture(state, state->json, "occlusionTexture", whole_image(texture)));
    return set_amount(json_object_get(state->json, "occlusionTexture"), "strength",
                      factor(state->material, "occlusion_strength", 1));
}

/* Classic MTL files set Ni without meaning it, so only one with PBR keys is believed. */
static mt_status write_extensions(const material_writer *state) {
    const mt_material *material = state->material;
    const float ior = clamped(mt_material_number(material, "Ni", 0, 1.5), 1, FLT_MAX);
    if (ior != 1.5F && mt_material_value(material, "Pr")) {
        MT_TRY(mt_gltf_set_extension(state->writer, state->json, "KHR_materials_ior",
                                     json_pack("{so}", "ior", mt_json_float(ior))));
    }
    if (factor(material, "Pc", 0) > 0) {
        json_t *coat =
            json_pack("{so so}", "clearcoatFactor", mt_json_float(factor(material, "Pc", 0)),
                      "clearcoatRoughnessFactor", mt_json_float(factor(material, "Pcr", 0)));
        MT_TRY(mt_gltf_set_extension(state->writer, state->json, "KHR_materials_clearcoat", coat));
    }
    if (factor(material, "unlit", 0) > 0) {
        MT_TRY(mt_gltf_set_extension(state->writer, state->json, "KHR_materials_unlit",
                                     json_object()));
    }
    const bool double_sided = factor(material, "double_sided", 0) > 0;
    return double_sided ? mt_gltf_set(state->json, "doubleSided", json_true()) : MT_OK;
}

static mt_status note_other_textures(const material_writer *state) {
    static const char *const written[] = {"map_Kd", "map_d",  "map_Pr", "map_Pm",
                                          "map_Ke", "map_Ka", "norm",   "map_Bump"};
    for (size_t i = 0; i < state->material->texture_count; i++) {
        const char *key = state->material->textures[i].key;
        bool known = false;
        for (size_t k = 0; k < MT_LENGTH(written); k++) {
            known |= strcmp(key, written[k]) == 0;
        }
        MT_TRY(known ? MT_OK : mt_gltf_omit(&state->writer->lost, "%s", key));
    }
    return MT_OK;
}

/* Every classic file has Ka, Ks and the like, so only these, which change the look, are named. */
static mt_status note_other_values(const material_writer *state) {
    static const char *const unwritten[] = {"Ps", "aniso"};
    for (size_t i = 0; i < MT_LENGTH(unwritten); i++) {
        if (mt_material_number(state->material, unwritten[i], 0, 0) != 0) {
            MT_TRY(mt_gltf_omit(&state->writer->lost, "%s", unwritten[i]));
        }
    }
    return MT_OK;
}

mt_status mt_gltf_write_material(mt_gltf_writer *writer, uint32_t material) {
    material_writer state = {.writer = writer,
                             .material = &writer->model->materials[material],
                             .use = &writer->materials[material]};
    if (state.use->written) {
        return MT_OK;
    }
    state.use->written = true;
    state.json =
        json_pack("{so s{}}", "name", mt_json_text(state.material->name), "pbrMetallicRoughness");
    MT_TRY(mt_gltf_add(writer, "materials", state.json, &state.use->index));
    json_t *pbr = json_object_get(state.json, "pbrMetallicRoughness");
    MT_TRY(write_base_color(&state, pbr));
    MT_TRY(write_metallic_roughness(&state, pbr));
    MT_TRY(write_emission(&state));
    MT_TRY(write_normals(&state));
    MT_TRY(write_occlusion(&state));
    MT_TRY(write_extensions(&state));
    MT_TRY(note_other_values(&state));
    return note_other_textures(&state);
}
