/* What a sink needs of its transaction: a temporary file or an array that stands in for a path. */
#ifndef MT_BASE_IO_STAGING_H
#define MT_BASE_IO_STAGING_H

#include "base/io/sink.h"

typedef enum mt_claim_kind {
    MT_CLAIM_SOLE,     /* no other output may have this name */
    MT_CLAIM_SHARED,   /* others may, with the same bytes */
    MT_CLAIM_IF_ABSENT /* likewise, and it replaces no file */
} mt_claim_kind;

/* A writer's claim to a name. `hash` and `size` stand for the bytes of a file that is shared. */
typedef struct mt_claim {
    mt_claim_kind kind;
    uint64_t hash;
    size_t size;
} mt_claim;

typedef enum mt_staging {
    MT_STAGED,         /* write the bytes, and then settle the file */
    MT_STAGED_ALREADY, /* the transaction has this shared file */
    MT_NAME_TAKEN      /* the name is taken, and the claim was MT_CLAIM_IF_ABSENT */
} mt_staging;

typedef struct mt_staged_file {
    mt_staging outcome;
    int descriptor; /* the caller's to close; -1 unless it is staged on the disk */
    size_t number;
} mt_staged_file;

mt_status mt_transaction_stage(mt_transaction *transaction, const char *path, mt_claim claim,
                               const mt_context *context, mt_staged_file *staged);

/* Says that a staged file is whole. A transaction with any that is not cannot commit. One in memory
 * takes over the array `bytes`. The outcome may yet turn into MT_NAME_TAKEN. */
mt_status mt_transaction_settle(mt_transaction *transaction, mt_staged_file *staged, char *bytes);

/* Takes a name without a file behind it, such as a descriptor's. `path` is for messages. */
mt_status mt_transaction_claim(mt_transaction *transaction, const char *name, const char *path,
                               const mt_context *context);

/* Reports the errno value `error`. */
mt_status mt_fail_to_write(const mt_context *context, const char *path, int error);

#endif
