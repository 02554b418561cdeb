/* Deciding what path a written file gives each texture, and writing the images that it needs. */
#include "mesh/texture_export.h"

#include "base/array.h"
#include "base/io/files.h"
#include "base/io/path.h"
#include "base/io/sink.h"
#include "base/io/stream.h"
#include "base/os.h"
#include "base/text/text.h"
#include "material/material.h"
#include "material/pixels.h"
#include "mesh/source_files.h"

#include <zlib.h>

enum { TAG_DIGITS = 8 };

/* An image that is looking for a name. */
typedef struct placement {
    mt_texture_export *exporter;
    mt_image_file image;
    const char *stem, *extension;
    int stem_length;
    char *name; /* malloc'd, once it has one */
} placement;

static mt_status read_previous(mt_texture_export *exporter) {
    const bool done = exporter->has_read_previous;
    exporter->has_read_previous = true;
    if (done || !exporter->list_previous || mt_transaction_is_in_memory(exporter->transaction) ||
        mt_os_file_info(exporter->output_path).kind != MT_REGULAR_FILE) {
        return MT_OK;
    }
    uint8_t *file = NULL;
    mt_status result = mt_file_read(exporter->output_path, NULL, &file);
    if (result == MT_OK) {
        result = exporter->list_previous(file, mt_count(file), &exporter->previous);
    }
    mt_release(file);
    return result == MT_OUT_OF_MEMORY ? result : MT_OK;
}

/* Writing through a link would change a file elsewhere. */
static bool may_replace(const mt_texture_export *exporter, const char *name, const char *path) {
    return mt_names_find(&exporter->previous, name, strlen(name)) != MT_NONE &&
           mt_os_link_info(path).kind == MT_REGULAR_FILE &&
           !mt_is_source_file(exporter->model, path) &&
           !mt_files_has(mt_files_of(exporter->context), path);
}

/* It is no error if the transaction has other bytes for this path. */
static mt_status replace(const mt_texture_export *exporter, const char *path, mt_image_file image,
                         bool *written) {
    mt_held_reports held;
    mt_held_reports_init(&held, exporter->context);
    const mt_status status = mt_transaction_write_shared(exporter->transaction, path, image.data,
                                                         image.size, &held.context);
    const bool taken = status == MT_BAD_REQUEST;
    *written = status == MT_OK;
    MT_TRY(mt_held_reports_flush(&held, taken ? NULL : exporter->context));
    return taken ? MT_OK : status;
}

static mt_status claim(const placement *self, const char *name, const char *path, bool *claimed) {
    mt_texture_export *exporter = self->exporter;
    MT_TRY(mt_transaction_write_if_absent(exporter->transaction, path, self->image.data,
                                          self->image.size, exporter->context, claimed));
    if (*claimed) {
        return MT_OK;
    }
    MT_TRY(read_previous(exporter));
    return may_replace(exporter, name, path) ? replace(exporter, path, self->image, claimed)
                                             : MT_OK;
}

/* Takes over `name`, which is NULL if there was no memory for it. */
static mt_status try_name(placement *self, char *name) {
    char *path = name ? mt_path_beside(self->exporter->output_path, name) : NULL;
    bool claimed = false;
    const mt_status status = path ? claim(self, name, path, &claimed) : MT_OUT_OF_MEMORY;
    free(path);
    if (status == MT_OK && claimed) {
        self->name = name;
    } else {
        free(name);
    }
    return status;
}

static bool is_tagged_form(const placement *self, const char *name) {
    if (strncmp(name, self->stem, (size_t)self->stem_length) != 0) {
        return false;
    }
    const char *tag = name + self->stem_length;
    return tag[0] == '-' && strspn(tag + 1, "0123456789abcdef") == TAG_DIGITS &&
           tag[1 + TAG_DIGITS] == '.' && strcmp(tag + 2 + TAG_DIGITS, self->extension) == 0;
}

static char *tagged_name(const placement *self, uint32_t tag) {
    return mt_text_format("%.*s-%0*x.%s", self->stem_length, self->stem, TAG_DIGITS, tag,
                          self->extension);
}

/* A tag is the image's checksum. A changed image takes over its old name, to leave no stale copy.
 */
static mt_status try_tagged_names(placement *self) {
    const mt_names *previous = &self->exporter->previous;
    const uint32_t checksum = (uint32_t)crc32_z(0, self->image.data, self->image.size);
    char *own = tagged_name(self, checksum);
    MT_TRY(mt_allocated(own));
    const bool unchanged = mt_names_find(previous, own, strlen(own)) != MT_NONE;
    free(own);
    for (size_t i = 0; !unchanged && !self->name && i < mt_count(previous->list); i++) {
        if (is_tagged_form(self, previous->list[i])) {
            MT_TRY(try_name(self, strdup(previous->list[i])));
        }
    }
    for (uint32_t tag = checksum; !self->name; tag++) {
        MT_TRY(try_name(self, tagged_name(self, tag)));
    }
    return MT_OK;
}

/* The name always ends in an image's extension, so a model cannot plant any other kind of file. */
static mt_status write_image(mt_texture_export *exporter, const char *safe_name,
                             mt_image_file image, const char *extension, char **name) {
    placement self = {exporter, image, safe_name, extension, (int)strlen(safe_name), NULL};
    if (mt_is_spelling_of(mt_path_extension(safe_name), extension)) {
        self.extension = mt_path_extension(safe_name);
        self.stem_length -= (int)strlen(self.extension) + 1;
    }
    MT_TRY(try_name(&self, mt_text_format("%.*s.%s", self.stem_length, safe_name, self.extension)));
    if (!self.name) {
        MT_TRY(try_tagged_names(&self));
        mt_note(exporter->context, MT_W_RENAMED, mt_in_file(exporter->output_path),
                "the image '%s' is written as '%s', because another file has its name", safe_name,
                self.name);
    }
    *name = self.name;
    return MT_OK;
}

/* Leaves `*path` NULL if the bytes are no image. */
static mt_status export_bytes(mt_texture_export *exporter, const char *name, mt_image_file image,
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

static mt_status export_image(mt_texture_export *exporter, const mt_texture *texture, char **path) {
    /* One that has both was made from that file, and models that share the file share it too. */
    char *name = !texture->found_at ? name_embedded(exporter->model, texture)
                                    : strdup(texture->data ? texture->path : texture->found_at);
    MT_TRY(mt_allocated(name));
    mt_image_file file;
    mt_status status = mt_texture_read(texture, exporter->context, &file);
    if (status == MT_OK) {
        status = export_bytes(exporter, name, file, path);
    }
    mt_release(file.read);
    free(name);
    return status;
}

static mt_status choose_path(mt_texture_export *exporter, const mt_texture *texture, char **path) {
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
    uint32_t source;
    MT_TRY(mt_number_image(&exporter->sources, texture, &source));
    if (source >= mt_count(exporter->paths)) {
        MT_TRY(mt_resize_zeroed(exporter->paths, (size_t)source + 1));
        MT_TRY(choose_path(exporter, texture, &exporter->paths[source]));
    }
    *path = exporter->paths[source];
    return MT_OK;
}

void mt_texture_export_free(mt_texture_export *exporter) {
    mt_names_free(&exporter->sources);
    mt_names_free(&exporter->previous);
    mt_release_strings(exporter->paths);
    exporter->paths = NULL;
}
