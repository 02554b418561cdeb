#include "formats/usd/write/materials.h"

#include "base/math/trig.h"
#include "formats/usd/write/images.h"
#include "material/pbr.h"
#include "material/pixels.h"

/* How the meshes that use a material are coloured. */
enum { USED_PLAIN = 1, USED_COLORED = 2 };

typedef struct material_job {
    usd_writer *writer;
    usd_text *text;
    const char *name;
} material_job;

/* An input of the surface. With a texture, its value is that times `scale`, plus `bias`. */
typedef struct input {
    const char *type, *name;
    mt_texture_slot slot;
    size_t width; /* of `scale` as a constant; 0 if it has none */
    double scale[3], bias[3];
    const char *path;
} input;

static void begin_shader(const material_job *job, const char *name, const char *part,
                         const char *id) {
    mt_usd_line(job->text, "def Shader \"%s%s\"", name, part);
    mt_usd_open(job->text);
    mt_usd_line(job->text, "uniform token info:id = \"%s\"", id);
}

static void connect_to(const material_job *job, const char *declaration, const char *name,
                       const char *rest) {
    mt_usd_line(job->text, "%s.connect = </root/Materials/%s/%s%s>", declaration, job->name, name,
                rest);
}

/* Returns the end of the path that gives the texture its coordinates. */
static const char *write_coordinates(const material_job *job, const input *each) {
    usd_text *text = job->text;
    begin_shader(job, each->name, "Coordinates", "UsdPrimvarReader_float2");
    mt_usd_line(text, "string inputs:varname = \"" USD_UV_SET_NAME "\"", each->slot.uv_set);
    mt_usd_line(text, "float2 outputs:result");
    mt_usd_close(text);
    const mt_uv_transform *own = &each->slot.transform;
    if (own->offset[0] == 0 && own->offset[1] == 0 && own->scale[0] == 1 && own->scale[1] == 1 &&
        own->rotation == 0) {
        return "Coordinates.outputs:result";
    }
    const mt_uv_transform flipped = mt_uv_transform_flip(*own);
    begin_shader(job, each->name, "Transform", "UsdTransform2d");
    connect_to(job, "float2 inputs:in", each->name, "Coordinates.outputs:result");
    mt_usd_put_attribute(text, "float inputs:rotation", &(double){flipped.rotation * 180 / MT_PI},
                         1);
    mt_usd_put_attribute(text, "float2 inputs:scale", flipped.scale, 2);
    mt_usd_put_attribute(text, "float2 inputs:translation", flipped.offset, 2);
    mt_usd_line(text, "float2 outputs:result");
    mt_usd_close(text);
    return "Transform.outputs:result";
}

static const char *output_of(const input *each) {
    static const char *const outputs[] = {"r", "r", "g", "b", "a", "r", "r"};
    return each->type[0] == 'f' ? outputs[each->slot.channel] : "rgb";
}

static void write_texture(const material_job *job, const input *each) {
    static const char *const wraps[] = {"repeat", "clamp", "mirror"};
    usd_text *text = job->text;
    const bool is_single = each->type[0] == 'f';
    double scale[4] = {1, 1, 1, 1}, bias[4] = {0};
    for (size_t i = 0; i < (is_single ? 4 : 3); i++) {
        scale[i] = each->scale[is_single ? 0 : i];
        bias[i] = each->bias[is_single ? 0 : i];
    }
    const char *coordinates = write_coordinates(job, each);
    const char *quote = strchr(each->path, '@') ? "@@@" : "@";
    begin_shader(job, each->name, "Texture", "UsdUVTexture");
    mt_usd_line(text, "asset inputs:file = %s%s%s", quote, each->path, quote);
    connect_to(job, "float2 inputs:st", each->name, coordinates);
    mt_usd_line(text, "token inputs:sourceColorSpace = \"%s\"",
                each->slot.color_space == MT_COLOR_SPACE_SRGB ? "sRGB" : "raw");
    mt_usd_line(text, "token inputs:wrapS = \"%s\"", wraps[each->slot.sampler.wrap[0]]);
    mt_usd_line(text, "token inputs:wrapT = \"%s\"", wraps[each->slot.sampler.wrap[1]]);
    mt_usd_put_attribute(text, "float4 inputs:scale", scale, 4);
    mt_usd_put_attribute(text, "float4 inputs:bias", bias, 4);
    mt_usd_line(text, "%s outputs:%s", is_single ? "float" : "float3", output_of(each));
    mt_usd_close(text);
}

