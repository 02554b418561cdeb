#include "cli/run/depfile.h"

#include <sys/stat.h>

void note_output(job *work, path_names names) {
    if (work->given->depfile) {
        const written_file file = {expand_path(work->given->output, names),
                                   expand_path(work->given->depfile, names)};
        arrput(work->files_written, file);
    }
}

void free_written_files(written_file *files) {
    for (size_t i = 0; i < arrlenu(files); i++) {
        free(files[i].path);
        free(files[i].depfile);
    }
    arrfree(files);
}

/* Make would read these as the start of a recipe, an assignment or a new line, and has no escape
 * for them that Ninja shares. */
static bool is_unsayable(const char *character) {
    return (unsigned char)*character < ' ' || strchr(";=|", *character) ||
           (*character == '\\' && (character[1] == '\0' || strchr("#:", character[1])));
}

static mt_status append_path(job *work, char **text, const char *path, const char *after) {
    size_t backslashes = 0;
    for (const char *c = path; *c; c++) {
        if (is_unsayable(c)) {
            return job_fail(work, MT_INVALID_INPUT, "cannot-represent",
                            "a depfile cannot name '%s', because of its '%c'", path, *c);
        }
        /* Backslashes before an escaped blank need escaping themselves. */
        const size_t escapes = *c == ' ' ? backslashes + 1 : *c == '#' || *c == ':';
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
    return MT_OK;
}

static mt_status append_rules(job *work, char **text, const written_file *targets, size_t count) {
    for (size_t i = 0; i < count; i++) {
        TRY(append_path(work, text, targets[i].path, i + 1 < count ? " " : ":"));
    }
    char *const *read = work->files_read;
    for (size_t i = 0; i < arrlenu(read); i++) {
        static const char next_line[] = " \\\n  ";
        append_text(text, next_line, strlen(next_line));
        TRY(append_path(work, text, read[i], ""));
    }
    arrput(*text, '\n');
    /* An empty rule for each, so that Make carries on when one is deleted. */
    for (size_t i = 0; i < arrlenu(read); i++) {
        TRY(append_path(work, text, read[i], ":\n"));
    }
    return MT_OK;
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
    const written_file *a = one;
    const written_file *b = other;
    const int order = strcmp(a->depfile, b->depfile);
    return order ? order : strcmp(a->path, b->path);
}

static mt_status spare_inputs(job *work, const char *depfile) {
    struct stat existing, input;
    if (stat(depfile, &existing) != 0 || !S_ISREG(existing.st_mode)) {
        return MT_OK;
    }
    for (size_t i = 0; i < arrlenu(work->files_read); i++) {
        if (stat(work->files_read[i], &input) == 0 && input.st_dev == existing.st_dev &&
            input.st_ino == existing.st_ino) {
            return job_fail(work, MT_BAD_REQUEST, "bad-argument",
                            "the depfile '%s' is one of the inputs; choose another name", depfile);
        }
    }
    return MT_OK;
}

mt_status write_depfiles(job *work) {
    written_file *files = work->files_written;
    if (!files) {
        return MT_OK;
    }
    drop_repeats(work->files_read);
    qsort(files, arrlenu(files), sizeof *files, compare_by_depfile);
    mt_status status = MT_OK;
    for (size_t first = 0, end = 0; status == MT_OK && first < arrlenu(files); first = end) {
        while (end < arrlenu(files) && strcmp(files[end].depfile, files[first].depfile) == 0) {
            end++;
        }
        TRY(spare_inputs(work, files[first].depfile));
        char *text = NULL;
        status = append_rules(work, &text, &files[first], end - first);
        if (status == MT_OK) {
            status = mt_transaction_write(work->transaction, files[first].depfile, text,
                                          arrlenu(text), &work->context);
        }
        arrfree(text);
    }
    return status;
}
