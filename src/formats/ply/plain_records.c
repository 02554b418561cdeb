/* Finding and decoding blocks of plain records. */
#include "formats/ply/plain_records.h"

#include "base/array.h"
#include "base/text/short_decimal.h"

#include <math.h>

/* A block's text and results stay within a core's own cache. */
enum { BLOCK_BYTES = 64 << 10, MARGIN = 2 * sizeof(mt_bytes), STRIDE = 64 * sizeof(mt_bytes) };

static size_t record_size(const mt_ply_element *element) {
    size_t size = 0;
    for (size_t i = 0; i < mt_count(element->properties); i++) {
        if (element->properties[i].count_type.size > 0) {
            return 0;
        }
        size += element->properties[i].type.size;
    }
    return size;
}

MT_ALWAYS_INLINE double binary_number(const char *at, mt_ply_type type, bool big_endian) {
    uint64_t bits;
    memcpy(&bits, at, sizeof bits);
    return mt_ply_number_of(bits, type, big_endian);
}

/* Any length that a block cannot hold comes out as BLOCK_BYTES. */
MT_ALWAYS_INLINE size_t list_length(const char *at, mt_ply_type type, bool big_endian) {
    if (type.size == 1 && (unsigned char)*at <= INT8_MAX) {
        return (unsigned char)*at;
    }
    const double length = binary_number(at, type, big_endian);
    return length >= 0 && length < BLOCK_BYTES && length == floor(length) ? (size_t)length
                                                                          : BLOCK_BYTES;
}

/* Nearly every binary mesh has such faces: a byte, then three 32-bit indices, and nothing else. */
enum { TRIANGLE_BYTES = 1 + 3 * sizeof(uint32_t) };

static bool find_bare_triangles(const mt_ply_element *element, size_t room, uint64_t most,
                                mt_ply_block *block) {
    const mt_ply_property *list = element->properties;
    if (mt_count(element->properties) != 1 || list->count_type.size != 1 ||
        list->type.size != sizeof(uint32_t) || list->type.kind == MT_PLY_REAL) {
        return false;
    }
    block->count = MT_MIN(room / TRIANGLE_BYTES, most);
    block->end = block->begin + block->count * TRIANGLE_BYTES;
    for (const char *at = block->begin; at < block->end; at += TRIANGLE_BYTES) {
        if (*at != 3) {
            return false;
        }
    }
    return true;
}

static bool decode_bare_triangles(uint64_t vertex_count, mt_ply_block *block) {
    const size_t count = block->count;
    uint32_t *corners = block->corners, *ends = block->ends, highest = 0;
    const char *indices = block->begin + 1;
    for (size_t face = 0; face < count; face++) {
        memcpy(corners + 3 * face, indices + face * TRIANGLE_BYTES, 3 * sizeof *corners);
        ends[face] = (uint32_t)(3 * face + 3);
    }
    for (size_t i = 0; i < 3 * count; i++) {
        highest = MT_MAX(highest, corners[i]);
    }
    block->corner_count = 3 * count;
    return highest < MT_MIN(vertex_count, INT32_MAX);
}

static void find_binary_lists(const mt_ply_element *element, bool big_endian, size_t room,
                              uint64_t most, mt_ply_block *block) {
    const mt_ply_property *properties = element->properties;
    const size_t property_count = mt_count(properties);
    size_t taken = 0, count = 0;
    for (size_t at = 0; count < most; taken = at, count++) {
        for (size_t i = 0; i < property_count && at <= room; i++) {
            const mt_ply_type counter = properties[i].count_type;
            const size_t length =
                counter.size ? list_length(block->begin + at, counter, big_endian) : 1;
            at += counter.size + length * properties[i].type.size;
        }
        if (at > room) {
            break;
        }
    }
    block->count = count;
    block->end = block->begin + taken;
}

static void find_lines(size_t room, uint64_t most, mt_ply_block *block) {
    size_t at = 0, count = 0;
    /* Each byte of the vector counts the line ends in its own column. */
    while (at + STRIDE <= room && count + STRIDE < most) {
        mt_bytes counts = {0};
        for (const size_t end = at + STRIDE; at < end; at += sizeof counts) {
            counts -= mt_load_bytes(block->begin + at) == '\n';
        }
        for (size_t i = 0; i < sizeof counts; i++) {
            count += (size_t)counts[i];
        }
    }
    for (; at < room && count < most; at++) {
        count += block->begin[at] == '\n';
    }
    while (at > 0 && block->begin[at - 1] != '\n') {
        at--;
    }
    block->count = count;
    block->end = block->begin + at;
}

