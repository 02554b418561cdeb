#include "formats/usd/read/materials.h"

#include "formats/usd/read/shading.h"
#include "material/pbr.h"

/* In the order that they are tried. */
static const char *const bindings[] = {"material:binding:preview", "material:binding",
                                       "material:binding:full"};

/* Materials with the same bytes are one. */
typedef struct description {
    const char *name;
    mt_pbr_material pbr;
    uint32_t textures[MT_SLOT_COUNT];
} description;

static bool has_binding(const usd_reader *reader, const usd_prim *prim, const char *binding) {
    return mt_usd_metadata(reader->store, prim->opinions, binding, USD_KEY_TARGETS) != NULL;
}

bool mt_usd_binds_material(const usd_reader *reader, const usd_prim *prim) {
    return has_binding(reader, prim, bindings[0]) || has_binding(reader, prim, bindings[1]) ||
           has_binding(reader, prim, bindings[2]);
}

/* The nearest binding wins, unless one above it says that it is stronger. */
static mt_status find_bound(usd_reader *reader, const usd_prim *prim, const char *binding,
                            const usd_prim **material) {
    for (; prim; prim = prim->parent) {
        const usd_value *strength =
            mt_usd_metadata(reader->store, prim->opinions, binding, USD_KEY_BINDING_STRENGTH);
        usd_path path;
        if (*material && !mt_usd_name_is(strength, "strongerThanDescendants")) {
            continue;
        }
        MT_TRY(mt_usd_first_path(&reader->stage, prim, binding, USD_KEY_TARGETS, &path));
        const usd_prim *target = mt_usd_prim_at(&reader->stage, path);
        *material = target ? target : *material;
        if (!target && mt_count(reader->stage.entries) > 0) {
            MT_TRY(mt_usd_warn(reader->store, MT_W_MISSING_MATERIAL,
                               "the material '%s' is not on the stage",
                               path == MT_NONE ? "outside a reference"
                                               : mt_usd_path_text(reader->store, path).text));
        }
    }
    return MT_OK;
}

typedef struct surface_input {
    const char *name;
    mt_slot slot; /* MT_SLOT_COUNT if it can have no texture */
    uint32_t width;
    double *factor;
} surface_input;

static mt_status skip_shader(usd_reader *reader, const usd_prim *shader) {
    return mt_usd_skip(reader->store, "the shader '%s'",
                       mt_usd_name(mt_usd_uniform(reader, shader, "info:id"), shader->name));
}

/* A texture's scale becomes the factor. A bias has a place only where it is part of the usual way
 * to store normals, or to weaken occlusion. */
static mt_status read_textured(usd_reader *reader, const usd_source *source, surface_input input,
                               const usd_material_use *use, description *result) {
    usd_sampling sampling;
    MT_TRY(mt_usd_read_sampling(reader, source, use->primvars, &sampling));
    const mt_image_channel channel = sampling.slot.channel;
    const size_t first =
        input.width == 1 && channel != MT_CHANNEL_RGB ? channel - MT_CHANNEL_RED : 0;
    if (sampling.texture == MT_NONE) {
        return MT_OK;
    }
    result->textures[input.slot] = sampling.texture;
    result->pbr.slots[input.slot] = sampling.slot;
    if (input.slot == MT_SLOT_NORMAL) {
        result->pbr.normal_scale = sampling.bias[0] != 0 ? fabs(sampling.scale[0]) / 2 : 1;
        return MT_OK;
    }
    if (input.slot == MT_SLOT_OCCLUSION) {
        result->pbr.occlusion_strength = sampling.scale[first];
        return MT_OK;
    }
    bool has_bias = false;
    for (size_t i = 0; i < input.width; i++) {
        input.factor[i] = sampling.scale[first + i];
        has_bias |= sampling.bias[first + i] != 0;
    }
    return has_bias ? mt_usd_skip(reader->store, "the bias of a texture for '%s'", input.name)
                    : MT_OK;
}

static mt_status read_input(usd_reader *reader, const usd_prim *surface, surface_input input,
                            usd_material_use *use, description *result) {
    usd_source source;
    MT_TRY(mt_usd_follow(reader, surface, input.name, &source));
    if (input.factor) {
        MT_TRY(mt_usd_input_numbers(reader, surface, input.name, input.width, input.factor));
    }
    if (mt_usd_is_shader(reader, source.shader, "UsdUVTexture")) {
        return input.slot == MT_SLOT_COUNT
                   ? mt_usd_skip(reader->store, "textures for '%s'", input.name)
                   : read_textured(reader, &source, input, use, result);
    }
    if (mt_usd_is_shader(reader, source.shader, "UsdPrimvarReader") && input.factor) {
        const char *name;
        MT_TRY(mt_usd_read_varname(reader, source.shader, &name));
        if (input.slot == MT_SLOT_BASE_COLOR ? strcmp(name, "displayColor") == 0
                                             : strcmp(name, "displayOpacity") == 0) {
            use->reads_colors = true;
            memcpy(input.factor, (double[]){1, 1, 1}, input.width * sizeof(double));
            return MT_OK;
        }
        MT_TRY(mt_usd_input_numbers(reader, source.shader, "inputs:fallback", input.width,
                                    input.factor));
    }
    return source.shader ? skip_shader(reader, source.shader) : MT_OK;
}

