/* Files that appear whole and together, or not at all. */
#ifndef MESHTOOL_TRANSACTION_H
#define MESHTOOL_TRANSACTION_H

#include <meshtool/core.h>

MT_BEGIN_DECLARATIONS

/* Writers put their files under temporary names, and a commit renames them. Missing folders are
 * made. The path "-" (stdout) and existing devices and pipes are written directly.
 * Any number of threads may write into one transaction. */
typedef struct mt_transaction mt_transaction;

typedef struct mt_transaction_options {
    bool only_if_changed; /* leave a file, and its time, alone when it already has these bytes */
    /* Transactions with one parent commit separately, but cannot write the same file, and are
     * cancelled with it. The parent must outlive them. */
    mt_transaction *parent;
} mt_transaction_options;

/* The caller frees `*transaction`. Fails only for memory. */
MT_API mt_status mt_transaction_begin(const mt_transaction_options *options,
                                      mt_transaction **transaction);

/* Adds a file, writing its bytes before it returns. Writing one path twice is MT_BAD_REQUEST, and
 * a failed write is MT_IO_ERROR. */
MT_API mt_status mt_transaction_write(mt_transaction *transaction, const char *path,
                                      const void *data, size_t size, const mt_context *context);

/* Puts all files in place. If one cannot be, that is MT_IO_ERROR, and the files that were there
 * before come back. Either way the transaction still needs freeing. */
MT_API mt_status mt_transaction_commit(mt_transaction *transaction, const mt_context *context);

/* Removes every temporary file and fails all later writes. Another thread may call it at any time,
 * such as one that waits for signals. */
MT_API void mt_transaction_cancel(mt_transaction *transaction);

/* Discards whatever was not committed. */
MT_API void mt_transaction_free(mt_transaction *transaction);

MT_END_DECLARATIONS

#endif
