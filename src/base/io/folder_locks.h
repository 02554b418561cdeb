/* Locks on folders, so that two processes never rename their outputs into one at the same time. */
#ifndef MT_BASE_IO_FOLDER_LOCKS_H
#define MT_BASE_IO_FOLDER_LOCKS_H

#include <stddef.h>

/* Each lock takes a descriptor, so a commit to more folders locks only this many. */
enum { MT_MAX_FOLDER_LOCKS = 32 };

/* Zeroed is empty. */
typedef struct mt_folder_locks {
    size_t count;
    const char *files[MT_MAX_FOLDER_LOCKS]; /* one in each folder, in the order of the folders */
    int descriptors[MT_MAX_FOLDER_LOCKS];
} mt_folder_locks;

/* Adds the folder of `file`, which is a canonical path and is borrowed. */
void mt_folder_locks_add(mt_folder_locks *locks, const char *file);

/* Does without any lock that cannot be had, as on some network file systems. */
void mt_folder_locks_acquire(mt_folder_locks *locks);
void mt_folder_locks_release(const mt_folder_locks *locks);

#endif
