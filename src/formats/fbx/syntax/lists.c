/* Decoding lists: binary arrays, runs of binary values, and text. */
#include "formats/fbx/syntax/lists.h"

#include "base/text/base64.h"
#include "formats/fbx/syntax/binary.h"
#include "formats/fbx/syntax/plain_numbers.h"
#include "formats/fbx/syntax/tokens.h"

enum {
    BATCH = 256,            /* numbers that are converted at a time */
    DEFLATE_RATIO = 1032,   /* the most that deflate can compress */
    SCRATCH_BYTES = 1 << 20 /* a larger array is converted where it will stay */
};

/* The array that is being filled. */
typedef struct output {
    void *address;
    fbx_number_type type;
    size_t size, width; /* bytes in a number, and numbers in an element */
    size_t count;       /* of numbers */
} output;

static char *output_bytes(const output *out) {
    char *bytes;
    memcpy(&bytes, out->address, sizeof bytes);
    return bytes;
}

/* Rounds up. Most lists are short and have a width of 1, and dividing would show in their time. */
static size_t element_count(const output *out, size_t numbers) {
    return out->width <= 1 ? numbers : (numbers + out->width - 1) / out->width;
}

static mt_status make_room(output *out, size_t bytes) {

    const size_t numbers = out->type == FBX_DOUBLE ? (bytes + 7) / 8 : (bytes + 3) / 4;
    return mt_array_resize(out->address, out->size * out->width, element_count(out, numbers),
                           false);
}

/* Appends numbers for which there is room. */
static void store(output *out, const double *numbers, size_t count) {
    void *room = output_bytes(out) + out->count * out->size;
    out->count += count;
    if (out->type == FBX_DOUBLE) {
        memcpy(room, numbers, count * sizeof *numbers);
    } else if (out->type == FBX_FLOAT) {
        for (size_t i = 0; i < count; i++) {
            ((float *)room)[i] = (float)numbers[i];
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            const bool fits = numbers[i] >= INT32_MIN && numbers[i] <= UINT32_MAX;
            ((uint32_t *)room)[i] = fits ? (uint32_t)(int64_t)numbers[i] : INT32_MAX;
        }
    }
}

static mt_status append(output *out, const double *numbers, size_t count) {
    MT_TRY(make_room(out, (out->count + count) * out->size));
    store(out, numbers, count);
    return MT_OK;
}

static void widen(int type, bool big_endian, const char *stored, size_t count, double *numbers) {
    if (type == 'D' && !big_endian) {
        memcpy(numbers, stored, count * sizeof *numbers);
    } else if (type == 'L' && !big_endian) {
        for (size_t i = 0; i < count; i++) {
            numbers[i] = (double)(int64_t)mt_fbx_load(stored + 8 * i, 8, false);
        }
    } else {
        const size_t size = mt_fbx_scalar_size(type);
        for (size_t i = 0; i < count; i++) {
            numbers[i] = mt_fbx_number_of(mt_fbx_load_scalar(type, stored + size * i, big_endian));
        }
    }
}

/* `stored` may lie in the output itself, as long as writing never overtakes reading. */
static void convert(int type, bool big_endian, const char *stored, size_t count, output *out) {
    for (size_t done = 0; done < count; done += BATCH) {
        double numbers[BATCH];
        const size_t batch = MT_MIN(count - done, BATCH);
        widen(type, big_endian, stored + done * mt_fbx_scalar_size(type), batch, numbers);
        store(out, numbers, batch);
    }
}

