/* Running another project's parser in a child process, which a damaged file may crash or stall. */
#ifndef MT_BASE_CHILD_H
#define MT_BASE_CHILD_H

#include "base/report.h"

typedef struct mt_child_limits {
    size_t output;    /* bytes that it may send */
    size_t memory;    /* bytes that it may allocate */
    unsigned seconds; /* of processor time */
} mt_child_limits;

/* The work passes its results to `send`. It has a copy of the caller's memory, but no threads
 * and no files. */
typedef void mt_child_sender(void *channel, const void *bytes, size_t size);
typedef void mt_child_work(const void *user, mt_child_sender *send, void *channel);

/* Fills an empty array with what the child sent, which is cut short if the child died or passed a
 * limit. None of it is to be trusted. Fails only if there can be no child. */
mt_status mt_run_in_child(mt_child_work *work, const void *user, mt_child_limits limits,
                          const mt_context *context, uint8_t **output);

#endif
