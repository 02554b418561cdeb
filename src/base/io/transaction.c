/* Temporary files, and renaming them into place together. */
#include "base/array.h"
#include "base/io/path.h"
#include "base/io/staging.h"
#include "base/names.h"
#include "base/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct entry {
    char *path;         /* as given, for messages */
    const char *target; /* canonical, so that a link is written through */
    char *temporary;
    char *backup; /* where the earlier file waits during a commit */
    bool whole;
    bool unchanged;
    bool backed_up;
} entry;

typedef struct claim {
    bool shared;
    mt_shared_content content;
    uint64_t last_claimant;
} claim;

struct mt_transaction {
    mt_transaction *root; /* the furthest ancestor, or itself */
    mt_transaction *parent;
    mt_transaction *next; /* in the root's family */
    uint64_t id;
    bool only_if_changed;
    bool cancelled;
    entry *entries;

    /* Only a root uses these. Its lock guards its whole family. */
    pthread_mutex_t lock;
    mt_names targets;
    claim *claims; /* one per target */
    char **made_folders;
    uint64_t serial;
};

mt_status mt_fail_to_write(const mt_context *context, const char *path, int error) {
    return error == ENOMEM ? MT_OUT_OF_MEMORY
                           : mt_fail(context, MT_E_CANNOT_WRITE, mt_in_file(path),
                                     "cannot write: %s", strerror(error));
}

