/* Running another project's parser in a child process, which a damaged file may crash or stall. */
#include "base/child.h"

#include "base/array.h"
#include "base/os.h"

/* A child that says nothing for this many times its processor time is taken to be stuck. */
enum { READ_SIZE = 1 << 16, PATIENCE = 10 };

typedef struct job {
    mt_child_work *work;
    const void *user;
} job;

/* A write fails only when the parent has gone, and that ends the child. */
static void send_bytes(void *channel, const void *bytes, size_t size) {
    mt_os_write_all(*(const int *)channel, bytes, size);
}

static void run(const void *user, int output) {
    const job *self = user;
    self->work(self->user, send_bytes, &output);
}

static mt_status receive(const mt_os_child *child, mt_child_limits limits, uint8_t **output) {
    for (size_t size = 0, got = 1; got > 0 && size < limits.output; size += got) {
        MT_TRY(mt_reserve(*output, size + READ_SIZE));
        if (!mt_os_child_speaks(child, PATIENCE * limits.seconds) ||
            mt_os_read(child->output, MT_NEXT_BYTES, *output + size, READ_SIZE, &got) != 0) {
            break;
        }
        mt_truncate(*output, size + got);
    }
    return MT_OK;
}

mt_status mt_run_in_child(mt_child_work *work, const void *user, mt_child_limits limits,
                          const mt_context *context, uint8_t **output) {
    mt_os_child child;
    const int error =
        mt_os_start_child(run, &(job){work, user}, limits.memory, limits.seconds, &child);
    if (error) {
        return mt_fail(context, MT_E_CANNOT_READ, MT_NOWHERE,
                       "cannot start a process to decode in: %s", strerror(error));
    }
    const mt_status status = receive(&child, limits, output);
    mt_os_end_child(&child);
    return status;
}
