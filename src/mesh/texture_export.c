/* Deciding what path a written file gives each texture, and writing the images that it needs. */
#include "mesh/texture_export.h"

#include "base/array.h"
#include "base/io/path.h"
#include "base/io/sink.h"
#include "base/io/stream.h"
#include "base/text/text.h"
#include "mesh/source_files.h"

#include <strings.h>
#include <sys/stat.h>
#include <zlib.h>

typedef struct image_file {
    const void *data;
    size_t size;
} image_file;

/* Writing through a link would change a file elsewhere. */
static bool must_be_spared(const mt_model *model, const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 &&
           (!S_ISREG(status.st_mode) || mt_is_source_file(model, path));
}

static mt_status holds_image(const char *path, image_file image, bool *holds) {
    *holds = false;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (uint64_t)status.st_size != image.size) {
        return MT_OK;
    }
    uint8_t *bytes = NULL;
    const mt_status read = mt_file_read(path, NULL, &bytes);
    *holds = read == MT_OK && mt_count(bytes) == image.size &&
             memcmp(bytes, image.data, image.size) == 0;
    mt_release(bytes);
    return read == MT_OUT_OF_MEMORY ? read : MT_OK;
}

/* It is no error if the transaction has other bytes for this path. */
static mt_status write_unless_taken(const mt_texture_export *exporter, const char *path,
                                    image_file image, bool *written) {
    mt_held_reports held;
    mt_held_reports_init(&held, exporter->context);
    const mt_status status = mt_transaction_write_shared(exporter->transaction, path, image.data,
                                                         image.size, &held.context);
    const bool taken = status == MT_BAD_REQUEST;
    *written = status == MT_OK;
    MT_TRY(mt_held_reports_flush(&held, taken ? NULL : exporter->context));
    return taken ? MT_OK : status;
}

/* `name` is NULL if there was no memory for it. */
static mt_status claim_name(const mt_texture_export *exporter, const char *name, image_file image,
                            bool *claimed) {
    char *path = name ? mt_path_beside(exporter->output_path, name) : NULL;
    MT_TRY(mt_allocated(path));
    const mt_status status = must_be_spared(exporter->model, path)
                                 ? holds_image(path, image, claimed)
                                 : write_unless_taken(exporter, path, image, claimed);
    free(path);
    return status;
}

bool mt_is_spelling_of(const char *extension, const char *usual) {
    return strcasecmp(extension, usual) == 0 ||
           (strcasecmp(extension, "jpeg") == 0 && strcmp(usual, "jpg") == 0) ||
           (strcasecmp(extension, "tiff") == 0 && strcmp(usual, "tif") == 0);
}

/* The name always ends in an image's extension, so a model cannot plant any other kind of file. */
static mt_status write_image(const mt_texture_export *exporter, const char *safe_name,
                             image_file image, const char *extension, char **name) {
    size_t stem = strlen(safe_name);
    if (mt_is_spelling_of(mt_path_extension(safe_name), extension)) {
        extension = mt_path_extension(safe_name);
        stem -= strlen(extension) + 1;
    }
    bool claimed = false;
    *name = mt_text_format("%.*s.%s", (int)stem, safe_name, extension);
    MT_TRY(claim_name(exporter, *name, image, &claimed));
    if (claimed) {
        return MT_OK;
    }
    for (unsigned long tag = crc32_z(0, image.data, image.size); !claimed; tag++) {
        free(*name);
        *name = mt_text_format("%.*s-%08lx.%s", (int)stem, safe_name, tag, extension);
        MT_TRY(claim_name(exporter, *name, image, &claimed));
    }
    mt_warn(exporter->context, MT_W_RENAMED, mt_in_file(exporter->output_path),
            "the image '%s' is written as '%s', because another file has its name", safe_name,
            *name);
    return MT_OK;
}