static mt_status read_binary_array(fbx_decoder *decoder, const fbx_record *record,
                                   const char *header, output *out) {
    static const char own_types[] = {[FBX_INT32] = 'I', [FBX_FLOAT] = 'F', [FBX_DOUBLE] = 'D'};
    const bool big_endian = decoder->tree->big_endian;
    const int type = header[0] - 'a' + 'A';
    const uint64_t count = mt_fbx_load(header + 1, 4, big_endian);
    const uint64_t encoding = mt_fbx_load(header + 5, 4, big_endian);
    const uint64_t packed = mt_fbx_load(header + 9, 4, big_endian);
    const uint64_t size = count * mt_fbx_scalar_size(type), own_size = count * out->size;
    if (mt_fbx_scalar_size(type) == 0 || encoding > FBX_DEFLATED) {
        return mt_fbx_fail(&decoder->window, MT_E_MALFORMED, record->offset,
                           "an array has an unknown type or encoding");
    }
    if (packed > record->list_size - FBX_ARRAY_HEADER ||
        size > packed * (encoding == FBX_DEFLATED ? DEFLATE_RATIO : 1)) {
        return mt_fbx_fail(&decoder->window, MT_E_MALFORMED, record->offset,
                           "an array is too short for its count of %u", (unsigned)count);
    }
    if (count == 0) {
        return MT_OK;
    }
    MT_TRY(mt_fbx_spend(decoder, MT_MAX(size, own_size)));
    const bool in_place = size <= own_size || size > SCRATCH_BYTES;
    MT_TRY(make_room(out, in_place ? MT_MAX(size, own_size) : own_size));
    MT_TRY(in_place ? MT_OK : mt_resize(decoder->scratch, size));
    char *stored =
        in_place ? output_bytes(out) + (MT_MAX(size, own_size) - size) : decoder->scratch;
    const uint64_t offset = record->offset + FBX_ARRAY_HEADER;
    MT_TRY(encoding == FBX_DEFLATED ? mt_fbx_inflate(decoder, offset, packed, stored, size)
                                    : mt_fbx_copy(&decoder->window, offset, size, stored));
    if (type == own_types[out->type] && !big_endian) {
        out->count = count;
    } else {
        convert(type, big_endian, stored, count, out);
    }
    return MT_OK;
}

static mt_status fail_not_a_number(fbx_decoder *decoder, const fbx_record *record,
                                   uint64_t offset) {
    return mt_fbx_fail(&decoder->window, MT_E_BAD_NUMBER, offset,
                       "%s holds something that is not a number", record->name);
}

/* Version 6100 gives each number of an array its own type. */
static mt_status read_binary_values(fbx_decoder *decoder, const fbx_record *record, output *out) {
    const uint64_t end = record->offset + record->list_size;
    for (uint64_t offset = record->offset; offset < end;) {
        double numbers[BATCH];
        size_t count = 0;
        fbx_bytes bytes;
        MT_TRY(mt_fbx_view(&decoder->window, offset, BATCH * (1 + sizeof(double)), &bytes));
        for (; count < BATCH && offset < end; count++) {
            const size_t size = 1 + mt_fbx_scalar_size(*bytes.at);
            if (size == 1 || size > end - offset) {
                return fail_not_a_number(decoder, record, offset);
            }
            numbers[count] = mt_fbx_number_of(
                mt_fbx_load_scalar(*bytes.at, bytes.at + 1, decoder->tree->big_endian));
            bytes.at += size;
            offset += size;
        }
        MT_TRY(append(out, numbers, count));
    }
    return MT_OK;
}

static mt_status read_text(fbx_decoder *decoder, const fbx_record *record, output *out) {
    const uint64_t end = record->offset + record->list_size;
    for (fbx_token token = {.next = record->offset}; token.next < end;) {
        double numbers[BATCH];
        fbx_bytes bytes;
        MT_TRY(mt_fbx_view(&decoder->window, token.next, 1, &bytes));
        bytes.end = bytes.at + MT_MIN((uint64_t)(bytes.end - bytes.at), end - token.next);
        const char *start = bytes.at;
        MT_TRY(append(out, numbers, mt_fbx_parse_plain_numbers(&bytes, numbers, BATCH)));
        token.next += (size_t)(bytes.at - start);
        /* Line ends, comments, letters and the window's edge take the general way. */
        MT_TRY(mt_fbx_next_token(&decoder->window, &token));
        if (token.offset < end && token.kind != FBX_TOKEN_COMMA) {
            MT_TRY(mt_fbx_view(&decoder->window, token.offset, token.length, &bytes));
            fbx_value value;
            if (token.kind != FBX_TOKEN_WORD ||
                !mt_fbx_parse_word(bytes.at, token.length, &value)) {
                return fail_not_a_number(decoder, record, token.offset);
            }
            MT_TRY(append(out, &(double){mt_fbx_number_of(value)}, 1));
        }
    }
    return MT_OK;
}

static mt_status read_short_list(fbx_decoder *decoder, const fbx_record *record, output *out) {
    double numbers[FBX_MAX_VALUES];
    for (size_t i = 0; i < record->value_count; i++) {
        if (record->values[i].kind == FBX_STRING) {
            return fail_not_a_number(decoder, record, record->offset);
        }
        numbers[i] = mt_fbx_number_of(record->values[i]);
    }
    return append(out, numbers, record->value_count);
}

