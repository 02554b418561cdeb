/* Copies materials that came from glTF, with all that they name. Only indices change. */
#include "formats/gltf/write/textures.h"
#include "material/carried.h"
#include "material/material.h"
#include "material/sampler.h"

typedef struct copier {
    mt_gltf_writer *writer;
    const mt_carried_materials *source;
    int uv_sets;
} copier;

typedef mt_status entry_writer(copier *self, size_t from, uint32_t *to);

static json_t *source_list(const copier *self, const char *list) {
    return json_object_get(self->source->lists, list);
}

static mt_status declare_extensions(const copier *self, json_t *object) {
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(object, "extensions"), name, value) {
        MT_TRY(
            mt_gltf_pass_on_extension(self->writer, name, source_list(self, "extensionsRequired")));
    }
    return MT_OK;
}

/* Returns a new object, or NULL without memory. */
static json_t *copy_entry(const copier *self, const char *list, size_t index) {
    const json_t *entry = json_array_get(source_list(self, list), index);
    return json_is_object(entry) ? json_deep_copy(entry) : json_object();
}

/* Writes an entry of the source's `list` unless that is done. `*to` is MT_NONE if it is unusable.
 */
static mt_status find_entry(copier *self, const char *list, size_t from, entry_writer *write,
                            uint32_t *to) {
    uint32_t place;
    bool is_new;
    MT_TRY(mt_gltf_find_made(self->writer, &place, &is_new, "carried %p %s %zu",
                             (const void *)self->source, list, from));
    if (is_new) {
        *to = MT_NONE;
        MT_TRY(write(self, from, to));
        self->writer->textures.made[place] = *to;
    }
    *to = self->writer->textures.made[place];
    return MT_OK;
}

/* Makes `key` of `object`, an index into the source's `list`, one into the output's, or removes it.
 */
static mt_status renumber(copier *self, json_t *object, const char *key, const char *list,
                          entry_writer *write) {
    uint64_t from;
    uint32_t to = MT_NONE;
    if (mt_json_to_index(json_object_get(object, key), UINT32_MAX, &from) &&
        from < json_array_size(source_list(self, list))) {
        MT_TRY(find_entry(self, list, (size_t)from, write, &to));
    }
    if (to == MT_NONE) {
        json_object_del(object, key);
        return MT_OK;
    }
    return mt_gltf_set(object, key, json_integer(to));
}

static mt_status write_sampler(copier *self, size_t from, uint32_t *to) {
    json_t *sampler = copy_entry(self, "samplers", from);
    MT_TRY(mt_gltf_add(self->writer, "samplers", sampler, to));
    double given[MT_GL_SAMPLER_SIZE], valid[MT_GL_SAMPLER_SIZE];
    for (size_t i = 0; i < MT_GL_SAMPLER_SIZE; i++) {
        given[i] = json_number_value(json_object_get(sampler, mt_gl_sampler_member(i)));
    }
    mt_sampler_to_gl(mt_sampler_from_gl(given), valid);
    for (size_t i = 0; i < MT_GL_SAMPLER_SIZE; i++) {
        if (given[i] == 0 || given[i] != valid[i]) {
            json_object_del(sampler, mt_gl_sampler_member(i));
        }
    }
    return declare_extensions(self, sampler);
}

/* Notes which images a texture names as its plain source, and so must be PNG or JPEG. */
static mt_status find_plain_use(const copier *self, size_t image, bool mark, bool *is_plain) {
    uint32_t place;
    bool is_new;
    MT_TRY(mt_gltf_find_made(self->writer, &place, &is_new, "plain %p %zu",
                             (const void *)self->source, image));
    uint32_t *marked = &self->writer->textures.made[place];
    *marked = mark ? 0 : *marked;
    *is_plain = *marked != MT_NONE;
    return MT_OK;
}

static mt_status mark_plain_source(const copier *self, const json_t *texture) {
    uint64_t image;
    bool is_plain;
    return mt_json_to_index(json_object_get(texture, "source"), UINT32_MAX, &image)
               ? find_plain_use(self, (size_t)image, true, &is_plain)
               : MT_OK;
}

static mt_status write_image(copier *self, size_t from, uint32_t *to) {
    mt_gltf_writer *writer = self->writer;
    const mt_texture *texture = &self->source->images[from];
    if (!texture->path) {
        return mt_gltf_omit(&writer->lost, "the unreadable image %zu", from);
    }
    bool is_plain;
    MT_TRY(find_plain_use(self, from, false, &is_plain));
    MT_TRY(mt_gltf_add_image(writer, texture, !is_plain, to));
    if (*to == MT_NONE) {
        return MT_OK;
    }
    json_t *image = json_array_get(json_object_get(writer->root, "images"), *to);
    json_t *members = copy_entry(self, "images", from);
    const bool copied = members && json_object_update(image, members) == 0;
    json_decref(members);
    return copied ? declare_extensions(self, image) : MT_OUT_OF_MEMORY;
}