void mt_ply_find_block(const mt_ply_body *body, const mt_ply_element *element, const char *begin,
                       uint64_t most, mt_ply_block *block) {
    const size_t left = (size_t)(body->words.end - begin);
    const size_t room = left > MARGIN ? MT_MIN(left - MARGIN, BLOCK_BYTES) : 0;
    const size_t size = record_size(element);
    block->begin = block->end = begin;
    block->count = 0;
    block->has_bare_triangles = false;
    if (room == 0) {
        return;
    }
    if (body->encoding == MT_PLY_ASCII) {
        find_lines(room, most, block);
    } else if (size > 0) {
        block->count = MT_MIN(room / size, most);
        block->end = begin + block->count * size;
    } else if (body->encoding == MT_PLY_LITTLE_ENDIAN &&
               find_bare_triangles(element, room, most, block)) {
        block->has_bare_triangles = true;
    } else {
        find_binary_lists(element, body->encoding == MT_PLY_BIG_ENDIAN, room, most, block);
    }
}

/* Walks a block. Once `failed` is set, what it yields means nothing. */
typedef struct cursor {
    const char *at, *end;
    bool failed;
} cursor;

/* The header comes before any number, so there are bytes to read on both sides. */
MT_ALWAYS_INLINE double take_text_number(cursor *text) {
    while (*text->at == ' ' || *text->at == '\t') {
        text->at++;
    }
    double value = 0;
    const char *end = mt_take_short_decimal(text->at, &value);
    if (__builtin_expect(!end, 0)) {
        double odd = 0;
        end = mt_parse_double(text->at, text->end, &odd);
        value = odd;
        if (!end || (unsigned char)*end > ' ') {
            text->failed = true;
            return 0;
        }
    }
    text->at = end + (*end == ' ');
    return value;
}

MT_ALWAYS_INLINE void take_line_end(cursor *text) {
    while (*text->at == ' ' || *text->at == '\t') {
        text->at++;
    }
    text->at += *text->at == '\r';
    text->failed |= *text->at != '\n';
    text->at += !text->failed;
}

MT_ALWAYS_INLINE double take_number(cursor *data, mt_ply_type type, mt_ply_encoding encoding) {
    if (encoding == MT_PLY_ASCII) {
        return take_text_number(data);
    }
    data->at += type.size;
    return binary_number(data->at - type.size, type, encoding == MT_PLY_BIG_ENDIAN);
}

/* A number that is not whole, or is negative or huge, comes out as MT_NONE. */
MT_ALWAYS_INLINE uint32_t take_index(cursor *data, mt_ply_type type, mt_ply_encoding encoding) {
    uint32_t index;
    if (encoding == MT_PLY_LITTLE_ENDIAN && type.size == sizeof index && type.kind != MT_PLY_REAL) {
        memcpy(&index, data->at, sizeof index);
        data->at += sizeof index;
        return index <= INT32_MAX ? index : MT_NONE;
    }
    if (encoding == MT_PLY_LITTLE_ENDIAN && type.size == 1 && type.kind == MT_PLY_UNSIGNED) {
        return (unsigned char)*data->at++;
    }
    const char *end = encoding == MT_PLY_ASCII ? mt_take_short_integer(data->at, &index) : NULL;
    if (end) {
        data->at = end + (*end == ' ');
        return index;
    }
    const double number = take_number(data, type, encoding);
    return number >= 0 && number < MT_NONE && number == (uint32_t)number ? (uint32_t)number
                                                                         : MT_NONE;
}

MT_ALWAYS_INLINE void decode_column(const mt_ply_block *block, const char *at, size_t stride,
                                    mt_ply_type type, bool big_endian, double *out, size_t width) {
    const size_t count = block->count;
    for (size_t i = 0; i < count; i++) {
        out[i * width] = binary_number(at + i * stride, type, big_endian);
    }
}

/* Property by property, so that the commonest types have loops of their own. */
static void decode_columns(const mt_ply_element *element, bool big_endian, mt_ply_block *block) {
    const size_t width = mt_count(element->properties), stride = record_size(element);
    const char *at = block->begin;
    for (size_t i = 0; i < width; at += element->properties[i++].type.size) {
        const mt_ply_type type = element->properties[i].type;
        double *out = block->numbers + i;
        if (!big_endian && type.kind == MT_PLY_REAL && type.size == sizeof(float)) {
            decode_column(block, at, stride, (mt_ply_type){MT_PLY_REAL, 4}, false, out, width);
        } else if (type.kind == MT_PLY_UNSIGNED && type.size == 1) {
            decode_column(block, at, stride, (mt_ply_type){MT_PLY_UNSIGNED, 1}, false, out, width);
        } else {
            decode_column(block, at, stride, type, big_endian, out, width);
        }
    }
}

