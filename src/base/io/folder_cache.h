/* What folders hold, so that each is read once however many names are looked up in it. */
#ifndef MT_BASE_IO_FOLDER_CACHE_H
#define MT_BASE_IO_FOLDER_CACHE_H

#include "base/names.h"

/* Zeroed is empty. */
typedef struct mt_folder_cache {
    mt_names folders; /* the identities of those that have been read */
    mt_names keys;    /* a folder's identity, then the name of an entry in lower case */
    char **spellings; /* one per key; NULL if several entries have that key */
} mt_folder_cache;

/* Respells `name`, in place, as the one entry of `folder` that differs from it at most in the case
 * of ASCII letters. `*matched` is false if there is none, or several. */
mt_status mt_folder_cache_match(mt_folder_cache *cache, const char *folder, char *name,
                                bool *matched);
void mt_folder_cache_free(mt_folder_cache *cache);

#endif
