/* Writes images. glTF takes only PNG and JPEG, and packs several of MTL's maps into one image. */
#include "base/image/image.h"
#include "base/io/path.h"
#include "base/io/stream.h"
#include "base/text/text.h"
#include "formats/gltf/uri.h"
#include "formats/gltf/write/writer.h"

/* An image's file, which is in `read` unless it was embedded. */
typedef struct image_file {
    const void *data;
    size_t size;
    uint8_t *read;
} image_file;

static mt_status load_file(const mt_gltf_writer *writer, const mt_texture *texture,
                           image_file *file) {
    *file = (image_file){texture->data, texture->size, NULL};
    if (!texture->data && texture->found_at) {
        MT_TRY(mt_file_read(texture->found_at, writer->context, &file->read));
        file->data = file->read;
        file->size = mt_count(file->read);
    }
    return MT_OK;
}

/* Leaves the image empty if it is missing or cannot be decoded. */
static mt_status decode(const mt_gltf_writer *writer, const mt_texture *texture, mt_image *image) {
    image_file file;
    MT_TRY(load_file(writer, texture, &file));
    const mt_status status = file.data ? mt_image_decode(file.data, file.size, image, NULL) : MT_OK;
    mt_release(file.read);
    return status == MT_INVALID_INPUT ? MT_OK : status;
}

