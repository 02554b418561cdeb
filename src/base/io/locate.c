#include "base/io/locate.h"

#include "base/array.h"
#include "base/io/files.h"
#include "base/io/path.h"
#include "base/os.h"
#include "base/text/text.h"

#include <stdio.h>

typedef struct search {
    const char *name; /* as the model gives it, for messages */
    mt_place where;
    const mt_read_options *options;
    const mt_context *context;
} search;

/* A place to look: a folder that the user chose, and then a name that the model chose. */
typedef struct candidate {
    char *folder; /* "", or it ends in a slash */
    char *path;   /* the two together */
} candidate;

static mt_status refuse(const search *self) {
    return mt_fail(self->context, MT_E_BAD_REFERENCE, self->where,
                   "'%s' is outside '%s', the folder that the model is confined to", self->name,
                   self->options->confine);
}

/* Comes before every look at the disk, so that no outcome depends on what exists outside. A guess
 * that would lead outside is passed over, but a link that leads there is an error. */
static mt_status may_look(const search *self, candidate at, bool *allowed) {
    mt_confinement verdict = MT_PATH_INSIDE;
    if (self->options->confine) {
        MT_TRY(mt_path_confinement(self->options->confine, at.folder, at.path + strlen(at.folder),
                                   &verdict));
    }
    *allowed = verdict == MT_PATH_INSIDE;
    return verdict == MT_PATH_LINKS_OUTSIDE ? refuse(self) : MT_OK;
}

/* `name` is the last part of the candidate's path. */
static mt_status respell_name(const search *self, candidate at, char *name, bool *exists) {
    MT_TRY(may_look(self, at, exists));
    if (!*exists || mt_os_file_info(at.path).kind != MT_NO_FILE) {
        return MT_OK;
    }
    char folder[MT_PATH_BYTES + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - at.path), at.path);
    return mt_files_match_case(mt_files_of(self->context), folder, name, exists);
}

/* Gives each part of the path the letter case that it has on the disk. */
static mt_status respell_path(const search *self, candidate at, bool *exists) {
    *exists = mt_files_on_disk(mt_files_of(self->context));
    for (char *name = at.path + strlen(at.folder); *name && *exists;) {
        char *end = name + strcspn(name, "/");
        const char separator = *end;
        *end = '\0';
        const mt_status status = name < end ? respell_name(self, at, name, exists) : MT_OK;
        *end = separator;
        MT_TRY(status);
        name = end + (separator == '/');
    }
    return MT_OK;
}

static mt_status try_candidate(const search *self, candidate at, bool any_case, bool *exists) {
    *exists = strlen(at.path) < MT_PATH_BYTES;
    if (*exists && any_case) {
        MT_TRY(respell_path(self, at, exists));
    }
    if (*exists) {
        MT_TRY(may_look(self, at, exists));
    }
    return *exists ? mt_files_exists(mt_files_of(self->context), at.path, exists) : MT_OK;
}

static mt_status search_folders(const search *self, const char *name, bool any_case, char **found) {
    const bool is_absolute = mt_os_root_length(name) > 0;
    const size_t more_folders = is_absolute ? 0 : self->options->search_path_count;
    for (size_t i = 0; i <= more_folders && !*found; i++) {
        candidate at;
        at.folder = i == 0 ? mt_path_beside(is_absolute ? NULL : self->where.file, "")
                           : mt_text_format("%s/", self->options->search_paths[i - 1]);
        at.path = at.folder ? mt_text_format("%s%s", at.folder, name) : NULL;
        bool exists = false;
        const mt_status status =
            at.path ? try_candidate(self, at, any_case, &exists) : MT_OUT_OF_MEMORY;
        free(at.folder);
        if (status == MT_OK && exists) {
            *found = at.path;
        } else {
            free(at.path);
        }
        MT_TRY(status);
    }
    return MT_OK;
}

static mt_status search_in_any_case(const search *self, const char *name, char **found) {
    MT_TRY(search_folders(self, name, false, found));
    return search_folders(self, name, true, found);
}

static mt_status require_inside(const search *self) {
    char *folder = mt_path_beside(self->where.file, "");
    MT_TRY(mt_allocated(folder));
    mt_confinement verdict;
    const mt_status status =
        mt_path_confinement(self->options->confine, folder, self->name, &verdict);
    free(folder);
    return status == MT_OK && verdict != MT_PATH_INSIDE ? refuse(self) : status;
}

static mt_status locate(const search *self, char **found) {
    if (self->options->confine) {
        MT_TRY(require_inside(self));
    }
    MT_TRY(search_in_any_case(self, self->name, found));
    const char *base_name = mt_path_base_name(self->name);
    if (!*found && base_name != self->name) {
        MT_TRY(search_in_any_case(self, base_name, found));
        if (*found) {
            mt_warn(self->context, MT_W_GUESSED_PATH, self->where, "'%s' is not there; using '%s'",
                    self->name, *found);
        }
    }
    return *found ? mt_files_record(mt_files_of(self->context), *found, self->where.file) : MT_OK;
}

mt_status mt_locate(const char *name, mt_place where, const mt_read_options *options,
                    const mt_context *context, char **found) {
    *found = NULL;
    char *slashed = strdup(name);
    MT_TRY(mt_allocated(slashed));
    mt_path_use_slashes(slashed);
    const char *plain = slashed;
    while (strncmp(plain, "./", 2) == 0) {
        plain += 1 + strspn(plain + 1, "/");
    }
    const search self = {plain, where, options ? options : &(mt_read_options){0}, context};
    const mt_status status = locate(&self, found);
    free(slashed);
    if (status != MT_OK) {
        free(*found);
        *found = NULL;
    }
    return status;
}