static mt_status read_surface(usd_reader *reader, const usd_prim *surface, usd_material_use *use,
                              description *result) {
    mt_pbr_material *pbr = &result->pbr;
    double threshold = 0, uses_specular = 0;
    memcpy(pbr->base_color, (double[]){0.18, 0.18, 0.18}, sizeof pbr->base_color);
    pbr->roughness = 0.5;
    const surface_input inputs[] = {
        {"inputs:diffuseColor", MT_SLOT_BASE_COLOR, 3, pbr->base_color},
        {"inputs:emissiveColor", MT_SLOT_EMISSION, 3, pbr->emission},
        {"inputs:opacity", MT_SLOT_OPACITY, 1, &pbr->opacity},
        {"inputs:metallic", MT_SLOT_METALLIC, 1, &pbr->metallic},
        {"inputs:roughness", MT_SLOT_ROUGHNESS, 1, &pbr->roughness},
        {"inputs:normal", MT_SLOT_NORMAL, 3, NULL},
        {"inputs:occlusion", MT_SLOT_OCCLUSION, 1, NULL},
        {"inputs:ior", MT_SLOT_COUNT, 1, &pbr->ior},
        {"inputs:clearcoat", MT_SLOT_COUNT, 1, &pbr->clearcoat},
        {"inputs:clearcoatRoughness", MT_SLOT_COUNT, 1, &pbr->clearcoat_roughness},
        {"inputs:opacityThreshold", MT_SLOT_COUNT, 1, &threshold},
        {"inputs:useSpecularWorkflow", MT_SLOT_COUNT, 1, &uses_specular},
        {"inputs:displacement", MT_SLOT_COUNT, 1, NULL}};
    for (size_t i = 0; i < MT_LENGTH(inputs); i++) {
        MT_TRY(read_input(reader, surface, inputs[i], use, result));
    }
    const bool is_clear = pbr->opacity < 1 || result->textures[MT_SLOT_OPACITY] != MT_NONE;
    pbr->alpha_mode = !is_clear ? MT_ALPHA_OPAQUE : threshold > 0 ? MT_ALPHA_MASK : MT_ALPHA_BLEND;
    pbr->alpha_cutoff = threshold > 0 ? threshold : pbr->alpha_cutoff;
    pbr->clearcoat_roughness = pbr->clearcoat > 0 ? pbr->clearcoat_roughness : 0;
    use->is_shaded = true;
    if (uses_specular == 0) {
        return MT_OK;
    }
    pbr->metallic = 0;
    result->textures[MT_SLOT_METALLIC] = MT_NONE;
    return mt_usd_remark(reader->store, MT_NOTE, MT_W_APPROXIMATED,
                         "a material with the specular workflow is read as one that is not metal");
}

static mt_status describe(usd_reader *reader, const usd_prim *material, usd_material_use *use,
                          description *result) {
    static const char *const outputs[] = {"outputs:surface", "outputs:mtlx:surface",
                                          "outputs:glslfx:surface", "outputs:mdl:surface",
                                          "outputs:ri:surface"};
    const usd_prim *other = NULL;
    for (size_t i = 0; i < MT_LENGTH(outputs); i++) {
        usd_source source;
        MT_TRY(mt_usd_follow(reader, material, outputs[i], &source));
        if (mt_usd_is_shader(reader, source.shader, "UsdPreviewSurface")) {
            return read_surface(reader, source.shader, use, result);
        }
        other = other ? other : source.shader;
    }
    return other ? skip_shader(reader, other) : MT_OK;
}

static mt_status add_material(usd_reader *reader, const usd_prim *prim, description *made,
                              uint32_t *material) {
    mt_model *model = reader->scene->model;
    MT_TRY(mt_model_add_material(model, made->name, material));
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        made->pbr.slots[i].texture =
            made->textures[i] == MT_NONE ? NULL : &reader->textures[made->textures[i]];
    }
    return mt_material_define_pbr(&model->materials[*material], &made->pbr,
                                  mt_usd_disk_place(prim->opinions.list->file));
}

mt_status mt_usd_read_material(usd_reader *reader, const usd_prim *prim, usd_material_use *use,
                               uint32_t *material) {
    const usd_prim *bound = NULL;
    for (size_t i = 0; !bound && i < MT_LENGTH(bindings); i++) {
        MT_TRY(find_bound(reader, prim, bindings[i], &bound));
    }
    *material = MT_NONE;
    if (!bound) {
        return MT_OK;
    }
    description made;
    memset(&made, 0, sizeof made);
    memset(made.textures, 0xFF, sizeof made.textures);
    memcpy(&made.pbr, &mt_default_pbr, sizeof made.pbr);
    made.name = mt_usd_label(reader, bound);
    made.pbr.double_sided = use->is_double_sided;
    MT_TRY(describe(reader, bound, use, &made));
    uint32_t *known;
    MT_TRY(mt_usd_recall(reader, &made, sizeof made, &known));
    MT_TRY(*known == MT_NONE ? add_material(reader, bound, &made, known) : MT_OK);
    *material = *known;
    return MT_OK;
}
