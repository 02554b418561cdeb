#include "formats/usd/layer/crate_values.h"

enum { IS_ARRAY = 0x80, IS_INLINE = 0x40, IS_COMPRESSED = 0x20, IS_ARRAY_EDIT = 0x10 };

/* The types that are not plain numbers. */
enum {
    STRING = 10,
    TOKEN = 11,
    ASSET = 12,
    MATRIX2 = 13,
    MATRIX4 = 15,
    DICTIONARY = 31,
    TOKEN_EDITS = 32,
    STRING_EDITS = 33,
    PATH_EDITS = 34,
    REFERENCE_EDITS = 35,
    INT64_EDITS = 37,
    TOKEN_VECTOR = 41,
    VARIANT_SELECTION = 45,
    TIME_SAMPLES = 46,
    PAYLOAD = 47,
    DOUBLE_VECTOR = 48,
    LAYER_OFFSET_VECTOR = 49,
    STRING_VECTOR = 50,
    VALUE_BLOCK = 51,
    PAYLOAD_EDITS = 55
};

/* Bools, integers and reals; matrices; quaternions; vectors of 2, 3 and 4; and the rest. */
static const struct {
    usd_scalar scalar;
    uint32_t width;
} number_types[] = {
    [1] = {USD_UINT8, 1},   [2] = {USD_UINT8, 1},   [3] = {USD_INT32, 1},   [4] = {USD_UINT32, 1},
    [5] = {USD_INT64, 1},   [6] = {USD_INT64, 1},   [7] = {USD_HALF, 1},    [8] = {USD_FLOAT, 1},
    [9] = {USD_DOUBLE, 1},  [13] = {USD_DOUBLE, 4}, [14] = {USD_DOUBLE, 9}, [15] = {USD_DOUBLE, 16},
    [16] = {USD_DOUBLE, 4}, [17] = {USD_FLOAT, 4},  [18] = {USD_HALF, 4},   [19] = {USD_DOUBLE, 2},
    [20] = {USD_FLOAT, 2},  [21] = {USD_HALF, 2},   [22] = {USD_INT32, 2},  [23] = {USD_DOUBLE, 3},
    [24] = {USD_FLOAT, 3},  [25] = {USD_HALF, 3},   [26] = {USD_INT32, 3},  [27] = {USD_DOUBLE, 4},
    [28] = {USD_FLOAT, 4},  [29] = {USD_HALF, 4},   [30] = {USD_INT32, 4},  [42] = {USD_INT32, 1},
    [48] = {USD_DOUBLE, 1}, [49] = {USD_DOUBLE, 2}, [56] = {USD_DOUBLE, 1}};

typedef struct decoding {
    usd_crate *crate;
    usd_crate_input *input;
    unsigned flags, type;
    uint64_t payload;
    mt_cursor at; /* at the value, which for an inline one is in the 64 bits themselves */
    usd_value *value;
} decoding;

static unsigned type_of(uint64_t bits) {
    return bits >> 48 & 0xFF;
}

static mt_status check_index(const usd_crate *crate, const mt_cursor *at, uint32_t index,
                             size_t count) {
    MT_TRY(mt_usd_require(&crate->input, at, 0, 0));
    return index < count ? MT_OK
                         : mt_usd_fail_at(&crate->input, MT_E_BAD_INDEX, at->offset,
                                          "index %u is outside a table of %zu", index, count);
}

mt_status mt_usd_take_listed(const usd_crate *crate, mt_cursor *at, const char **list,
                             const char **name) {
    const uint32_t index = mt_cursor_unsigned(at, 4);
    MT_TRY(check_index(crate, at, index, mt_count(list)));
    *name = list[index];
    return MT_OK;
}

static uint64_t take_array_size(decoding *job) {
    if (job->payload == 0) {
        return 0;
    }
    mt_cursor_take(&job->at, job->crate->version < 5 ? 4 : 0); /* a rank, which is always 1 */
    return job->crate->version < 7 ? mt_cursor_unsigned(&job->at, 4) : mt_usd_take_u64(&job->at);
}

