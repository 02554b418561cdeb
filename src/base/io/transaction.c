/* Which outputs a run has, and whether they may go in place together. */
#include "base/array.h"
#include "base/io/files.h"
#include "base/io/folder_locks.h"
#include "base/io/path.h"
#include "base/io/replacement.h"
#include "base/io/staging.h"
#include "base/names.h"
#include "base/os.h"
#include "base/text/text.h"

#include <errno.h>

typedef struct entry {
    char *path;    /* as given, for messages */
    uint32_t name; /* among the root's names */
    bool if_absent;
    bool whole;
    bool withdrawn; /* its name turned out to be taken */
    char *bytes;    /* an array, in memory */
    mt_replacement file;
    mt_file_info compared; /* the target, when it was last compared with the new bytes */
    bool unchanged;        /* what that found */
} entry;

typedef struct holder {
    mt_claim claim;
    uint64_t transaction; /* the last one to make the claim; 0 if the name is free */
} holder;

struct mt_transaction {
    mt_transaction *root; /* the furthest ancestor, or itself */
    mt_transaction *parent;
    mt_transaction *previous, *next; /* in the root's family */
    uint64_t id;
    bool only_if_changed;
    bool in_memory;
    bool cancelled;
    entry *entries;
    mt_names allowed_sources;

    /* Only a root uses these. Its lock guards its whole family. */
    mt_lock lock;
    uint64_t last_id;
    mt_names names;
    holder *holders; /* one per name */
    mt_workspace workspace;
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
    mt_transaction *root = parent ? parent->root : self;
    *self = (mt_transaction){.root = root,
                             .parent = parent,
                             .only_if_changed = options && options->only_if_changed,
                             .in_memory = options && options->in_memory,
                             .lock = MT_NEW_LOCK};
    mt_os_lock(&root->lock);
    self->id = ++root->last_id;
    if (parent) {
        self->cancelled = parent->cancelled;
        self->previous = root;
        self->next = root->next;
        if (root->next) {
            root->next->previous = self;
        }
        root->next = self;
    }
    mt_os_unlock(&root->lock);
    return MT_OK;
}

bool mt_transaction_is_in_memory(const mt_transaction *transaction) {
    return transaction && transaction->in_memory;
}

static bool can_share(mt_claim one, mt_claim other) {
    return one.kind != MT_CLAIM_SOLE && other.kind != MT_CLAIM_SOLE && one.hash == other.hash &&
           one.size == other.size;
}

/* Where the system ignores letter case, "A.glb" and "a.glb" are one name. */
static mt_status find_holder(mt_transaction *root, const char *name, uint32_t *index) {
    char *key = strdup(name);
    MT_TRY(mt_allocated(key));
    const mt_status status = mt_names_intern(
        &root->names, MT_PATHS_IGNORE_CASE ? mt_text_lower(key) : key, strlen(key), index);
    free(key);
    return status == MT_OK ? mt_resize_zeroed(root->holders, mt_count(root->names.list)) : status;
}

static mt_status claim_name(mt_transaction *self, const char *name, const char *path,
                            mt_claim claim, const mt_context *context, uint32_t *index,
                            mt_staging *outcome) {
    mt_transaction *root = self->root;
    if (self->cancelled) {
        return mt_fail_to_write(context, path, ECANCELED);
    }
    MT_TRY(find_holder(root, name, index));
    holder *earlier = &root->holders[*index];
    if (earlier->transaction != 0 && !can_share(earlier->claim, claim)) {
        *outcome = MT_NAME_TAKEN;
        return claim.kind == MT_CLAIM_IF_ABSENT
                   ? MT_OK
                   : mt_fail(context, MT_E_DUPLICATE_OUTPUT, mt_in_file(path),
                             "two outputs have this name");
    }
    /* A sibling may yet fail, so only our own copy counts. */
    *outcome = earlier->transaction == self->id ? MT_STAGED_ALREADY : MT_STAGED;
    *earlier = (holder){claim, self->id};
    return MT_OK;
}

mt_status mt_transaction_claim(mt_transaction *transaction, const char *name, const char *path,
                               const mt_context *context) {
    uint32_t index;
    mt_staging outcome;
    mt_os_lock(&transaction->root->lock);
    const mt_status status =
        claim_name(transaction, name, path, (mt_claim){0}, context, &index, &outcome);
    mt_os_unlock(&transaction->root->lock);
    return status;
}

