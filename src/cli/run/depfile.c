#include "cli/run/depfile.h"

#include "cli/exit_code.h"
#include "cli/memory.h"

typedef struct depfile_target {
    char *path;
    char *depfile;
} depfile_target;

void add_dependency(dependencies *list, const char *path) {
    arrput(list->inputs, copy_of(path));
}

void add_target(dependencies *list, char *path, char *depfile) {
    arrput(list->targets, ((depfile_target){path, depfile}));
}

void free_dependencies(dependencies *list) {
    for (size_t i = 0; i < arrlenu(list->targets); i++) {
        free(list->targets[i].path);
        free(list->targets[i].depfile);
    }
    arrfree(list->targets);
    free_strings(list->inputs);
    list->inputs = NULL;
}

/* Make would read these as the start of a recipe, an assignment or a new line, and has no escape
 * for them that Ninja shares. */
static bool has_no_escape(const char *character) {
    return (unsigned char)*character < ' ' || strchr(";=|", *character) ||
           (*character == '\\' && (character[1] == '\0' || strchr("#:%", character[1])));
}

static mt_status check_path(const char *path, const mt_context *context) {
    const char *c = path;
    while (*c && !has_no_escape(c)) {
        c++;
    }
    if (!*c) {
        return MT_OK;
    }
    char *message = formatted("a depfile cannot name '%s', because of its '%c'", path, *c);
    context->on_diagnostic(context->user, &(mt_diagnostic){.severity = MT_ERROR,
                                                           .code = "cannot-represent",
                                                           .message = message,
                                                           .offset = -1,
                                                           .count = 1});
    free(message);
    return MT_INVALID_INPUT;
}

/* Blanks and `$` are always escaped, and so are the characters in `escaped`. */
static void append_path(char **text, const char *path, const char *escaped, const char *after) {
    size_t backslashes = 0;
    for (const char *c = path; *c; c++) {
        /* Backslashes before an escaped blank need escaping themselves. */
        const size_t escapes = *c == ' ' ? backslashes + 1 : strchr(escaped, *c) != NULL;
        for (size_t i = 0; i < escapes; i++) {
            arrput(*text, '\\');
        }
        if (*c == '$') {
            arrput(*text, '$');
        }
        arrput(*text, *c);
        backslashes = *c == '\\' ? backslashes + 1 : 0;
    }
    append_text(text, after, strlen(after));
}

/* To Make, `%` is a wildcard in a target, but plain text in a prerequisite. */
static char *rules_for(const depfile_target *targets, size_t count, char *const *inputs) {
    char *text = NULL;
    for (size_t i = 0; i < count; i++) {
        append_path(&text, targets[i].path, "#:%", i + 1 < count ? " " : ":");
    }
    for (size_t i = 0; i < arrlenu(inputs); i++) {
        static const char next_line[] = " \\\n  ";
        append_text(&text, next_line, strlen(next_line));
        append_path(&text, inputs[i], "#:", "");
    }
    arrput(text, '\n');
    /* Each input gets an empty rule, so that Make carries on when it is deleted. Ninja would take
     * one with `\%` for another output. So that one stays a pattern, which needs a recipe. */
    for (size_t i = 0; i < arrlenu(inputs); i++) {
        append_path(&text, inputs[i], "#:", strchr(inputs[i], '%') ? ": ;\n" : ":\n");
    }
    return text;
}

static void drop_repeats(char **paths) {
    sort_strings(paths);
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(paths); i++) {
        if (kept > 0 && strcmp(paths[kept - 1], paths[i]) == 0) {
            free(paths[i]);
        } else {
            paths[kept++] = paths[i];
        }
    }
    if (paths) {
        stbds_header(paths)->length = kept;
    }
}

/* Outputs that share a depfile stay in the order of their paths. */
static int compare_by_depfile(const void *one, const void *other) {
    const depfile_target *a = one;
    const depfile_target *b = other;
    const int order = strcmp(a->depfile, b->depfile);
    return order ? order : strcmp(a->path, b->path);
}

mt_status write_depfiles(dependencies *list, mt_transaction *transaction,
                         const mt_context *context) {
    depfile_target *targets = list->targets;
    if (!targets) {
        return MT_OK;
    }
    for (size_t i = 0; i < arrlenu(targets); i++) {
        MT_TRY(check_path(targets[i].path, context));
    }
    drop_repeats(list->inputs);
    for (size_t i = 0; i < arrlenu(list->inputs); i++) {
        MT_TRY(check_path(list->inputs[i], context));
    }
    qsort(targets, arrlenu(targets), sizeof *targets, compare_by_depfile);
    for (size_t first = 0, end = 0; first < arrlenu(targets); first = end) {
        const char *depfile = targets[first].depfile;
        while (end < arrlenu(targets) && strcmp(targets[end].depfile, depfile) == 0) {
            end++;
        }
        char *text = rules_for(&targets[first], end - first, list->inputs);
        const mt_status status =
            mt_transaction_write(transaction, depfile, text, arrlenu(text), context);
        arrfree(text);
        MT_TRY(status);
    }
    return MT_OK;
}
