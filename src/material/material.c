#include "material/material.h"

#include "base/array.h"
#include "base/io/locate.h"
#include "base/io/path.h"
#include "base/text/text.h"
#include "material/carried.h"

#define PLAIN_PBR(grey, mode)                                                                      \
    {                                                                                              \
        .base_color = {grey, grey, grey}, .opacity = 1, .roughness = 1, .normal_scale = 1,         \
        .occlusion_strength = 1, .ior = 1.5, .alpha_mode = (mode), .alpha_cutoff = 0.5             \
    }

/* What a material's `pbr` points to. */
typedef struct stored_pbr {
    mt_pbr_material values;
    mt_material_view given;
} stored_pbr;

const mt_pbr_material mt_default_pbr = PLAIN_PBR(1, MT_ALPHA_AUTO);
static const stored_pbr undefined_pbr = {PLAIN_PBR(MT_DEFAULT_GREY, MT_ALPHA_OPAQUE),
                                         MT_VIEW_STATEMENTS};

mt_material mt_material_named(const char *name) {
    return (mt_material){.name = name, .pbr = &undefined_pbr.values};
}

static void free_pbr(const mt_material *material) {
    if (material->pbr != &undefined_pbr.values) {
        mt_free_const(material->pbr);
    }
}

mt_status mt_material_store_pbr(mt_material *material, const mt_pbr_material *pbr,
                                mt_material_view given) {
    stored_pbr *copy = malloc(sizeof *copy);
    MT_TRY(mt_allocated(copy));
    *copy = (stored_pbr){*pbr, given};
    free_pbr(material);
    material->pbr = &copy->values;
    return MT_OK;
}

mt_material_view mt_material_given_view(const mt_material *material) {
    return ((const stored_pbr *)material->pbr)->given;
}

static void free_property(const mt_property *property) {
    mt_free_const(property->key);
    mt_free_const(property->text);
    mt_release_const(property->numbers);
}

static void free_properties(const mt_property *properties, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free_property(&properties[i]);
    }
    mt_release_const(properties);
}

static mt_status add_property(const mt_property **list, size_t *count, const mt_property *from) {
    mt_property *properties = (mt_property *)*list;
    double *numbers = NULL;
    const size_t number_count = from->text ? 0 : from->number_count;
    const mt_status status = mt_append(numbers, from->numbers, number_count);
    char *key = strdup(from->key), *text = from->text ? strdup(from->text) : NULL;
    const mt_property copy = {
        .key = key, .text = text, .numbers = numbers, .number_count = number_count};
    if (status != MT_OK || !key || (from->text && !text) || mt_push(properties, copy) != MT_OK) {
        free(key);
        free(text);
        mt_release(numbers);
        return MT_OUT_OF_MEMORY;
    }
    *list = properties;
    ++*count;
    return MT_OK;
}

mt_status mt_material_add_value(mt_material *material, const mt_property *value) {
    return add_property(&material->values, &material->value_count, value);
}

mt_status mt_texture_add_option(mt_texture *texture, const mt_property *option) {
    return add_property(&texture->options, &texture->option_count, option);
}

mt_status mt_material_add_texture(mt_material *material, const char *key, const char *path,
                                  mt_texture **texture) {
    mt_texture *textures = (mt_texture *)material->textures;
    char *key_copy = strdup(key);
    char *path_copy = strdup(path);
    if (!key_copy || !path_copy ||
        mt_push(textures, (mt_texture){.key = key_copy, .path = path_copy}) != MT_OK) {
        free(key_copy);
        free(path_copy);
        return MT_OUT_OF_MEMORY;
    }
    mt_path_use_slashes(path_copy);
    material->textures = textures;
    *texture = &textures[material->texture_count++];
    return MT_OK;
}

mt_status mt_texture_locate(mt_texture *texture, mt_place where, const mt_read_options *options,
                            const mt_context *context) {
    char *found;
    MT_TRY(mt_locate(texture->path, where, options, context, &found));
    mt_free_const(texture->found_at);
    texture->found_at = found;
    if (!found) {
        mt_warn(context, MT_W_MISSING_TEXTURE, where, "cannot find the texture '%s'",
                texture->path);
    }
    return MT_OK;
}

mt_status mt_material_locate_textures(mt_material *material, mt_place where,
                                      const mt_read_options *options, const mt_context *context) {
    mt_texture *textures = (mt_texture *)material->textures;
    for (size_t i = 0; i < material->texture_count; i++) {
        MT_TRY(textures[i].data ? MT_OK : mt_texture_locate(&textures[i], where, options, context));
    }
    return MT_OK;
}

