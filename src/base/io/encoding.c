/* Converting text to UTF-8: a stream of it, or one name. */
#include "base/io/encoding.h"

#include "base/array.h"
#include "base/io/stream_filter.h"
#include "base/os.h"
#include "base/text/text.h"

#include <errno.h>

static const struct {
    const char *bytes;
    size_t size;
    const char *encoding;
} byte_order_marks[] = {{"\xEF\xBB\xBF", 3, NULL},
                        {"\xFF\xFE\0\0", 4, "UTF-32LE"},
                        {"\0\0\xFE\xFF", 4, "UTF-32BE"},
                        {"\xFF\xFE", 2, "UTF-16LE"},
                        {"\xFE\xFF", 2, "UTF-16BE"}};

/* Strict Shift JIS reads a backslash as a yen sign, which breaks paths and continued lines. */
static const char *as_on_windows(const char *encoding) {
    static const char *const shift_jis[] = {"Shift_JIS", "Shift-JIS", "SJIS", "MS_Kanji"};
    for (size_t i = 0; i < MT_LENGTH(shift_jis); i++) {
        if (strcasecmp(encoding, shift_jis[i]) == 0) {
            return "CP932";
        }
    }
    return encoding;
}

static mt_status open_decoder(const char *encoding, const mt_context *context,
                              mt_os_decoder **decoder) {
    const int error = mt_os_open_decoder(as_on_windows(encoding), decoder);
    if (error == 0) {
        return MT_OK;
    }
    return error == ENOMEM ? MT_OUT_OF_MEMORY
                           : mt_fail(context, MT_E_UNKNOWN_ENCODING, MT_NOWHERE,
                                     "unknown encoding '%s'; %s", encoding,
                                     MT_ON_WINDOWS ? "give a code page, such as CP1252"
                                                   : "`iconv -l` lists them");
}

typedef struct decoding_stream {
    mt_stream stream;
    mt_os_decoder *decoder;
    const char *encoding;
    int64_t offset; /* of encoded[0] in the source */
    size_t encoded_count;
    char *next;
    size_t decoded_count;
    char encoded[MT_FILTER_BUFFER_BYTES];
    char decoded[MT_FILTER_BUFFER_BYTES];
} decoding_stream;

/* Fails only when nothing comes before the fault, so that all good text is read first. */
static void decode_more(decoding_stream *self) {
    size_t count;
    mt_stream_read(self->stream.source, self->encoded + self->encoded_count,
                   sizeof self->encoded - self->encoded_count, &count);
    self->encoded_count += count;

    char *in = self->encoded;
    char *out = self->decoded;
    size_t room = sizeof self->decoded;
    mt_os_decode(self->decoder, &in, &self->encoded_count, &out, &room);
    if (count == 0 && self->encoded_count == 0) {
        mt_os_decode(self->decoder, NULL, NULL, &out, &room);
    }
    self->offset += in - self->encoded;
    memmove(self->encoded, in, self->encoded_count);
    self->next = self->decoded;
    self->decoded_count = sizeof self->decoded - room;
    if (self->decoded_count == 0 && self->encoded_count > 0) {
        mt_stream_fail(&self->stream, MT_E_BAD_ENCODING, self->offset, "the text is not valid %s",
                       self->encoding);
    }
}

static size_t read_decoded(mt_stream *stream, char *buffer, size_t capacity) {
    decoding_stream *self = (decoding_stream *)stream;
    if (self->decoded_count == 0) {
        decode_more(self);
    }
    const size_t count = MT_MIN(capacity, self->decoded_count);
    memcpy(buffer, self->next, count);
    self->next += count;
    self->decoded_count -= count;
    return count;
}

static void end_decoding(mt_stream *stream) {
    mt_os_close_decoder(((decoding_stream *)stream)->decoder);
}

mt_status mt_stream_decode(mt_stream **stream, const char *encoding) {
    size_t mark_size = 0;
    for (size_t i = 0; i < MT_LENGTH(byte_order_marks) && mark_size == 0; i++) {
        if (mt_stream_starts_with(*stream, byte_order_marks[i].bytes, byte_order_marks[i].size)) {
            char mark[MT_STREAM_PEEK_BYTES];
            mt_stream_read(*stream, mark, byte_order_marks[i].size, &mark_size);
            encoding = byte_order_marks[i].encoding;
        }
    }
    if (!encoding) {
        return MT_OK;
    }
    MT_TRY(mt_stream_add_filter(stream, sizeof(decoding_stream)));
    decoding_stream *self = (decoding_stream *)*stream;
    MT_TRY(open_decoder(encoding, self->stream.context, &self->decoder));
    self->stream.read_some = read_decoded;
    self->stream.release = end_decoding;
    self->encoding = encoding;
    self->offset = (int64_t)mark_size;
    return MT_OK;
}

mt_status mt_text_decode(const void *bytes, size_t size, const char *encoding,
                         const mt_context *context, char **text) {
    static const char replacement[] = "\xEF\xBF\xBD";
    *text = NULL;
    mt_os_decoder *decoder;
    MT_TRY(open_decoder(encoding, context, &decoder));
    const size_t unit = strncasecmp(encoding, "UTF-16", strlen("UTF-16")) == 0 ? 2 : 1;
    size_t room = 4 * size;
    char *in = (char *)bytes;
    char *out = *text = calloc(room + 1, 1);
    while (out && size > 0 && mt_os_decode(decoder, &in, &size, &out, &room) == EILSEQ &&
           room >= strlen(replacement)) {
        out = stpcpy(out, replacement);
        room -= strlen(replacement);
        const size_t skipped = MT_MIN(unit, size);
        in += skipped;
        size -= skipped;
    }
    if (out) {
        mt_os_decode(decoder, NULL, NULL, &out, &room);
    }
    mt_os_close_decoder(decoder);
    return mt_allocated(*text);
}
