#include "cli/run/folders.h"

#include "cli/exit_code.h"
#include "cli/print/terminal.h"

#include <meshtool/meshtool.h>

#include <errno.h>

typedef struct walk {
    const struct walk *parent;
    const char *folder;
    mt_file_info identity;
    size_t root_length; /* of the first folder's path, with its slash */
    char ***names;
} walk;

char *path_in(const char *folder, const char *name) {
    return formatted("%s%s%s", folder, strchr(MT_SLASHES, folder[strlen(folder) - 1]) ? "" : "/",
                     name);
}

/* A link may lead back up. */
static bool is_being_walked(const walk *self, mt_file_info folder) {
    while (self &&
           (self->identity.device != folder.device || self->identity.inode != folder.inode)) {
        self = self->parent;
    }
    return self != NULL;
}

static void list(walk *self);

static mt_status visit(void *user, const char *name) {
    const walk *self = user;
    char *path = path_in(self->folder, name);
    const mt_file_info file = mt_os_file_info(path);
    const mt_format format = mt_format_of_path(name);
    if (file.kind == MT_FOLDER && strcmp(name, "..") != 0 && !is_being_walked(self, file)) {
        list(&(walk){self, path, file, self->root_length, self->names});
    } else if (file.kind == MT_REGULAR_FILE && mt_format_has(format, MT_TRAIT_GEOMETRY) &&
               !mt_format_has(format, MT_TRAIT_POINT_CACHE)) {
        arrput(*self->names, copy_of(path + self->root_length));
    }
    free(path);
    return MT_OK;
}

static void list(walk *self) {
    if (mt_os_list_folder(self->folder, visit, self) != MT_OK) {
        print_safely(stderr, "%s: error: cannot read: %s [cannot-read]", self->folder,
                     strerror(errno));
        fputc('\n', stderr);
        _Exit(EXIT_SYSTEM);
    }
}

/* Among .gltf files a .bin is part of one. Elsewhere it is bare buffers, and must not pass. */
static void drop_gltf_buffers(char **names) {
    bool has_gltf = false;
    for (size_t i = 0; i < arrlenu(names); i++) {
        has_gltf |= mt_format_of_path(names[i]) == MT_FORMAT_GLTF;
    }
    for (size_t i = arrlenu(names); has_gltf && i-- > 0;) {
        if (mt_format_of_path(names[i]) == MT_FORMAT_BIN) {
            free(names[i]);
            arrdelswap(names, i);
        }
    }
}

char **meshes_in(const char *folder) {
    char **names = NULL;
    char *root = path_in(folder, "");
    list(&(walk){NULL, root, mt_os_file_info(root), strlen(root), &names});
    free(root);
    drop_gltf_buffers(names);
    sort_strings(names);
    return names;
}