/* Extensions such as EXT_texture_webp give a texture another source. */
static mt_status renumber_sources(copier *self, json_t *texture, bool *has_image) {
    MT_TRY(mark_plain_source(self, texture));
    MT_TRY(renumber(self, texture, "source", "images", write_image));
    *has_image = json_object_get(texture, "source") != NULL;
    json_t *extensions = json_object_get(texture, "extensions"), *extension;
    const char *name;
    void *next;
    json_object_foreach_safe(extensions, next, name, extension) {
        if (!json_object_get(extension, "source")) {
            continue;
        }
        MT_TRY(renumber(self, extension, "source", "images", write_image));
        if (!json_object_get(extension, "source")) {
            json_object_del(extensions, name);
        } else if (!*has_image) {
            *has_image = true;
            MT_TRY(mt_gltf_use_extension(self->writer, name, true));
        }
    }
    return MT_OK;
}

static mt_status fill_texture(copier *self, json_t *texture, uint32_t *to) {
    bool has_image;
    MT_TRY(renumber_sources(self, texture, &has_image));
    if (!has_image) {
        return MT_OK;
    }
    MT_TRY(renumber(self, texture, "sampler", "samplers", write_sampler));
    MT_TRY(declare_extensions(self, texture));
    return mt_gltf_add(self->writer, "textures", json_incref(texture), to);
}

static mt_status write_texture(copier *self, size_t from, uint32_t *to) {
    json_t *texture = copy_entry(self, "textures", from);
    const mt_status status = texture ? fill_texture(self, texture, to) : MT_OUT_OF_MEMORY;
    json_decref(texture);
    return status;
}

/* By glTF's convention, every textureInfo has "Texture" in its key. */
static bool is_texture_info(const char *key, const json_t *value) {
    return strcasestr(key, "texture") && json_object_get(value, "index");
}

/* Removes the index if the texture cannot be kept. */
static mt_status renumber_texture_info(copier *self, json_t *info) {
    const json_t *transform =
        json_object_get(json_object_get(info, "extensions"), "KHR_texture_transform");
    const double set = fmax(json_number_value(json_object_get(info, "texCoord")),
                            json_number_value(json_object_get(transform, "texCoord")));
    if (set >= MT_GLTF_MAX_UV_SETS) {
        json_object_del(info, "index");
        return mt_gltf_omit(&self->writer->lost, "textures on UV set %g", set);
    }
    MT_TRY(renumber(self, info, "index", "textures", write_texture));
    if (json_object_get(info, "index")) {
        self->uv_sets = MT_MAX(self->uv_sets, (int)fmax(set, 0) + 1);
    }
    return MT_OK;
}

/* Recurses no deeper than the JSON parser did. NOLINTNEXTLINE(misc-no-recursion) */
static mt_status renumber_within(copier *self, json_t *parent) {
    for (size_t i = 0; i < json_array_size(parent); i++) {
        MT_TRY(renumber_within(self, json_array_get(parent, i)));
    }
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(parent, next, key, value) {
        if (strcmp(key, "extras") == 0) {
            continue;
        }
        const bool is_info = is_texture_info(key, value);
        MT_TRY(is_info ? renumber_texture_info(self, value) : MT_OK);
        if (json_is_null(value) || (is_info && !json_object_get(value, "index"))) {
            json_object_del(parent, key);
        } else {
            MT_TRY(renumber_within(self, value));
        }
    }
    return declare_extensions(self, parent);
}

mt_status mt_gltf_copy_material(mt_gltf_writer *writer, const mt_material *material,
                                mt_gltf_material_use *use, json_t **json) {
    copier self = {.writer = writer, .source = material->carried};
    *json = copy_entry(&self, "materials", material->carried_index);
    MT_TRY(mt_gltf_add(writer, "materials", *json, &use->index));
    MT_TRY(renumber_within(&self, *json));
    use->uv_sets = self.uv_sets;
    return MT_OK;
}

mt_status mt_gltf_copy_all_textures(mt_gltf_writer *writer, const mt_material *material) {
    copier self = {.writer = writer, .source = material->carried};
    const json_t *textures = source_list(&self, "textures");
    uint32_t index;
    for (size_t i = 0; i < json_array_size(textures); i++) {
        MT_TRY(mark_plain_source(&self, json_array_get(textures, i)));
    }
    for (size_t i = 0; i < mt_count(self.source->images); i++) {
        /* The loss of an image matters only if a material names it, and is told then. */
        const mt_texture *image = &self.source->images[i];
        if (!image->path || (writer->self_contained && mt_texture_is_missing(image))) {
            return MT_OK;
        }
        MT_TRY(find_entry(&self, "images", i, write_image, &index));
    }
    for (size_t i = 0; i < json_array_size(source_list(&self, "samplers")); i++) {
        MT_TRY(find_entry(&self, "samplers", i, write_sampler, &index));
    }
    for (size_t i = 0; i < json_array_size(textures); i++) {
        MT_TRY(find_entry(&self, "textures", i, write_texture, &index));
    }
    return MT_OK;
}