/* Reals are compressed as whole numbers, or as indices into a table of those that occur. */
static mt_status decompress_reals(decoding *job) {
    usd_value *value = job->value;
    const size_t size = mt_usd_scalar_size(value->scalar);
    const uint32_t method = mt_cursor_unsigned(&job->at, 1);
    if (method == 'i') {
        value->scalar = USD_INT32;
        return mt_usd_take_integers(job->input, &job->at, value->count, 4, (void *)&value->numbers);
    }
    if (method != 't') {
        return mt_usd_fail_at(job->input, MT_E_MALFORMED, job->at.offset,
                              "an array is compressed in an unknown way");
    }
    const uint32_t table_size = mt_cursor_unsigned(&job->at, 4), *indices;
    const uint8_t *table = mt_cursor_take(&job->at, table_size * size);
    uint8_t *numbers;
    MT_TRY(mt_usd_take_integers(job->input, &job->at, value->count, 4, (void *)&indices));
    MT_TRY(mt_usd_new(job->input->store, numbers, value->count * size));
    for (size_t i = 0; i < value->count; i++) {
        MT_TRY(check_index(job->crate, &job->at, indices[i], table_size));
        memcpy(numbers + i * size, table + indices[i] * size, size);
    }
    value->numbers = numbers;
    return MT_OK;
}

/* What is wider than 32 bits is narrowed: a scalar to 32 bits, and a vector or the diagonal of a
 * matrix to a signed byte for each number. */
static mt_status decode_inline_numbers(decoding *job) {
    usd_value *value = job->value;
    uint8_t bytes[4];
    int32_t *numbers;
    memcpy(bytes, &job->payload, sizeof bytes);
    MT_TRY(mt_usd_new(job->input->store, numbers, value->width));
    value->numbers = (const uint8_t *)numbers;
    if (value->width == 1 || value->width * mt_usd_scalar_size(value->scalar) <= sizeof bytes) {
        value->scalar = value->scalar == USD_DOUBLE  ? USD_FLOAT
                        : value->scalar == USD_INT64 ? USD_INT32
                                                     : value->scalar;
        memcpy(numbers, bytes, sizeof bytes);
        return MT_OK;
    }
    const bool is_matrix = job->type >= MATRIX2 && job->type <= MATRIX4;
    const size_t count = is_matrix ? job->type - MATRIX2 + 2 : value->width;
    for (size_t i = 0; i < count; i++) {
        numbers[is_matrix ? i * (count + 1) : i] = (bytes[i] ^ 0x80) - 0x80;
    }
    value->scalar = USD_INT32;
    return MT_OK;
}

static mt_status decode_numbers(decoding *job) {
    enum { LEAST_COMPRESSED = 16 };
    usd_value *value = job->value;
    *value = (usd_value){USD_NUMBERS, number_types[job->type].scalar, number_types[job->type].width,
                         .count = 1};
    const size_t size = mt_usd_scalar_size(value->scalar);
    if (job->flags & IS_ARRAY) {
        value->count = take_array_size(job);
    } else if (job->flags & IS_INLINE) {
        return decode_inline_numbers(job);
    } else if (job->type == DOUBLE_VECTOR || job->type == LAYER_OFFSET_VECTOR) {
        value->count = mt_usd_take_u64(&job->at);
    }
    if (job->flags & IS_COMPRESSED && value->count >= LEAST_COMPRESSED && value->width == 1 &&
        value->scalar != USD_UINT8) {
        return value->scalar >= USD_HALF ? decompress_reals(job)
                                         : mt_usd_take_integers(job->input, &job->at, value->count,
                                                                size, (void *)&value->numbers);
    }
    MT_TRY(mt_usd_require(job->input, &job->at, value->count, value->width * size));
    value->numbers = job->at.bytes + job->at.offset;
    return MT_OK;
}

