#include "base/io/locate.h"

#include "base/array.h"
#include "base/io/path.h"
#include "base/text/text.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Respells `name`, the last part of `path`, as the one entry that differs from it only in case. */
static bool match_case(char *path, char *name) {
    char folder_path[PATH_MAX + 1];
    snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    DIR *folder = opendir(folder_path);
    if (!folder) {
        return false;
    }
    size_t matches = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, name) == 0) {
            memcpy(name, entry->d_name, strlen(name));
            matches++;
        }
    }
    closedir(folder);
    return matches == 1;
}

static bool exists_in_some_case(char *path) {
    for (char *name = path; *name;) {
        char *end = name + strcspn(name, "/");
        const char separator = *end;
        *end = '\0';
        const bool exists = name == end || access(path, F_OK) == 0 || match_case(path, name);
        *end = separator;
        if (!exists) {
            return false;
        }
        name = end + (separator == '/');
    }
    return is_regular_file(path);
}

static mt_status search(const char *name, const char *anchor, const mt_read_options *options,
                        bool (*accept)(char *path), char **found) {
    const size_t more_folders = name[0] == '/' ? 0 : options->search_path_count;
    for (size_t i = 0; i <= more_folders && !*found; i++) {
        char *path = i == 0 ? mt_path_beside(anchor, name)
                            : mt_text_format("%s/%s", options->search_paths[i - 1], name);
        MT_TRY(mt_allocated(path));
        if (strlen(path) < PATH_MAX && accept(path)) {
            *found = path;
        } else {
            free(path);
        }
    }
    return MT_OK;
}

static bool exists_as_written(char *path) {
    return is_regular_file(path);
}

static mt_status search_in_any_case(const char *name, const char *anchor,
                                    const mt_read_options *options, char **found) {
    MT_TRY(search(name, anchor, options, exists_as_written, found));
    return search(name, anchor, options, exists_in_some_case, found);
}

static mt_status require_inside(const char *folder, const char *path, const char *name,
                                mt_place where, const mt_context *context) {
    char *outer = mt_path_canonical(folder);
    char *inner = path ? mt_path_canonical(path) : NULL;
    mt_status status = outer && inner ? MT_OK : MT_OUT_OF_MEMORY;
    if (status == MT_OK) {
        const size_t length = outer[1] ? strlen(outer) : 0;
        if (strncmp(outer, inner, length) != 0 || inner[length] != '/') {
            status =
                mt_fail(context, MT_E_BAD_REFERENCE, where,
                        "'%s' is outside '%s', to which --confine limits the model", name, folder);
        }
    }
    free(outer);
    free(inner);
    return status;
}

static mt_status locate(const char *name, mt_place where, const mt_read_options *options,
                        const mt_context *context, char **found) {
    if (options->confine) {
        /* Before looking, so that the answer does not tell what exists outside. */
        char *as_written = mt_path_beside(where.file, name);
        const mt_status status = require_inside(options->confine, as_written, name, where, context);
        free(as_written);
        MT_TRY(status);
    }
    MT_TRY(search_in_any_case(name, where.file, options, found));
    const char *base_name = mt_path_base_name(name);
    if (!*found && base_name != name) {
        MT_TRY(search_in_any_case(base_name, where.file, options, found));
        if (*found) {
            mt_warn(context, MT_W_GUESSED_PATH, where, "'%s' is not there; using '%s'", name,
                    *found);
        }
    }
    return *found && options->confine
               ? require_inside(options->confine, *found, name, where, context)
               : MT_OK;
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
    const mt_status status =
        locate(plain, where, options ? options : &(mt_read_options){0}, context, found);
    free(slashed);
    if (status != MT_OK) {
        free(*found);
        *found = NULL;
    }
    return status;
}
