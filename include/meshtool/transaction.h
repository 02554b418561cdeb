/* Files that appear whole and together, or not at all. */
#ifndef MESHTOOL_TRANSACTION_H
#define MESHTOOL_TRANSACTION_H

#include <meshtool/core.h>

MT_BEGIN_DECLARATIONS

/* Writers put their files under temporary names, and a commit renames them. Missing folders are
 * made. A link is written through, even if it leads nowhere yet.
 * Any number of threads may write into one transaction. */
typedef struct mt_transaction mt_transaction;

typedef struct mt_transaction_options {
    bool only_if_changed; /* leave a file, and its time, alone when it already has these bytes */
    /* Transactions with one parent commit separately, but cannot write the same file, and are
     * cancelled with it. The parent must outlive them. */
    mt_transaction *parent;
    bool in_memory; /* write nothing, and keep the files for mt_transaction_file */
} mt_transaction_options;

/* Whether `path` is "-" (stdout), an open descriptor such as /dev/fd/3, a device or a pipe. These
 * are written at once, and no companion file goes beside them. */
MT_API bool mt_is_direct_output(const char *path);

/* The caller frees `*transaction`. Fails only for memory. */
MT_API mt_status mt_transaction_begin(const mt_transaction_options *options,
                                      mt_transaction **transaction);

/* Adds a file, writing its bytes before it returns. Writing one path twice is MT_BAD_REQUEST, and
 * a failed write is MT_IO_ERROR. */
MT_API mt_status mt_transaction_write(mt_transaction *transaction, const char *path,
                                      const void *data, size_t size, const mt_context *context);

typedef struct mt_memory_file {
    const char *path; /* as it was given */
    const void *data;
    size_t size;
} mt_memory_file;

/* The files of a transaction in memory, in the order in which they were begun. They need no commit,
 * and last until it is freed. `path` is NULL past the last one. */
MT_API mt_memory_file mt_transaction_file(mt_transaction *transaction, size_t index);

/* The paths of the images that writers have put beside their outputs, or found there already, in
 * order. Each lasts until the transaction is freed. NULL past the last one. */
MT_API const char *mt_transaction_image(mt_transaction *transaction, size_t index);

/* Whether a commit would change a file that exists. A batch puts such a commit off until it has
 * read all its inputs, because a later one may turn out to need that file. */
MT_API bool mt_transaction_replaces_files(mt_transaction *transaction);

/* Puts all files in place. If one cannot be, or is read-only, that is MT_IO_ERROR, and the files
 * that were there before come back. Changing a file that `context->files` has recorded is
 * MT_BAD_REQUEST. Either way the transaction still needs freeing. */
MT_API mt_status mt_transaction_commit(mt_transaction *transaction, const mt_context *context);

/* Removes every temporary file and fails all later writes. Another thread may call it at any time,
 * such as one that waits for signals. */
MT_API void mt_transaction_cancel(mt_transaction *transaction);

/* Discards whatever was not committed. */
MT_API void mt_transaction_free(mt_transaction *transaction);

MT_END_DECLARATIONS

#endif
