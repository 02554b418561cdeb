#include "export/paths.h"

#include "base/array.h"
#include "base/io/path.h"
#include "base/os.h"
#include "base/text/text.h"

#include <inttypes.h>

enum { PLACEHOLDERS = 5 };

char *mt_source_stem(const char *path) {
    char *stem = strdup(strcmp(path, "-") == 0 ? "stdin" : mt_path_base_name(path));
    for (bool packed = stem != NULL; packed;) {
        char *dot = strrchr(stem, '.');
        packed = dot && dot != stem && strcasecmp(dot, ".gz") == 0;
        if (dot && dot != stem) {
            *dot = '\0';
        }
    }
    return stem;
}

static char *innermost_folder(const char *path) {
    size_t length = (size_t)(mt_path_base_name(path) - path);
    while (length > 0 && strchr(MT_SLASHES, path[length - 1])) {
        length--;
    }
    char *folder = mt_path_base_name(path) == path ? strdup(".") : strndup(path, length);
    char *name = folder ? strdup(mt_path_base_name(folder)) : NULL;
    free(folder);
    return name;
}

char *mt_pose_label(const mt_poses *poses, size_t pose) {
    const mt_pose_info info = mt_poses_info(poses, pose);
    return info.name ? strdup(info.name) : mt_text_format("%04" PRIu64, info.number);
}

static mt_status append_safe_name(char **text, const char *name) {
    char *safe = mt_path_safe_name(name);
    const mt_status status = safe ? mt_append(*text, safe, strlen(safe)) : MT_OUT_OF_MEMORY;
    free(safe);
    return status;
}

/* One pass, so that a name which looks like a placeholder stays as it is. */
static mt_status fill_in(const char *pattern, const char *const values[PLACEHOLDERS], char **text) {
    static const char *const placeholders[PLACEHOLDERS] = {"{stem}", "{folder}", "{animation}",
                                                           "{pose}", "{submesh}"};
    for (const char *next = pattern; *next;) {
        size_t i = 0;
        while (i < PLACEHOLDERS && !(values[i] && mt_starts_with(next, placeholders[i]))) {
            i++;
        }
        const size_t length =
            i < PLACEHOLDERS ? strlen(placeholders[i]) : 1 + strcspn(next + 1, "{");
        MT_TRY(i < PLACEHOLDERS ? append_safe_name(text, values[i])
                                : mt_append(*text, next, length));
        next += length;
    }
    return mt_push(*text, '\0');
}

char *mt_path_expand(const char *pattern, const mt_path_names *names) {
    char *stem = names->source ? mt_source_stem(names->source) : NULL;
    char *folder = names->source ? innermost_folder(names->source) : NULL;
    const char *const values[] = {stem, folder, names->animation, names->pose, names->submesh};
    char *text = NULL;
    char *path = NULL;
    if ((!names->source || (stem && folder)) && fill_in(pattern, values, &text) == MT_OK) {
        const bool became_stdout = strcmp(text, "-") == 0 && strcmp(pattern, "-") != 0;
        path = strdup(became_stdout ? "./-" : text);
    }
    mt_release(text);
    free(stem);
    free(folder);
    return path;
}

mt_status mt_expand_optional(const char *pattern, const mt_path_names *names, char **path) {
    *path = pattern ? mt_path_expand(pattern, names) : NULL;
    return pattern ? mt_allocated(*path) : MT_OK;
}