mt_status mt_embed_image(uint8_t ***images, const void *data, size_t size, mt_texture *texture) {
    MT_TRY(mt_push(*images, NULL));
    uint8_t **copy = &mt_last(*images);
    MT_TRY(mt_reserve(*copy, size));
    MT_TRY(mt_append(*copy, (const uint8_t *)data, size));
    texture->data = *copy;
    texture->size = size;
    return MT_OK;
}

bool mt_same_image(const mt_texture *a, const mt_texture *b) {
    return a && b && a->data == b->data && strcmp(a->path, b->path) == 0;
}

/* An embedded image is known by its address. */
mt_status mt_number_image(mt_names *seen, const mt_texture *texture, uint32_t *number) {
    const char *file = texture->found_at ? texture->found_at : texture->path;
    char *key = mt_text_format("%p %s", texture->data, texture->data ? "" : file);
    const mt_status status =
        key ? mt_names_intern(seen, key, strlen(key), number) : MT_OUT_OF_MEMORY;
    free(key);
    return status;
}

static const mt_property *find_property(const mt_property *list, size_t count, const char *key) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(list[i].key, key) == 0) {
            return &list[i];
        }
    }
    return NULL;
}

const mt_property *mt_material_value(const mt_material *material, const char *key) {
    return find_property(material->values, material->value_count, key);
}

const mt_property *mt_texture_option(const mt_texture *texture, const char *key) {
    return find_property(texture->options, texture->option_count, key);
}

const mt_texture *mt_material_texture(const mt_material *material, const char *key) {
    for (size_t i = 0; i < material->texture_count; i++) {
        if (strcmp(material->textures[i].key, key) == 0) {
            return &material->textures[i];
        }
    }
    return NULL;
}

double mt_material_number(const mt_material *material, const char *key, size_t component,
                          double fallback) {
    const mt_property *value = mt_material_value(material, key);
    return value && component < value->number_count ? value->numbers[component] : fallback;
}

uint32_t mt_material_main_uv_set(const mt_material *material) {
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        if (material->pbr->slots[i].texture) {
            return material->pbr->slots[i].uv_set;
        }
    }
    return 0;
}

static mt_status replace_text(const char **text, const char *replacement) {
    char *copy;
    MT_TRY(mt_text_copy(replacement, &copy));
    mt_free_const(*text);
    *text = copy;
    return MT_OK;
}

mt_status mt_material_copy_texture(mt_material *material, const char *key, const mt_texture *from,
                                   mt_texture **copy) {
    MT_TRY(mt_material_add_texture(material, key, from->path, copy));
    (*copy)->data = from->data;
    (*copy)->size = from->size;
    for (size_t i = 0; i < from->option_count; i++) {
        MT_TRY(mt_texture_add_option(*copy, &from->options[i]));
    }
    return replace_text(&(*copy)->found_at, from->found_at);
}

static mt_status copy_pbr(const mt_material *from, mt_material *to) {
    mt_pbr_material pbr = *from->pbr;
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        const mt_texture *texture = pbr.slots[i].texture;
        pbr.slots[i].texture = texture ? &to->textures[texture - from->textures] : NULL;
    }
    return mt_material_store_pbr(to, &pbr, mt_material_given_view(from));
}

mt_status mt_material_copy(const mt_material *from, mt_material *to) {
    to->defined = from->defined;
    to->line = from->line;
    for (size_t i = 0; i < from->value_count; i++) {
        MT_TRY(mt_material_add_value(to, &from->values[i]));
    }
    for (size_t i = 0; i < from->texture_count; i++) {
        mt_texture *copy;
        MT_TRY(mt_material_copy_texture(to, from->textures[i].key, &from->textures[i], &copy));
    }
    MT_TRY(copy_pbr(from, to));
    to->carried = mt_carried_materials_retain(from->carried);
    to->carried_index = from->carried_index;
    return replace_text(&to->file, from->file);
}

void mt_material_clear(mt_material *material) {
    free_properties(material->values, material->value_count);
    for (size_t i = 0; i < material->texture_count; i++) {
        const mt_texture *texture = &material->textures[i];
        mt_free_const(texture->key);
        mt_free_const(texture->path);
        mt_free_const(texture->found_at);
        free_properties(texture->options, texture->option_count);
    }
    mt_release_const(material->textures);
    mt_free_const(material->file);
    free_pbr(material);
    mt_carried_materials_release(material->carried);
    *material = mt_material_named(material->name);
}
