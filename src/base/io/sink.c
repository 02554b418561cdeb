#include "base/array.h"
#include "base/index_table.h"
#include "base/io/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct mt_sink {
    FILE *file;
    mt_transaction *transaction; /* NULL for a direct output */
    size_t number;
    uint64_t written;
    int error;
    char buffer[64 << 10];
    char path[];
};

static bool is_stdout(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool mt_is_direct_output(const char *path) {
    struct stat status;
    return is_stdout(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static mt_status open_descriptor(mt_sink *sink, mt_transaction *transaction,
                                 const mt_shared_content *shared, const mt_context *context,
                                 int *descriptor) {
    if (!mt_is_direct_output(sink->path)) {
        mt_staged_file staged = {0};
        MT_TRY(mt_transaction_stage(transaction, sink->path, shared, context, &staged));
        sink->transaction = transaction;
        sink->number = staged.number;
        *descriptor = staged.descriptor;
        return MT_OK;
    }
    if (is_stdout(sink->path)) {
        MT_TRY(mt_transaction_claim(transaction, "-", context));
        *descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else {
        *descriptor = open(sink->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    }
    return *descriptor >= 0 ? MT_OK : mt_fail_to_write(context, sink->path, errno);
}

/* Leaves `*opened` NULL if the transaction has this shared file already. */
static mt_status open_sink(mt_transaction *transaction, const char *path,
                           const mt_shared_content *shared, const mt_context *context,
                           mt_sink **opened) {
    *opened = NULL;
    mt_sink *sink = malloc(sizeof *sink + strlen(path) + 1);
    MT_TRY(mt_allocated(sink));
    memset(sink, 0, offsetof(mt_sink, buffer));
    stpcpy(sink->path, path);
    int descriptor = -1;
    mt_status status = open_descriptor(sink, transaction, shared, context, &descriptor);
    if (descriptor >= 0 && !(sink->file = fdopen(descriptor, "wb"))) {
        status = mt_fail_to_write(context, path, errno);
        close(descriptor);
    }
    if (!sink->file) {
        free(sink);
        return status;
    }
    setvbuf(sink->file, sink->buffer, _IOFBF, sizeof sink->buffer);
    *opened = sink;
    return MT_OK;
}

mt_status mt_sink_open(mt_transaction *transaction, const char *path, const mt_context *context,
                       mt_sink **sink) {
    return open_sink(transaction, path, NULL, context, sink);
}

/* With its blocks placed at once, ext4 takes half the time to write a file and rename it. */
void mt_sink_expect(mt_sink *sink, uint64_t size) {
    if (sink->transaction) {
        fallocate(fileno(sink->file), FALLOC_FL_KEEP_SIZE, 0, (off_t)size);
    }
}

void mt_sink_write(mt_sink *sink, const void *data, size_t size) {
    if (sink->error == 0 && size > 0 && fwrite(data, 1, size, sink->file) != size) {
        sink->error = errno;
    }
    sink->written += size;
}

void mt_sink_print(mt_sink *sink, const char *format, ...) {
    if (sink->error != 0) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const int length = vfprintf(sink->file, format, arguments);
    va_end(arguments);
    if (length < 0) {
        sink->error = errno;
    } else {
        sink->written += (uint64_t)length;
    }
}

void mt_sink_pad_to(mt_sink *sink, uint64_t offset) {
    static const char zeros[256];
    while (sink->written < offset) {
        mt_sink_write(sink, zeros, MT_MIN(sizeof zeros, offset - sink->written));
    }
}

mt_status mt_sink_status(const mt_sink *sink) {
    return sink->error ? MT_IO_ERROR : MT_OK;
}

mt_status mt_sink_close(mt_sink *sink, mt_status status, const mt_context *context) {
    if (!sink) {
        return status;
    }
    if (fclose(sink->file) != 0 && sink->error == 0) {
        sink->error = errno;
    }
    if (sink->error != 0) {
        status = mt_fail_to_write(context, sink->path, sink->error);
    } else if (status == MT_OK && sink->transaction) {
        mt_transaction_settle(sink->transaction, sink->number);
    }
    free(sink);
    return status;
}

static mt_status write_whole(mt_transaction *transaction, const char *path, const void *data,
                             size_t size, const mt_shared_content *shared,
                             const mt_context *context) {
    mt_sink *sink;
    MT_TRY(open_sink(transaction, path, shared, context, &sink));
    if (sink) {
        mt_sink_write(sink, data, size);
    }
    return mt_sink_close(sink, MT_OK, context);
}

mt_status mt_transaction_write(mt_transaction *transaction, const char *path, const void *data,
                               size_t size, const mt_context *context) {
    return write_whole(transaction, path, data, size, NULL, context);
}

mt_status mt_transaction_write_shared(mt_transaction *transaction, const char *path,
                                      const void *data, size_t size, const mt_context *context) {
    return write_whole(transaction, path, data, size,
                       &(mt_shared_content){mt_hash(data, size), size}, context);
}

mt_status mt_with_transaction(mt_transaction *transaction,
                              mt_status (*write)(void *user, mt_transaction *transaction),
                              void *user, const mt_context *context) {
    if (transaction) {
        return write(user, transaction);
    }
    MT_TRY(mt_transaction_begin(NULL, &transaction));
    mt_status status = write(user, transaction);
    if (status == MT_OK) {
        status = mt_transaction_commit(transaction, context);
    }
    mt_transaction_free(transaction);
    return status;
}
