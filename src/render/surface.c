/* Turning materials into surfaces. */
#include "render/surface.h"

#include "base/array.h"
#include "base/math/trig.h"
#include "material/material.h"
#include "material/pixels.h"

/* Many exporters write `Tr 1` for "opaque", so no surface is drawn fully transparent. */
static const float least_opacity = 0.25F;

/* A file that cannot be read counts as a bad image. */
static mt_status decode(const mt_texture *texture, const mt_context *context, mt_image *image,
                        const char **problem) {
    if (!texture->data && context && context->on_file_read) {
        context->on_file_read(context->user, texture->found_at);
    }
    const mt_context quiet = mt_silenced(context);
    mt_image_file file;
    mt_status status = mt_texture_read(texture, &quiet, &file);
    if (status == MT_OK) {
        status = mt_image_decode(file.data, file.size, context, image, problem);
    } else if (status != MT_OUT_OF_MEMORY) {
        *problem = "it cannot be read";
        status = MT_INVALID_INPUT;
    }
    mt_release(file.read);
    return status;
}

static mt_status load(mt_mipmap_cache *cache, const mt_material *material,
                      const mt_texture *texture, const mt_context *context) {
    MT_TRY(mt_push(cache->mipmaps, (mt_mipmap){0}));
    mt_image image = {0};
    const char *problem = NULL;
    mt_status status = decode(texture, context, &image, &problem);
    if (status == MT_OK) {
        unsigned halvings = 0;
        while (MT_MAX(image.width, image.height) >> halvings > cache->max_side) {
            halvings++;
        }
        const mt_mip_options options = {.width = MT_MAX(image.width >> halvings, 1),
                                        .height = MT_MAX(image.height >> halvings, 1),
                                        .linear = cache->srgb->linear};
        status = mt_mipmap_build(&image, &options, &mt_last(cache->mipmaps));
    } else if (status == MT_INVALID_INPUT) {
        mt_warn(context, MT_W_BAD_TEXTURE, mt_at_line(material->file, material->line),
                "texture '%s' is not drawn: %s", texture->path, problem);
        status = MT_OK;
    }
    mt_image_free(&image);
    return status;
}

/* A slot's transform starts at the top left, and the mesh's coordinates at the bottom left. */
static void set_transform(const mt_uv_transform *transform, mt_texture_map *map) {
    const double *scale = transform->scale, *offset = transform->offset;
    const mt_sin_cos turn =
        mt_sin_cos_radians(isfinite(transform->rotation) ? transform->rotation : 0);
    map->u_axis = (vec2s){{(float)(turn.cos * scale[0]), (float)(turn.sin * scale[0])}};
    map->v_axis = (vec2s){{(float)(-turn.sin * scale[1]), (float)(turn.cos * scale[1])}};
    map->origin = (vec2s){
        {(float)(offset[0] + turn.sin * scale[1]), (float)(1 - offset[1] - turn.cos * scale[1])}};
}

/* Leaves the map empty if there is no image to draw. The reader has warned of a missing one. */
static mt_status find_map(mt_mipmap_cache *cache, const mt_material *material, mt_slot which,
                          const mt_context *context, mt_texture_map *map) {
    const mt_texture_slot *slot = &material->pbr->slots[which];
    const mt_texture *texture = slot->texture;
    if (!cache || !texture || mt_texture_is_missing(texture)) {
        return MT_OK;
    }

    uint32_t index;
    MT_TRY(mt_number_image(&cache->sources, texture, &index));
    if (index >= mt_count(cache->mipmaps)) {
        MT_TRY(load(cache, material, texture, context));
    }
    const mt_mipmap *mipmap = &cache->mipmaps[index];
    const mt_image_channel channel = mt_resolve_channel(slot->channel, mipmap->has_alpha);
    if (which != MT_SLOT_OPACITY || channel != MT_CHANNEL_ALPHA || mipmap->has_alpha) {
        *map = (mt_texture_map){.mipmap = *mipmap,
                                .wraps = {slot->sampler.wrap[0], slot->sampler.wrap[1]},
                                .uv_set = slot->uv_set,
                                .channel = channel};
        set_transform(&slot->transform, map);
    }
    return MT_OK;
}

