/* A material is Lambert or Phong, and may carry a shader's properties beside those. In all of them,
 * a texture takes the place of its property's value. */
#include "formats/fbx/materials/materials.h"

#include "formats/fbx/materials/shaders.h"
#include "material/pbr.h"

/* The properties that each slot's texture may be on, and version 6100's layer element for it. */
static const struct {
    const char *properties[2], *element;
} classic_maps[MT_SLOT_COUNT] = {
    [MT_SLOT_BASE_COLOR] = {{"DiffuseColor", "Diffuse"}, "LayerElementTexture"},
    [MT_SLOT_OPACITY] = {{"TransparentColor", "TransparencyFactor"},
                         "LayerElementTransparentTextures"},
    [MT_SLOT_EMISSION] = {{"EmissiveColor", "EmissiveFactor"}, "LayerElementEmissiveTextures"},
    [MT_SLOT_NORMAL] = {{"NormalMap"}, "LayerElementNormalMapTextures"},
    [MT_SLOT_BUMP] = {{"Bump"}, "LayerElementBumpTextures"},
    [MT_SLOT_SPECULAR] = {{"SpecularColor", "SpecularFactor"}, "LayerElementSpecularTextures"}};

/* From 2.8, Blender stores its Principled shader in Phong's properties. */
static const char *const blender_maps[MT_SLOT_COUNT] = {
    [MT_SLOT_METALLIC] = "ReflectionFactor", [MT_SLOT_ROUGHNESS] = "ShininessExponent"};

typedef struct source {
    fbx_reader *reader;
    const fbx_object *object;
    const fbx_material_use *use;
    fbx_properties properties;
    const fbx_shader *shader;
    bool is_principled;
    const fbx_object *textures[MT_SLOT_COUNT];
    mt_texture images[MT_SLOT_COUNT];
    mt_texture_slot slots[MT_SLOT_COUNT];
} source;

static mt_status find_texture(const source *s, mt_slot slot, const fbx_object **texture) {
    char name[FBX_SHADER_NAME_BYTES];
    const bool has_map = s->shader && mt_fbx_shader_map(s->shader, s->properties, slot, name);
    const char *const names[] = {
        has_map ? name : NULL, s->is_principled ? blender_maps[slot] : NULL,
        classic_maps[slot].properties[0], classic_maps[slot].properties[1]};
    for (size_t i = 0; i < MT_LENGTH(names) && !*texture; i++) {
        *texture = names[i] ? mt_fbx_texture_on(s->object, names[i]) : NULL;
    }
    return !*texture && classic_maps[slot].element
               ? mt_fbx_texture_in_layer(s->reader, s->use, classic_maps[slot].element, texture)
               : MT_OK;
}

static mt_status read_slots(source *s, fbx_images *images) {
    for (mt_slot slot = 0; slot < MT_SLOT_COUNT; slot++) {
        MT_TRY(find_texture(s, slot, &s->textures[slot]));
        MT_TRY(s->textures[slot] ? mt_fbx_read_slot(s->reader, images, s->use, s->textures[slot],
                                                    &s->images[slot], &s->slots[slot])
                                 : MT_OK);
    }
    s->slots[MT_SLOT_OPACITY].channel = MT_CHANNEL_ALPHA_OR_GREY;
    FBX_FOR_PARTS(link, s->object, FBX_TEXTURE) {
        bool is_shown = false;
        for (mt_slot slot = 0; slot < MT_SLOT_COUNT; slot++) {
            is_shown |= link->from == s->textures[slot];
        }
        s->reader->workers->findings.skips[FBX_SKIPS_TEXTURES] |= !is_shown;
    }
    return MT_OK;
}

static void whiten(const source *s, mt_slot slot, double *numbers, size_t count) {
    for (size_t i = 0; s->slots[slot].texture && i < count; i++) {
        numbers[i] = 1;
    }
}

/* `names` has the colour, its factor, and an older name for the product of the two. */
static void read_color(fbx_properties properties, const char *const names[3], double fallback,
                       double color[3]) {
    const bool has_color = mt_fbx_property(properties, names[0]) != NULL;
    mt_fbx_vector(properties, names[has_color ? 0 : 2], fallback, color);
    const double factor = has_color ? mt_fbx_real(properties, names[1], 1) : 1;
    for (int i = 0; i < 3; i++) {
        color[i] *= factor;
    }
}