static mt_status link_image(mt_gltf_writer *writer, const mt_texture *texture, uint32_t *image) {
    const char *path;
    MT_TRY(mt_texture_export_path(&writer->exporter, texture, &path));
    if (mt_uri_kind_of(path) == MT_URI_REMOTE && !texture->found_at && !texture->data) {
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

static mt_status embed_image(mt_gltf_writer *writer, const char *path, image_file file,
                             const char *type, uint32_t *image) {
    uint32_t view;
    MT_TRY(mt_gltf_add_view(writer, file.data, file.size, MT_GLTF_OTHER_DATA, &view));
    json_t *entry = json_pack("{so ss sI}", "name", mt_json_text(mt_path_base_name(path)),
                              "mimeType", type, "bufferView", (json_int_t)view);
    return mt_gltf_add(writer, "images", entry, image);
}

/* The exporter tells images apart by their address, so each that is made lasts as long as it. */
static mt_status add_png(mt_gltf_writer *writer, const mt_image *pixels, const char *name,
                         uint32_t *image) {
    image_file png = {0};
    MT_TRY(mt_push(writer->made_images, NULL));
    MT_TRY(mt_image_encode_png(pixels, &mt_last(writer->made_images), &png.size));
    png.data = mt_last(writer->made_images);
    if (writer->self_contained) {
        return embed_image(writer, name, png, "image/png", image);
    }
    return link_image(writer, &(mt_texture){.path = name, .data = png.data, .size = png.size},
                      image);
}

static bool is_opaque(const mt_image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        if (image->pixels[4 * i + 3] != UINT8_MAX) {
            return false;
        }
    }
    return true;
}

/* Stretches a smaller source by repeating its pixels. */
static void copy_channel(const mt_image *source, int channel, const mt_image *mixed, int into) {
    if (channel == MT_GLTF_ALPHA_OR_BRIGHTNESS) {
        channel = is_opaque(source) ? MT_GLTF_BRIGHTNESS : 3;
    }
    uint8_t *out = mixed->pixels + into;
    for (size_t y = 0; y < mixed->height; y++) {
        const size_t row = y * source->height / mixed->height * source->width;
        for (size_t x = 0; x < mixed->width; x++, out += 4) {
            const uint8_t *in = source->pixels + 4 * (row + x * source->width / mixed->width);
            *out = channel == MT_GLTF_BRIGHTNESS ? (uint8_t)((in[0] + in[1] + in[2]) / 3)
                                                 : in[channel];
        }
    }
}

static mt_status lose_texture(mt_gltf_writer *writer, const mt_texture *texture) {
    const bool missing = !texture->data && !texture->found_at;
    return mt_gltf_omit(&writer->lost, "the %s texture %s", missing ? "missing" : "undecodable",
                        mt_path_base_name(texture->path));
}

/* Decodes the source of each channel into `decoded`, unless the channel before has the same. */
static mt_status mix(mt_gltf_writer *writer, const mt_gltf_recipe *recipe, mt_image decoded[4],
                     mt_image *mixed) {
    const mt_image *sources[4];
    for (int i = 0; i < 4; i++) {
        const bool repeats = i > 0 && recipe->sources[i] == recipe->sources[i - 1];
        sources[i] = repeats ? sources[i - 1] : &decoded[i];
        if (!repeats && recipe->sources[i]) {
            MT_TRY(decode(writer, recipe->sources[i], &decoded[i]));
            MT_TRY(decoded[i].pixels ? MT_OK : lose_texture(writer, recipe->sources[i]));
        }
        mixed->width = MT_MAX(mixed->width, decoded[i].width);
        mixed->height = MT_MAX(mixed->height, decoded[i].height);
    }
    const size_t size = (size_t)4 * mixed->width * mixed->height;
    if (size == 0) {
        return MT_OK;
    }
    MT_TRY(mt_allocated(mixed->pixels = malloc(size)));
    memset(mixed->pixels, UINT8_MAX, size);
    for (int i = 0; i < 4; i++) {
        if (sources[i]->pixels) {
            copy_channel(sources[i], recipe->channels[i], mixed, i);
        }
    }
    return MT_OK;
}

/* It is named after its first source. */
static mt_status make_image(mt_gltf_writer *writer, const mt_gltf_recipe *recipe,
                            const char *suffix, uint32_t *image) {
    const char *path = "";
    for (int i = 4; i-- > 0;) {
        path = recipe->sources[i] ? mt_path_base_name(recipe->sources[i]->path) : path;
    }
    const char *extension = mt_path_extension(path);
    const int stem = (int)(strlen(path) - (extension[0] ? strlen(extension) + 1 : 0));
    char *name = mt_text_format("%.*s%s.png", stem, path, suffix);
    mt_image decoded[4] = {0};
    mt_image mixed = {0};
    mt_status status = name ? mix(writer, recipe, decoded, &mixed) : MT_OUT_OF_MEMORY;
    if (status == MT_OK && mixed.pixels) {
        status = add_png(writer, &mixed, name, image);
    }
    for (int i = 0; i < 4; i++) {
        mt_image_free(&decoded[i]);
    }
    mt_image_free(&mixed);
    free(name);
    return status;
}

/* NULL for a kind of image that glTF does not take. */
static const char *media_type(const char *extension) {
    if (extension && mt_is_spelling_of(extension, "png")) {
        return "image/png";
    }
    return extension && mt_is_spelling_of(extension, "jpg") ? "image/jpeg" : NULL;
}

static mt_status write_image(mt_gltf_writer *writer, const mt_texture *texture, uint32_t *image) {
    const bool as_named = !texture->found_at || writer->exporter.mode == MT_TEXTURES_KEEP ||
                          media_type(mt_path_extension(texture->found_at));
    if (!writer->self_contained && !texture->data && as_named) {
        return link_image(writer, texture, image);
    }
    image_file file;
    MT_TRY(load_file(writer, texture, &file));
    const char *type = file.data ? media_type(mt_image_extension(file.data, file.size)) : NULL;
    mt_status status;
    if (!type) {
        const mt_gltf_recipe as_png = {{texture, texture, texture, texture}, {0, 1, 2, 3}};
        status = make_image(writer, &as_png, "", image);
    } else if (writer->self_contained) {
        status = embed_image(writer, texture->path, file, type, image);
    } else {
        status = link_image(writer, texture, image);
    }
    mt_release(file.read);
    return status;
}

/* Appends text that tells this use of a texture's image from all others. */
static mt_status extend_key(char **key, const mt_texture *texture, int channel) {
    const char *name = !texture || texture->data ? ""
                       : texture->found_at       ? texture->found_at
                                                 : texture->path;
    char *text =
        mt_text_format("%d %p %zu %s", channel, texture ? texture->data : NULL, strlen(name), name);
    MT_TRY(mt_allocated(text));
    const mt_status status = mt_append(*key, text, strlen(text));
    free(text);
    return status;
}

/* Sets `*slot` to where the recipe's image is remembered. */
static mt_status find_slot(mt_gltf_writer *writer, const mt_gltf_recipe *recipe, uint32_t *slot,
                           bool *is_new) {
    char *key = NULL;
    mt_status status = MT_OK;
    for (int i = 0; status == MT_OK && i < 4; i++) {
        status = extend_key(&key, recipe->sources[i], recipe->channels[i]);
    }
    if (status == MT_OK) {
        status = mt_names_intern(&writer->image_keys, key, mt_count(key), slot);
    }
    mt_release(key);
    MT_TRY(status);
    *is_new = *slot == mt_count(writer->images);
    return *is_new ? mt_push(writer->images, MT_NONE) : MT_OK;
}

mt_status mt_gltf_add_image(mt_gltf_writer *writer, const mt_gltf_recipe *recipe, uint32_t *image) {
    uint32_t slot;
    bool is_new;
    MT_TRY(find_slot(writer, recipe, &slot, &is_new));
    if (is_new && recipe->channels[0] == MT_GLTF_WHOLE_IMAGE) {
        MT_TRY(write_image(writer, recipe->sources[0], &writer->images[slot]));
    } else if (is_new) {
        MT_TRY(make_image(writer, recipe, "_packed", &writer->images[slot]));
    }
    *image = writer->images[slot];
    return MT_OK;
}

static bool is_grey(const mt_image *image) {
    enum { TOLERANCE = 8 }; /* JPEG tints greys a little */
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        const uint8_t *rgb = image->pixels + 4 * i;
        if (abs(rgb[0] - rgb[1]) > TOLERANCE || abs(rgb[1] - rgb[2]) > TOLERANCE) {
            return false;
        }
    }
    return true;
}

/* The answer is remembered in the slot of a recipe that no image has. */
mt_status mt_gltf_image_is_grey(mt_gltf_writer *writer, const mt_texture *texture, bool *grey) {
    uint32_t slot;
    bool is_new;
    MT_TRY(find_slot(writer, &(mt_gltf_recipe){{texture}, {-1}}, &slot, &is_new));
    if (is_new) {
        mt_image image = {0};
        MT_TRY(decode(writer, texture, &image));
        writer->images[slot] = image.pixels && is_grey(&image);
        mt_image_free(&image);
    }
    *grey = writer->images[slot];
    return MT_OK;
}
