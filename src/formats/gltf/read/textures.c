/* Reads a material's texture: its image, embedded or in a file, and how it is mapped. */
#include "base/io/path.h"
#include "base/text/text.h"
#include "formats/gltf/material_keys.h"
#include "formats/gltf/read/container.h"
#include "formats/gltf/read/reader.h"
#include "formats/gltf/uri.h"
#include "material/material.h"
#include "mesh/texture_export.h"

/* Copies an image into the model, unless it is there already. */
static mt_status embed_image(mt_gltf_reader *reader, uint32_t index, const uint8_t **bytes) {
    mt_model *model = reader->model;
    if (reader->image_slots[index] == 0) {
        const mt_gltf_value image = mt_gltf_entry(&reader->document, "images", index);
        MT_TRY(mt_push(model->images, NULL));
        reader->image_slots[index] = (uint32_t)mt_count(model->images);
        uint8_t **copy = &mt_last(model->images);
        if (mt_gltf_get(image, "uri").json) {
            MT_TRY(mt_gltf_uri_data(mt_gltf_get(image, "uri"), copy));
        } else {
            mt_gltf_bytes view;
            const mt_gltf_value reference = mt_gltf_require(image, "bufferView");
            MT_TRY(mt_gltf_view_bytes(mt_gltf_follow(reference, "bufferViews"), &view));
            MT_TRY(mt_gltf_spend(image, view.size));
            MT_TRY(mt_reserve(*copy, view.size));
            MT_TRY(mt_append(*copy, view.data, view.size));
        }
    }
    *bytes = model->images[reader->image_slots[index] - 1];
    return MT_OK;
}

/* The image's own name or its number, with the extension that its bytes call for. */
static char *embedded_name(mt_gltf_value image, uint32_t index, const uint8_t *bytes) {
    const char *name = mt_gltf_name(image);
    const char *extension = mt_image_extension(bytes, mt_count(bytes));
    extension = extension ? extension : "bin";
    if (!name) {
        return mt_text_format("image%u.%s", index, extension);
    }
    const bool has_extension = mt_is_spelling_of(mt_path_extension(name), extension);
    return has_extension ? strdup(name) : mt_text_format("%s.%s", name, extension);
}

static mt_status add_embedded(mt_gltf_reader *reader, uint32_t index, mt_material *material,
                              const char *key, mt_texture **texture) {
    const uint8_t *bytes;
    MT_TRY(embed_image(reader, index, &bytes));
    const mt_gltf_value image = mt_gltf_entry(&reader->document, "images", index);
    char *name = embedded_name(image, index, bytes);
    MT_TRY(mt_allocated(name));
    mt_status status = mt_gltf_spend(image, strlen(name));
    if (status == MT_OK) {
        status = mt_material_add_texture(material, key, name, texture);
    }
    free(name);
    MT_TRY(status);
    (*texture)->data = bytes;
    (*texture)->size = mt_count(bytes);
    return MT_OK;
}

static mt_status add_file(mt_gltf_value uri, mt_material *material, const char *key,
                          mt_texture **texture) {
    const mt_gltf_document *document = uri.document;
    const char *text = json_string_value(uri.json);
    MT_TRY(mt_gltf_spend(uri, strlen(text)));
    if (mt_uri_kind_of(text) == MT_URI_REMOTE) {
        mt_warn(document->context, MT_W_MISSING_TEXTURE, mt_gltf_place(document),
                "the texture '%s' is not a file, and is not fetched", text);
        return mt_material_add_texture(material, key, text, texture);
    }
    char *path = NULL;
    mt_status status = mt_gltf_uri_path(uri, &path);
    if (status == MT_OK) {
        status = mt_material_add_texture(material, key, path, texture);
    }
    mt_release(path);
    MT_TRY(status);
    return mt_texture_locate(*texture, mt_gltf_place(document), document->options,
                             document->context);
}

static mt_status add_setting(mt_material *material, const mt_texture *texture, const char *setting,
                             const double *numbers, size_t count) {
    const mt_gltf_key key = mt_gltf_texture_key(setting, texture->key);
    return mt_material_add_numbers(material, key.text, numbers, count);
}

