/* Comparing materials. Two that are stated alike are compared in every statement. Otherwise just
 * the typed colour, opacity and base colour texture are, since the rest does not convert exactly.
 */
#include "inspect/diff.h"

#include "base/io/path.h"
#include "material/material.h"
#include "material/pixels.h"

static const char kind[] = "material";

static bool is_typed(const mt_material *material) {
    return mt_material_given_view(material) == MT_VIEW_TYPED;
}

/* Both were given in the same view, and neither has had its maps packed into other channels. */
static bool stated_alike(const mt_material *a, const mt_material *b) {
    bool alike = is_typed(a) == is_typed(b);
    for (size_t i = 0; alike && is_typed(a) && i < MT_SLOT_COUNT; i++) {
        const mt_texture_slot *first = &a->pbr->slots[i], *second = &b->pbr->slots[i];
        alike = !first->texture || !second->texture || first->channel == second->channel;
    }
    return alike;
}

/* A typed material is as dark whether or not it says so. */
static bool states_nothing(const mt_material *material, const char *key) {
    return is_typed(material) && strcmp(key, "Ke") == 0 && mt_is_black(material->pbr->emission);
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

/* A writer may have had to change an image's format, so other bytes can still be the same image. */
static mt_status same_pixels(const mt_image_file files[2], size_t channels,
                             const mt_context *context, bool *same) {
    mt_image a = {0}, b = {0};
    mt_status status = mt_image_decode(files[0].data, files[0].size, context, &a, NULL);
    if (status == MT_OK) {
        status = mt_image_decode(files[1].data, files[1].size, context, &b, NULL);
    }
    *same = status == MT_OK && a.width == b.width && a.height == b.height;
    for (size_t i = 0; *same && i < mt_pixel_count(&a); i++) {
        *same = memcmp(a.pixels + 4 * i, b.pixels + 4 * i, channels) == 0;
    }
    mt_image_free(&a);
    mt_image_free(&b);
    return status == MT_INVALID_INPUT ? MT_OK : status;
}

/* By content, wherever each is kept. If one is missing, both are, and have only their names. */
static mt_status same_image(const mt_texture *a, const mt_texture *b, size_t channels,
                            const mt_context *context, bool *same) {
    if (mt_texture_is_missing(a)) {
        *same = strcmp(mt_path_base_name(a->path), mt_path_base_name(b->path)) == 0;
        return MT_OK;
    }
    *same = a->found_at && b->found_at && strcmp(a->found_at, b->found_at) == 0;
    if (*same) {
        return MT_OK;
    }
    mt_image_file files[2] = {{0}};
    mt_status status = mt_texture_read(a, context, &files[0]);
    status = status == MT_OK ? mt_texture_read(b, context, &files[1]) : status;
    if (status == MT_OK) {
        *same = files[0].size == files[1].size &&
                (files[0].size == 0 || memcmp(files[0].data, files[1].data, files[0].size) == 0);
        status = *same ? MT_OK : same_pixels(files, channels, context, same);
    }
    mt_release(files[0].read);
    mt_release(files[1].read);
    return status;
}

static mt_status add_one_sided(mt_differ *differ, const mt_material *material, size_t side,
                               const char *key) {
    return mt_add_mismatch(differ, kind, "only the %s gives material '%s' a %s", mt_side_name(side),
                           material->name, key);
}

static mt_status add_difference(mt_differ *differ, const mt_material *material, const char *key) {
    return mt_add_mismatch(differ, kind, "%s differs in material '%s'", key, material->name);
}

static mt_status diff_values(mt_differ *differ, const mt_material *own, const mt_material *other,
                             size_t side) {
    for (size_t i = 0; i < own->value_count; i++) {
        const char *key = own->values[i].key;
        const mt_property *twin = mt_material_value(other, key);
        if (!twin) {
            MT_TRY(states_nothing(own, key) ? MT_OK : add_one_sided(differ, own, side, key));
        } else if (side == 0 && !same_value(mt_material_value(own, key), twin)) {
            MT_TRY(add_difference(differ, own, key));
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

static mt_status diff_texture(mt_differ *differ, const mt_material *own, const mt_texture *texture,
                              const mt_texture *twin, bool exactly) {
    if (mt_texture_is_missing(texture) != mt_texture_is_missing(twin)) {
        return mt_add_mismatch(differ, kind, "%s of material '%s' is missing from the %s",
                               texture->key, own->name, mt_side_name(mt_texture_is_missing(twin)));
    }
    bool same;
    const size_t channels = exactly ? 4 : 3; /* glTF keeps map_d in the base colour's alpha */
    MT_TRY(same_image(texture, twin, channels, differ->context, &same));
    if (!same) {
        return mt_add_mismatch(differ, kind, "%s of material '%s' is another image: '%s', '%s'",
                               texture->key, own->name, texture->path, twin->path);
    }
    return exactly && !same_options(texture, twin)
               ? mt_add_mismatch(differ, kind, "the options of %s differ in material '%s'",
                                 texture->key, own->name)
               : MT_OK;
}

static mt_status diff_textures(mt_differ *differ, const mt_material *own, const mt_material *other,
                               size_t side) {
    for (size_t i = 0; i < own->texture_count; i++) {
        const mt_texture *texture = &own->textures[i], *twin = twin_of(own, i, other);
        if (!twin) {
            MT_TRY(add_one_sided(differ, own, side, texture->key));
        } else if (side == 0) {
            MT_TRY(diff_texture(differ, own, texture, twin, true));
        }
    }
    return MT_OK;
}

static mt_status diff_numbers(mt_differ *differ, const mt_material *const pair[2], const char *key,
                              const double *a, const double *b, size_t count) {
    if (same_value(&(mt_property){key, NULL, a, count}, &(mt_property){key, NULL, b, count})) {
        return MT_OK;
    }
    const bool in_first = mt_material_value(pair[0], key),
               in_second = mt_material_value(pair[1], key);
    return in_first == in_second ? add_difference(differ, pair[0], key)
                                 : add_one_sided(differ, pair[in_second], in_second, key);
}

static mt_status diff_typed(mt_differ *differ, const mt_material *const pair[2]) {
    const mt_pbr_material *a = pair[0]->pbr, *b = pair[1]->pbr;
    const mt_texture *first = a->slots[MT_SLOT_BASE_COLOR].texture;
    const mt_texture *second = b->slots[MT_SLOT_BASE_COLOR].texture;
    if (first && second) {
        MT_TRY(diff_texture(differ, pair[0], first, second, false));
    } else if (first || second) {
        const size_t side = first ? 0 : 1;
        MT_TRY(add_one_sided(differ, pair[side], side, "map_Kd"));
    }
    MT_TRY(diff_numbers(differ, pair, "Kd", a->base_color, b->base_color, 3));
    return diff_numbers(differ, pair, "d", &a->opacity, &b->opacity, 1);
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
    if (!stated_alike(a, b)) {
        return diff_typed(differ, (const mt_material *[]){a, b});
    }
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
                                     mt_side_name(side), submesh, pair[side]->name);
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
                                       mt_side_name(side), name));
            } else if (side == 0) {
                MT_TRY(diff_pair(differ, &own->materials[i], &other->materials[twin]));
            }
        }
    }
    return MT_OK;
}
