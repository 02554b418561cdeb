/* Reading an mt_input from start to end. */
#ifndef MT_BASE_IO_STREAM_H
#define MT_BASE_IO_STREAM_H

#include "base/report.h"

typedef struct mt_stream mt_stream;

/* The input's path, or a placeholder, for messages. */
const char *mt_input_name(const mt_input *input);

/* Yields the input's bytes, unpacked if they are gzip. `input` and `context` must outlive it. */
mt_status mt_stream_open(const mt_input *input, const mt_context *context, mt_stream **stream);

/* As above, then converts to UTF-8 from a byte-order mark's encoding, else from `encoding`. With
 * neither, the bytes pass unchanged. The mark itself is dropped. */
mt_status mt_stream_open_text(const mt_input *input, const char *encoding,
                              const mt_context *context, mt_stream **stream);

/* Fills `buffer`; `*size` is less than `capacity` only at the end or on failure. It reports
 * nothing, so it is safe in a pipeline's `take`: pass a failure to mt_stream_report in order. */
mt_status mt_stream_read(mt_stream *stream, void *buffer, size_t capacity, size_t *size);
mt_status mt_stream_report(const mt_stream *stream);

/* Steps over the next `size` bytes, if they lie ready in a plain file or in memory, and says where.
 * Any thread may then fetch them, at any time. Fetching returns 0 or an errno value. */
bool mt_stream_skip(mt_stream *stream, size_t size, uint64_t *offset);
int mt_stream_fetch(const mt_stream *stream, uint64_t offset, char *buffer, size_t size);

/* How many of the stored bytes have been read or skipped. */
uint64_t mt_stream_position(const mt_stream *stream);

/* The stored size of a file or memory input, as a hint; 0 for a pipe. */
uint64_t mt_stream_size_hint(const mt_stream *stream);

void mt_stream_close(mt_stream *stream);

/* Read a whole input into an array. A NUL follows the last byte, outside the count. */
mt_status mt_input_read_all(const mt_input *input, const mt_context *context, uint8_t **bytes);
mt_status mt_input_read_text(const mt_input *input, const char *encoding, const mt_context *context,
                             char **text);

/* The same for a buffer or image that a model names. Its bytes may be anything, so they are never
 * taken for gzip. */
mt_status mt_file_read(const char *path, const mt_context *context, uint8_t **bytes);

#endif