static mt_status add_vector_option(mt_texture *texture, const char *key, const double numbers[3]) {
    return mt_texture_add_option(texture,
                                 &(mt_property){.key = key, .numbers = numbers, .number_count = 3});
}

static mt_status read_mapping(mt_gltf_value info, mt_material *material, mt_texture *texture) {
    const mt_gltf_value transform = mt_gltf_extension(info, "KHR_texture_transform");
    const uint64_t fallback_set = mt_gltf_integer(mt_gltf_get(info, "texCoord"), UINT16_MAX, 0);
    const double set =
        (double)mt_gltf_integer(mt_gltf_get(transform, "texCoord"), UINT16_MAX, fallback_set);
    const double rotation = mt_gltf_number(mt_gltf_get(transform, "rotation"), 0);
    double offset[3] = {0, 0, 0};
    double scale[3] = {1, 1, 1};
    mt_gltf_numbers(mt_gltf_get(transform, "offset"), offset, 2);
    mt_gltf_numbers(mt_gltf_get(transform, "scale"), scale, 2);
    offset[1] = mt_gltf_flip_offset(offset[1], scale[1]);
    MT_TRY(offset[0] != 0 || offset[1] != 0 ? add_vector_option(texture, "o", offset) : MT_OK);
    MT_TRY(scale[0] != 1 || scale[1] != 1 ? add_vector_option(texture, "s", scale) : MT_OK);
    MT_TRY(rotation != 0 ? add_setting(material, texture, "uv_rotation", &rotation, 1) : MT_OK);
    return set != 0 ? add_setting(material, texture, "uv_set", &set, 1) : MT_OK;
}

/* The whole sampler is kept only where it shows: in wraps that MTL lacks, or in sharp texels. */
static mt_status read_sampler(mt_gltf_value sampler, mt_material *material, mt_texture *texture) {
    double numbers[MT_GLTF_SAMPLER_SIZE] = {MT_GLTF_REPEAT, MT_GLTF_REPEAT, 0, 0};
    for (size_t i = 0; i < MT_GLTF_SAMPLER_SIZE; i++) {
        numbers[i] = mt_gltf_number(mt_gltf_get(sampler, mt_gltf_sampler_member(i)), numbers[i]);
    }
    const bool clamps = numbers[0] == MT_GLTF_CLAMP && numbers[1] == MT_GLTF_CLAMP;
    const bool repeats = numbers[0] == MT_GLTF_REPEAT && numbers[1] == MT_GLTF_REPEAT;
    if (clamps) {
        MT_TRY(mt_texture_add_option(texture, &(mt_property){.key = "clamp", .text = "on"}));
    }
    const bool shows = !(clamps || repeats) || numbers[2] == MT_GLTF_NEAREST;
    return shows ? add_setting(material, texture, "sampler", numbers, MT_LENGTH(numbers)) : MT_OK;
}

mt_status mt_gltf_read_texture(mt_gltf_reader *reader, mt_gltf_value info, mt_material *material,
                               const char *key, const mt_property *option) {
    mt_gltf_document *document = &reader->document;
    const mt_gltf_value value = mt_gltf_follow(mt_gltf_require(info, "index"), "textures");
    const uint32_t image = mt_gltf_index(mt_gltf_get(value, "source"), "images");
    const mt_gltf_value uri = mt_gltf_get(mt_gltf_entry(document, "images", image), "uri");
    const bool embedded = mt_uri_kind_of(mt_gltf_text(uri, "data:")) == MT_URI_DATA;
    MT_TRY(document->status);
    if (image == MT_NONE) {
        return value.json ? mt_gltf_omit(&document->ignored, "textures with no image") : MT_OK;
    }
    mt_texture *texture;
    MT_TRY(embedded ? add_embedded(reader, image, material, key, &texture)
                    : add_file(uri, material, key, &texture));
    MT_TRY(option ? mt_texture_add_option(texture, option) : MT_OK);
    MT_TRY(read_mapping(info, material, texture));
    return read_sampler(mt_gltf_follow(mt_gltf_get(value, "sampler"), "samplers"), material,
                        texture);
}
