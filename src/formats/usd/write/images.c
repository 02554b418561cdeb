#include "formats/usd/write/images.h"

#include "base/io/path.h"
#include "base/text/text.h"
#include "formats/usd/layer/tokens.h"
#include "material/material.h"
#include "material/pixels.h"

/* Quick Look takes PNG and JPEG, so any other image becomes a PNG. `*extension` stays NULL if it
 * cannot. */
static mt_status read_image(usd_writer *writer, const mt_texture *texture, uint8_t **bytes,
                            const char **extension) {
    mt_image_file file;
    MT_TRY(mt_texture_read(texture, writer->context, &file));
    const char *kind = file.data ? mt_image_extension(file.data, file.size) : NULL;
    const bool is_taken = kind && (strcmp(kind, "png") == 0 || strcmp(kind, "jpg") == 0);
    const mt_channel_packing as_png = {
        {texture, texture, texture, texture},
        {MT_CHANNEL_RED, MT_CHANNEL_GREEN, MT_CHANNEL_BLUE, MT_CHANNEL_ALPHA}};
    const mt_status status =
        is_taken ? mt_append(*bytes, (const uint8_t *)file.data, file.size)
                 : mt_pack_channels(&as_png, writer->context, bytes, &(unsigned){0});
    mt_release(file.read);
    *extension = mt_count(*bytes) == 0 ? NULL : is_taken ? kind : "png";
    return status;
}

static mt_status add_to_package(usd_writer *writer, const mt_texture *texture, const char **path) {
    const char *extension, *stem;
    MT_TRY(mt_push(writer->images, (usd_member){0}));
    usd_member *image = &mt_last(writer->images);
    MT_TRY(read_image(writer, texture, &image->bytes, &extension));
    if (!extension) {
        mt_release(image->bytes);
        (void)mt_pop(writer->images);
        return mt_usd_lose(writer, "the %s texture %s",
                           mt_texture_is_missing(texture) ? "missing" : "undecodable",
                           mt_path_base_name(texture->path));
    }
    char *wanted = mt_path_stem(texture->path);
    MT_TRY(mt_allocated(wanted));
    const mt_status status = mt_usd_identifier(writer, USD_IMAGE_SCOPE, wanted, "image", &stem);
    free(wanted);
    MT_TRY(status);
    *path = image->name = mt_text_format("textures/%s.%s", stem, extension);
    return mt_allocated(image->name);
}

static bool fits_asset_path(const char *path) {
    bool fits = mt_text_is_utf8(path) && !strstr(path, "@@@") && path[0] != '@';
    for (; *path; path++) {
        fits &= (unsigned char)*path >= ' ' && *path != 0x7F && !(*path == '@' && !path[1]);
    }
    return fits;
}

mt_status mt_usd_image_path(usd_writer *writer, const mt_texture *texture, const char **path) {
    if (writer->options->format != MT_FORMAT_USDZ) {
        MT_TRY(mt_texture_export_path(&writer->exporter, texture, path));
        *path = fits_asset_path(*path) ? *path : NULL;
        return *path ? MT_OK
                     : mt_usd_lose(writer, "the texture %s, whose name cannot be an asset path",
                                   texture->path);
    }
    uint32_t index;
    MT_TRY(mt_number_image(&writer->image_keys, texture, &index));
    if (index == mt_count(writer->image_paths)) {
        MT_TRY(mt_push(writer->image_paths, NULL));
        MT_TRY(add_to_package(writer, texture, &writer->image_paths[index]));
    }
    *path = writer->image_paths[index];
    return MT_OK;
}

mt_status mt_usd_list_asset_paths(const uint8_t *file, size_t size, mt_names *paths) {
    usd_store silent = {0};
    usd_lexer lexer = {&silent, .at = (const char *)file, .end = (const char *)file + size};
    while (mt_usd_advance(&lexer) == MT_OK && lexer.kind != USD_END) {
        if (lexer.kind == USD_ASSET) {
            MT_TRY(mt_names_intern(paths, lexer.text, strnlen(lexer.text, lexer.length),
                                   &(uint32_t){0}));
        }
    }
    return MT_OK;
}

void mt_usd_images_free(usd_writer *writer) {
    for (size_t i = 0; i < mt_count(writer->images); i++) {
        free(writer->images[i].name);
        mt_release(writer->images[i].bytes);
    }
    mt_release(writer->images);
    mt_release(writer->image_paths);
    mt_names_free(&writer->image_keys);
    mt_texture_export_free(&writer->exporter);
}