/* Programs disagree on what the two properties of transparency mean, but not on Opacity. */
static double read_opacity(fbx_properties properties) {
    double color[3];
    mt_fbx_vector(properties, "TransparentColor", 0, color);
    const double transparency =
        mt_fbx_real(properties, "TransparencyFactor", 0) * (color[0] + color[1] + color[2]) / 3;
    return mt_fbx_real((fbx_properties){properties.own, NULL}, "Opacity", 1 - transparency);
}

static mt_phong_material phong_of(const source *s) {
    const fbx_properties properties = s->properties;
    mt_phong_material phong = {.opacity = read_opacity(properties)};
    read_color(properties, (const char *[]){"DiffuseColor", "DiffuseFactor", "Diffuse"}, 0.8,
               phong.diffuse);
    read_color(properties, (const char *[]){"AmbientColor", "AmbientFactor", "Ambient"}, 0,
               phong.ambient);
    read_color(properties, (const char *[]){"EmissiveColor", "EmissiveFactor", "Emissive"}, 0,
               phong.emission);
    /* A file has one template for all its materials, which may be Phong's. */
    if (strcasecmp(mt_fbx_child_string(s->object->record, "ShadingModel"), "lambert") != 0) {
        read_color(properties, (const char *[]){"SpecularColor", "SpecularFactor", "Specular"}, 0,
                   phong.specular);
        phong.shininess = mt_fbx_real((fbx_properties){properties.own, NULL}, "Shininess",
                                      mt_fbx_real(properties, "ShininessExponent", 20));
    }
    whiten(s, MT_SLOT_BASE_COLOR, phong.diffuse, 3);
    whiten(s, MT_SLOT_EMISSION, phong.emission, 3);
    whiten(s, MT_SLOT_OPACITY, &phong.opacity, 1);
    memcpy(phong.slots, s->slots, sizeof phong.slots);
    return phong;
}

static mt_pbr_material principled_values(const source *s) {
    const mt_phong_material phong = phong_of(s);
    mt_pbr_material pbr = mt_default_pbr;
    mt_fbx_vector(s->properties, "DiffuseColor", 0.8, pbr.base_color);
    memcpy(pbr.emission, phong.emission, sizeof pbr.emission);
    pbr.opacity = phong.opacity;
    pbr.metallic = mt_fbx_real(s->properties, "ReflectionFactor", 0);
    pbr.roughness = 1 - sqrt(fmin(fmax(phong.shininess, 0), 100)) / 10;
    pbr.normal_scale = mt_fbx_real(s->properties, "BumpFactor", 1);
    pbr.alpha_mode = MT_ALPHA_AUTO;
    return pbr;
}

static mt_status define(const source *s, mt_material *material) {
    const mt_place where = mt_in_file(s->reader->scene->model->path);
    if (!s->shader && !s->is_principled) {
        const mt_phong_material phong = phong_of(s);
        return mt_material_define_phong(material, &phong, where);
    }
    mt_pbr_material pbr =
        s->shader ? mt_fbx_shader_values(s->shader, s->properties) : principled_values(s);
    whiten(s, MT_SLOT_BASE_COLOR, pbr.base_color, 3);
    whiten(s, MT_SLOT_EMISSION, pbr.emission, 3);
    whiten(s, MT_SLOT_OPACITY, &pbr.opacity, 1);
    whiten(s, MT_SLOT_METALLIC, &pbr.metallic, 1);
    whiten(s, MT_SLOT_ROUGHNESS, &pbr.roughness, 1);
    if (pbr.alpha_mode == MT_ALPHA_AUTO && !s->slots[MT_SLOT_OPACITY].texture) {
        pbr.alpha_mode = pbr.opacity < 1 ? MT_ALPHA_BLEND : MT_ALPHA_OPAQUE;
    }
    memcpy(pbr.slots, s->slots, sizeof pbr.slots);
    return mt_material_define_pbr(material, &pbr, where);
}

mt_status mt_fbx_read_material(fbx_reader *reader, fbx_images *images, fbx_object *material,
                               const fbx_material_use *use) {
    if (material->made != MT_NONE) {
        return MT_OK;
    }
    MT_TRY(mt_fbx_visit(reader, material));
    MT_TRY(mt_fbx_visit(reader, use->mesh));
    source s = {reader, material, use, mt_fbx_properties(&reader->graph, material),
                .is_principled = reader->settings.blender_version >= 2.8};
    s.shader = mt_fbx_shader_of(s.properties);
    MT_TRY(read_slots(&s, images));
    mt_model *model = reader->scene->model;
    MT_TRY(mt_model_add_material(model, material->name, &material->made));
    MT_TRY(define(&s, &model->materials[material->made]));
    return mt_fbx_locate_images(reader, &model->materials[material->made]);
}
