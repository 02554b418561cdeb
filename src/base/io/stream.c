/* The chain of a stream, and the input at its end. */
#include "base/array.h"
#include "base/io/files.h"
#include "base/io/stream_filter.h"
#include "base/os.h"
#include "base/text/text.h"

#include <errno.h>
#include <stdio.h>

typedef struct input_stream {
    mt_stream stream;
    mt_input input;
    const mt_files *supplier; /* set if its callbacks opened the input */
    int file;                 /* -1 unless the input is on the disk */
    bool is_regular;          /* and so is read by offsets */
    size_t offset;
} input_stream;

const char *mt_input_name(const mt_input *input) {
    return input->path ? input->path : "<input>";
}

void mt_stream_fail(mt_stream *stream, mt_error_code code, int64_t offset, const char *format,
                    ...) {
    va_list arguments;
    va_start(arguments, format);
    mt_text_print(stream->message, sizeof stream->message, format, arguments);
    va_end(arguments);
    stream->status = mt_status_of(code);
    stream->error = code;
    stream->error_offset = offset;
}

/* Returns 0 or an errno value. */
static int read_from_callback(const mt_input *input, char *buffer, size_t capacity, size_t *count) {
    ptrdiff_t result;
    do {
        errno = 0;
        result = input->read(input->user, buffer, capacity);
    } while (result < 0 && errno == EINTR);
    *count = result > 0 ? (size_t)result : 0;
    return result >= 0 ? 0 : errno ? errno : EIO;
}

static size_t read_input(mt_stream *stream, char *buffer, size_t capacity) {
    input_stream *self = (input_stream *)stream;
    const mt_input *input = &self->input;
    if (!input->read && self->file < 0) {
        const size_t count = MT_MIN(capacity, input->size - self->offset);
        if (count > 0) {
            memcpy(buffer, (const char *)input->data + self->offset, count);
        }
        self->offset += count;
        return count;
    }
    size_t count;
    const int error =
        input->read
            ? read_from_callback(input, buffer, capacity, &count)
            : mt_os_read(self->file, self->is_regular ? (int64_t)self->offset : MT_NEXT_BYTES,
                         buffer, capacity, &count);
    if (error != 0) {
        mt_stream_fail(stream, MT_E_CANNOT_READ, -1, "cannot read: %s", strerror(error));
    }
    self->offset += count;
    return count;
}

static void close_input(mt_stream *stream) {
    const input_stream *self = (input_stream *)stream;
    if (self->file >= 0) {
        mt_os_close(self->file);
    }
    if (self->supplier) {
        mt_files_close(self->supplier, &self->input);
    }
}

static mt_status fail_to_open(const mt_context *context, const char *path, int error) {
    return mt_fail(context, MT_E_CANNOT_READ, mt_in_file(path), "cannot open: %s", strerror(error));
}

static mt_status open_from_disk(input_stream *self, const char *path, const mt_context *context) {
    const int error = mt_os_open(path, MT_OPEN_TO_READ, &self->file);
    if (error != 0) {
        return fail_to_open(context, path, error);
    }
    const mt_file_info file = mt_os_descriptor_info(self->file);
    self->is_regular = file.kind == MT_REGULAR_FILE;
    self->stream.size_hint = file.kind == MT_REGULAR_FILE ? file.size : 0;
    return mt_files_protect(mt_files_of(context), path);
}

static mt_status open_from_callbacks(input_stream *self, const char *path,
                                     const mt_context *context) {
    bool opened;
    MT_TRY(mt_files_open(context->files, path, &self->input, &opened));
    if (!opened) {
        return fail_to_open(context, path, ENOENT);
    }
    self->supplier = context->files;
    self->stream.size_hint = self->input.read ? 0 : self->input.size;
    return MT_OK;
}

static mt_status open_path(input_stream *self, const char *path, const mt_context *context) {
    if (!path) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "the input has no path or data");
    }
    MT_TRY(context && !mt_files_on_disk(context->files) ? open_from_callbacks(self, path, context)
                                                        : open_from_disk(self, path, context));
    if (context && context->on_file_read) {
        context->on_file_read(context->user, path);
    }
    return MT_OK;
}

