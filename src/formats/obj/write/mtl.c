/* Writing a material library, under a name that spares the model's sources. */
#include "base/io/path.h"
#include "base/io/records.h"
#include "base/os.h"
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/obj/write/write.h"
#include "material/carried.h"
#include "material/material.h"
#include "mesh/source_files.h"
#include "mesh/texture_export.h"

static size_t count_defined(const mt_model *model) {
    size_t count = 0;
    for (size_t i = 0; i < mt_count(model->materials); i++) {
        count += model->materials[i].defined;
    }
    return count;
}

/* A library on its way out. */
typedef struct library {
    const mt_model *model;
    char *const *names;
    const mt_write_options *options;
    const mt_context *context;
    bool in_place; /* the OBJ replaces the model's own file */
    char *text;    /* an array */
} library;

/* Formats the model's defined materials, or else their namesakes in `other`. */
static mt_status format_library(const library *self, const mt_model *other,
                                mt_texture_export exporter, char **text) {
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < mt_count(self->model->materials); i++) {
        const char *name = self->names[i];
        const mt_material *material =
            other ? mt_model_material(other,
                                      mt_names_find(&other->material_names, name, strlen(name)))
                  : &self->model->materials[i];
        if (material && material->defined) {
            status = mt_mtl_append_material(text, material, name, &exporter);
        }
    }
    mt_texture_export_free(&exporter);
    return status;
}

/* Whether the file at `path` says what the library would, and no more, in whatever layout. */
static mt_status holds_the_same(const library *self, const char *path, bool *same) {
    mt_model *other;
    MT_TRY(mt_model_create(path, &other));
    char *text = NULL;
    mt_status status = mt_mtl_read(&(mt_input){.path = path}, &(mt_read_options){0}, NULL, other);
    if (status == MT_OK) {
        const mt_texture_export as_read = {
            .model = other, .output_path = path, .mode = MT_TEXTURES_KEEP};
        status = format_library(self, other, as_read, &text);
    }
    *same = status == MT_OK && text && self->text &&
            count_defined(other) == count_defined(self->model) &&
            mt_count(text) == mt_count(self->text) && memcmp(text, self->text, mt_count(text)) == 0;
    mt_release(text);
    mt_model_free(other);
    return status == MT_OUT_OF_MEMORY ? status : MT_OK;
}

static mt_status list_texture_paths(const uint8_t *file, size_t size, mt_names *paths) {
    mt_model *model;
    MT_TRY(mt_model_create(NULL, &model));
    mt_status status =
        mt_mtl_read(&(mt_input){.data = file, .size = size}, &(mt_read_options){0}, NULL, model);
    for (size_t i = 0; i < mt_count(model->materials); i++) {
        const mt_material *material = &model->materials[i];
        for (size_t t = 0; status == MT_OK && t < material->texture_count; t++) {
            const char *path = material->textures[t].path;
            uint32_t index;
            status = mt_names_intern(paths, path, strlen(path), &index);
        }
    }
    mt_model_free(model);
    return status;
}

/* These go in statements that only we read. */
static void note_unportable_mappings(const mt_material *material, const char *path,
                                     const mt_context *context) {
    const uint32_t main_set = mt_material_main_uv_set(material);
    bool rotated = false, other_set = false;
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        const mt_texture_slot *slot = &material->pbr->slots[i];
        rotated |= slot->texture && slot->transform.rotation != 0;
        other_set |= slot->texture && slot->uv_set != main_set;
    }
    if (rotated) {
        mt_note(context, MT_W_LOST_IN_OUTPUT, mt_in_file(path),
                "MTL cannot rotate a texture, so other programs will draw those of '%s' unrotated",
                material->name);
    }
    if (other_set) {
        mt_note(context, MT_W_LOST_IN_OUTPUT, mt_in_file(path),
                "OBJ holds one UV set, and the textures of '%s' use several", material->name);
    }
}

static int stem_length(const char *path) {
    const char *extension = mt_path_extension(path);
    return (int)(extension - path) - (*extension != '\0');
}

/* Beside a source OBJ, even a library that it does not name is someone's source. */
static bool must_be_spared(const library *self, const char *path) {
    if (mt_transaction_is_in_memory(self->options->transaction)) {
        return false;
    }
    return self->in_place ? mt_os_file_info(path).kind == MT_REGULAR_FILE
                          : mt_is_source_file(self->model, path);
}

/* Writes the library at `wanted`, or under a numbered name if that is a source that holds something
 * else. A source that holds the same is left as it is, comments and all. `*path` is malloc'd. */
