#include "base/io/files.h"

#include "base/array.h"
#include "base/io/folder_cache.h"
#include "base/io/path.h"
#include "base/names.h"
#include "base/os.h"

#include <stdio.h>

typedef struct record {
    uint32_t named_by; /* the first file to refer to it, among `referrers`; or MT_NONE */
    bool shared;       /* another file refers to it too */
} record;

struct mt_files {
    mt_file_callbacks callbacks;
    mt_cache cache;
    mt_lock lock; /* guards all below */
    mt_names keys;
    record *records; /* one per key */
    mt_names referrers;
    mt_folder_cache folders;
};

mt_status mt_files_create(const mt_file_callbacks *callbacks, mt_files **files) {
    MT_TRY(mt_allocated(*files = malloc(sizeof **files)));
    **files = (mt_files){.callbacks = callbacks ? *callbacks : (mt_file_callbacks){0},
                         .cache = MT_EMPTY_CACHE,
                         .lock = MT_NEW_LOCK};
    return MT_OK;
}

void mt_files_free(mt_files *files) {
    if (files) {
        mt_names_free(&files->keys);
        mt_release(files->records);
        mt_names_free(&files->referrers);
        mt_folder_cache_free(&files->folders);
        mt_cache_clear(&files->cache);
        free(files);
    }
}

mt_cache *mt_files_cache(mt_files *files) {
    return files ? &files->cache : NULL;
}

bool mt_files_on_disk(const mt_files *files) {
    return !files || !files->callbacks.open;
}

mt_status mt_files_open(const mt_files *files, const char *path, mt_input *file, bool *opened) {
    *opened = false;
    char *plain = mt_path_normalized(path);
    MT_TRY(mt_allocated(plain));
    *file = (mt_input){0};
    *opened = files->callbacks.open(files->callbacks.user, plain, file);
    free(plain);
    return MT_OK;
}

void mt_files_close(const mt_files *files, const mt_input *file) {
    if (files->callbacks.close) {
        files->callbacks.close(files->callbacks.user, file);
    }
}

mt_status mt_files_exists(const mt_files *files, const char *path, bool *exists) {
    if (mt_files_on_disk(files)) {
        *exists = mt_os_file_info(path).kind == MT_REGULAR_FILE;
        return MT_OK;
    }
    mt_input file;
    MT_TRY(mt_files_open(files, path, &file, exists));
    if (*exists) {
        mt_files_close(files, &file);
    }
    return MT_OK;
}

/* A file is recorded under two keys. Its identity finds it through a hard link, and its canonical
 * path finds it after another program has saved a new version. */
typedef struct file_keys {
    char identity[2 * 16 + 2];
    char *path; /* malloc'd; NULL if there is no regular file, or no record to keep */
} file_keys;

static mt_status keys_of(const mt_files *files, const char *path, file_keys *keys) {
    keys->path = NULL;
    const mt_file_info file =
        files && mt_files_on_disk(files) ? mt_os_file_info(path) : (mt_file_info){0};
    if (file.kind != MT_REGULAR_FILE) {
        return MT_OK;
    }
    snprintf(keys->identity, sizeof keys->identity, "%jx:%jx", (uintmax_t)file.device,
             (uintmax_t)file.inode);
    return mt_allocated(keys->path = mt_path_canonical(path));
}

static mt_status add_record(mt_files *files, const char *key, const char *named_by) {
    uint32_t referrer = MT_NONE;
    if (named_by) {
        MT_TRY(mt_names_intern(&files->referrers, named_by, strlen(named_by), &referrer));
    }
    MT_TRY(mt_reserve(files->records, mt_count(files->records) + 1));
    uint32_t index;
    MT_TRY(mt_names_intern(&files->keys, key, strlen(key), &index));
    if (index == mt_count(files->records)) {
        return mt_push(files->records, (record){.named_by = referrer});
    }
    record *known = &files->records[index];
    if (known->named_by == MT_NONE) {
        known->named_by = referrer;
    } else if (referrer != MT_NONE && referrer != known->named_by) {
        known->shared = true;
    }
    return MT_OK;
}

mt_status mt_files_record(mt_files *files, const char *path, const char *named_by) {
    file_keys keys;
    MT_TRY(keys_of(files, path, &keys));
    if (!keys.path) {
        return MT_OK;
    }
    mt_os_lock(&files->lock);
    mt_status status = add_record(files, keys.identity, named_by);
    if (status == MT_OK) {
        status = add_record(files, keys.path, named_by);
    }
    mt_os_unlock(&files->lock);
    free(keys.path);
    return status;
}

mt_status mt_files_protect(mt_files *files, const char *path) {
    return mt_files_record(files, path, NULL);
}

static mt_file_use use_under(const mt_files *files, const char *key) {
    const uint32_t index = mt_names_find(&files->keys, key, strlen(key));
    return index == MT_NONE               ? MT_FILE_UNUSED
           : files->records[index].shared ? MT_FILE_SHARED
                                          : MT_FILE_USED;
}

mt_status mt_files_use(mt_files *files, const char *path, mt_file_use *use) {
    *use = MT_FILE_UNUSED;
    file_keys keys;
    MT_TRY(keys_of(files, path, &keys));
    if (keys.path) {
        mt_os_lock(&files->lock);
        *use = MT_MAX(use_under(files, keys.identity), use_under(files, keys.path));
        mt_os_unlock(&files->lock);
        free(keys.path);
    }
    return MT_OK;
}

bool mt_files_has(mt_files *files, const char *path) {
    mt_file_use use;
    return mt_files_use(files, path, &use) != MT_OK || use != MT_FILE_UNUSED;
}

mt_status mt_files_match_case(mt_files *files, const char *folder, char *name, bool *matched) {
    if (!files) {
        mt_folder_cache once = {0};
        const mt_status status = mt_folder_cache_match(&once, folder, name, matched);
        mt_folder_cache_free(&once);
        return status;
    }
    mt_os_lock(&files->lock);
    const mt_status status = mt_folder_cache_match(&files->folders, folder, name, matched);
    mt_os_unlock(&files->lock);
    return status;
}