mt_status mt_stream_open_stored(const mt_input *input, const mt_context *context,
                                mt_stream **stream) {
    input_stream *self = malloc(sizeof *self);
    *stream = (mt_stream *)self;
    MT_TRY(mt_allocated(self));
    *self = (input_stream){.stream = {.read_some = read_input,
                                      .release = close_input,
                                      .name = mt_input_name(input),
                                      .context = context,
                                      .size_hint = input->read ? 0 : input->size},
                           .input = *input,
                           .file = -1};
    return input->read || input->data ? MT_OK : open_path(self, input->path, context);
}

mt_status mt_stream_add_filter(mt_stream **stream, size_t size) {
    mt_stream *source = *stream;
    mt_stream *filter = calloc(1, size);
    MT_TRY(mt_allocated(filter));
    *filter = (mt_stream){.source = source,
                          .name = source->name,
                          .context = source->context,
                          .size_hint = source->size_hint};
    *stream = filter;
    return MT_OK;
}

static size_t fill(mt_stream *stream, char *buffer, size_t size, size_t capacity) {
    while (size < capacity && !stream->ended) {
        const size_t count = stream->read_some(stream, buffer + size, capacity - size);
        stream->ended = count == 0 || stream->status != MT_OK;
        size += count;
    }
    return size;
}

bool mt_stream_starts_with(mt_stream *stream, const char *bytes, size_t count) {
    stream->ahead_count = fill(stream, stream->ahead, stream->ahead_count, count);
    return stream->ahead_count >= count && memcmp(stream->ahead, bytes, count) == 0;
}

/* The failure nearest the input is the cause of any others. */
static const mt_stream *first_failed(const mt_stream *stream) {
    const mt_stream *failed = stream;
    for (; stream; stream = stream->source) {
        failed = stream->status != MT_OK ? stream : failed;
    }
    return failed;
}

mt_status mt_stream_read(mt_stream *stream, void *buffer, size_t capacity, size_t *size) {
    const size_t early = MT_MIN(stream->ahead_count, capacity);
    memcpy(buffer, stream->ahead, early);
    stream->ahead_count -= early;
    memmove(stream->ahead, stream->ahead + early, stream->ahead_count);
    *size = fill(stream, buffer, early, capacity);
    return *size < capacity ? first_failed(stream)->status : MT_OK;
}

mt_status mt_stream_report(const mt_stream *stream) {
    const mt_stream *failed = first_failed(stream);
    if (failed->status != MT_OK && failed->status != MT_OUT_OF_MEMORY) {
        mt_report_error(failed->context, failed->error,
                        (mt_place){.file = failed->name, .offset = failed->error_offset}, "%s",
                        failed->message);
    }
    return failed->status;
}

bool mt_stream_skip(mt_stream *stream, size_t size, uint64_t *offset) {
    if (stream->source || stream->ahead_count > 0 || stream->ended) {
        return false;
    }
    input_stream *self = (input_stream *)stream;
    if (self->offset + size > stream->size_hint) {
        return false;
    }
    *offset = self->offset;
    self->offset += size;
    return true;
}

int mt_stream_fetch(const mt_stream *stream, uint64_t offset, char *buffer, size_t size) {
    const input_stream *self = (const input_stream *)stream;
    if (self->file < 0) {
        memcpy(buffer, (const char *)self->input.data + offset, size);
        return 0;
    }
    return mt_os_read_at(self->file, offset, buffer, size);
}

uint64_t mt_stream_position(const mt_stream *stream) {
    while (stream->source) {
        stream = stream->source;
    }
    return ((const input_stream *)stream)->offset;
}

uint64_t mt_stream_size_hint(const mt_stream *stream) {
    return stream->size_hint;
}

void mt_stream_close(mt_stream *stream) {
    while (stream) {
        mt_stream *source = stream->source;
        if (stream->release) {
            stream->release(stream);
        }
        free(stream);
        stream = source;
    }
}