mt_status mt_transaction_begin(const mt_transaction_options *options,
                               mt_transaction **transaction) {
    mt_transaction *self = *transaction = malloc(sizeof *self);
    MT_TRY(mt_allocated(self));
    mt_transaction *parent = options ? options->parent : NULL;
    *self = (mt_transaction){.root = parent ? parent->root : self,
                             .parent = parent,
                             .only_if_changed = options && options->only_if_changed,
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    if (parent) {
        mt_transaction *root = parent->root;
        pthread_mutex_lock(&root->lock);
        self->id = ++root->serial;
        self->cancelled = parent->cancelled;
        self->next = root->next;
        root->next = self;
        pthread_mutex_unlock(&root->lock);
    }
    return MT_OK;
}

/* Sets `*target` to the root's copy of `name`, or to NULL if there is nothing more to write. */
static mt_status claim_name(mt_transaction *self, const char *name, const char *path,
                            const mt_shared_content *shared, const mt_context *context,
                            const char **target) {
    mt_transaction *root = self->root;
    if (self->cancelled) {
        return mt_fail_to_write(context, path, ECANCELED);
    }
    MT_TRY(mt_reserve(root->claims, mt_count(root->claims) + 1));
    uint32_t index;
    MT_TRY(mt_names_intern(&root->targets, name, strlen(name), &index));
    *target = root->targets.list[index];
    if (index == mt_count(root->claims)) {
        return mt_push(root->claims, (claim){shared != NULL,
                                             shared ? *shared : (mt_shared_content){0}, self->id});
    }
    claim *earlier = &root->claims[index];
    if (!shared || !earlier->shared || earlier->content.hash != shared->hash ||
        earlier->content.size != shared->size) {
        return mt_fail(context, MT_E_DUPLICATE_OUTPUT, mt_in_file(path),
                       "two outputs have this name");
    }
    /* A sibling may yet fail, so only our own copy counts. */
    *target = earlier->last_claimant == self->id ? NULL : *target;
    earlier->last_claimant = self->id;
    return MT_OK;
}

mt_status mt_transaction_claim(mt_transaction *transaction, const char *name,
                               const mt_context *context) {
    const char *target;
    pthread_mutex_lock(&transaction->root->lock);
    const mt_status status = claim_name(transaction, name, name, NULL, context, &target);
    pthread_mutex_unlock(&transaction->root->lock);
    return status;
}

/* Returns 0 or an errno value, as the next function does. */
static int make_folders(mt_transaction *root, const char *file) {
    for (const char *slash = strchr(file + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = strndup(file, (size_t)(slash - file));
        if (!folder || mt_push(root->made_folders, folder) != MT_OK) {
            free(folder);
            return ENOMEM;
        }
        if (mkdir(folder, 0777) != 0) {
            const int error = errno;
            free(mt_pop(root->made_folders));
            if (error != EEXIST) {
                return error;
            }
        }
    }
    return 0;
}

/* Not mkstemp, whose mode of 0600 would stay with the output. */
static int create_temporary(mt_transaction *root, entry *file, int *descriptor) {
    const int folder_length = (int)(mt_path_base_name(file->target) - file->target);
    int error;
    do {
        free(file->temporary);
        file->temporary = mt_text_format("%.*s.meshtool-%d-%ju.tmp", folder_length, file->target,
                                         getpid(), (uintmax_t)++root->serial);
        *descriptor = file->temporary
                          ? open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                          : -1;
        error = *descriptor >= 0 ? 0 : file->temporary ? errno : ENOMEM;
    } while (error == EEXIST);
    return error;
}

static int open_entry(mt_transaction *root, entry *file, int *descriptor) {
    struct stat earlier;
    const bool exists = stat(file->target, &earlier) == 0;
    if (!exists && errno != ENOENT) {
        return errno;
    }
    if ((exists && S_ISDIR(earlier.st_mode)) || !*mt_path_base_name(file->path)) {
        return EISDIR;
    }
    int error = create_temporary(root, file, descriptor);
    if (error == ENOENT && (error = make_folders(root, file->target)) == 0) {
        error = create_temporary(root, file, descriptor);
    }
    if (error == 0 && exists) {
        fchmod(*descriptor, earlier.st_mode & 0777);
    }
    return error;
}

static mt_status stage(mt_transaction *self, const char *path, const char *target,
                       const mt_context *context, mt_staged_file *staged) {
    staged->number = mt_count(self->entries);
    MT_TRY(mt_reserve(self->entries, staged->number + 1));
    entry file = {.path = strdup(path), .target = target};
    const int error = file.path ? open_entry(self->root, &file, &staged->descriptor) : ENOMEM;
    if (error != 0) {
        free(file.path);
        free(file.temporary);
        return mt_fail_to_write(context, path, error);
    }
    self->entries[staged->number] = file;
    mt_truncate(self->entries, staged->number + 1);
    return MT_OK;
}

mt_status mt_transaction_stage(mt_transaction *transaction, const char *path,
                               const mt_shared_content *shared, const mt_context *context,
                               mt_staged_file *staged) {
    staged->descriptor = -1;
    char *canonical = mt_path_canonical(path);
    MT_TRY(mt_allocated(canonical));
    const char *target = NULL;
    pthread_mutex_lock(&transaction->root->lock);
    mt_status status = claim_name(transaction, canonical, path, shared, context, &target);
    if (status == MT_OK && target) {
        status = stage(transaction, path, target, context, staged);
    }
    pthread_mutex_unlock(&transaction->root->lock);
    free(canonical);
    return status;
}

static bool same_bytes(const char *one_path, const char *other_path) {
    FILE *one = fopen(one_path, "rbe");
    FILE *other = fopen(other_path, "rbe");
    bool same = one && other;
    for (size_t count = 1; same && count > 0;) {
        char ones[1 << 15];
        char others[sizeof ones];
        count = fread(ones, 1, sizeof ones, one);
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

void mt_transaction_settle(mt_transaction *transaction, size_t number) {
    pthread_mutex_t *lock = &transaction->root->lock;
    pthread_mutex_lock(lock);
    const entry file = transaction->entries[number];
    pthread_mutex_unlock(lock);
    const bool unchanged = transaction->only_if_changed && same_bytes(file.temporary, file.target);
    pthread_mutex_lock(lock);
    transaction->entries[number].whole = true;
    transaction->entries[number].unchanged = unchanged;
    pthread_mutex_unlock(lock);
}

/* Returns 0 or an errno value. */
static int put_in_place(entry *file, bool may_need_undoing) {
    if (file->unchanged) {
        return 0;
    }
    if (may_need_undoing) {
        file->backup = mt_text_format("%s.old", file->temporary);
        if (!file->backup) {
            return ENOMEM;
        }
        /* A link leaves no moment without the file, but FAT and some shares have none. */
        file->backed_up = link(file->target, file->backup) == 0 ||
                          (errno != ENOENT && rename(file->target, file->backup) == 0);
        if (!file->backed_up && errno != ENOENT) {
            return errno;
        }
    }
    return rename(file->temporary, file->target) == 0 ? 0 : errno;
}

static void undo(const entry *file, bool placed) {
    if (file->backed_up) {
        rename(file->backup, file->target);
    } else if (placed && !file->unchanged) {
        unlink(file->target);
    }
}

static void discard_entries(mt_transaction *self) {
    for (size_t i = 0; i < mt_count(self->entries); i++) {
        entry *file = &self->entries[i];
        unlink(file->temporary);
        if (file->backed_up) {
            unlink(file->backup);
        }
        free(file->path);
        free(file->temporary);
        free(file->backup);
    }
    mt_release(self->entries);
}

static mt_status commit(mt_transaction *self, const mt_context *context) {
    const size_t count = mt_count(self->entries);
    for (size_t i = 0; i < count; i++) {
        if (self->cancelled || !self->entries[i].whole) {
            return mt_fail_to_write(context, self->entries[i].path, ECANCELED);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const int error = put_in_place(&self->entries[i], i + 1 < count);
        if (error != 0) {
            for (size_t done = 0; done <= i; done++) {
                undo(&self->entries[done], done < i);
            }
            return mt_fail_to_write(context, self->entries[i].path, error);
        }
    }
    return MT_OK;
}

mt_status mt_transaction_commit(mt_transaction *transaction, const mt_context *context) {
    pthread_mutex_lock(&transaction->root->lock);
    const mt_status status = commit(transaction, context);
    discard_entries(transaction);
    pthread_mutex_unlock(&transaction->root->lock);
    return status;
}

/* rmdir spares those that hold anything. */
static void remove_empty_folders(const mt_transaction *root) {
    for (size_t i = mt_count(root->made_folders); i-- > 0;) {
        rmdir(root->made_folders[i]);
    }
}

static bool descends_from(const mt_transaction *member, const mt_transaction *ancestor) {
    while (member && member != ancestor) {
        member = member->parent;
    }
    return member != NULL;
}

void mt_transaction_cancel(mt_transaction *transaction) {
    mt_transaction *root = transaction->root;
    pthread_mutex_lock(&root->lock);
    for (mt_transaction *member = root; member; member = member->next) {
        member->cancelled |= descends_from(member, transaction);
        for (size_t i = 0; member->cancelled && i < mt_count(member->entries); i++) {
            unlink(member->entries[i].temporary);
        }
    }
    remove_empty_folders(root);
    pthread_mutex_unlock(&root->lock);
}

void mt_transaction_free(mt_transaction *transaction) {
    if (!transaction) {
        return;
    }
    mt_transaction *root = transaction->root;
    pthread_mutex_lock(&root->lock);
    discard_entries(transaction);
    for (mt_transaction *member = root; member; member = member->next) {
        member->next = member->next == transaction ? transaction->next : member->next;
    }
    pthread_mutex_unlock(&root->lock);
    remove_empty_folders(transaction);
    mt_release_strings(transaction->made_folders);
    mt_names_free(&transaction->targets);
    mt_release(transaction->claims);
    free(transaction);
}
