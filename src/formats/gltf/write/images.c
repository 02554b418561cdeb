/* Writes images. Without an extension, glTF takes only PNG and JPEG. */
#include "base/io/path.h"
#include "base/text/text.h"
#include "formats/gltf/uri.h"
#include "formats/gltf/write/textures.h"
#include "material/material.h"

mt_status mt_gltf_find_made(mt_gltf_writer *writer, uint32_t *place, bool *is_new,
                            const char *format, ...) {
    mt_gltf_textures *textures = &writer->textures;
    char *key;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&key, format, arguments);
    va_end(arguments);
    MT_TRY(length < 0 ? MT_OUT_OF_MEMORY : MT_OK);
    const mt_status status = mt_names_intern(&textures->keys, key, (size_t)length, place);
    free(key);
    MT_TRY(status);
    *is_new = *place == mt_count(textures->made);
    return *is_new ? mt_push(textures->made, MT_NONE) : MT_OK;
}

void mt_gltf_textures_free(mt_gltf_textures *textures) {
    for (size_t i = 0; i < mt_count(textures->encoded); i++) {
        mt_release(textures->encoded[i]);
    }
    mt_release(textures->encoded);
    mt_release(textures->traits);
    mt_release(textures->made);
    mt_names_free(&textures->keys);
}

mt_status mt_gltf_list_image_paths(const uint8_t *file, size_t size, mt_names *paths) {
    json_t *root = NULL;
    mt_status status = mt_json_parse((const char *)file, size, NULL, NULL, &root);
    const json_t *images = json_object_get(root, "images");
    for (size_t i = 0; status != MT_OUT_OF_MEMORY && i < json_array_size(images); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(images, i), "uri"));
        char *path = NULL;
        uint32_t index;
        status = uri ? mt_uri_to_path(uri, &path) : MT_INVALID_INPUT;
        status = status == MT_OK ? mt_names_intern(paths, path, strlen(path), &index) : status;
        mt_release(path);
    }
    json_decref(root);
    return status;
}

static mt_status link_image(mt_gltf_writer *writer, const mt_texture *texture, uint32_t *image) {
    const char *path;
    MT_TRY(mt_texture_export_path(&writer->exporter, texture, &path));
    if (mt_uri_kind_of(path) == MT_URI_REMOTE && mt_texture_is_missing(texture)) {
        return mt_gltf_add(writer, "images", json_pack("{so}", "uri", mt_json_text(path)), image);
    }
    char *uri = NULL;
    mt_status status = mt_uri_of_path(path, &uri);
    if (status == MT_OK) {
        status = mt_gltf_add(writer, "images", json_pack("{ss}", "uri", uri), image);
    }
    mt_release(uri);
    return status;
}

static mt_status store_image(mt_gltf_writer *writer, const mt_texture *texture, mt_image_file file,
                             const char *type, uint32_t *image) {
    if (!writer->self_contained) {
        return link_image(writer, texture, image);
    }
    uint32_t view;
    MT_TRY(mt_gltf_add_view(writer, file.data, file.size, &view));
    json_t *entry = json_pack("{so ss sI}", "name", mt_json_text(mt_path_base_name(texture->path)),
                              "mimeType", type, "bufferView", (json_int_t)view);
    return mt_gltf_add(writer, "images", entry, image);
}

/* The image is named after its first source. Returns a malloc'd string, or NULL. */
static char *packed_name(const mt_channel_packing *packing, const char *suffix) {
    const char *path = "";
    for (int i = 4; i-- > 0;) {
        path = packing->sources[i] ? mt_path_base_name(packing->sources[i]->path) : path;
    }
    const char *extension = mt_path_extension(path);
    const int stem = (int)(strlen(path) - (extension[0] ? strlen(extension) + 1 : 0));
    return mt_text_format("%.*s%s.png", stem, path, suffix);
}

static mt_status add_packed_image(mt_gltf_writer *writer, const mt_channel_packing *packing,
                                  const char *suffix, uint32_t *image) {
    MT_TRY(mt_push(writer->textures.encoded, NULL));
    unsigned unusable;
    MT_TRY(
        mt_pack_channels(packing, writer->context, &mt_last(writer->textures.encoded), &unusable));
    for (size_t i = 0; i < 4; i++) {
        const mt_texture *source = packing->sources[i];
        if (source && unusable >> i & 1) {
            MT_TRY(mt_gltf_omit(&writer->lost, "the %s texture %s",
                                mt_texture_is_missing(source) ? "missing" : "undecodable",
                                mt_path_base_name(source->path)));
        }
    }
    const mt_image_file png = {mt_last(writer->textures.encoded),
                               mt_count(mt_last(writer->textures.encoded)), NULL};
    if (png.size == 0) {
        return MT_OK;
    }
    char *name = packed_name(packing, suffix);
    MT_TRY(mt_allocated(name));
    const mt_texture texture = {.path = name, .data = png.data, .size = png.size};
    const mt_status status = store_image(writer, &texture, png, "image/png", image);
    free(name);
    return status;
}