static mt_status decode_names(decoding *job) {
    const usd_crate *crate = job->crate;
    const bool is_single = job->type <= ASSET && !(job->flags & IS_ARRAY);
    const bool of_tokens =
        job->type == TOKEN || job->type == TOKEN_VECTOR || (job->type == ASSET && is_single);
    const char **list = of_tokens ? crate->tokens : crate->strings, **names;
    uint64_t count = is_single               ? 1
                     : job->flags & IS_ARRAY ? take_array_size(job)
                                             : mt_usd_take_u64(&job->at);
    MT_TRY(is_single ? check_index(crate, &job->at, (uint32_t)job->payload, mt_count(list))
                     : mt_usd_require(job->input, &job->at, count, 4));
    count *= job->type == VARIANT_SELECTION ? 2 : 1;
    MT_TRY(mt_usd_new(job->input->store, names, count));
    *job->value = (usd_value){.kind = USD_NAMES, .count = count, .names = names};
    if (is_single) {
        names[0] = list[(uint32_t)job->payload];
        return MT_OK;
    }
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_usd_take_listed(crate, &job->at, list, &names[i]));
    }
    return MT_OK;
}

/* Follows a distance, which steps over the data of a nested value. */
static void jump(decoding *job) {
    const uint64_t from = job->at.offset, distance = mt_usd_take_u64(&job->at);
    if (!job->at.overrun) {
        job->at = mt_usd_cursor_at(job->input, from + distance);
    }
}

static mt_status take_dictionary(decoding *job, usd_value *value) {
    const usd_crate *crate = job->crate;
    const uint64_t count = mt_usd_take_u64(&job->at);
    const char **names;
    MT_TRY(mt_usd_require(job->input, &job->at, count, 20));
    MT_TRY(mt_usd_new(job->input->store, names, 2 * count));
    *value = (usd_value){.kind = USD_NAMES, .names = names};
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_usd_take_listed(crate, &job->at, crate->strings, &names[value->count]));
        jump(job);
        const uint64_t bits = mt_usd_take_u64(&job->at);
        if (type_of(bits) == STRING && bits >> 56 == IS_INLINE) {
            MT_TRY(check_index(crate, &job->at, (uint32_t)bits, mt_count(crate->strings)));
            names[value->count + 1] = crate->strings[(uint32_t)bits];
            value->count += 2;
        }
    }
    return mt_usd_require(job->input, &job->at, 0, 0);
}

static mt_status take_item(decoding *job, usd_item *item) {
    const usd_crate *crate = job->crate;
    if (job->type == INT64_EDITS) {
        item->number = (double)(int64_t)mt_usd_take_u64(&job->at);
        return MT_OK;
    }
    if (job->type != PATH_EDITS) {
        const char **list = job->type == TOKEN_EDITS ? crate->tokens : crate->strings;
        MT_TRY(mt_usd_take_listed(crate, &job->at, list, &item->name));
    }
    if (job->type != TOKEN_EDITS && job->type != STRING_EDITS) {
        const uint32_t path = mt_cursor_unsigned(&job->at, 4);
        MT_TRY(check_index(crate, &job->at, path, mt_count(crate->paths)));
        item->path = crate->paths[path];
    }
    if (job->type == REFERENCE_EDITS || (job->type >= PAYLOAD && crate->version >= 8)) {
        mt_cursor_copy(&job->at, &item->time, sizeof item->time);
    }
    return job->type == REFERENCE_EDITS ? take_dictionary(job, &(usd_value){0}) : MT_OK;
}

/* A byte says which of six lists follow. An old file's one payload has neither that nor a count. */
static mt_status take_items(decoding *job, usd_item **items) {
    static const struct {
        unsigned bit;
        usd_edit edit;
    } lists[] = {{2, USD_SET},     {4, USD_APPEND}, {32, USD_PREPEND},
                 {64, USD_APPEND}, {8, USD_DELETE}, {16, USD_REORDER}};
    const uint32_t header = job->type == PAYLOAD ? 3 : mt_cursor_unsigned(&job->at, 1);
    for (size_t i = 0; i < MT_LENGTH(lists); i++) {
        const uint64_t count = !(header & lists[i].bit) ? 0
                               : job->type == PAYLOAD   ? 1
                                                        : mt_usd_take_u64(&job->at);
        MT_TRY(mt_usd_require(job->input, &job->at, count, 4));
        for (size_t k = 0; k < count; k++) {
            MT_TRY(mt_push(*items, USD_BLANK_ITEM(lists[i].edit)));
            MT_TRY(take_item(job, &mt_last(*items)));
        }
    }
    MT_TRY(mt_usd_require(job->input, &job->at, 0, 0));
    *job->value =
        (usd_value){.kind = USD_LIST_EDIT, .is_explicit = header & 1, .count = mt_count(*items)};
    return mt_usd_keep(job->input->store, job->value->items, *items);
}

