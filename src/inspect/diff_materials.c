/* Comparing materials. Formats describe shine and relief in terms that do not convert exactly, so
 * between two formats only colour, opacity and the diffuse texture are compared. */
#include "inspect/diff.h"

#include "base/image/image.h"
#include "base/io/path.h"
#include "base/io/stream.h"
#include "base/text/text.h"
#include "material/material.h"

static const char kind[] = "material";
static const char *const ordinals[2] = {"first", "second"};

static bool same_format(const mt_differ *differ) {
    return differ->sides[0].model->format == differ->sides[1].model->format;
}

static bool is_compared(const mt_differ *differ, const char *key) {
    return strcmp(key, "Kd") == 0 || strcmp(key, "d") == 0 || strcmp(key, "map_Kd") == 0 ||
           same_format(differ);
}

static bool same_number(double a, double b) {
    return fabs(a - b) <= 1e-5 * fmax(1, fabs(a));
}

static bool same_value(const mt_property *a, const mt_property *b) {
    if (a->text || b->text) {
        return a->text && b->text && strcmp(a->text, b->text) == 0;
    }
    bool same = a->number_count == b->number_count;
    for (size_t i = 0; same && i < a->number_count; i++) {
        same = same_number(a->numbers[i], b->numbers[i]);
    }
    return same;
}

static bool same_options(const mt_texture *a, const mt_texture *b) {
    bool same = a->option_count == b->option_count;
    for (size_t i = 0; same && i < a->option_count; i++) {
        const mt_property *other = mt_texture_option(b, a->options[i].key);
        same = other && same_value(mt_texture_option(a, a->options[i].key), other);
    }
    return same;
}

typedef struct image_file {
    const void *data;
    size_t size;
    uint8_t *read;
    mt_image decoded;
} image_file;

/* A writer may have had to change an image's format, so other bytes can still be the same image. */
static mt_status compare_images(const mt_texture *const textures[2], image_file files[2],
                                const mt_differ *differ, bool *same) {
    for (size_t i = 0; i < 2; i++) {
        files[i] = (image_file){.data = textures[i]->data, .size = textures[i]->size};
        if (!files[i].data) {
            MT_TRY(mt_file_read(textures[i]->found_at, differ->context, &files[i].read));
            files[i].data = files[i].read;
            files[i].size = mt_count(files[i].read);
        }
    }
    *same =
        files[0].size == files[1].size && memcmp(files[0].data, files[1].data, files[0].size) == 0;
    if (*same) {
        return MT_OK;
    }
    for (size_t i = 0; i < 2; i++) {
        const mt_status status =
            mt_image_decode(files[i].data, files[i].size, &files[i].decoded, NULL);
        if (status != MT_OK) {
            return status == MT_OUT_OF_MEMORY ? status : MT_OK;
        }
    }
    /* glTF keeps map_d in the diffuse texture's alpha. */
    const size_t channels = same_format(differ) ? 4 : 3;
    const mt_image *a = &files[0].decoded, *b = &files[1].decoded;
    *same = a->width == b->width && a->height == b->height;
    for (size_t i = 0; *same && i < (size_t)a->width * a->height; i++) {
        *same = memcmp(a->pixels + 4 * i, b->pixels + 4 * i, channels) == 0;
    }
    return MT_OK;
}

static bool is_missing(const mt_texture *texture) {
    return !texture->data && !texture->found_at;
}

/* By content, wherever each is kept. If one is missing, both are, and have only their names. */
static mt_status same_image(const mt_texture *a, const mt_texture *b, const mt_differ *differ,
                            bool *same) {
    if (is_missing(a)) {
        *same = strcmp(mt_path_base_name(a->path), mt_path_base_name(b->path)) == 0;
        return MT_OK;
    }
    *same = a->found_at && b->found_at && strcmp(a->found_at, b->found_at) == 0;
    if (*same) {
        return MT_OK;
    }
    image_file files[2] = {{0}};
    const mt_status status = compare_images((const mt_texture *[]){a, b}, files, differ, same);
    for (size_t i = 0; i < 2; i++) {
        mt_release(files[i].read);
        mt_image_free(&files[i].decoded);
    }
    return status;
}

static mt_status add_one_sided(mt_differ *differ, const mt_material *material, size_t side,
                               const char *key) {
    return mt_add_mismatch(differ, kind, "only the %s gives material '%s' a %s", ordinals[side],
                           material->name, key);
}

/* Whether a `Kd` or `d` says only what `other` means by leaving it out. */
static bool is_implied(const mt_property *value, const mt_material *other) {
    const double implied = strcmp(value->key, "d") == 0 ? 1 : mt_material_default_grey(other);
    bool same = true;
    for (size_t i = 0; i < value->number_count; i++) {
        same &= same_number(implied, value->numbers[i]);
    }
    return same;
}