/* NULL for a kind of image that glTF does not take. */
static const char *media_type(mt_image_file file, bool undecoded) {
    enum { CORE_TYPES = 2 };
    static const char *const types[][2] = {{"png", "image/png"},   {"jpg", "image/jpeg"},
                                           {"webp", "image/webp"}, {"avif", "image/avif"},
                                           {"ktx2", "image/ktx2"}, {"dds", "image/vnd-ms.dds"}};
    const char *extension = mt_image_extension(file.data, file.size);
    for (size_t i = 0; extension && i < (undecoded ? MT_LENGTH(types) : CORE_TYPES); i++) {
        if (strcmp(extension, types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return NULL;
}

/* A file that is no image yet, such as a Git LFS pointer, keeps its link if its name will do. */
static bool is_placeholder(const mt_texture *texture, mt_image_file file, bool undecoded) {
    const char *extension = mt_path_extension(texture->path);
    return !texture->data && !mt_image_extension(file.data, file.size) &&
           (undecoded || mt_is_spelling_of(extension, "png") ||
            mt_is_spelling_of(extension, "jpg"));
}

static mt_status add_from_file(mt_gltf_writer *writer, const mt_texture *texture,
                               mt_image_file file, bool undecoded, uint32_t *image) {
    const char *type = media_type(file, undecoded);
    if (type) {
        return store_image(writer, texture, file, type, image);
    }
    if (!writer->self_contained && is_placeholder(texture, file, undecoded)) {
        return link_image(writer, texture, image);
    }
    const mt_channel_packing as_png = {
        {texture, texture, texture, texture},
        {MT_CHANNEL_RED, MT_CHANNEL_GREEN, MT_CHANNEL_BLUE, MT_CHANNEL_ALPHA}};
    return add_packed_image(writer, &as_png, "", image);
}

mt_status mt_gltf_add_image(mt_gltf_writer *writer, const mt_texture *texture, bool undecoded,
                            uint32_t *image) {
    *image = MT_NONE;
    if (!writer->self_contained && !texture->data &&
        (!texture->found_at || writer->exporter.mode == MT_TEXTURES_KEEP)) {
        return link_image(writer, texture, image);
    }
    mt_image_file file;
    mt_status status = mt_texture_read(texture, writer->context, &file);
    if (status == MT_OK) {
        status = add_from_file(writer, texture, file, undecoded, image);
    }
    mt_release(file.read);
    return status;
}

/* Finds what was made of a texture's image for one `purpose`. */
static mt_status find_for(mt_gltf_writer *writer, const char *purpose, const mt_texture *texture,
                          uint32_t *place, bool *is_new) {
    const char *name = texture->found_at ? texture->found_at : texture->path;
    return mt_gltf_find_made(writer, place, is_new, "%s %p %s", purpose, texture->data,
                             texture->data ? "" : name);
}

mt_status mt_gltf_find_image(mt_gltf_writer *writer, const mt_texture *texture, uint32_t *image) {
    uint32_t place;
    bool is_new;
    MT_TRY(find_for(writer, "image", texture, &place, &is_new));
    if (is_new) {
        MT_TRY(mt_gltf_add_image(writer, texture, false, &writer->textures.made[place]));
    }
    *image = writer->textures.made[place];
    return MT_OK;
}

mt_status mt_gltf_find_packed_image(mt_gltf_writer *writer, const mt_channel_packing *packing,
                                    uint32_t *image) {
    uint32_t ids[4] = {MT_NONE, MT_NONE, MT_NONE, MT_NONE}, place;
    bool is_new;
    for (size_t i = 0; i < 4; i++) {
        if (packing->sources[i]) {
            MT_TRY(find_for(writer, "source", packing->sources[i], &ids[i], &is_new));
        }
    }
    const mt_image_channel *channels = packing->channels;
    MT_TRY(mt_gltf_find_made(writer, &place, &is_new, "packed %u %u %u %u %u%u%u%u", ids[0], ids[1],
                             ids[2], ids[3], channels[0], channels[1], channels[2], channels[3]));
    if (is_new) {
        MT_TRY(add_packed_image(writer, packing, "_packed", &writer->textures.made[place]));
    }
    *image = writer->textures.made[place];
    return MT_OK;
}

mt_status mt_gltf_image_traits(mt_gltf_writer *writer, const mt_texture *texture,
                               mt_image_traits *traits) {
    mt_gltf_textures *textures = &writer->textures;
    uint32_t place;
    bool is_new;
    MT_TRY(find_for(writer, "traits", texture, &place, &is_new));
    if (is_new) {
        MT_TRY(mt_texture_traits(texture, writer->context, traits));
        textures->made[place] = (uint32_t)mt_count(textures->traits);
        MT_TRY(mt_push(textures->traits, *traits));
    }
    *traits = textures->traits[textures->made[place]];
    return MT_OK;
}