static void write_input(const material_job *job, const input *each) {
    if (each->path) {
        mt_usd_line(job->text, "%s inputs:%s.connect = </root/Materials/%s/%sTexture.outputs:%s>",
                    each->type, each->name, job->name, each->name, output_of(each));
    } else if (each->width > 0) {
        float numbers[3];
        mt_dvec3_to_floats((mt_dvec3){each->scale[0], each->scale[1], each->scale[2]}, numbers);
        mt_usd_line(job->text, "%s inputs:%s = ", each->type, each->name);
        mt_usd_put_floats(job->text, numbers, each->width);
    }
}

/* Settles what the source left to its images: whether they have alpha, and hold heights. */
static mt_status look_at_images(usd_writer *writer, mt_pbr_material *pbr) {
    MT_TRY(mt_settle_alpha(pbr, writer->context));
    if (pbr->alpha_mode == MT_ALPHA_OPAQUE) {
        pbr->slots[MT_SLOT_OPACITY].texture = NULL;
    }
    const mt_texture_slot *bump = &pbr->slots[MT_SLOT_BUMP];
    if (!bump->texture || mt_same_image(bump->texture, pbr->slots[MT_SLOT_NORMAL].texture)) {
        return MT_OK;
    }
    mt_image_traits traits;
    MT_TRY(mt_texture_traits(bump->texture, writer->context, &traits));
    if (traits.grey || pbr->slots[MT_SLOT_NORMAL].texture) {
        return mt_usd_lose(writer, "height maps");
    }
    pbr->slots[MT_SLOT_NORMAL] = *bump;
    return MT_OK;
}

/* The surface cannot multiply, so vertex colours show only in place of plain white. */
static mt_status shows_colors(usd_writer *writer, const mt_pbr_material *pbr, unsigned use,
                              bool *shows) {
    *shows = use & USED_COLORED && !pbr->slots[MT_SLOT_BASE_COLOR].texture &&
             pbr->base_color[0] == 1 && pbr->base_color[1] == 1 && pbr->base_color[2] == 1;
    return use & USED_COLORED && !*shows
               ? mt_usd_lose(writer, "the tint that vertex colours give to a material")
               : MT_OK;
}

static void write_surface(const material_job *job, const mt_pbr_material *pbr, const input *inputs,
                          size_t count, bool reads_colors) {
    usd_text *text = job->text;
    if (reads_colors) {
        begin_shader(job, "colors", "", "UsdPrimvarReader_float3");
        mt_usd_line(text, "string inputs:varname = \"displayColor\"");
        mt_usd_line(text, "float3 inputs:fallback = (1, 1, 1)");
        mt_usd_line(text, "float3 outputs:result");
        mt_usd_close(text);
    }
    begin_shader(job, "surface", "", "UsdPreviewSurface");
    if (reads_colors) {
        connect_to(job, "color3f inputs:diffuseColor", "colors", ".outputs:result");
    }
    for (size_t i = reads_colors; i < count; i++) {
        write_input(job, &inputs[i]);
    }
    if (pbr->alpha_mode == MT_ALPHA_MASK) {
        mt_usd_put_attribute(text, "float inputs:opacityThreshold", &pbr->alpha_cutoff, 1);
    }
    mt_usd_put_attribute(text, "float inputs:ior", &pbr->ior, 1);
    if (pbr->clearcoat > 0) {
        mt_usd_put_attribute(text, "float inputs:clearcoat", &pbr->clearcoat, 1);
        mt_usd_put_attribute(text, "float inputs:clearcoatRoughness", &pbr->clearcoat_roughness, 1);
    }
    mt_usd_line(text, "token outputs:surface");
    mt_usd_close(text);
}