/* Samples cannot hold samples, so decoding never goes deeper than this. */
static mt_status take_nested(decoding *job, const usd_value **value) {
    const uint64_t offset = job->at.offset, bits = mt_usd_take_u64(&job->at);
    MT_TRY(mt_usd_require(job->input, &job->at, 0, 0));
    if (type_of(bits) == TIME_SAMPLES) {
        return mt_usd_fail_at(job->input, MT_E_MALFORMED, offset, "time samples are nested");
    }
    return mt_usd_decode(job->crate, bits, offset, value);
}

static mt_status take_samples(decoding *job, usd_sample **samples) {
    const usd_value *times;
    jump(job);
    MT_TRY(take_nested(job, &times));
    jump(job);
    const uint64_t count = mt_usd_take_u64(&job->at);
    MT_TRY(mt_usd_require(job->input, &job->at, count, 8));
    MT_TRY(mt_resize(*samples, count));
    for (size_t i = 0; i < count; i++) {
        usd_sample *sample = &(*samples)[i];
        sample->time = i < mt_usd_count(times, 1) ? mt_usd_number(times, i) : NAN;
        if (!isfinite(sample->time)) {
            return mt_usd_fail_at(job->input, MT_E_BAD_NUMBER, job->at.offset,
                                  "a sample has no finite time");
        }
        MT_TRY(take_nested(job, &sample->value));
    }
    return mt_usd_keep_samples(job->input->store, *samples, job->value);
}

static mt_status decode(decoding *job) {
    usd_item *items = NULL;
    usd_sample *samples = NULL;
    mt_status status;
    switch (job->flags & IS_ARRAY_EDIT ? 0 : job->type) {
    case 0:
        return MT_OK;
    case STRING:
    case TOKEN:
    case ASSET:
    case TOKEN_VECTOR:
    case STRING_VECTOR:
    case VARIANT_SELECTION:
        return decode_names(job);
    case DICTIONARY:
        return job->flags & IS_INLINE ? MT_OK : take_dictionary(job, job->value);
    case TOKEN_EDITS:
    case STRING_EDITS:
    case PATH_EDITS:
    case REFERENCE_EDITS:
    case INT64_EDITS:
    case PAYLOAD:
    case PAYLOAD_EDITS:
        status = take_items(job, &items);
        mt_release(items);
        return status;
    case TIME_SAMPLES:
        status = take_samples(job, &samples);
        mt_release(samples);
        return status;
    case VALUE_BLOCK:
        job->value->kind = USD_BLOCK;
        return MT_OK;
    default:
        return job->type < MT_LENGTH(number_types) && number_types[job->type].width > 0
                   ? decode_numbers(job)
                   : MT_OK;
    }
}

mt_status mt_usd_decode(usd_crate *crate, uint64_t bits, uint64_t offset, const usd_value **value) {
    const uint32_t known = mt_distinct_find(&crate->decoded_bits, &bits, sizeof bits);
    if (known != MT_NONE) {
        *value = crate->decoded[known];
        return MT_OK;
    }
    decoding job = {crate, &crate->input, (unsigned)(bits >> 56), type_of(bits),
                    .payload = bits << 16 >> 16};
    job.at = mt_usd_cursor_at(job.input, job.flags & IS_INLINE ? offset : job.payload);
    MT_TRY(mt_usd_new(job.input->store, job.value, 1));
    MT_TRY(decode(&job));
    *value = job.value;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    MT_TRY(mt_push(crate->decoded, job.value));
    return mt_distinct_add(&crate->decoded_bits, &bits, sizeof bits, &(uint32_t){0});
}

void mt_usd_crate_free(usd_crate *crate) {
    mt_release(crate->input.scratch);
    mt_release(crate->tokens);
    mt_release(crate->strings);
    mt_release(crate->paths);
    mt_release(crate->decoded);
    mt_distinct_free(&crate->decoded_bits);
}