static mt_status read_numbers(fbx_decoder *decoder, const fbx_record *record, output *out) {
    if (!record->is_list) {
        return read_short_list(decoder, record, out);
    }
    if (!decoder->tree->source.is_text && record->list_size >= FBX_ARRAY_HEADER) {
        char header[FBX_ARRAY_HEADER];
        MT_TRY(mt_fbx_copy(&decoder->window, record->offset, sizeof header, header));
        if (mt_fbx_is_array_type(header[0])) {
            return read_binary_array(decoder, record, header, out);
        }
    }
    MT_TRY(mt_fbx_spend(decoder, record->list_size));
    return decoder->tree->source.is_text ? read_text(decoder, record, out)
                                         : read_binary_values(decoder, record, out);
}

mt_status mt_fbx_read_list(fbx_decoder *decoder, const fbx_record *record, fbx_number_type type,
                           size_t width, void *array_address) {
    output out = {array_address, type, type == FBX_DOUBLE ? sizeof(double) : sizeof(float), width,
                  0};
    if (record) {
        MT_TRY(read_numbers(decoder, record, &out));
        if (element_count(&out, out.count) * width != out.count) {
            return mt_fbx_fail(&decoder->window, MT_E_MALFORMED, record->offset,
                               "%s has %zu numbers, which is no multiple of %zu", record->name,
                               out.count, width);
        }
        if (out.count > INT32_MAX) {
            return mt_fbx_fail(&decoder->window, MT_E_TOO_LARGE, record->offset,
                               "%s has more than %d numbers", record->name, INT32_MAX);
        }
    }
    char *bytes = output_bytes(&out);
    mt_truncate(bytes, element_count(&out, out.count));
    mt_array_trim(array_address, out.size * width);
    return MT_OK;
}

static mt_status append_piece(fbx_decoder *decoder, uint64_t offset, size_t size, uint8_t **bytes) {
    const size_t start = mt_count(*bytes);
    MT_TRY(mt_resize(*bytes, start + size));
    return mt_fbx_copy(&decoder->window, offset, size, *bytes + start);
}

static mt_status read_text_content(fbx_decoder *decoder, const fbx_record *record,
                                   uint8_t **bytes) {
    fbx_token token = {.next = record->offset};
    size_t decoded = mt_count(*bytes);
    for (bool ended = false; !ended;) {
        MT_TRY(mt_fbx_next_token(&decoder->window, &token));
        ended = token.offset >= record->offset + record->list_size;
        if (!ended && token.kind == FBX_TOKEN_STRING) {
            MT_TRY(append_piece(decoder, token.offset, token.length, bytes));
        }
        /* A piece may have padding of its own, or stop inside a group of four digits. */
        size_t size = mt_count(*bytes) - decoded;
        if (size > 0 && (ended || size % 4 == 0)) {
            if (!mt_base64_decode_in_place(*bytes + decoded, &size)) {
                return mt_fbx_fail(&decoder->window, MT_E_MALFORMED, record->offset,
                                   "an embedded file is not valid base64");
            }
            decoded += size;
            mt_truncate(*bytes, decoded);
        }
    }
    mt_array_trim(bytes, 1);
    return MT_OK;
}

mt_status mt_fbx_read_content(fbx_decoder *decoder, const fbx_record *record, uint8_t **bytes) {
    if (decoder->tree->source.is_text) {
        return read_text_content(decoder, record, bytes);
    }
    const uint64_t end = record->offset + record->list_size;
    for (uint64_t offset = record->offset; end - offset >= FBX_STRING_HEADER;) {
        char header[FBX_STRING_HEADER];
        MT_TRY(mt_fbx_copy(&decoder->window, offset, sizeof header, header));
        const uint64_t size = mt_fbx_load(header + 1, 4, decoder->tree->big_endian);
        if ((*header != 'R' && *header != 'S') || size > end - offset - sizeof header) {
            return mt_fbx_fail(&decoder->window, MT_E_MALFORMED, offset,
                               "an embedded file runs past its record");
        }
        MT_TRY(append_piece(decoder, offset + sizeof header, size, bytes));
        offset += sizeof header + size;
    }
    return MT_OK;
}
