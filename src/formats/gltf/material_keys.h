/* How glTF's materials are held in MTL's terms, for reading and writing alike. */
#ifndef MT_FORMATS_GLTF_MATERIAL_KEYS_H
#define MT_FORMATS_GLTF_MATERIAL_KEYS_H

#include <math.h>
#include <stdio.h>

/* MTL's specular exponent runs from 0 to 1000. These relate it to roughness as Blender does. */
static inline double mt_gltf_exponent_of(double roughness) {
    return 1000 * (1 - roughness) * (1 - roughness);
}

static inline double mt_gltf_roughness_of(double exponent) {
    return 1 - sqrt(fmin(fmax(exponent, 0), 1000) / 1000);
}

/* A texture's offset along v, for the other UV origin. */
static inline double mt_gltf_flip_offset(double offset, double scale) {
    return 1 - scale - offset;
}

/* What MTL has no texture option for is a value of the material, such as "uv_set_map_Kd": other
 * programs skip an unknown statement, but take an unknown option for part of the file's name. */
typedef struct mt_gltf_key {
    char text[48];
} mt_gltf_key;

static inline mt_gltf_key mt_gltf_texture_key(const char *setting, const char *texture) {
    mt_gltf_key key;
    snprintf(key.text, sizeof key.text, "%s_%s", setting, texture);
    return key;
}

/* The numbers of a "sampler" setting. A filter of 0 is not given. */
enum { MT_GLTF_SAMPLER_SIZE = 4 };

static inline const char *mt_gltf_sampler_member(size_t index) {
    static const char *const members[] = {"wrapS", "wrapT", "magFilter", "minFilter"};
    return members[index];
}

#endif