/* Leaves `*path` NULL if the bytes are no image. */
static mt_status export_bytes(const mt_texture_export *exporter, const char *name, image_file image,
                              char **path) {
    const char *extension = mt_image_extension(image.data, image.size);
    if (!extension) {
        mt_warn(exporter->context, MT_W_BAD_TEXTURE, mt_in_file(exporter->output_path),
                "the texture '%s' is not an image of a known format, and is not copied", name);
        return MT_OK;
    }
    const char *base_name = mt_path_base_name(name);
    char *safe_name = mt_path_safe_name(*base_name ? base_name : "image");
    MT_TRY(mt_allocated(safe_name));
    const mt_status status = write_image(exporter, safe_name, image, extension, path);
    free(safe_name);
    return status;
}

/* Embedded images have names like "image0.png", which would clash when models share a folder, so
 * the model's own name goes in front. Returns a malloc'd string, or NULL. */
static char *name_embedded(const mt_model *model, const mt_texture *texture) {
    const char *name = mt_path_base_name(texture->path);
    const char *file = model->path ? mt_path_base_name(model->path) : "";
    const char *dot = strrchr(file, '.');
    const size_t stem = dot ? (size_t)(dot - file) : 0;
    const bool has_stem = stem == 0 || (strncmp(name, file, stem) == 0 && name[stem] == '-');
    return has_stem ? strdup(name) : mt_text_format("%.*s-%s", (int)stem, file, name);
}

static mt_status export_image(const mt_texture_export *exporter, const mt_texture *texture,
                              char **path) {
    if (texture->data) {
        char *name = name_embedded(exporter->model, texture);
        MT_TRY(mt_allocated(name));
        const mt_status status =
            export_bytes(exporter, name, (image_file){texture->data, texture->size}, path);
        free(name);
        return status;
    }
    uint8_t *bytes = NULL;
    mt_status status = mt_file_read(texture->found_at, exporter->context, &bytes);
    if (status == MT_OK) {
        status =
            export_bytes(exporter, texture->found_at, (image_file){bytes, mt_count(bytes)}, path);
    }
    mt_release(bytes);
    return status;
}

static mt_status choose_path(const mt_texture_export *exporter, const mt_texture *texture,
                             char **path) {
    const bool direct = mt_is_direct_output(exporter->output_path);
    if (texture->data || exporter->mode == MT_TEXTURES_COPY) {
        if (direct) {
            mt_warn(exporter->context, MT_W_LOST_IN_OUTPUT, mt_in_file(exporter->output_path),
                    "the image '%s' is not written, because the output is not in a folder",
                    texture->path);
        } else {
            MT_TRY(export_image(exporter, texture, path));
        }
    }
    if (!*path) {
        /* What goes to a pipe is taken to end up in the working folder. */
        *path = texture->data
                    ? mt_path_safe_name(texture->path)
                    : mt_path_relative(direct ? "-" : exporter->output_path, texture->found_at);
    }
    return mt_allocated(*path);
}

mt_status mt_texture_export_path(mt_texture_export *exporter, const mt_texture *texture,
                                 const char **path) {
    *path = texture->path;
    if (!texture->data && (!texture->found_at || exporter->mode == MT_TEXTURES_KEEP)) {
        return MT_OK;
    }
    char *key = texture->data ? mt_text_format("embedded %p", texture->data)
                              : mt_text_format("file %s", texture->found_at);
    MT_TRY(mt_allocated(key));
    uint32_t source;
    const mt_status status = mt_names_intern(&exporter->sources, key, strlen(key), &source);
    free(key);
    MT_TRY(status);
    if (source >= mt_count(exporter->paths)) {
        MT_TRY(mt_resize_zeroed(exporter->paths, (size_t)source + 1));
        MT_TRY(choose_path(exporter, texture, &exporter->paths[source]));
    }
    *path = exporter->paths[source];
    return MT_OK;
}

void mt_texture_export_free(mt_texture_export *exporter) {
    mt_names_free(&exporter->sources);
    mt_release_strings(exporter->paths);
    exporter->paths = NULL;
}
