#include "base/io/path.h"

#include "base/array.h"
#include "base/os.h"
#include "base/text/text.h"

/* Leaves room in a file name for a number and an extension. */
enum { SAFE_NAME_BYTES = 200 };

static bool is_slash(char c) {
    return c == '/' || (MT_ON_WINDOWS && c == '\\');
}

const char *mt_path_base_name(const char *path) {
    const char *below_root = path + mt_os_root_length(path);
    const char *name = path + strlen(path);
    while (name > below_root && !is_slash(name[-1])) {
        name--;
    }
    return name;
}

const char *mt_path_extension(const char *path) {
    const char *dot = strrchr(mt_path_base_name(path), '.');
    return dot ? dot + 1 : path + strlen(path);
}

bool mt_path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path);
    if (strcasecmp(mt_path_extension(path), "gz") == 0) {
        length -= strlen(".gz");
    }
    const size_t size = strlen(extension);
    return length > size && path[length - size - 1] == '.' &&
           strncasecmp(path + length - size, extension, size) == 0;
}

char *mt_path_stem(const char *path) {
    const char *name = mt_path_base_name(path);
    const size_t extension = strlen(mt_path_extension(name));
    return strndup(name, strlen(name) - (extension > 0 ? extension + 1 : 0));
}

char *mt_path_beside(const char *anchor, const char *name) {
    if (!anchor || mt_os_root_length(name) > 0) {
        return strdup(name);
    }
    return mt_text_format("%.*s%s", (int)(mt_path_base_name(anchor) - anchor), anchor, name);
}

static bool is_current(const char *name, size_t length) {
    return length == 0 || (length == 1 && name[0] == '.');
}

static bool is_parent(const char *name, size_t length) {
    return length == 2 && name[0] == '.' && name[1] == '.';
}

char *mt_path_normalized(const char *path) {
    char *plain = malloc(strlen(path) + 2);
    if (!plain) {
        return NULL;
    }
    /* Each name is copied with a slash after it. ".." cannot remove what lies before `kept`. */
    const size_t root = mt_os_root_length(path);
    char *kept = plain;
    for (size_t i = 0; i < root; i++, path++) {
        *kept++ = (char)(is_slash(*path) ? '/' : *path);
    }
    char *end = kept;
    for (size_t length; *path; path += length + is_slash(path[length])) {
        length = strcspn(path, MT_SLASHES);
        const bool up = is_parent(path, length);
        if (up && end > kept) {
            for (end--; end > kept && end[-1] != '/'; end--) {
            }
        } else if (!is_current(path, length) && !(up && root > 0)) {
            end = mempcpy(end, path, length);
            *end++ = '/';
            kept = up ? end : kept;
        }
    }
    *(end > plain + root ? end - 1 : end) = '\0';
    return plain;
}

/* A path that is being resolved, name by name, as the kernel would. */
typedef struct walk {
    char *path;        /* an array with a NUL after it; canonical, with no slash at its end */
    size_t root;       /* how much of it ".." cannot remove */
    const char *fence; /* if set, the walk stops before it would look outside this folder */
    bool has_no_links;
    unsigned links;
    mt_confinement verdict;
} walk;

static mt_status walk_append(walk *self, const char *text, size_t length) {
    MT_TRY(mt_append(self->path, text, length));
    MT_TRY(mt_reserve(self->path, mt_count(self->path) + 1));
    self->path[mt_count(self->path)] = '\0';
    return MT_OK;
}

static void walk_up(walk *self) {
    const char *slash = strrchr(self->path, '/');
    mt_truncate(self->path, MT_MAX(slash ? (size_t)(slash - self->path) : 0, self->root));
    self->path[mt_count(self->path)] = '\0';
}

static bool start_alike(const char *one, const char *other, size_t length) {
    return (MT_ON_WINDOWS ? strncasecmp : strncmp)(one, other, length) == 0;
}

/* Whether `path` is `folder`, or lies below it. */
static bool is_within(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    return start_alike(path, folder, length) && (path[length] == '/' || path[length] == '\0');
}

static void walk_refuse(walk *self) {
    self->verdict = self->links > 0 ? MT_PATH_LINKS_OUTSIDE : MT_PATH_OUTSIDE;
}

static mt_status walk_along(walk *self, const char *path);

static mt_status walk_into(walk *self, const char *name, size_t length) {
    MT_TRY(walk_append(self, "/", 1));
    MT_TRY(walk_append(self, name, length));
    /* Past either limit, a link could go unseen. */
    const bool is_followable = self->links < MT_MAX_LINKS && mt_count(self->path) < MT_PATH_BYTES;
    if (self->fence && !(is_followable && (is_within(self->path, self->fence) ||
                                           is_within(self->fence, self->path)))) {
        walk_refuse(self);
        return MT_OK;
    }
    char target[MT_PATH_BYTES];
    if (self->has_no_links || !is_followable || !mt_os_read_link(self->path, target)) {
        return MT_OK;
    }
    self->links++;
    walk_up(self);
    return walk_along(self, target);
}

