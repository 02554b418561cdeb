/* Building materials. A material owns all that it points to, except embedded images. */
#ifndef MT_MATERIAL_MATERIAL_H
#define MT_MATERIAL_MATERIAL_H

#include "base/names.h"
#include "base/report.h"

#include <meshtool/model.h>

#define MT_DEFAULT_GREY 0.8

/* White, rough and not metallic, with no textures and MT_ALPHA_AUTO. */
extern const mt_pbr_material mt_default_pbr;

/* A material that is not yet defined. It is light grey, and borrows its name. */
mt_material mt_material_named(const char *name);

/* A material is given in one of its two views. The other is derived, and only comes close. */
typedef enum mt_material_view { MT_VIEW_STATEMENTS, MT_VIEW_TYPED } mt_material_view;

/* Sets the typed view to a copy of `pbr`, whose slots must point at the material's own textures.
 * No texture may be added afterwards. */
mt_status mt_material_store_pbr(mt_material *material, const mt_pbr_material *pbr,
                                mt_material_view given);

mt_material_view mt_material_given_view(const mt_material *material);

/* A property has `text`, or if that is NULL, numbers. All arguments are copied. */
mt_status mt_material_add_value(mt_material *material, const mt_property *value);

static inline mt_status mt_material_add_numbers(mt_material *material, const char *key,
                                                const double *numbers, size_t count) {
    return mt_material_add_value(
        material, &(mt_property){.key = key, .numbers = numbers, .number_count = count});
}

/* Appends a texture, turning backslashes in `path` into slashes. `*texture` is valid until the
 * next one is added. */
mt_status mt_material_add_texture(mt_material *material, const char *key, const char *path,
                                  mt_texture **texture);
mt_status mt_material_copy_texture(mt_material *material, const char *key, const mt_texture *from,
                                   mt_texture **copy);
mt_status mt_texture_add_option(mt_texture *texture, const mt_property *option);

/* Sets `found_at`, looking beside the file at `where`. A missing file only warns. */
mt_status mt_texture_locate(mt_texture *texture, mt_place where, const mt_read_options *options,
                            const mt_context *context);

/* The same for each of the material's textures that is not embedded. */
mt_status mt_material_locate_textures(mt_material *material, mt_place where,
                                      const mt_read_options *options, const mt_context *context);

/* Copies an image file into `*images`, a model's list, and points `texture` at the copy. Embed each
 * image once, however many materials use it. `path` is the caller's to set, to any name. */
mt_status mt_embed_image(uint8_t ***images, const void *data, size_t size, mt_texture *texture);

static inline bool mt_is_black(const double color[3]) {
    return color[0] == 0 && color[1] == 0 && color[2] == 0;
}

static inline bool mt_texture_is_missing(const mt_texture *texture) {
    return !texture->data && !texture->found_at;
}

/* Whether both are there, and name one image. */
bool mt_same_image(const mt_texture *a, const mt_texture *b);

/* Numbers distinct images from 0, in order of arrival. `seen` starts empty. */
mt_status mt_number_image(mt_names *seen, const mt_texture *texture, uint32_t *number);

/* The first with this exact key, or NULL. */
const mt_property *mt_material_value(const mt_material *material, const char *key);
const mt_texture *mt_material_texture(const mt_material *material, const char *key);
const mt_property *mt_texture_option(const mt_texture *texture, const char *key);

/* The UV set of the first slot that has a texture, for formats that hold only one set. */
uint32_t mt_material_main_uv_set(const mt_material *material);

/* One number of a value, or `fallback` if the material does not have it. */
double mt_material_number(const mt_material *material, const char *key, size_t component,
                          double fallback);

/* Gives `to`, which is not yet defined, all of `from` but its name, and points at the same embedded
 * images. */
mt_status mt_material_copy(const mt_material *from, mt_material *to);

/* Frees all but the name, which is the model's. */
void mt_material_clear(mt_material *material);

#endif
