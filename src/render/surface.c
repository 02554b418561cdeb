/* Turning materials into surfaces. */
#include "render/surface.h"

#include "base/array.h"
#include "base/io/stream.h"
#include "base/math/trig.h"
#include "material/material.h"

#include <stdio.h>
#include <strings.h>

/* Many exporters write `Tr 1` for "opaque", and a picture of nothing helps nobody. */
static const float least_opacity = 0.25F;

static mt_status decode(const mt_texture *texture, const mt_context *context, mt_image *image,
                        const char **problem) {
    if (texture->data) {
        return mt_image_decode(texture->data, texture->size, image, problem);
    }
    if (context && context->on_file_read) {
        context->on_file_read(context->user, texture->found_at);
    }
    uint8_t *file = NULL;
    *problem = "it cannot be read";
    const mt_context quiet = mt_silenced(context);
    mt_status status = mt_file_read(texture->found_at, &quiet, &file);
    if (status == MT_OK) {
        status = mt_image_decode(file, mt_count(file), image, problem);
    }
    mt_release(file);
    return status;
}

static mt_status load(mt_mipmap_cache *cache, const mt_material *material,
                      const mt_texture *texture, const mt_context *context) {
    MT_TRY(mt_push(cache->mipmaps, (mt_mipmap){0}));
    mt_image image = {0};
    const char *problem = NULL;
    mt_status status = decode(texture, context, &image, &problem);
    if (status == MT_OK) {
        status = mt_mipmap_build(&image, cache->max_side, cache->srgb, &mt_last(cache->mipmaps));
    } else if (status != MT_OUT_OF_MEMORY) {
        mt_warn(context, MT_W_BAD_TEXTURE, mt_at_line(material->file, material->line),
                "texture '%s' is not drawn: %s", texture->path, problem);
        status = MT_OK;
    }
    mt_image_free(&image);
    return status;
}

static float option(const mt_texture *texture, const char *key, size_t component, float fallback) {
    const mt_property *found = mt_texture_option(texture, key);
    return found && component < found->number_count ? (float)found->numbers[component] : fallback;
}

static bool says(const mt_property *property, const char *word) {
    return property && property->text && strcasecmp(property->text, word) == 0;
}

/* What MTL has no texture option for is a value of the material, such as "uv_set_map_Kd". */
static double setting(const mt_material *material, const mt_texture *texture, const char *name,
                      size_t component) {
    char key[64];
    snprintf(key, sizeof key, "%s_%s", name, texture->key);
    return mt_material_number(material, key, component, 0);
}

static mt_wrap wrap_of(const mt_material *material, const mt_texture *texture, size_t axis) {
    enum { GLTF_CLAMP_TO_EDGE = 33071, GLTF_MIRRORED_REPEAT = 33648 };
    const double mode = setting(material, texture, "sampler", axis);
    if (mode == GLTF_CLAMP_TO_EDGE || says(mt_texture_option(texture, "clamp"), "on")) {
        return MT_WRAP_CLAMP;
    }
    return mode == GLTF_MIRRORED_REPEAT ? MT_WRAP_MIRROR : MT_WRAP_REPEAT;
}

static void place_map(const mt_material *material, const mt_texture *texture, mt_texture_map *map) {
    const vec2s scale = {{option(texture, "s", 0, 1), option(texture, "s", 1, 1)}};
    const vec2s offset = {{option(texture, "o", 0, 0), option(texture, "o", 1, 0)}};
    const double radians = setting(material, texture, "uv_rotation", 0);
    const mt_sin_cos turn = mt_sin_cos_radians(isfinite(radians) ? radians : 0);
    map->u_axis = glms_vec2_scale((vec2s){{(float)turn.cos, (float)turn.sin}}, scale.x);
    map->v_axis = glms_vec2_scale((vec2s){{(float)-turn.sin, (float)turn.cos}}, scale.y);
    /* The turn is about glTF's origin, which is (0, 1) here. */
    map->origin = glms_vec2_add(offset, glms_vec2_sub((vec2s){{0, scale.y}}, map->v_axis));
    map->wraps[0] = wrap_of(material, texture, 0);
    map->wraps[1] = wrap_of(material, texture, 1);
    map->uses_texcoord1 = setting(material, texture, "uv_set", 0) == 1;
}

