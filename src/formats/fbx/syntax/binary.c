/* Parsing the binary form. A record starts with the offset of its end, the count and size of its
 * values, and its name. A header of zeros ends a list of children. */
#include "formats/fbx/syntax/binary.h"

enum { BYTE_ORDER_OFFSET = 22, VERSION_OFFSET = 23, FILE_HEADER = 27, FIRST_WIDE_VERSION = 7500 };

typedef struct parser {
    fbx_tree *tree;
    fbx_window *window;
    size_t word; /* bytes in each number of a record's header */
    uint64_t offset;
} parser;

typedef struct header {
    uint64_t end, value_count, values_size;
    size_t name_length;
    const char *name;
} header;

static mt_status parse_value(parser *p, fbx_bytes *bytes, fbx_value *value) {
    const size_t left = (size_t)(bytes->end - bytes->at);
    const int type = left > 0 ? *bytes->at : 'I';
    const bool is_string = type == 'S' || type == 'R';
    size_t size = is_string ? FBX_STRING_HEADER : 1 + mt_fbx_scalar_size(type);
    if (size == 1) {
        return mt_fbx_fail(p->window, MT_E_MALFORMED, p->offset, "a value has an unknown type");
    }
    if (is_string && size <= left) {
        size += mt_fbx_load(bytes->at + 1, 4, p->tree->big_endian);
    }
    if (size > left) {
        return mt_fbx_fail(p->window, MT_E_MALFORMED, p->offset, "a value runs past its record");
    }
    const char *start = bytes->at;
    bytes->at += size;
    if (!is_string) {
        *value = mt_fbx_load_scalar(type, start + 1, p->tree->big_endian);
        return MT_OK;
    }
    *value = (fbx_value){.kind = FBX_STRING, .length = (uint32_t)(size - FBX_STRING_HEADER)};
    return mt_fbx_tree_keep(p->tree, start + FBX_STRING_HEADER, value->length, &value->string);
}

/* Fills in the last record. */
static mt_status parse_values(parser *p, const header *head) {
    fbx_record *record = &mt_last(p->tree->records);
    fbx_bytes bytes;
    MT_TRY(mt_fbx_view(p->window, p->offset, FBX_ARRAY_HEADER, &bytes));
    const bool is_array = head->values_size >= FBX_ARRAY_HEADER && mt_fbx_is_array_type(*bytes.at);
    if (is_array || head->value_count > FBX_MAX_VALUES || mt_fbx_is(record, "Content")) {
        record->is_list = true;
        record->list_size = head->values_size;
        record->is_empty_array = is_array && mt_fbx_load(bytes.at + 1, 4, false) == 0;
        p->tree->has_deflate |=
            is_array && mt_fbx_load(bytes.at + 5, 4, p->tree->big_endian) == FBX_DEFLATED;
        return MT_OK;
    }
    MT_TRY(mt_fbx_view(p->window, p->offset, head->values_size, &bytes));
    bytes.end = bytes.at + head->values_size;
    fbx_value *values = NULL;
    MT_TRY(head->value_count > 0 ? mt_fbx_tree_add_values(p->tree, head->value_count, &values)
                                 : MT_OK);
    for (uint8_t i = 0; i < head->value_count; i++) {
        /* Nothing that is read has an array after another value. */
        if (bytes.at < bytes.end && mt_fbx_is_array_type(*bytes.at)) {
            record->value_count = i;
            break;
        }
        MT_TRY(parse_value(p, &bytes, &values[i]));
    }
    return MT_OK;
}

static mt_status fail_past(const parser *p, uint64_t limit) {
    return limit == p->tree->source.size
               ? mt_fbx_fail(p->window, MT_E_TRUNCATED, p->offset, "the file ends inside a record")
               : mt_fbx_fail(p->window, MT_E_MALFORMED, p->offset,
                             "a record runs past the one that holds it");
}

static uint64_t load_word(const parser *p, const char *bytes) {
    return p->word == 8 ? mt_fbx_load(bytes, 8, p->tree->big_endian)
                        : mt_fbx_load(bytes, 4, p->tree->big_endian);
}

/* Steps over a header and its name, which must lie before `limit` with all that they describe. */
static mt_status parse_header(parser *p, uint64_t limit, header *head) {
    const size_t size = 3 * p->word + 1;
    if (limit - p->offset < size) {
        return fail_past(p, limit);
    }
    fbx_bytes bytes;
    MT_TRY(mt_fbx_view(p->window, p->offset, size + FBX_MAX_NAME, &bytes));
    *head = (header){.end = load_word(p, bytes.at),
                     .value_count = load_word(p, bytes.at + p->word),
                     .values_size = load_word(p, bytes.at + 2 * p->word),
                     .name_length = (uint8_t)bytes.at[size - 1],
                     .name = bytes.at + size};
    if (head->end > limit) {
        return fail_past(p, limit);
    }
    const uint64_t values = p->offset + size + head->name_length;
    /* Some writers leave out the end of a record that has no children. */
    if (head->end == 0 && head->name_length > 0) {
        if (values > limit || head->values_size > limit - values) {
            return fail_past(p, limit);
        }
        head->end = values + head->values_size;
    }
    if (head->end != 0 && (head->end < values || head->values_size > head->end - values ||
                           head->value_count > head->values_size)) {
        return mt_fbx_fail(p->window, MT_E_MALFORMED, p->offset,
                           "a record is too short for its name and values");
    }
    p->offset = values;
    return MT_OK;
}

static mt_status parse_records(parser *p) {
    struct {
        size_t record;
        uint64_t end;
    } open[FBX_MAX_DEPTH + 1] = {{0, p->tree->source.size}};
    for (size_t depth = 0;;) {
        header head = {0};
        /* The last header of zeros is needed, or a cut between two records would go unseen. */
        if (depth == 0 || p->offset < open[depth].end) {
            MT_TRY(parse_header(p, open[depth].end, &head));
        }
        if (head.end == 0) {
            mt_fbx_tree_close(p->tree, open[depth].record);
            if (depth == 0) {
                return MT_OK;
            }
            p->offset = open[depth--].end;
            continue;
        }
        if (depth == FBX_MAX_DEPTH) {
            return mt_fbx_fail(p->window, MT_E_TOO_LARGE, p->offset,
                               "records are nested more than %d deep", FBX_MAX_DEPTH);
        }
        open[++depth].record = mt_count(p->tree->records);
        open[depth].end = head.end;
        MT_TRY(mt_fbx_tree_add(p->tree, head.name, head.name_length, p->offset));
        MT_TRY(parse_values(p, &head));
        p->offset += head.values_size;
    }
}

mt_status mt_fbx_parse_binary(fbx_tree *tree, fbx_window *window) {
    if (tree->source.size < FILE_HEADER) {
        return mt_fbx_fail(window, MT_E_TRUNCATED, tree->source.size,
                           "the file ends inside its header");
    }
    fbx_bytes bytes;
    MT_TRY(mt_fbx_view(window, 0, FILE_HEADER, &bytes));
    tree->big_endian = bytes.at[BYTE_ORDER_OFFSET] != 0;
    tree->version = (uint32_t)mt_fbx_load(bytes.at + VERSION_OFFSET, 4, tree->big_endian);
    MT_TRY(mt_fbx_check_version(tree, window->context));
    return parse_records(
        &(parser){tree, window, tree->version >= FIRST_WIDE_VERSION ? 8 : 4, FILE_HEADER});
}
