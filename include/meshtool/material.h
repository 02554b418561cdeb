/* Materials. Each has two views, whatever format it came from: typed metallic-roughness values, and
 * statements in MTL's vocabulary. Their model owns them, and all that they point to. */
#ifndef MESHTOOL_MATERIAL_H
#define MESHTOOL_MATERIAL_H

#include <meshtool/core.h>

MT_BEGIN_DECLARATIONS

/* A material's value, such as "Kd", or a texture's option, such as "s": numbers or text. */
typedef struct mt_property {
    const char *key;
    const char *text; /* NULL when the value is numbers */
    const double *numbers;
    size_t number_count;
} mt_property;

typedef struct mt_texture {
    const char *key;  /* "map_Kd", "map_Bump", "norm", ... */
    const char *path; /* as the file gave it, with forward slashes; or an embedded image's name */
    const char *found_at; /* opens from the working folder; NULL if missing or embedded */
    const void *data;     /* an embedded image's file, or NULL */
    size_t size;
    const mt_property *options; /* keys have no dash */
    size_t option_count;
} mt_texture;

typedef enum mt_color_space { MT_COLOR_SPACE_LINEAR, MT_COLOR_SPACE_SRGB } mt_color_space;

/* The part of an image that a slot reads. */
typedef enum mt_image_channel {
    MT_CHANNEL_RGB,
    MT_CHANNEL_RED,
    MT_CHANNEL_GREEN,
    MT_CHANNEL_BLUE,
    MT_CHANNEL_ALPHA,
    MT_CHANNEL_GREY,         /* the mean of red, green and blue */
    MT_CHANNEL_ALPHA_OR_GREY /* grey if the whole image is opaque */
} mt_image_channel;

typedef enum mt_wrap { MT_WRAP_REPEAT, MT_WRAP_CLAMP, MT_WRAP_MIRROR } mt_wrap;
typedef enum mt_filter { MT_FILTER_UNSET, MT_FILTER_NEAREST, MT_FILTER_LINEAR } mt_filter;

typedef struct mt_sampler {
    mt_wrap wrap[2]; /* along u and v */
    mt_filter mag_filter, min_filter, mip_filter;
} mt_sampler;

/* As in KHR_texture_transform, it acts on coordinates that start at the image's top left corner:
 * it scales them, turns them anticlockwise, and adds the offset. */
typedef struct mt_uv_transform {
    double offset[2];
    double scale[2];
    double rotation; /* radians */
} mt_uv_transform;

typedef struct mt_texture_slot {
    const mt_texture *texture; /* one of the material's, or NULL if the slot is empty */
    mt_image_channel channel;
    mt_color_space color_space;
    uint32_t uv_set;
    mt_uv_transform transform;
    mt_sampler sampler;
} mt_texture_slot;

/* Where a slot has a factor, the two are multiplied. */
typedef enum mt_slot {
    MT_SLOT_BASE_COLOR,
    MT_SLOT_OPACITY,
    MT_SLOT_METALLIC,
    MT_SLOT_ROUGHNESS,
    MT_SLOT_EMISSION,
    MT_SLOT_NORMAL, /* in tangent space, with green up */
    MT_SLOT_BUMP,   /* heights if the image is grey; many exporters put a normal map here */
    MT_SLOT_OCCLUSION,
    MT_SLOT_SPECULAR,
    MT_SLOT_COUNT
} mt_slot;

typedef enum mt_alpha_mode {
    MT_ALPHA_OPAQUE,
    MT_ALPHA_MASK,
    MT_ALPHA_BLEND,
    MT_ALPHA_AUTO /* the source does not say: opaque unless the opacity slot's image has alpha */
} mt_alpha_mode;

/* glTF's metallic-roughness model. Colours are linear. A value is as its source gave it, so it can
 * lie outside glTF's range. */
typedef struct mt_pbr_material {
    double base_color[3];
    double opacity;
    double metallic, roughness;
    double emission[3]; /* may exceed 1 */
    double specular[3]; /* the colour of a classic highlight, for programs that draw one */
    double normal_scale, occlusion_strength;
    double ior;
    double clearcoat, clearcoat_roughness;
    mt_alpha_mode alpha_mode;
    double alpha_cutoff; /* for MT_ALPHA_MASK */
    bool double_sided, unlit;
    mt_texture_slot slots[MT_SLOT_COUNT];
} mt_pbr_material;

typedef struct mt_material {
    const char *name;
    bool defined; /* false when faces name it but no library holds it */
    const mt_property *values;
    size_t value_count;
    const mt_texture *textures;
    size_t texture_count;
    const char *file; /* where it is defined, or NULL */
    uint64_t line;
    const mt_pbr_material *pbr; /* never NULL */
    /* Private: its place in a file whose materials are carried through whole. */
    struct mt_carried_materials *carried;
    size_t carried_index;
} mt_material;

MT_END_DECLARATIONS

#endif
