/* Parsing a PLY file's header. */
#include "formats/ply/header.h"

#include "base/array.h"

#include <math.h>

typedef struct header_parser {
    mt_words *words;
    const char *path;
    const mt_context *context;
    mt_ply_header *header;
    bool has_format;
    bool lone_returns; /* lines end in CR alone */
} header_parser;

static mt_place here(const header_parser *parser) {
    return mt_at_line(parser->path, parser->words->line);
}

static mt_status parse_format(header_parser *parser) {
    static const char *const names[] = {[MT_PLY_ASCII] = "ascii",
                                        [MT_PLY_LITTLE_ENDIAN] = "binary_little_endian",
                                        [MT_PLY_BIG_ENDIAN] = "binary_big_endian"};
    const mt_word word = mt_words_next(parser->words);
    for (mt_ply_encoding encoding = 0; encoding < MT_LENGTH(names); encoding++) {
        if (mt_word_is(word, names[encoding])) {
            parser->header->encoding = encoding;
            parser->has_format = true;
            return MT_OK;
        }
    }
    return mt_fail(parser->context, MT_E_UNSUPPORTED, here(parser), "'%.*s' is not a PLY format",
                   MT_QUOTE_WORD(word));
}

static mt_status parse_type(const header_parser *parser, mt_word word, mt_ply_type *type) {
    static const struct {
        const char *name, *sized_name;
        mt_ply_type type;
    } types[] = {
        {"char", "int8", {MT_PLY_SIGNED, 1}},   {"uchar", "uint8", {MT_PLY_UNSIGNED, 1}},
        {"short", "int16", {MT_PLY_SIGNED, 2}}, {"ushort", "uint16", {MT_PLY_UNSIGNED, 2}},
        {"int", "int32", {MT_PLY_SIGNED, 4}},   {"uint", "uint32", {MT_PLY_UNSIGNED, 4}},
        {"long", "int64", {MT_PLY_SIGNED, 8}},  {"ulong", "uint64", {MT_PLY_UNSIGNED, 8}},
        {"float", "float32", {MT_PLY_REAL, 4}}, {"double", "float64", {MT_PLY_REAL, 8}},
    };
    for (size_t i = 0; i < MT_LENGTH(types); i++) {
        if (mt_word_is(word, types[i].name) || mt_word_is(word, types[i].sized_name)) {
            *type = types[i].type;
            return MT_OK;
        }
    }
    return mt_fail(parser->context, MT_E_MALFORMED, here(parser), "'%.*s' is not a PLY type",
                   MT_QUOTE_WORD(word));
}

static mt_status parse_element(header_parser *parser) {
    const mt_word name = mt_words_next(parser->words);
    double count;
    if (!mt_words_number(parser->words, &count) || !(count >= 0 && count < 0x1p63) ||
        count != floor(count)) {
        return mt_fail(parser->context, MT_E_MALFORMED, here(parser),
                       "an element needs a name and a count");
    }
    return mt_push(parser->header->elements,
                   (mt_ply_element){name, (uint64_t)count, NULL, parser->words->line});
}

static mt_status parse_property(header_parser *parser) {
    if (!parser->header->elements) {
        return mt_fail(parser->context, MT_E_MALFORMED, here(parser),
                       "a property comes before any element");
    }
    mt_ply_property property = {.line = parser->words->line};
    mt_word word = mt_words_next(parser->words);
    if (mt_word_is(word, "list")) {
        MT_TRY(parse_type(parser, mt_words_next(parser->words), &property.count_type));
        word = mt_words_next(parser->words);
    }
    MT_TRY(parse_type(parser, word, &property.type));
    property.name = mt_words_next(parser->words);
    mt_ply_element *element = &mt_last(parser->header->elements);
    return mt_push(element->properties, property);
}

static mt_status parse_comment(header_parser *parser) {
    mt_ply_header *header = parser->header;
    mt_words ahead = *parser->words;
    if (!mt_word_is(mt_words_next(&ahead), "TextureFile")) {
        ahead = *parser->words;
        return mt_push(header->comments, mt_words_finish_line(&ahead));
    }
    if (header->texture_count++ == 0) {
        header->texture_line = ahead.line;
        header->texture = mt_words_finish_line(&ahead);
    }
    return MT_OK;
}

static mt_status parse_statement(header_parser *parser, mt_word keyword) {
    if (mt_word_is(keyword, "format")) {
        return parse_format(parser);
    }
    if (mt_word_is(keyword, "element")) {
        return parse_element(parser);
    }
    if (mt_word_is(keyword, "property")) {
        return parse_property(parser);
    }
    if (mt_word_is(keyword, "comment") || mt_word_is(keyword, "obj_info")) {
        return parse_comment(parser);
    }
    mt_warn(parser->context, MT_W_UNKNOWN_STATEMENT, here(parser),
            "'%.*s' is not a PLY statement, and its line is skipped", MT_QUOTE_WORD(keyword));
    return MT_OK;
}

/* Binary data may start with the byte of LF, which must not be taken for the rest of a CRLF. */
static mt_status finish_header(header_parser *parser) {
    mt_words *words = parser->words;
    if (!parser->has_format) {
        return mt_fail(parser->context, MT_E_MALFORMED, here(parser), "the header has no format");
    }
    mt_words_skip_blanks(words);
    if (parser->lone_returns && words->at < words->end && *words->at == '\r') {
        words->at++;
        words->line++;
    } else {
        mt_words_finish_line(words);
    }
    return MT_OK;
}

mt_status mt_ply_read_header(mt_words *words, const char *path, const mt_context *context,
                             mt_ply_header *header) {
    header_parser parser = {words, path, context, header, false, false};
    if (!mt_words_seek(words) || !mt_word_is(mt_words_next(words), "ply")) {
        return mt_fail(context, MT_E_NOT_A_MESH, mt_in_file(path),
                       "this is not a PLY file: it does not start with 'ply'");
    }
    mt_words_finish_line(words);
    parser.lone_returns = words->at[-1] == '\r';
    while (mt_words_seek(words)) {
        const mt_word keyword = mt_words_next(words);
        if (mt_word_is(keyword, "end_header")) {
            return finish_header(&parser);
        }
        if (words->at == words->end) {
            break;
        }
        MT_TRY(parse_statement(&parser, keyword));
        mt_words_finish_line(words);
    }
    return mt_fail(context, MT_E_TRUNCATED, here(&parser), "the file ends before 'end_header'");
}

void mt_ply_header_free(mt_ply_header *header) {
    for (size_t i = 0; i < mt_count(header->elements); i++) {
        mt_release(header->elements[i].properties);
    }
    mt_release(header->elements);
    mt_release(header->comments);
}
