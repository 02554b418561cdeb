/* What a sink needs of its transaction: a temporary file that stands in for a path. */
#ifndef MT_BASE_IO_STAGING_H
#define MT_BASE_IO_STAGING_H

#include "base/io/sink.h"

/* Identifies the bytes of a file that several outputs may write. */
typedef struct mt_shared_content {
    uint64_t hash;
    size_t size;
} mt_shared_content;

typedef struct mt_staged_file {
    int descriptor; /* the caller's to close; -1 if the transaction has this shared file already */
    size_t number;  /* for mt_transaction_settle */
} mt_staged_file;

/* `shared` is NULL for a file that only one writer may claim. */
mt_status mt_transaction_stage(mt_transaction *transaction, const char *path,
                               const mt_shared_content *shared, const mt_context *context,
                               mt_staged_file *staged);

/* Says that a staged file is whole. A transaction with any that is not cannot commit. */
void mt_transaction_settle(mt_transaction *transaction, size_t number);

/* Takes a name without a file behind it, such as "-". */
mt_status mt_transaction_claim(mt_transaction *transaction, const char *name,
                               const mt_context *context);

/* Reports the errno value `error`. */
mt_status mt_fail_to_write(const mt_context *context, const char *path, int error);

#endif
