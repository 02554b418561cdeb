/* The library's side of mt_files. Every function accepts NULL, which is the disk with no record. */
#ifndef MT_BASE_IO_FILES_H
#define MT_BASE_IO_FILES_H

#include "base/status.h"

#include <meshtool/files.h>

static inline mt_files *mt_files_of(const mt_context *context) {
    return context ? context->files : NULL;
}

/* NULL if the files are on the disk. */
const mt_file_callbacks *mt_files_callbacks(const mt_files *files);

/* As mt_files_protect, for a file that the file `named_by` refers to. That may be NULL. */
mt_status mt_files_record(mt_files *files, const char *path, const char *named_by);

/* Whether the file is recorded, whatever name or link leads to it. */
bool mt_files_has(mt_files *files, const char *path);

/* Whether two different files refer to it. */
bool mt_files_is_shared(mt_files *files, const char *path);

/* Respells `name`, in place, as the one entry of `folder` that differs from it at most in letter
 * case. `*matched` is false if there is none, or several. Each folder is read only once. */
mt_status mt_files_match_case(mt_files *files, const char *folder, char *name, bool *matched);

#endif