bool mt_ply_decode_numbers(const mt_ply_body *body, const mt_ply_element *element,
                           mt_ply_block *block) {
    const size_t width = mt_count(element->properties);
    if (record_size(element) == 0 || block->count * width > BLOCK_BYTES ||
        mt_reserve(block->numbers, block->count * width) != MT_OK) {
        return false;
    }
    if (body->encoding != MT_PLY_ASCII) {
        decode_columns(element, body->encoding == MT_PLY_BIG_ENDIAN, block);
        return true;
    }
    cursor text = {block->begin, block->end, false};
    double *out = block->numbers;
    for (size_t line = 0; line < block->count && !text.failed; line++) {
        for (size_t i = 0; i < width; i++) {
            *out++ = take_text_number(&text);
        }
        take_line_end(&text);
    }
    return !text.failed;
}

/* What a block of polygons has yielded so far. */
typedef struct polygons {
    uint32_t *corners;
    float *texcoords;
    size_t corner_count, texcoord_count;
    uint32_t highest;
} polygons;

MT_ALWAYS_INLINE void take_list(cursor *data, const mt_ply_property *property, mt_ply_field field,
                                mt_ply_encoding encoding, polygons *out) {
    const mt_ply_type type = property->type;
    const size_t length = take_index(data, property->count_type, encoding);
    if (length > (size_t)(data->end - data->at) || (field == MT_PLY_INDICES && length < 3)) {
        data->failed = true;
    } else if (field == MT_PLY_INDICES) {
        for (size_t i = 0; i < length && !data->failed; i++) {
            const uint32_t index = take_index(data, type, encoding);
            out->corners[out->corner_count++] = index;
            out->highest = MT_MAX(out->highest, index);
        }
    } else {
        for (size_t i = 0; i < length && !data->failed; i++) {
            const float value = (float)take_number(data, type, encoding);
            if (field == MT_PLY_CORNER_TEXCOORDS) {
                out->texcoords[out->texcoord_count++] = value;
                data->failed |= !isfinite(value);
            }
        }
    }
}

MT_ALWAYS_INLINE bool decode_polygons(const mt_ply_element *element, const mt_ply_fields *fields,
                                      uint64_t vertex_count, mt_ply_encoding encoding,
                                      mt_ply_block *block) {
    const mt_ply_property *properties = element->properties;
    const size_t property_count = mt_count(properties), count = block->count;
    const uint32_t of_indices = fields->properties[MT_PLY_INDICES];
    const uint32_t of_texcoords = fields->properties[MT_PLY_CORNER_TEXCOORDS];
    cursor data = {block->begin, block->end, false};
    polygons out = {.corners = block->corners, .texcoords = block->texcoords};
    for (size_t face = 0; face < count && !data.failed; face++) {
        for (size_t i = 0; i < property_count; i++) {
            if (i == of_indices) {
                take_list(&data, &properties[i], MT_PLY_INDICES, encoding, &out);
            } else if (properties[i].count_type.size > 0) {
                take_list(&data, &properties[i],
                          i == of_texcoords ? MT_PLY_CORNER_TEXCOORDS : MT_PLY_FIELD_COUNT,
                          encoding, &out);
            } else {
                (void)take_number(&data, properties[i].type, encoding);
            }
        }
        if (encoding == MT_PLY_ASCII) {
            take_line_end(&data);
        }
        data.failed |= of_texcoords != MT_NONE && out.texcoord_count != 2 * out.corner_count;
        block->ends[face] = (uint32_t)out.corner_count;
    }
    block->corner_count = out.corner_count;
    return !data.failed && out.highest < vertex_count;
}

bool mt_ply_decode_polygons(const mt_ply_body *body, const mt_ply_element *element,
                            const mt_ply_fields *fields, uint64_t vertex_count,
                            mt_ply_block *block) {
    /* A number takes at least a byte. Room that stays unused is never touched. */
    if (mt_reserve(block->corners, BLOCK_BYTES + 1) != MT_OK ||
        mt_reserve(block->texcoords, BLOCK_BYTES + 1) != MT_OK ||
        mt_reserve(block->ends, block->count) != MT_OK) {
        return false;
    }
    switch (body->encoding) {
    case MT_PLY_ASCII:
        return decode_polygons(element, fields, vertex_count, MT_PLY_ASCII, block);
    case MT_PLY_LITTLE_ENDIAN:
        return block->has_bare_triangles
                   ? decode_bare_triangles(vertex_count, block)
                   : decode_polygons(element, fields, vertex_count, MT_PLY_LITTLE_ENDIAN, block);
    default:
        return decode_polygons(element, fields, vertex_count, MT_PLY_BIG_ENDIAN, block);
    }
}

void mt_ply_block_free(mt_ply_block *block) {
    mt_release(block->numbers);
    mt_release(block->corners);
    mt_release(block->ends);
    mt_release(block->texcoords);
}