static mt_status stage(mt_transaction *self, const char *name, const char *path, mt_claim claim,
                       const mt_context *context, mt_staged_file *staged) {
    entry added = {.if_absent = claim.kind == MT_CLAIM_IF_ABSENT};
    MT_TRY(claim_name(self, name, path, claim, context, &added.name, &staged->outcome));
    if (staged->outcome != MT_STAGED) {
        return MT_OK;
    }
    staged->number = mt_count(self->entries);
    MT_TRY(mt_reserve(self->entries, staged->number + 1));
    uint32_t spelling;
    MT_TRY(mt_names_intern(&self->root->names, name, strlen(name), &spelling));
    added.file.target = self->root->names.list[spelling];
    MT_TRY(mt_allocated(added.path = strdup(path)));
    int error = *mt_path_base_name(path) ? 0 : EISDIR;
    if (error == 0 && !self->in_memory) {
        error = mt_replacement_open(&added.file, &self->root->workspace, &staged->descriptor);
    }
    if (error != 0) {
        free(added.path);
        return mt_fail_to_write(context, path, error);
    }
    self->entries[staged->number] = added;
    mt_truncate(self->entries, staged->number + 1);
    return MT_OK;
}

mt_status mt_transaction_stage(mt_transaction *transaction, const char *path, mt_claim claim,
                               const mt_context *context, mt_staged_file *staged) {
    *staged = (mt_staged_file){.descriptor = -1};
    char *name = transaction->in_memory ? mt_path_normalized(path) : mt_path_canonical(path);
    MT_TRY(mt_allocated(name));
    mt_os_lock(&transaction->root->lock);
    const mt_status status = stage(transaction, name, path, claim, context, staged);
    mt_os_unlock(&transaction->root->lock);
    free(name);
    return status;
}

/* Reads the files only if the target has changed since they were last compared. */
static void compare(entry *output, mt_file_info now) {
    const mt_file_info then = output->compared;
    if (now.kind != then.kind || now.inode != then.inode ||
        now.modified.tv_sec != then.modified.tv_sec ||
        now.modified.tv_nsec != then.modified.tv_nsec) {
        output->compared = now;
        output->unchanged = now.kind == MT_REGULAR_FILE && mt_replacement_is_same(&output->file);
    }
}

static mt_status reserve_name(mt_transaction *self, entry *output, mt_staged_file *staged) {
    const int error = mt_replacement_reserve(&output->file);
    if (error == EEXIST) {
        mt_replacement_free(&output->file);
        output->withdrawn = true;
        self->root->holders[output->name].transaction = 0;
        staged->outcome = MT_NAME_TAKEN;
    }
    return error == ENOMEM ? MT_OUT_OF_MEMORY : MT_OK;
}

mt_status mt_transaction_settle(mt_transaction *transaction, mt_staged_file *staged, char *bytes) {
    mt_lock *lock = &transaction->root->lock;
    mt_os_lock(lock);
    entry copy = transaction->entries[staged->number];
    mt_os_unlock(lock);
    /* The commit would compare them too, but with every other thread waiting for the lock. */
    if (transaction->only_if_changed && !transaction->in_memory) {
        compare(&copy, mt_os_file_info(copy.file.target));
    }
    mt_os_lock(lock);
    entry *output = &transaction->entries[staged->number];
    output->bytes = bytes;
    output->compared = copy.compared;
    output->unchanged = copy.unchanged;
    const bool reserves = output->if_absent && !transaction->in_memory && !transaction->cancelled;
    const mt_status status = reserves ? reserve_name(transaction, output, staged) : MT_OK;
    output->whole = status == MT_OK;
    mt_os_unlock(lock);
    return status;
}

mt_memory_file mt_transaction_file(mt_transaction *transaction, size_t index) {
    mt_memory_file file = {0};
    mt_os_lock(&transaction->root->lock);
    if (transaction->in_memory && index < mt_count(transaction->entries)) {
        const entry *output = &transaction->entries[index];
        file = (mt_memory_file){output->path, output->bytes, mt_count(output->bytes)};
    }
    mt_os_unlock(&transaction->root->lock);
    return file;
}

const char *mt_transaction_image(mt_transaction *transaction, size_t index) {
    const char *path = NULL;
    mt_os_lock(&transaction->root->lock);
    for (size_t i = 0; !path && i < mt_count(transaction->entries); i++) {
        const entry *output = &transaction->entries[i];
        path = output->if_absent && index-- == 0 ? output->path : NULL;
    }
    mt_os_unlock(&transaction->root->lock);
    return path;
}

mt_status mt_transaction_allow_source(mt_transaction *transaction, const char *path) {
    char *name = mt_path_canonical(path);
    MT_TRY(mt_allocated(name));
    uint32_t index;
    mt_os_lock(&transaction->root->lock);
    const mt_status status =
        mt_names_intern(&transaction->allowed_sources, name, strlen(name), &index);
    mt_os_unlock(&transaction->root->lock);
    free(name);
    return status;
}

bool mt_transaction_replaces_files(mt_transaction *transaction) {
    bool replaces = false;
    mt_os_lock(&transaction->root->lock);
    for (size_t i = 0; i < mt_count(transaction->entries) && !transaction->in_memory; i++) {
        const entry *output = &transaction->entries[i];
        replaces |= !output->if_absent && !output->unchanged &&
                    mt_os_file_info(output->file.target).kind != MT_NO_FILE;
    }
    mt_os_unlock(&transaction->root->lock);
    return replaces;
}

