#include "base/io/replacement.h"

#include "base/array.h"
#include "base/index_table.h"
#include "base/io/path.h"
#include "base/os.h"
#include "base/text/text.h"

#include <errno.h>

static int folder_length(const char *path) {
    return (int)(mt_path_base_name(path) - path);
}

static void forget(char **path) {
    free(*path);
    *path = NULL;
}

static int make_folders(mt_workspace *workspace, const char *file) {
    const char *below_root = file + mt_os_root_length(file);
    for (const char *slash = strchr(below_root, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = strndup(file, (size_t)(slash - file));
        if (!folder || mt_push(workspace->made_folders, folder) != MT_OK) {
            free(folder);
            return ENOMEM;
        }
        const int error = mt_os_make_folder(folder);
        if (error != 0) {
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
        mt_os_remove_folder(workspace->made_folders[i]);
    }
}

/* mkstemp would not do, because its mode of 0600 would stay with the output. */
static int create_temporary(mt_replacement *file, mt_workspace *workspace, int *descriptor) {
    int error = EEXIST;
    while (error == EEXIST) {
        file->temporary =
            mt_text_format("%.*s.meshtool-%u-%ju.tmp", folder_length(file->target), file->target,
                           mt_os_process_id(), (uintmax_t)++workspace->serial);
        if (!file->temporary) {
            return ENOMEM;
        }
        error = mt_os_open(file->temporary, MT_OPEN_NEW, descriptor);
        if (error != 0) {
            forget(&file->temporary);
        }
    }
    return error;
}

int mt_replacement_open(mt_replacement *file, mt_workspace *workspace, int *descriptor) {
    const mt_file_info earlier = mt_os_file_info(file->target);
    if (earlier.kind == MT_NO_FILE && earlier.error != ENOENT) {
        return earlier.error;
    }
    if (earlier.kind == MT_FOLDER) {
        return EISDIR;
    }
    int error = create_temporary(file, workspace, descriptor);
    if (error == ENOENT && (error = make_folders(workspace, file->target)) == 0) {
        error = create_temporary(file, workspace, descriptor);
    }
    if (error == 0 && earlier.kind != MT_NO_FILE) {
        mt_os_set_permissions(*descriptor, earlier.permissions);
    }
    return error;
}

static bool same_contents(int one, int other) {
    const mt_file_info info = mt_os_descriptor_info(one);
    bool same = info.kind == MT_REGULAR_FILE && info.size == mt_os_descriptor_info(other).size;
    char ones[1 << 15];
    char others[sizeof ones];
    for (uint64_t offset = 0; same && offset < info.size; offset += sizeof ones) {
        const size_t count = MT_MIN(sizeof ones, info.size - offset);
        same = mt_os_read_at(one, offset, ones, count) == 0 &&
               mt_os_read_at(other, offset, others, count) == 0 && memcmp(ones, others, count) == 0;
    }
    return same;
}

static bool same_bytes(const char *one_path, const char *other_path) {
    bool same = false;
    int one, other;
    if (mt_os_open(one_path, MT_OPEN_TO_READ, &one) == 0) {
        if (mt_os_open(other_path, MT_OPEN_TO_READ, &other) == 0) {
            same = same_contents(one, other);
            mt_os_close(other);
        }
        mt_os_close(one);
    }
    return same;
}

static bool exists(const char *path) {
    return mt_os_file_info(path).kind != MT_NO_FILE;
}

bool mt_replacement_is_same(const mt_replacement *file) {
    return same_bytes(file->temporary, file->target);
}

static bool holds_other_bytes(const char *path, const mt_replacement *file) {
    return exists(path) && !same_bytes(file->temporary, path);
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
    if (mt_os_link(file->temporary, path) == 0) {
        file->reservation = path;
    } else {
        /* Once the target is there, it alone counts. */
        taken = holds_other_bytes(path, file) && !exists(file->target);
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
    int error = mt_os_link(file->target, file->backup);
    if (error != 0 && error != ENOENT) {
        error = mt_os_rename(file->target, file->backup);
    }
    if (error != 0) {
        forget(&file->backup);
    }
    return error == ENOENT ? 0 : error;
}

int mt_replacement_place(mt_replacement *file, bool may_need_undoing) {
    int error = may_need_undoing ? back_up(file) : 0;
    if (error == 0) {
        error = mt_os_rename(file->temporary, file->target);
    }
    file->placed = error == 0;
    return error;
}

int mt_replacement_place_quickly(mt_replacement *file) {
    if (mt_os_link_info(file->target).kind == MT_REGULAR_FILE &&
        mt_text_copy(file->temporary, &file->backup) == MT_OK &&
        mt_os_exchange(file->temporary, file->target) == 0) {
        file->placed = true;
        return 0;
    }
    forget(&file->backup);
    return mt_replacement_place(file, true);
}

void mt_replacement_undo(mt_replacement *file) {
    if (file->backup) {
        mt_os_rename(file->backup, file->target);
    } else if (file->placed) {
        mt_os_remove(file->target);
    }
}

static void remove_and_forget(char **path) {
    if (*path) {
        mt_os_remove(*path);
        forget(path);
    }
}

/* The temporary file keeps its name here, because another thread may be comparing it. */
void mt_replacement_remove(mt_replacement *file) {
    if (file->temporary && !file->placed) {
        mt_os_remove(file->temporary);
    }
    remove_and_forget(&file->reservation);
    remove_and_forget(&file->backup);
}

void mt_replacement_free(mt_replacement *file) {
    mt_replacement_remove(file);
    forget(&file->temporary);
}
