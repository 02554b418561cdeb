#include "base/array.h"
#include "base/index_table.h"
#include "base/io/staging.h"
#include "base/io/stream.h"
#include "base/os.h"

#include <errno.h>
#include <stdio.h>

struct mt_sink {
    mt_transaction *transaction; /* NULL for a direct output */
    mt_staged_file staged;
    char *bytes; /* an array, which takes the output if there is no descriptor */
    uint64_t written;
    int error;
    size_t buffered;
    char buffer[64 << 10];
    char path[];
};

bool mt_is_direct_output(const char *path) {
    return mt_os_descriptor_of_path(path) >= 0 || mt_os_file_info(path).kind == MT_SPECIAL_FILE;
}

static mt_status open_destination(mt_sink *sink, mt_transaction *transaction, mt_claim claim,
                                  const mt_context *context) {
    if (mt_transaction_is_in_memory(transaction) || !mt_is_direct_output(sink->path)) {
        sink->transaction = transaction;
        return mt_transaction_stage(transaction, sink->path, claim, context, &sink->staged);
    }
    const int inherited = mt_os_descriptor_of_path(sink->path);
    if (inherited >= 0) {
        char name[16];
        snprintf(name, sizeof name, "&%d", inherited);
        MT_TRY(mt_transaction_claim(transaction, name, sink->path, context));
    }
    /* Opening a descriptor's path afresh would write from the start of its file. */
    const int error = inherited >= 0
                          ? mt_os_duplicate(inherited, &sink->staged.descriptor)
                          : mt_os_open(sink->path, MT_OPEN_TO_WRITE, &sink->staged.descriptor);
    return error == 0 ? MT_OK : mt_fail_to_write(context, sink->path, error);
}

static mt_status open_sink(mt_transaction *transaction, const char *path, mt_claim claim,
                           const mt_context *context, mt_sink **opened) {
    *opened = NULL;
    mt_sink *sink = malloc(sizeof *sink + strlen(path) + 1);
    MT_TRY(mt_allocated(sink));
    memset(sink, 0, offsetof(mt_sink, buffer));
    stpcpy(sink->path, path);
    const mt_status status = open_destination(sink, transaction, claim, context);
    if (status == MT_OK) {
        *opened = sink;
    } else {
        free(sink);
    }
    return status;
}

mt_status mt_sink_open(mt_transaction *transaction, const char *path, const mt_context *context,
                       mt_sink **sink) {
    return open_sink(transaction, path, (mt_claim){.kind = MT_CLAIM_SOLE}, context, sink);
}

void mt_sink_expect(mt_sink *sink, uint64_t size) {
    if (sink->staged.descriptor < 0) {
        sink->error = mt_reserve(sink->bytes, size) == MT_OK ? 0 : ENOMEM;
    } else if (sink->transaction) {
        mt_os_expect_size(sink->staged.descriptor, size);
    }
}

static void deliver(mt_sink *sink, const char *data, size_t size) {
    if (sink->error != 0) {
        return;
    }
    if (sink->staged.descriptor >= 0) {
        sink->error = mt_os_write_all(sink->staged.descriptor, data, size);
    } else if (mt_append(sink->bytes, data, size) != MT_OK) {
        sink->error = ENOMEM;
    }
}

static void flush(mt_sink *sink) {
    deliver(sink, sink->buffer, sink->buffered);
    sink->buffered = 0;
}

void mt_sink_write(mt_sink *sink, const void *data, size_t size) {
    sink->written += size;
    if (size > sizeof sink->buffer - sink->buffered) {
        flush(sink);
    }
    if (size >= sizeof sink->buffer) {
        deliver(sink, data, size);
    } else if (size > 0) {
        memcpy(sink->buffer + sink->buffered, data, size);
        sink->buffered += size;
    }
}