static mt_status write_material(usd_writer *writer, size_t index, unsigned use) {
    const mt_material *material = &writer->scene->model->materials[index];
    mt_pbr_material pbr = *material->pbr;
    bool reads_colors;
    MT_TRY(mt_usd_identifier(writer, USD_MATERIAL_SCOPE, material->name, "material",
                             &writer->material_names[index]));
    MT_TRY(look_at_images(writer, &pbr));
    MT_TRY(shows_colors(writer, &pbr, use, &reads_colors));
    MT_TRY(pbr.unlit ? mt_usd_lose(writer, "unlit shading") : MT_OK);
    MT_TRY(pbr.slots[MT_SLOT_SPECULAR].texture ? mt_usd_lose(writer, "specular maps") : MT_OK);
    const double *color = pbr.base_color, *glow = pbr.emission;
    const double shade = pbr.occlusion_strength;
    const mt_texture_slot *slots = pbr.slots;
    input inputs[] = {
        {"color3f", "diffuseColor", slots[MT_SLOT_BASE_COLOR], 3,
         .scale = {color[0], color[1], color[2]}},
        {"color3f", "emissiveColor", slots[MT_SLOT_EMISSION], 3,
         .scale = {glow[0], glow[1], glow[2]}},
        {"float", "opacity", slots[MT_SLOT_OPACITY], 1, .scale = {pbr.opacity}},
        {"float", "metallic", slots[MT_SLOT_METALLIC], 1, .scale = {pbr.metallic}},
        {"float", "roughness", slots[MT_SLOT_ROUGHNESS], 1, .scale = {pbr.roughness}},
        {"float", "occlusion", slots[MT_SLOT_OCCLUSION], .scale = {shade}, .bias = {1 - shade}},
        /* OpenUSD's checker allows no other scale for a normal map. */
        {"normal3f", "normal", slots[MT_SLOT_NORMAL], .scale = {2, 2, 2}, .bias = {-1, -1, -1}}};
    if (slots[MT_SLOT_NORMAL].texture && pbr.normal_scale != 1) {
        MT_TRY(mt_usd_lose(writer, "the strength of normal maps"));
    }
    const material_job job = {writer, &writer->text, writer->material_names[index]};
    mt_usd_begin_prim(writer, "Material", job.name, material->name, NULL);
    connect_to(&job, "token outputs:surface", "surface", ".outputs:surface");
    for (input *each = inputs; each < inputs + MT_LENGTH(inputs); each++) {
        const mt_texture *texture = each->slot.texture;
        MT_TRY(texture ? mt_usd_image_path(writer, texture, &each->path) : MT_OK);
        if (each->path) {
            write_texture(&job, each);
        }
    }
    write_surface(&job, &pbr, inputs, MT_LENGTH(inputs), reads_colors);
    mt_usd_close(job.text);
    return MT_OK;
}

static mt_status write_used(usd_writer *writer, uint8_t *uses) {
    const mt_scene *scene = writer->scene;
    bool is_open = false;
    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        const mt_model *mesh = scene->meshes[i].geometry;
        const bool is_colored = mt_stream_is_filled(&mesh->streams[MT_STREAM_COLOR]);
        for (size_t k = 0; k < mt_count(mesh->runs); k++) {
            if (mesh->runs[k].material != MT_NONE && mesh->runs[k].primitive == MT_TRIANGLES) {
                uses[mesh->runs[k].material] |= is_colored ? USED_COLORED : USED_PLAIN;
            }
        }
    }
    for (size_t i = 0; i < mt_count(uses); i++) {
        if (uses[i] && !is_open) {
            mt_usd_begin_prim(writer, "Scope", "Materials", NULL, NULL);
            is_open = true;
        }
        MT_TRY(uses[i] ? write_material(writer, i, uses[i]) : MT_OK);
    }
    if (is_open) {
        mt_usd_close(&writer->text);
    }
    return MT_OK;
}

mt_status mt_usd_write_materials(usd_writer *writer) {
    const size_t count = mt_count(writer->scene->model->materials);
    uint8_t *uses = NULL;
    MT_TRY(mt_resize_zeroed(writer->material_names, count));
    MT_TRY(mt_resize_zeroed(uses, count));
    const mt_status status = write_used(writer, uses);
    mt_release(uses);
    return status;
}
