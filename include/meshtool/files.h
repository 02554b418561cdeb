/* The files that one run reads: where they come from, and a record that keeps outputs off them. */
#ifndef MESHTOOL_FILES_H
#define MESHTOOL_FILES_H

#include <meshtool/core.h>

MT_BEGIN_DECLARATIONS

/* A program's own store of files, such as an archive, which is asked in place of the disk.
 * Calls that run at the same time may use it at the same time. */
typedef struct mt_file_callbacks {
    /* Returns false if there is no such file. Otherwise it sets `data` and `size`, or `read` and
     * `user`. Folders in `path` end in '/', and "." and "name/.." have been taken out. */
    bool (*open)(void *user, const char *path, mt_input *file);
    void (*close)(void *user, const mt_input *file); /* optional; follows each successful `open` */
    void *user;
} mt_file_callbacks;

/* Put the result in `mt_context.files`, for any number of threads. It records each file that is
 * read or found through that context, and mt_transaction_commit refuses to replace those. It also
 * remembers what folders hold, so make a new one for each run. NULL `callbacks` mean the disk.
 * The caller frees `*files`. Fails only for memory. */
MT_API mt_status mt_files_create(const mt_file_callbacks *callbacks, mt_files **files);
MT_API void mt_files_free(mt_files *files);

/* Records a file that the program reads by itself, or will read later. A path that leads to no
 * regular file is ignored. Fails only for memory. */
MT_API mt_status mt_files_protect(mt_files *files, const char *path);

MT_END_DECLARATIONS

#endif