static vec3s color_of(const double rgb[3], double brightest) {
    vec3s color;
    for (size_t i = 0; i < 3; i++) {
        color.raw[i] = rgb[i] > 0 ? (float)fmin(rgb[i], brightest) : 0;
    }
    return color;
}

mt_status mt_surface_apply(mt_surface *surface, const mt_material *material, mt_mipmap_cache *cache,
                           const mt_context *context) {
    const mt_pbr_material *pbr = material->pbr;
    MT_TRY(find_map(cache, material, MT_SLOT_BASE_COLOR, context, &surface->color_map));
    MT_TRY(find_map(cache, material, MT_SLOT_OPACITY, context, &surface->opacity_map));
    MT_TRY(find_map(cache, material, MT_SLOT_EMISSION, context, &surface->emission_map));
    if (surface->color_map.mipmap.levels || mt_material_value(material, "Kd")) {
        surface->color = color_of(pbr->base_color, 1);
    }
    if (surface->emission_map.mipmap.levels || !pbr->slots[MT_SLOT_EMISSION].texture) {
        surface->emission = color_of(pbr->emission, UINT16_MAX);
    }
    surface->specular = color_of(pbr->specular, 1);
    const double smoothness = 1 - fmin(pbr->roughness, 1);
    surface->shininess = (float)fmin(fmax(1000 * smoothness * smoothness, 10), 1000);
    surface->unlit = pbr->unlit;
    surface->masked = pbr->alpha_mode == MT_ALPHA_MASK;
    surface->cutoff = (float)pbr->alpha_cutoff;
    surface->opacity = glm_clamp((float)pbr->opacity, least_opacity, 1);
    if (surface->masked && !surface->opacity_map.mipmap.levels) {
        surface->opacity = pbr->opacity >= pbr->alpha_cutoff ? 1 : least_opacity;
    }
    surface->two_sided =
        surface->opacity_map.mipmap.levels || surface->opacity < 1 || pbr->double_sided;
    return MT_OK;
}

vec4s mt_texture_map_sample(const mt_texture_map *map, vec2s uv, float footprint) {
    const float growth = fabsf(glms_vec2_cross(map->u_axis, map->v_axis));
    const vec2s along = glms_vec2_muladds(map->v_axis, uv.y, glms_vec2_scale(map->u_axis, uv.x));
    return mt_mip_sample(mt_mipmap_level(&map->mipmap, footprint * growth),
                         glms_vec2_add(along, map->origin), map->wraps);
}

float mt_surface_opacity(const mt_surface *surface, const mt_srgb *srgb, vec2s uv,
                         float footprint) {
    const mt_texture_map *map = &surface->opacity_map;
    const vec4s texel = mt_texture_map_sample(map, uv, footprint);
    float mask = texel.w;
    if (map->channel != MT_CHANNEL_ALPHA) {
        /* A mask holds plain numbers, so the mipmap's decoding of sRGB is undone. */
        const uint8_t bytes[4] = {mt_srgb_encode(srgb, texel.x), mt_srgb_encode(srgb, texel.y),
                                  mt_srgb_encode(srgb, texel.z)};
        mask = (float)mt_pixel_channel(bytes, map->channel) / UINT8_MAX;
    }
    const float opacity = surface->opacity * mask;
    return surface->masked ? (float)(opacity >= surface->cutoff) : opacity;
}

void mt_mipmap_cache_free(mt_mipmap_cache *cache) {
    for (size_t i = 0; i < mt_count(cache->mipmaps); i++) {
        mt_mipmap_free(&cache->mipmaps[i]);
    }
    mt_release(cache->mipmaps);
    mt_names_free(&cache->sources);
}