static mt_status write_library(library *self, const char *wanted, char **path) {
    const mt_texture_export exporter = {.model = self->model,
                                        .output_path = wanted,
                                        .mode = self->options->textures,
                                        .transaction = self->options->transaction,
                                        .context = self->context,
                                        .list_previous = list_texture_paths};
    const mt_material *materials = self->model->materials;
    MT_TRY(mt_warn_of_carried_losses(materials, mt_count(materials), wanted, self->context));
    for (size_t i = 0; i < mt_count(materials); i++) {
        note_unportable_mappings(&materials[i], wanted, self->context);
    }
    MT_TRY(format_library(self, NULL, exporter, &self->text));
    MT_TRY(mt_text_copy(wanted, path));
    bool same = false;
    for (unsigned number = 2; must_be_spared(self, *path); number++) {
        MT_TRY(holds_the_same(self, *path, &same));
        if (same) {
            break;
        }
        free(*path);
        *path = mt_text_format("%.*s-%u.mtl", stem_length(wanted), wanted, number);
        MT_TRY(mt_allocated(*path));
    }
    if (strcmp(*path, wanted) != 0) {
        mt_warn(self->context, MT_W_RENAMED, mt_in_file(wanted),
                "this source holds something else and is left alone; the materials go in '%s'",
                *path);
    }
    return same ? MT_OK
                : mt_transaction_write_shared(self->options->transaction, *path, self->text,
                                              mt_count(self->text), self->context);
}

/* Takes over `path`, which is NULL if there was no memory for it. */
static mt_status append_mtllib(char **text, char *path) {
    mt_status status = path ? mt_append_text(text, "mtllib") : MT_OUT_OF_MEMORY;
    if (status == MT_OK) {
        status = mt_obj_append_field(text, path);
    }
    free(path);
    return status == MT_OK ? mt_append_text(text, "\n") : status;
}

/* A pipe or device has no folder to put a library in, but can name the ones that were read. */
static mt_status name_source_libraries(const library *self, const char *path, char **text) {
    char *const *sources = self->model->libraries;
    if (mt_count(sources) == 0) {
        mt_warn(self->context, MT_W_LOST_IN_OUTPUT, mt_in_file(path),
                "materials keep only their names, because the output is not in a folder");
    }
    for (size_t i = 0; i < mt_count(sources); i++) {
        MT_TRY(append_mtllib(text, mt_path_relative(NULL, sources[i])));
    }
    return MT_OK;
}

/* The OBJ's own path, with the extension changed and a base name that `mtllib` can spell. */
static char *companion_path(const char *path) {
    const bool would_collide = strcasecmp(mt_path_extension(path), "mtl") == 0;
    char *companion =
        mt_text_format("%.*s.mtl", would_collide ? (int)strlen(path) : stem_length(path), path);
    if (companion) {
        char *name = companion + (mt_path_base_name(path) - path);
        for (char *c = strpbrk(name, "\\\""); c; c = strpbrk(c, "\\\"")) {
            *c = '_';
        }
        mt_obj_mend_text(name);
    }
    return companion;
}

/* Keeps the link to each library that was missing, unless it would now lead to the one `written`.
 */
static mt_status name_missing_libraries(const mt_model *model, const char *written, char **text) {
    for (size_t i = 0; i < mt_count(model->missing_libraries.list); i++) {
        char *name = strdup(model->missing_libraries.list[i]);
        MT_TRY(mt_allocated(name));
        mt_path_use_slashes(name);
        if (written && strcasecmp(mt_path_base_name(name), mt_path_base_name(written)) == 0) {
            free(name);
        } else {
            MT_TRY(append_mtllib(text, name));
        }
    }
    return MT_OK;
}

static mt_status write_companion(library *self, const char *path, char **written, char **text) {
    char *wanted = companion_path(path);
    MT_TRY(mt_allocated(wanted));
    const mt_status status = write_library(self, wanted, written);
    free(wanted);
    return status == MT_OK ? append_mtllib(text, strdup(mt_path_base_name(*written))) : status;
}

mt_status mt_obj_write_library(const mt_model *model, char *const *material_names, const char *path,
                               const mt_write_options *options, const mt_context *context,
                               char **text) {
    library self = {model, material_names, options, context, mt_is_model_file(model, path), NULL};
    char *written = NULL;
    mt_status status = MT_OK;
    if (count_defined(model) > 0) {
        status = mt_is_direct_output(path) ? name_source_libraries(&self, path, text)
                                           : write_companion(&self, path, &written, text);
    }
    if (status == MT_OK) {
        status = name_missing_libraries(model, written, text);
    }
    free(written);
    mt_release(self.text);
    return status;
}

mt_status mt_mtl_write(const mt_model *model, const char *path, const mt_write_options *options,
                       const mt_context *context) {
    if (count_defined(model) == 0) {
        return mt_fail(context, MT_E_CANNOT_REPRESENT, mt_in_file(model->path),
                       "the model defines no material to write");
    }
    mt_obj_spellings names = {0};
    mt_status status = mt_obj_spell_names(model, MT_OBJ_MATERIAL_NAME, path, context, &names);
    library self = {model, names.list, options, context, false, NULL};
    char *written = NULL;
    if (status == MT_OK) {
        status = write_library(&self, path, &written);
    }
    free(written);
    mt_release(self.text);
    mt_names_free(&names.changed);
    return status;
}
