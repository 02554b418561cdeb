#include "cli/run/output_paths.h"

#include "cli/print/terminal.h"

#include <inttypes.h>
#include <libgen.h>
#include <strings.h>
#include <sys/stat.h>

char *stem_of(const char *path) {
    const char *slash = strrchr(path, '/');
    char *stem = copy_of(strcmp(path, "-") == 0 ? "stdin" : slash ? slash + 1 : path);
    for (bool packed = true; packed;) {
        char *dot = strrchr(stem, '.');
        packed = dot && dot != stem && strcasecmp(dot, ".gz") == 0;
        if (dot && dot != stem) {
            *dot = '\0';
        }
    }
    return stem;
}

static char *folder_of(const char *path) {
    char *copy = copy_of(path);
    const char *folders = dirname(copy);
    const char *slash = strrchr(folders, '/');
    char *innermost = copy_of(slash ? slash + 1 : folders);
    free(copy);
    return innermost;
}

char *pose_name(const mt_poses *poses, size_t pose) {
    const mt_pose_info info = mt_poses_info(poses, pose);
    return info.name ? copy_of(info.name) : formatted("%04" PRIu64, info.number);
}

char *expand_path(const char *pattern, path_names names) {
    if (!pattern) {
        return NULL;
    }
    char *stem = names.input ? stem_of(names.input) : NULL;
    char *folder = names.input ? folder_of(names.input) : NULL;
    const char *const placeholders[] = {"{stem}", "{folder}", "{pose}", "{submesh}"};
    const char *const values[] = {stem, folder, names.pose, names.submesh};
    char *text = NULL;
    for (const char *next = pattern; *next;) {
        size_t i = 0;
        while (i < LENGTH(values) &&
               !(values[i] && strncmp(next, placeholders[i], strlen(placeholders[i])) == 0)) {
            i++;
        }
        if (i == LENGTH(values)) {
            append_text(&text, next++, 1);
            continue;
        }
        char *safe = must(mt_path_safe_name(values[i]));
        append_text(&text, safe, strlen(safe));
        free(safe);
        next += strlen(placeholders[i]);
    }
    arrput(text, '\0');
    const bool became_stdout = strcmp(text, "-") == 0 && strcmp(pattern, "-") != 0;
    char *path = copy_of(became_stdout ? "./-" : text);
    arrfree(text);
    free(stem);
    free(folder);
    return path;
}

bool names_each_pose(const char *pattern) {
    return pattern && strstr(pattern, "{pose}");
}

bool names_each_submesh(const char *pattern) {
    return pattern && strstr(pattern, "{submesh}");
}

bool is_stdout(const char *path) {
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}

bool is_stream(const char *path) {
    struct stat status;
    return is_stdout(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static const char *advice_for_clash(const settings *given) {
    if (arrlenu(given->operands) == 1) {
        return "";
    }
    return strstr(given->output, "{stem}") && !strstr(given->output, "{folder}")
               ? "; each name needs {stem}, and {folder} too if inputs share a stem"
               : "; give each input its own, as in -o 'out/{stem}.glb'";
}

/* The transaction would catch these too, but only after writing the first of the two. */
static void check_distinct(const settings *given, const char *const *patterns, size_t count) {
    char **paths = NULL;
    for (size_t p = 0; p < count; p++) {
        if (!patterns[p] || (is_stream(patterns[p]) && !is_stdout(patterns[p]))) {
            continue;
        }
        for (size_t i = 0; i < arrlenu(given->operands); i++) {
            arrput(paths, expand_path(patterns[p], (path_names){.input = given->operands[i]}));
        }
    }
    sort_strings(paths);
    for (size_t i = 1; i < arrlenu(paths); i++) {
        if (strcmp(paths[i - 1], paths[i]) == 0) {
            usage_error(given->command->name, "two outputs would be named '%s'%s", paths[i],
                        advice_for_clash(given));
        }
    }
    free_strings(paths);
}

void check_output_paths(const settings *given) {
    const char *name = given->command->name;
    if (!given->output) {
        usage_error(name, "say where to write with -o");
    }
    if (names_each_pose(given->output) && !(given->command->groups & SKINNING_OPTIONS)) {
        usage_error(name, "%s makes no poses for {pose} to name; skin does", name);
    }
    if (names_each_submesh(given->output) && !(given->command->groups & FILE_OPTIONS)) {
        usage_error(name, "%s takes no {submesh}; --select picks one", name);
    }
    const char *const patterns[] = {given->output, given->manifest, given->header, given->depfile,
                                    given->write_rig};
    for (size_t i = 0; i < LENGTH(patterns); i++) {
        if (names_each_pose(patterns[i]) > names_each_pose(given->output) ||
            names_each_submesh(patterns[i]) > names_each_submesh(given->output)) {
            usage_error(name, "'%s' names each pose or submesh, so -o must too", patterns[i]);
        }
    }
    check_distinct(given, patterns, LENGTH(patterns));
}
