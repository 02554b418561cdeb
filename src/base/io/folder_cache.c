#include "base/io/folder_cache.h"

#include "base/array.h"
#include "base/os.h"
#include "base/text/text.h"

/* The result is malloc'd, and NULL without memory. */
static char *key_of(const mt_file_info *folder, const char *name) {
    char *key =
        mt_text_format("%jx:%jx/%s", (uintmax_t)folder->device, (uintmax_t)folder->inode, name);
    return key ? mt_text_lower(key) : NULL;
}

static mt_status add_entry(mt_folder_cache *cache, const char *key, const char *name) {
    const size_t count = mt_count(cache->keys.list);
    MT_TRY(mt_resize_zeroed(cache->spellings, count + 1));
    uint32_t index;
    MT_TRY(mt_names_intern(&cache->keys, key, strlen(key), &index));
    char **spelling = &cache->spellings[index];
    if (index == count) {
        return mt_text_copy(name, spelling);
    }
    if (*spelling && strcmp(*spelling, name) != 0) {
        free(*spelling);
        *spelling = NULL;
    }
    return MT_OK;
}

typedef struct listing {
    mt_folder_cache *cache;
    const mt_file_info *folder;
} listing;

static mt_status add_listed(void *user, const char *name) {
    const listing *self = user;
    char *key = key_of(self->folder, name);
    const mt_status status = key ? add_entry(self->cache, key, name) : MT_OUT_OF_MEMORY;
    free(key);
    return status;
}

static mt_status match(mt_folder_cache *cache, const char *path, const mt_file_info *folder,
                       const char *key, char *name, bool *matched) {
    const size_t identity_length = strcspn(key, "/");
    uint32_t index = mt_names_find(&cache->folders, key, identity_length);
    if (index == MT_NONE) {
        /* A folder that cannot be read counts as empty. */
        if (mt_os_list_folder(path, add_listed, &(listing){cache, folder}) == MT_OUT_OF_MEMORY) {
            return MT_OUT_OF_MEMORY;
        }
        MT_TRY(mt_names_intern(&cache->folders, key, identity_length, &index));
    }
    index = mt_names_find(&cache->keys, key, strlen(key));
    *matched = index != MT_NONE && cache->spellings[index];
    if (*matched) {
        memcpy(name, cache->spellings[index], strlen(name) + 1);
    }
    return MT_OK;
}

mt_status mt_folder_cache_match(mt_folder_cache *cache, const char *folder, char *name,
                                bool *matched) {
    *matched = false;
    const mt_file_info identity = mt_os_file_info(folder);
    if (identity.kind != MT_FOLDER) {
        return MT_OK;
    }
    char *key = key_of(&identity, name);
    MT_TRY(mt_allocated(key));
    const mt_status status = match(cache, folder, &identity, key, name, matched);
    free(key);
    return status;
}

void mt_folder_cache_free(mt_folder_cache *cache) {
    mt_names_free(&cache->folders);
    mt_names_free(&cache->keys);
    mt_release_strings(cache->spellings);
}
