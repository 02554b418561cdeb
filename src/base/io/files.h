/* The library's side of mt_files. A NULL one is the disk, with no record. */
#ifndef MT_BASE_IO_FILES_H
#define MT_BASE_IO_FILES_H

#include "base/cache.h"

#include <meshtool/files.h>

static inline mt_files *mt_files_of(const mt_context *context) {
    return context ? context->files : NULL;
}

/* What the run has worked out from the contents of files. */
mt_cache *mt_files_cache(mt_files *files);

/* False if the program's callbacks supply the files. Only then may the next two be called. */
bool mt_files_on_disk(const mt_files *files);
mt_status mt_files_open(const mt_files *files, const char *path, mt_input *file, bool *opened);
void mt_files_close(const mt_files *files, const mt_input *file);

/* Devices, pipes and folders do not count. */
mt_status mt_files_exists(const mt_files *files, const char *path, bool *exists);

/* As mt_files_protect, for a file that the file `named_by` refers to. That may be NULL. */
mt_status mt_files_record(mt_files *files, const char *path, const char *named_by);

typedef enum mt_file_use {
    MT_FILE_UNUSED,
    MT_FILE_USED,
    MT_FILE_SHARED /* two different files refer to it */
} mt_file_use;

/* What the record says of a file, whatever name or link leads to it. */
mt_status mt_files_use(mt_files *files, const char *path, mt_file_use *use);

/* Whether it is used at all. Without memory, the answer is the safe one: yes. */
bool mt_files_has(mt_files *files, const char *path);

/* As mt_folder_cache_match, for any thread. */
mt_status mt_files_match_case(mt_files *files, const char *folder, char *name, bool *matched);

#endif
