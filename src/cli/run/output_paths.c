#include "cli/run/output_paths.h"

#include "cli/print/terminal.h"

bool has_placeholder(const char *pattern, const char *placeholder) {
    return pattern && strstr(pattern, placeholder);
}

bool is_stdout(const char *path) {
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
                    strcmp(path, "/dev/fd/1") == 0);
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
        if (!patterns[p] || (mt_is_direct_output(patterns[p]) && !is_stdout(patterns[p]))) {
            continue;
        }
        for (size_t i = 0; i < arrlenu(given->operands); i++) {
            const mt_path_names names = {.source = given->operands[i]};
            arrput(paths, must(mt_path_expand(patterns[p], &names)));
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
    if (has_placeholder(given->output, "{pose}") && !(given->command->groups & SKINNING_OPTIONS)) {
        usage_error(name, "%s makes no poses for {pose} to name; skin does", name);
    }
    if (has_placeholder(given->output, "{submesh}") && !(given->command->groups & FILE_OPTIONS)) {
        usage_error(name, "%s takes no {submesh}; --select picks one", name);
    }
    const char *const patterns[] = {given->output,  given->manifest,  given->header,
                                    given->depfile, given->write_rig, given->write_joint_map};
    for (size_t i = 0; i < LENGTH(patterns); i++) {
        if (has_placeholder(patterns[i], "{pose}") > has_placeholder(given->output, "{pose}") ||
            has_placeholder(patterns[i], "{submesh}") >
                has_placeholder(given->output, "{submesh}")) {
            usage_error(name, "'%s' names each pose or submesh, so -o must too", patterns[i]);
        }
    }
    check_distinct(given, patterns, LENGTH(patterns));
}
