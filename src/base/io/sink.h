/* Writing one file of a transaction. */
#ifndef MT_BASE_IO_SINK_H
#define MT_BASE_IO_SINK_H

#include "base/report.h"

#include <meshtool/transaction.h>

/* Buffered. After a failed write it ignores the rest, and mt_sink_close reports the failure. */
typedef struct mt_sink mt_sink;

mt_status mt_sink_open(mt_transaction *transaction, const char *path, const mt_context *context,
                       mt_sink **sink);

/* A hint, before the first write: the file will have this size. */
void mt_sink_expect(mt_sink *sink, uint64_t size);

void mt_sink_write(mt_sink *sink, const void *data, size_t size);
void mt_sink_print(mt_sink *sink, const char *format, ...) MT_PRINTF(2, 3);

/* Writes zeros until `offset` bytes have been written in all. */
void mt_sink_pad_to(mt_sink *sink, uint64_t offset);

/* Says, without reporting it, whether a write has failed, so that a long writer can stop early. */
mt_status mt_sink_status(const mt_sink *sink);

/* Frees the sink, which may be NULL. Reports and returns its failure, or else returns `status`. */
mt_status mt_sink_close(mt_sink *sink, mt_status status, const mt_context *context);

/* Adds a file that several outputs may share, such as a texture: writing the same bytes to the
 * same path again is no error. */
mt_status mt_transaction_write_shared(mt_transaction *transaction, const char *path,
                                      const void *data, size_t size, const mt_context *context);

/* The same, but it never replaces anything. `*granted` says whether `path` will hold these bytes:
 * it was free, and is now reserved against other processes too, or it holds them already. */
mt_status mt_transaction_write_if_absent(mt_transaction *transaction, const char *path,
                                         const void *data, size_t size, const mt_context *context,
                                         bool *granted);

/* Lets the transaction replace a file that the run has read, for a conversion in place. It still
 * refuses one that two files name, such as a buffer that two models share. */
mt_status mt_transaction_allow_source(mt_transaction *transaction, const char *path);

/* If so, what is on the disk must not decide which files a writer adds, or their names. */
bool mt_transaction_is_in_memory(const mt_transaction *transaction);

/* Runs `write` in `transaction`, or if that is NULL in one of its own, which it then commits. */
mt_status mt_with_transaction(mt_transaction *transaction,
                              mt_status (*write)(void *user, mt_transaction *transaction),
                              void *user, const mt_context *context);

#endif
