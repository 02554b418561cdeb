#include "base/io/folder_locks.h"

#include "base/array.h"
#include "base/io/path.h"
#include "base/os.h"

#include <errno.h>
#include <stdio.h>

/* A commit holds its locks for moments. A lock that lasts longer belongs to something else, such as
 * `flock FOLDER meshtool ...`, which waits for us in turn. */
enum { MAX_WAIT_MILLISECONDS = 5000 };

static size_t folder_length(const char *file) {
    return (size_t)(mt_path_base_name(file) - file);
}

static int compare_folders(const char *one, const char *other) {
    const size_t ones = folder_length(one);
    const size_t others = folder_length(other);
    return ones != others ? (ones < others ? -1 : 1) : memcmp(one, other, ones);
}

/* Every process locks in the same order, so that no two wait for each other. */
void mt_folder_locks_add(mt_folder_locks *locks, const char *file) {
    size_t place = 0;
    while (place < locks->count && compare_folders(locks->files[place], file) < 0) {
        place++;
    }
    if (place == MT_MAX_FOLDER_LOCKS ||
        (place < locks->count && compare_folders(locks->files[place], file) == 0)) {
        return;
    }
    locks->count = MT_MIN(locks->count + 1, MT_MAX_FOLDER_LOCKS);
    for (size_t i = locks->count - 1; i > place; i--) {
        locks->files[i] = locks->files[i - 1];
    }
    locks->files[place] = file;
}

void mt_folder_locks_acquire(mt_folder_locks *locks) {
    unsigned waited = 0;
    for (size_t i = 0; i < locks->count; i++) {
        char path[MT_PATH_BYTES];
        snprintf(path, sizeof path, "%.*s", (int)folder_length(locks->files[i]), locks->files[i]);
        while (mt_os_try_lock_folder(path, &locks->descriptors[i]) == EWOULDBLOCK &&
               waited++ < MAX_WAIT_MILLISECONDS) {
            mt_os_sleep_a_millisecond();
        }
    }
}

void mt_folder_locks_release(const mt_folder_locks *locks) {
    for (size_t i = 0; i < locks->count; i++) {
        if (locks->descriptors[i] >= 0) {
            mt_os_close(locks->descriptors[i]);
        }
    }
}
