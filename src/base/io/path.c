#include "base/io/path.h"

#include "base/array.h"
#include "base/text/text.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* Leaves room in a file name for a number and an extension. */
enum { SAFE_NAME_BYTES = 200 };

const char *mt_path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *mt_path_extension(const char *path) {
    const char *dot = strrchr(mt_path_base_name(path), '.');
    return dot ? dot + 1 : path + strlen(path);
}

char *mt_path_beside(const char *anchor, const char *name) {
    if (!anchor || name[0] == '/') {
        return strdup(name);
    }
    return mt_text_format("%.*s%s", (int)(mt_path_base_name(anchor) - anchor), anchor, name);
}

/* Moves `path`, of `*length` bytes and with "" for the root, to one of its entries. It has room
 * for PATH_MAX bytes and the name. */
static void enter(char *path, size_t *length, const char *name, size_t name_length) {
    if (name_length == 2 && memcmp(name, "..", 2) == 0) {
        while (*length > 0 && path[--*length] != '/') {
        }
    } else if (name_length > 1 || (name_length == 1 && name[0] != '.')) {
        path[(*length)++] = '/';
        memcpy(path + *length, name, name_length);
        *length += name_length;
        path[*length] = '\0';
        struct stat status;
        char target[PATH_MAX];
        if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode) && realpath(path, target)) {
            *length = strcmp(target, "/") == 0 ? 0 : strlen(target);
            memcpy(path, target, *length);
        }
    }
}

char *mt_path_canonical(const char *path) {
    char *canonical = malloc(PATH_MAX + strlen(path) + 2);
    if (!canonical) {
        return NULL;
    }
    size_t length = 0;
    if (path[0] != '/' && getcwd(canonical, PATH_MAX) && strcmp(canonical, "/") != 0) {
        length = strlen(canonical);
    }
    while (*path) {
        const size_t name_length = strcspn(path, "/");
        enter(canonical, &length, path, name_length);
        path += name_length + (path[name_length] == '/');
    }
    if (length == 0) {
        canonical[length++] = '/';
    }
    canonical[length] = '\0';
    char *fitted = strdup(canonical);
    free(canonical);
    return fitted;
}

/* Both are canonical paths of files. */
static char *route(const char *from, const char *to) {
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    char *path = malloc(strlen("../") * strlen(from) + strlen(to) + 1);
    if (path) {
        char *out = path;
        for (const char *c = strchr(from + shared, '/'); c; c = strchr(c + 1, '/')) {
            out = stpcpy(out, "../");
        }
        stpcpy(out, to + shared);
    }
    return path;
}

/* The file itself may be a link, and keeps the name and place that it was given. */
static char *in_canonical_folder(const char *path) {
    char *folder = mt_path_beside(path, ".");
    char *canonical = folder ? mt_path_canonical(folder) : NULL;
    char *joined =
        canonical ? mt_text_format("%s/%s", canonical[1] ? canonical : "", mt_path_base_name(path))
                  : NULL;
    free(folder);
    free(canonical);
    return joined;
}

char *mt_path_relative(const char *anchor, const char *target) {
    char *from = in_canonical_folder(anchor ? anchor : "");
    char *to = in_canonical_folder(target);
    char *path = from && to ? route(from, to) : NULL;
    free(from);
    free(to);
    return path;
}

char *mt_path_safe_name(const char *name) {
    const size_t length = mt_text_fit(name, strlen(name), SAFE_NAME_BYTES);
    char *safe = length > 0 ? strndup(name, length) : strdup("_");
    for (char *c = safe; c && *c; c++) {
        const bool is_control = (unsigned char)*c < 0x20 || *c == 0x7F;
        if (is_control || *c == '/' || *c == '\\' || (*c == '.' && c == safe)) {
            *c = '_';
        }
    }
    return safe;
}

void mt_path_use_slashes(char *path) {
    for (char *c = strchr(path, '\\'); c; c = strchr(c, '\\')) {
        *c = '/';
    }
}