/* Refuses an output that may not replace its target, and finds out if there is no need to. */
static mt_status check_target(const mt_transaction *self, entry *output,
                              const mt_context *context) {
    const char *target = output->file.target;
    const mt_file_info state = mt_os_file_info(target);
    mt_file_use use = MT_FILE_UNUSED;
    MT_TRY(state.kind == MT_NO_FILE ? MT_OK : mt_files_use(mt_files_of(context), target, &use));
    const bool allowed = mt_names_find(&self->allowed_sources, target, strlen(target)) != MT_NONE;
    const bool is_source = use == MT_FILE_SHARED || (use == MT_FILE_USED && !allowed);
    if (is_source || output->if_absent || self->only_if_changed) {
        compare(output, state);
    }
    if (state.kind == MT_NO_FILE || output->unchanged) {
        return MT_OK;
    }
    if (is_source) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(output->path),
                       "this file is an input, or part of one; choose another name or folder");
    }
    if (output->if_absent) {
        return mt_fail_to_write(context, output->path, EEXIST);
    }
    return mt_os_is_read_only(target)
               ? mt_fail(context, MT_E_CANNOT_WRITE, mt_in_file(output->path),
                         "cannot write: the file is read-only")
               : MT_OK;
}

/* So many are a bake, which can be made again, and not a model that is converted in place. */
enum { MANY_FILES = 16 };

static mt_status place_all(mt_transaction *self, const mt_context *context) {
    const size_t count = mt_count(self->entries);
    for (size_t i = 0; i < count; i++) {
        if (!self->entries[i].withdrawn) {
            MT_TRY(check_target(self, &self->entries[i], context));
        }
    }
    for (size_t i = 0; i < count; i++) {
        entry *output = &self->entries[i];
        const int error = output->withdrawn || output->unchanged ? 0
                          : count >= MANY_FILES
                              ? mt_replacement_place_quickly(&output->file)
                              : mt_replacement_place(&output->file, i + 1 < count);
        if (error != 0) {
            for (size_t done = 0; done <= i; done++) {
                mt_replacement_undo(&self->entries[done].file);
            }
            return mt_fail_to_write(context, output->path, error);
        }
    }
    return MT_OK;
}

static mt_status commit(mt_transaction *self, const mt_context *context) {
    mt_folder_locks locks = {0};
    for (size_t i = 0; i < mt_count(self->entries); i++) {
        if (self->cancelled || !self->entries[i].whole) {
            return mt_fail_to_write(context, self->entries[i].path, ECANCELED);
        }
        /* One rename is atomic without a lock. */
        if (mt_count(self->entries) > 1) {
            mt_folder_locks_add(&locks, self->entries[i].file.target);
        }
    }
    if (self->in_memory) {
        return MT_OK;
    }
    mt_folder_locks_acquire(&locks);
    const mt_status status = place_all(self, context);
    mt_folder_locks_release(&locks);
    return status;
}

static void discard_entries(mt_transaction *self) {
    for (size_t i = 0; i < mt_count(self->entries); i++) {
        mt_replacement_free(&self->entries[i].file);
        mt_release(self->entries[i].bytes);
        free(self->entries[i].path);
    }
    mt_release(self->entries);
}

mt_status mt_transaction_commit(mt_transaction *transaction, const mt_context *context) {
    mt_os_lock(&transaction->root->lock);
    const mt_status status = commit(transaction, context);
    if (!transaction->in_memory) {
        discard_entries(transaction);
    }
    mt_os_unlock(&transaction->root->lock);
    return status;
}

static bool descends_from(const mt_transaction *member, const mt_transaction *ancestor) {
    while (member && member != ancestor) {
        member = member->parent;
    }
    return member != NULL;
}

void mt_transaction_cancel(mt_transaction *transaction) {
    mt_transaction *root = transaction->root;
    mt_os_lock(&root->lock);
    for (mt_transaction *member = root; member; member = member->next) {
        member->cancelled |= descends_from(member, transaction);
        for (size_t i = 0; member->cancelled && i < mt_count(member->entries); i++) {
            mt_replacement_remove(&member->entries[i].file);
        }
    }
    mt_workspace_tidy(&root->workspace);
    mt_os_unlock(&root->lock);
}

void mt_transaction_free(mt_transaction *transaction) {
    if (!transaction) {
        return;
    }
    mt_transaction *root = transaction->root;
    mt_os_lock(&root->lock);
    discard_entries(transaction);
    if (transaction->previous) {
        transaction->previous->next = transaction->next;
    }
    if (transaction->next) {
        transaction->next->previous = transaction->previous;
    }
    mt_os_unlock(&root->lock);
    mt_workspace_tidy(&transaction->workspace);
    mt_release_strings(transaction->workspace.made_folders);
    mt_names_free(&transaction->allowed_sources);
    mt_names_free(&transaction->names);
    mt_release(transaction->holders);
    free(transaction);
}