static mt_status diff_values(mt_differ *differ, const mt_material *own, const mt_material *other,
                             size_t side) {
    for (size_t i = 0; i < own->value_count; i++) {
        const mt_property *value = &own->values[i], *twin = mt_material_value(other, value->key);
        if (!is_compared(differ, value->key)) {
            continue;
        }
        if (!twin && (same_format(differ) || !is_implied(value, other))) {
            MT_TRY(add_one_sided(differ, own, side, value->key));
        } else if (twin && side == 0 && !same_value(mt_material_value(own, value->key), twin)) {
            MT_TRY(mt_add_mismatch(differ, kind, "%s differs in material '%s'", value->key,
                                   own->name));
        }
    }
    return MT_OK;
}

/* The texture in the same place among those of its key: a reflection cube has six `refl`. */
static const mt_texture *twin_of(const mt_material *own, size_t index, const mt_material *other) {
    const char *key = own->textures[index].key;
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++) {
        earlier += strcmp(own->textures[i].key, key) == 0;
    }
    for (size_t i = 0; i < other->texture_count; i++) {
        if (strcmp(other->textures[i].key, key) == 0 && earlier-- == 0) {
            return &other->textures[i];
        }
    }
    return NULL;
}

static mt_status diff_textures(mt_differ *differ, const mt_material *own, const mt_material *other,
                               size_t side) {
    for (size_t i = 0; i < own->texture_count; i++) {
        const mt_texture *texture = &own->textures[i], *twin = twin_of(own, i, other);
        if (!is_compared(differ, texture->key)) {
            continue;
        }
        if (!twin) {
            MT_TRY(add_one_sided(differ, own, side, texture->key));
        }
        if (!twin || side > 0) {
            continue;
        }
        if (is_missing(texture) != is_missing(twin)) {
            MT_TRY(mt_add_mismatch(differ, kind, "%s of material '%s' is missing from the %s",
                                   texture->key, own->name, ordinals[is_missing(twin)]));
            continue;
        }
        bool same;
        MT_TRY(same_image(texture, twin, differ, &same));
        if (!same) {
            MT_TRY(mt_add_mismatch(differ, kind, "%s of material '%s' is another image: '%s', '%s'",
                                   texture->key, own->name, texture->path, twin->path));
        } else if (same_format(differ) && !same_options(texture, twin)) {
            MT_TRY(mt_add_mismatch(differ, kind, "the options of %s differ in material '%s'",
                                   texture->key, own->name));
        }
    }
    return MT_OK;
}

/* glTF can hold a name that is not UTF-8 only in its escaped form. */
static mt_status same_name(const char *a, const char *b, bool *same) {
    char *first = mt_text_escape(a, MT_ESCAPE_INVALID),
         *second = mt_text_escape(b, MT_ESCAPE_INVALID);
    const mt_status status = first && second ? MT_OK : MT_OUT_OF_MEMORY;
    *same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    return status;
}

static mt_status diff_pair(mt_differ *differ, const mt_material *a, const mt_material *b) {
    MT_TRY(diff_values(differ, a, b, 0));
    MT_TRY(diff_values(differ, b, a, 1));
    MT_TRY(diff_textures(differ, a, b, 0));
    return diff_textures(differ, b, a, 1);
}

mt_status mt_diff_materials(mt_differ *differ, size_t submesh) {
    const mt_material *pair[2];
    for (size_t side = 0; side < 2; side++) {
        const uint32_t index = differ->sides[side].mesh->submeshes[submesh].material;
        pair[side] = index == MT_NONE ? NULL : &differ->sides[side].model->materials[index];
    }
    if (!pair[0] || !pair[1]) {
        const size_t side = pair[0] ? 0 : 1;
        return !pair[side]
                   ? MT_OK
                   : mt_add_mismatch(differ, kind, "only the %s gives submesh %zu a material, '%s'",
                                     ordinals[side], submesh, pair[side]->name);
    }
    bool same;
    MT_TRY(same_name(pair[0]->name, pair[1]->name, &same));
    if (!same) {
        return mt_add_mismatch(differ, kind,
                               "submesh %zu has material '%s' in the first and '%s' in the second",
                               submesh, pair[0]->name, pair[1]->name);
    }
    return diff_pair(differ, pair[0], pair[1]);
}

mt_status mt_diff_libraries(mt_differ *differ) {
    for (size_t side = 0; side < 2; side++) {
        const mt_model *own = differ->sides[side].model, *other = differ->sides[1 - side].model;
        for (size_t i = 0; i < mt_count(own->materials); i++) {
            const char *name = own->materials[i].name;
            const uint32_t twin = mt_names_find(&other->material_names, name, strlen(name));
            if (twin == MT_NONE) {
                MT_TRY(mt_add_mismatch(differ, kind, "only the %s has material '%s'",
                                       ordinals[side], name));
            } else if (side == 0) {
                MT_TRY(diff_pair(differ, &own->materials[i], &other->materials[twin]));
            }
        }
    }
    return MT_OK;
}