void mt_sink_print(mt_sink *sink, const char *format, ...) {
    char line[256];
    char *text = line;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof line) {
        va_start(arguments, format);
        length = vasprintf(&text, format, arguments);
        va_end(arguments);
    }
    if (length < 0) {
        sink->error = sink->error ? sink->error : ENOMEM;
        return;
    }
    mt_sink_write(sink, text, (size_t)length);
    if (text != line) {
        free(text);
    }
}

void mt_sink_pad_to(mt_sink *sink, uint64_t offset) {
    static const char zeros[256];
    while (sink->written < offset) {
        mt_sink_write(sink, zeros, MT_MIN(sizeof zeros, offset - sink->written));
    }
}

mt_status mt_sink_status(const mt_sink *sink) {
    return sink->error == 0 ? MT_OK : sink->error == ENOMEM ? MT_OUT_OF_MEMORY : MT_IO_ERROR;
}

static mt_status finish(mt_sink *sink, mt_status status, const mt_context *context) {
    flush(sink);
    const int closing = sink->staged.descriptor >= 0 ? mt_os_close(sink->staged.descriptor) : 0;
    if (sink->error != 0 || closing != 0) {
        status = mt_fail_to_write(context, sink->path, sink->error ? sink->error : closing);
    }
    if (status == MT_OK && sink->transaction) {
        return mt_transaction_settle(sink->transaction, &sink->staged, sink->bytes);
    }
    mt_release(sink->bytes);
    return status;
}

mt_status mt_sink_close(mt_sink *sink, mt_status status, const mt_context *context) {
    if (sink) {
        status = finish(sink, status, context);
        free(sink);
    }
    return status;
}

static mt_status write_whole(mt_transaction *transaction, const char *path, const void *data,
                             size_t size, mt_claim_kind kind, const mt_context *context,
                             bool *granted) {
    const mt_claim claim = {kind, kind == MT_CLAIM_SOLE ? 0 : mt_hash(data, size), size};
    mt_sink *sink;
    MT_TRY(open_sink(transaction, path, claim, context, &sink));
    mt_status status = MT_OK;
    if (sink->staged.outcome == MT_STAGED) {
        mt_sink_write(sink, data, size);
        status = finish(sink, MT_OK, context);
    }
    *granted = status == MT_OK && sink->staged.outcome != MT_NAME_TAKEN;
    free(sink);
    return status;
}

mt_status mt_transaction_write(mt_transaction *transaction, const char *path, const void *data,
                               size_t size, const mt_context *context) {
    bool granted;
    return write_whole(transaction, path, data, size, MT_CLAIM_SOLE, context, &granted);
}

mt_status mt_transaction_write_shared(mt_transaction *transaction, const char *path,
                                      const void *data, size_t size, const mt_context *context) {
    bool granted;
    return write_whole(transaction, path, data, size, MT_CLAIM_SHARED, context, &granted);
}

static mt_status file_holds(const char *path, const void *data, size_t size, bool *holds) {
    const mt_file_info file = mt_os_file_info(path);
    if (file.kind != MT_REGULAR_FILE || file.size != size) {
        return MT_OK;
    }
    uint8_t *bytes;
    const mt_status read = mt_file_read(path, NULL, &bytes);
    *holds = read == MT_OK && mt_count(bytes) == size && memcmp(bytes, data, size) == 0;
    mt_release(bytes);
    return read == MT_OUT_OF_MEMORY ? read : MT_OK;
}

mt_status mt_transaction_write_if_absent(mt_transaction *transaction, const char *path,
                                         const void *data, size_t size, const mt_context *context,
                                         bool *granted) {
    *granted = false;
    /* Writing through a link would make a file somewhere else. */
    const mt_file_kind there =
        mt_transaction_is_in_memory(transaction) ? MT_NO_FILE : mt_os_link_info(path).kind;
    if (there != MT_NO_FILE && there != MT_REGULAR_FILE) {
        return file_holds(path, data, size, granted);
    }
    return write_whole(transaction, path, data, size, MT_CLAIM_IF_ABSENT, context, granted);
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
