/* What a material looks like, with its images loaded. */
#ifndef MT_RENDER_SURFACE_H
#define MT_RENDER_SURFACE_H

#include "base/names.h"
#include "render/mipmap.h"

#include <meshtool/material.h>

/* The images of one picture, each loaded once. Set the first two fields, and zero the rest. */
typedef struct mt_mipmap_cache {
    const mt_srgb *srgb;
    uint32_t max_side;
    mt_names sources;
    mt_mipmap *mipmaps; /* one per source; empty where the image is unusable */
} mt_mipmap_cache;

void mt_mipmap_cache_free(mt_mipmap_cache *cache);

typedef struct mt_texture_map {
    mt_mipmap mipmap;             /* borrowed from the cache; empty if there is none */
    vec2s u_axis, v_axis, origin; /* of the mesh's texcoords, in the image */
    mt_wrap wraps[2];
    uint32_t uv_set;
    mt_image_channel channel;
} mt_texture_map;

typedef struct mt_surface {
    vec3s color, emission, specular;
    float shininess;
    float opacity;
    bool masked; /* the opacity map gives all or nothing, on either side of `cutoff` */
    float cutoff;
    mt_texture_map color_map;
    mt_texture_map opacity_map;
    mt_texture_map emission_map;
    bool unlit;
    bool two_sided; /* its back is meant to be seen */
} mt_surface;

static inline mt_surface mt_plain_surface(vec3s color) {
    return (mt_surface){.color = color, .opacity = 1};
}

/* Changes `surface` as far as the material says. Without a `cache`, textures are left out. An
 * unusable image only warns. */
mt_status mt_surface_apply(mt_surface *surface, const mt_material *material, mt_mipmap_cache *cache,
                           const mt_context *context);

/* `footprint` is the area in texture coordinates that one pixel covers. */
vec4s mt_texture_map_sample(const mt_texture_map *map, vec2s uv, float footprint);
float mt_surface_opacity(const mt_surface *surface, const mt_srgb *srgb, vec2s uv, float footprint);

#endif