/* An absolute path starts afresh, and so does a walk that has not begun. */
static mt_status walk_along(walk *self, const char *path) {
    const size_t root = mt_os_root_length(path);
    if (root > 0 || !self->path) {
        char folder[MT_PATH_BYTES];
        mt_os_starting_folder(path, folder);
        const size_t own_root = mt_os_root_length(folder);
        self->root = own_root - (own_root > 0 && folder[own_root - 1] == '/');
        mt_truncate(self->path, 0);
        MT_TRY(walk_append(self, folder, strlen(folder)));
        path += root;
    }
    while (*path && self->verdict == MT_PATH_INSIDE) {
        const size_t length = strcspn(path, MT_SLASHES);
        if (is_parent(path, length)) {
            walk_up(self);
        } else if (!is_current(path, length)) {
            MT_TRY(walk_into(self, path, length));
        }
        path += length + is_slash(path[length]);
    }
    return MT_OK;
}

char *mt_path_canonical(const char *path) {
    /* ".." can lead out of a missing folder, and on to a link. */
    walk self = {.has_no_links = !strstr(path, "..") && !mt_os_may_have_links(path)};
    char *canonical = walk_along(&self, path) == MT_OK
                          ? mt_text_format("%s%s", self.path, self.path[self.root] ? "" : "/")
                          : NULL;
    mt_release(self.path);
    return canonical;
}

static mt_status walk_fenced(walk *self, walk *fence, const char *confine, const char *start,
                             const char *name) {
    MT_TRY(walk_along(fence, confine));
    /* The user's own spelling of the folder may pass through links that lie outside it. */
    const size_t length = strlen(confine);
    if (mt_os_root_length(confine) > 0 && start_alike(name, confine, length) &&
        (is_slash(confine[length - 1]) || is_slash(name[length]))) {
        start = confine;
        name += length + strspn(name + length, MT_SLASHES);
    }
    MT_TRY(walk_along(self, start));
    *self = (walk){.path = self->path, .root = self->root, .fence = fence->path};
    MT_TRY(walk_along(self, name));
    if (!is_within(self->path, fence->path) && !is_within(fence->path, self->path)) {
        walk_refuse(self);
    }
    return MT_OK;
}

mt_status mt_path_confinement(const char *confine, const char *start, const char *name,
                              mt_confinement *verdict) {
    walk self = {0};
    walk fence = {0};
    /* Windows takes ".." by the text alone, before it follows any link. */
    char *followed = MT_ON_WINDOWS ? mt_path_normalized(name) : strdup(name);
    const mt_status status =
        followed ? walk_fenced(&self, &fence, confine, start, followed) : MT_OUT_OF_MEMORY;
    *verdict = self.verdict;
    free(followed);
    mt_release(self.path);
    mt_release(fence.path);
    return status;
}

/* Both are canonical paths of files. */
static char *route(const char *from, const char *to) {
    size_t shared = 0;
    for (size_t i = 0; from[i] && start_alike(from + i, to + i, 1); i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    if (shared < mt_os_root_length(from)) {
        return strdup(to);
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
        canonical ? mt_text_format("%s%s%s", canonical, *mt_path_base_name(canonical) ? "/" : "",
                                   mt_path_base_name(path))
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

/* Windows takes these for devices, in any folder and with any extension. */
static bool names_a_device(const char *name) {
    static const char *const devices[] = {"CON", "PRN", "AUX", "NUL", "COM", "LPT"};
    const size_t length = strcspn(name, ".");
    for (size_t i = 0; i < MT_LENGTH(devices); i++) {
        const bool is_numbered = i >= 4;
        if (length == 3U + is_numbered && strncasecmp(name, devices[i], 3) == 0 &&
            (!is_numbered || (name[3] >= '0' && name[3] <= '9'))) {
            return true;
        }
    }
    return false;
}

char *mt_path_safe_name(const char *name) {
    const char *forbidden = MT_ON_WINDOWS ? "/\\<>:\"|?*" : "/\\";
    const bool needs_prefix = !*name || (MT_ON_WINDOWS && names_a_device(name));
    char *safe = mt_text_format("%s%.*s", needs_prefix ? "_" : "",
                                (int)mt_text_fit(name, strlen(name), SAFE_NAME_BYTES), name);
    for (char *c = safe; c && *c; c++) {
        const bool is_control = (unsigned char)*c < 0x20 || *c == 0x7F;
        if (is_control || strchr(forbidden, *c) || (*c == '.' && c == safe)) {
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
