#include "base/io/replacement.h"

#include "base/array.h"
#include "base/index_table.h"
#include "base/io/path.h"
#include "base/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int folder_length(const char *path) {
    return (int)(mt_path_base_name(path) - path);
}

static void forget(char **path) {
    free(*path);
    *path = NULL;
}

static int make_folders(mt_workspace *workspace, const char *file) {
    for (const char *slash = strchr(file + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = strndup(file, (size_t)(slash - file));
        if (!folder || mt_push(workspace->made_folders, folder) != MT_OK) {
            free(folder);
            return ENOMEM;
        }
        if (mkdir(folder, 0777) != 0) {
            const int error = errno;
            free(mt_pop(workspace->made_folders));
            if (error != EEXIST) {
                return error;
            }
        }
    }
    return 0;
}

void mt_workspace_tidy(const mt_workspace *workspace) {
    for (size_t i = mt_count(workspace->made_folders); i-- > 0;) {
        rmdir(workspace->made_folders[i]);
    }
}

/* mkstemp would not do, because its mode of 0600 would stay with the output. */
static int create_temporary(mt_replacement *file, mt_workspace *workspace, int *descriptor) {
    int error = EEXIST;
    while (error == EEXIST) {
        file->temporary = mt_text_format("%.*s.meshtool-%d-%ju.tmp", folder_length(file->target),
                                         file->target, getpid(), (uintmax_t)++workspace->serial);
        if (!file->temporary) {
            return ENOMEM;
        }
        *descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (*descriptor >= 0) {
            return 0;
        }
        error = errno;
        forget(&file->temporary);
    }
    return error;
}

int mt_replacement_open(mt_replacement *file, mt_workspace *workspace, int *descriptor) {
    struct stat earlier;
    const bool exists = stat(file->target, &earlier) == 0;
    if (!exists && errno != ENOENT) {
        return errno;
    }
    if (exists && S_ISDIR(earlier.st_mode)) {
        return EISDIR;
    }
    int error = create_temporary(file, workspace, descriptor);
    if (error == ENOENT && (error = make_folders(workspace, file->target)) == 0) {
        error = create_temporary(file, workspace, descriptor);
    }
    if (error == 0 && exists) {
        fchmod(*descriptor, earlier.st_mode & 0777);
    }
    return error;
}

mt_target_state mt_replacement_target_state(const mt_replacement *file) {
    struct stat status;
    if (stat(file->target, &status) != 0) {
        return (mt_target_state){0};
    }
    /* Root may write to anything, so the mode has a say as well. */
    const bool writable =
        (status.st_mode & 0222) && faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS) == 0;
    return (mt_target_state){.exists = true,
                             .read_only = !writable,
                             .inode = status.st_ino,
                             .modified = status.st_mtim};
}

static bool same_bytes(const char *one_path, const char *other_path) {
    FILE *one = fopen(one_path, "rbe");
    FILE *other = fopen(other_path, "rbe");
    bool same = one && other;
    while (same && !feof(one) && !feof(other)) {
        char ones[1 << 15];
        char others[sizeof ones];
        const size_t count = fread(ones, 1, sizeof ones, one);
        same = fread(others, 1, sizeof others, other) == count &&
               memcmp(ones, others, count) == 0 && !ferror(one) && !ferror(other);
    }
    if (one) {
        fclose(one);
    }
    if (other) {
        fclose(other);
    }
    return same;
}

bool mt_replacement_is_same(const mt_replacement *file) {
    return same_bytes(file->temporary, file->target);
}

static bool holds_other_bytes(const char *path, const mt_replacement *file) {
    return access(path, F_OK) == 0 && !same_bytes(file->temporary, path);
}

/* A reservation is a link to the temporary file, under a name that follows from the target's. Its
 * owner removes it only after placing the target, so a rival that looks at it first and at the
 * target second misses neither. Where there are no links, a clash fails the later commit. */
int mt_replacement_reserve(mt_replacement *file) {
    const char *name = mt_path_base_name(file->target);
    char *path = mt_text_format("%.*s.meshtool-%016jx.new", folder_length(file->target),
                                file->target, (uintmax_t)mt_hash(name, strlen(name)));
    if (!path) {
        return ENOMEM;
    }
    bool taken = false;
    if (link(file->temporary, path) == 0) {
        file->reservation = path;
    } else {
        /* A reservation that has just gone, or whose target is there, no longer counts. */
        taken = holds_other_bytes(path, file) && access(file->target, F_OK) != 0;
        free(path);
    }
    return taken || holds_other_bytes(file->target, file) ? EEXIST : 0;
}

static int back_up(mt_replacement *file) {
    file->backup = mt_text_format("%s.old", file->temporary);
    if (!file->backup) {
        return ENOMEM;
    }
    /* A link leaves no moment without the file, but FAT and some shares have no links. */
    if (link(file->target, file->backup) == 0 ||
        (errno != ENOENT && rename(file->target, file->backup) == 0)) {
        return 0;
    }
    const int error = errno;
    forget(&file->backup);
    return error == ENOENT ? 0 : error;
}

int mt_replacement_place(mt_replacement *file, bool may_need_undoing) {
    const int error = may_need_undoing ? back_up(file) : 0;
    if (error != 0) {
        return error;
    }
    file->placed = rename(file->temporary, file->target) == 0;
    return file->placed ? 0 : errno;
}

void mt_replacement_undo(mt_replacement *file) {
    if (file->backup) {
        rename(file->backup, file->target);
    } else if (file->placed) {
        unlink(file->target);
    }
}

static void remove_and_forget(char **path) {
    if (*path) {
        unlink(*path);
        forget(path);
    }
}

/* The temporary file keeps its name here, because another thread may be comparing it. */
void mt_replacement_remove(mt_replacement *file) {
    if (file->temporary && !file->placed) {
        unlink(file->temporary);
    }
    remove_and_forget(&file->reservation);
    remove_and_forget(&file->backup);
}

void mt_replacement_free(mt_replacement *file) {
    mt_replacement_remove(file);
    forget(&file->temporary);
}