static mt_status find_map(mt_mipmap_cache *cache, const mt_material *material, const char *key,
                          const mt_context *context, mt_texture_map *map) {
    const mt_texture *texture = mt_material_texture(material, key);
    if (!texture || !(texture->data || texture->found_at)) {
        return MT_OK; /* its reader has warned of a missing one */
    }
    char address[32];
    snprintf(address, sizeof address, "\n%p", texture->data);
    const char *source = texture->data ? address : texture->found_at;
    uint32_t index;
    MT_TRY(mt_names_intern(&cache->sources, source, strlen(source), &index));
    if (index >= mt_count(cache->mipmaps)) {
        MT_TRY(load(cache, material, texture, context));
    }
    map->mipmap = cache->mipmaps[index];
    place_map(material, texture, map);
    return MT_OK;
}

static vec3s color_value(const mt_material *material, const char *key, vec3s fallback) {
    vec3s color;
    for (size_t i = 0; i < 3; i++) {
        color.raw[i] = mt_saturate((float)mt_material_number(material, key, i, fallback.raw[i]));
    }
    return color;
}

static mt_status apply_maps(mt_surface *surface, const mt_material *material,
                            mt_mipmap_cache *cache, const mt_context *context) {
    MT_TRY(find_map(cache, material, "map_Kd", context, &surface->color_map));
    MT_TRY(find_map(cache, material, "map_d", context, &surface->opacity_map));
    const mt_texture *mask = mt_material_texture(material, "map_d");
    if (!mask && surface->color_map.mipmap.has_alpha && !mt_material_value(material, "Pm")) {
        /* Older files leave the cut-out to the colour's alpha. In a PBR material, as from glTF,
         * that alpha means nothing unless map_d names it. */
        surface->opacity_map = surface->color_map;
    } else if (mask && says(mt_texture_option(mask, "imfchan"), "m") &&
               !surface->opacity_map.mipmap.has_alpha) {
        surface->opacity_map = (mt_texture_map){0};
    }
    if (surface->color_map.mipmap.levels) {
        /* Some exporters write a black Kd to say that the texture replaces it. */
        const vec3s tint = color_value(material, "Kd", glms_vec3_one());
        surface->color = glms_vec3_max(tint) > 0 ? tint : glms_vec3_one();
    }
    return MT_OK;
}

mt_status mt_surface_apply(mt_surface *surface, const mt_material *material, mt_mipmap_cache *cache,
                           const mt_context *context) {
    surface->color = color_value(material, "Kd", surface->color);
    surface->specular = color_value(material, "Ks", glms_vec3_zero());
    if (!mt_material_texture(material, "map_Ke")) {
        surface->emission = color_value(material, "Ke", glms_vec3_zero());
    }
    surface->shininess = glm_clamp((float)mt_material_number(material, "Ns", 0, 0), 10, 1000);
    surface->opacity = glm_clamp((float)mt_material_number(material, "d", 0, 1), least_opacity, 1);
    if (cache) {
        MT_TRY(apply_maps(surface, material, cache, context));
    }
    surface->cutoff = (float)mt_material_number(material, "alpha_cutoff", 0, 0);
    if (!surface->opacity_map.mipmap.levels && surface->cutoff > 0) {
        surface->opacity = surface->opacity >= surface->cutoff ? 1 : least_opacity;
    }
    surface->two_sided = surface->opacity_map.mipmap.levels || surface->opacity < 1 ||
                         mt_material_number(material, "double_sided", 0, 0) != 0;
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
    /* A grey mask holds plain numbers, so its decoding is undone. */
    const float mask = map->mipmap.has_alpha ? texel.w : (float)mt_srgb_encode(srgb, texel.x) / 255;
    const float opacity = surface->opacity * mask;
    return surface->cutoff > 0 ? (float)(opacity >= surface->cutoff) : opacity;
}

void mt_mipmap_cache_free(mt_mipmap_cache *cache) {
    for (size_t i = 0; i < mt_count(cache->mipmaps); i++) {
        mt_mipmap_free(&cache->mipmaps[i]);
    }
    mt_release(cache->mipmaps);
    mt_names_free(&cache->sources);
}
