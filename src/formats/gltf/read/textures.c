#include "formats/gltf/read/textures.h"

#include "base/image/image.h"
#include "base/io/path.h"
#include "base/text/text.h"
#include "formats/gltf/read/container.h"
#include "formats/gltf/uri.h"
#include "material/material.h"
#include "material/sampler.h"
#include "mesh/source_files.h"

static mt_status read_bytes(mt_gltf_value image, uint8_t **bytes) {
    if (mt_gltf_get(image, "uri").json) {
        MT_TRY(mt_gltf_uri_data(mt_gltf_get(image, "uri"), bytes));
        return mt_reserve(*bytes, 0);
    }
    mt_gltf_bytes view;
    MT_TRY(mt_gltf_view_bytes(mt_gltf_follow(mt_gltf_require(image, "bufferView"), "bufferViews"),
                              &view));
    MT_TRY(mt_gltf_spend(image, view.size));
    MT_TRY(mt_reserve(*bytes, view.size));
    return mt_append(*bytes, view.data, view.size);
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

static mt_status read_embedded(mt_gltf_value image, uint32_t index, mt_texture *texture) {
    uint8_t *bytes = NULL;
    const mt_status status = read_bytes(image, &bytes);
    texture->data = bytes;
    texture->size = mt_count(bytes);
    MT_TRY(status);
    return mt_allocated(texture->path = embedded_name(image, index, bytes));
}

static mt_status read_linked(mt_gltf_value uri, mt_texture *texture) {
    const mt_gltf_document *document = uri.document;
    const char *text = mt_json_text_of(uri.json);
    if (mt_uri_kind_of(text) == MT_URI_REMOTE) {
        mt_warn(document->context, MT_W_MISSING_TEXTURE, mt_gltf_place(document),
                "the texture '%s' is not a file, and is not fetched", text);
        return mt_allocated(texture->path = strdup(text));
    }
    char *decoded = NULL;
    const mt_status status = mt_gltf_uri_path(uri, &decoded);
    char *path = status == MT_OK ? strdup(decoded) : NULL;
    mt_release(decoded);
    MT_TRY(status);
    MT_TRY(mt_allocated(texture->path = path));
    mt_path_use_slashes(path);
    return mt_texture_locate(texture, mt_gltf_place(document), document->options,
                             document->context);
}

static mt_status read_image(mt_gltf_document *document, uint32_t index, mt_texture *texture) {
    if (texture->path) {
        return MT_OK;
    }
    const mt_gltf_value image = mt_gltf_entry(document, "images", index);
    const mt_gltf_value uri = mt_gltf_get(image, "uri");
    const bool embedded = mt_uri_kind_of(mt_gltf_text(uri, "data:")) == MT_URI_DATA;
    MT_TRY(document->status);
    return embedded ? read_embedded(image, index, texture) : read_linked(uri, texture);
}

/* A texture may name its image only in an extension. */
static uint32_t image_of(mt_gltf_value texture) {
    static const char *const extensions[] = {"EXT_texture_webp", "EXT_texture_avif",
                                             "KHR_texture_basisu", "MSFT_texture_dds"};
    uint32_t image = mt_gltf_index(mt_gltf_get(texture, "source"), "images");
    for (size_t i = 0; image == MT_NONE && i < MT_LENGTH(extensions); i++) {
        image = mt_gltf_index(mt_gltf_get(mt_gltf_extension(texture, extensions[i]), "source"),
                              "images");
    }
    return image;
}

static void read_mapping(mt_gltf_value info, mt_texture_slot *slot) {
    const mt_gltf_value transform = mt_gltf_extension(info, "KHR_texture_transform");
    const uint64_t set = mt_gltf_integer(mt_gltf_get(info, "texCoord"), UINT16_MAX, 0);
    slot->uv_set = (uint32_t)mt_gltf_integer(mt_gltf_get(transform, "texCoord"), UINT16_MAX, set);
    slot->transform =
        (mt_uv_transform){.scale = {1, 1}, .rotation = mt_gltf_number_at(transform, "rotation", 0)};
    mt_gltf_numbers(mt_gltf_get(transform, "offset"), slot->transform.offset, 2);
    mt_gltf_numbers(mt_gltf_get(transform, "scale"), slot->transform.scale, 2);
}

static mt_sampler read_sampler(mt_gltf_value sampler) {
    double numbers[MT_GL_SAMPLER_SIZE];
    for (size_t i = 0; i < MT_GL_SAMPLER_SIZE; i++) {
        numbers[i] = mt_gltf_number_at(sampler, mt_gl_sampler_member(i), 0);
    }
    return mt_sampler_from_gl(numbers);
}

mt_status mt_gltf_read_slot(mt_carried_materials *carried, mt_gltf_value info,
                            mt_texture_slot *slot) {
    mt_gltf_document *document = info.document;
    const mt_gltf_value texture = mt_gltf_follow(mt_gltf_require(info, "index"), "textures");
    const uint32_t image = image_of(texture);
    MT_TRY(document->status);
    if (image == MT_NONE) {
        return texture.json ? mt_gltf_omit(&document->ignored, "textures with no image") : MT_OK;
    }
    MT_TRY(read_image(document, image, &carried->images[image]));
    slot->texture = &carried->images[image];
    read_mapping(info, slot);
    slot->sampler = read_sampler(mt_gltf_follow(mt_gltf_get(texture, "sampler"), "samplers"));
    return mt_gltf_spend(info, strlen(slot->texture->path));
}

/* Only glTF output needs these images, so it is that writer that tells of any that are unusable. */
static mt_status read_other_images(mt_gltf_document *document, mt_carried_materials *carried) {
    const mt_context *context = document->context;
    const mt_context quiet = mt_silenced(context);
    document->context = &quiet;
    mt_status status = MT_OK;
    for (uint32_t i = 0; status != MT_OUT_OF_MEMORY && i < mt_count(carried->images); i++) {
        status = read_image(document, i, &carried->images[i]);
        document->status = MT_OK;
    }
    document->context = context;
    return status == MT_OUT_OF_MEMORY ? status : MT_OK;
}

/* An image's URI can hold its whole file, which is kept elsewhere. */
static json_t *images_without_data(const mt_json_node *images) {
    static const char *const kept[] = {"name", "extras", "extensions"};
    json_t *list = json_array();
    for (size_t i = 0; i < mt_json_element_count(images); i++) {
        json_t *image = json_object();
        for (size_t k = 0; k < MT_LENGTH(kept); k++) {
            const mt_json_node *member = mt_json_member(mt_json_element(images, i), kept[k]);
            if (member) {
                mt_json_set(&image, kept[k], mt_json_value_of(member));
            }
        }
        mt_json_append(&list, image);
    }
    return list;
}

mt_status mt_gltf_carry_materials(mt_gltf_reader *reader, mt_carried_materials *carried) {
    static const char *const lists[] = {"materials", "textures", "samplers", "extensionsRequired"};
    const mt_json_node *root = reader->document.json.root;
    MT_TRY(reader->document.status);
    MT_TRY(read_other_images(&reader->document, carried));
    for (size_t i = 0; i < mt_count(carried->images); i++) {
        MT_TRY(mt_model_note_source_file(reader->model, carried->images[i].found_at));
    }
    carried->lists =
        json_pack("{so}", "images", images_without_data(mt_json_member(root, "images")));
    for (size_t i = 0; i < MT_LENGTH(lists); i++) {
        const mt_json_node *list = mt_json_member(root, lists[i]);
        if (list) {
            mt_json_set(&carried->lists, lists[i], mt_json_value_of(list));
        }
    }
    return mt_allocated(carried->lists);
}
