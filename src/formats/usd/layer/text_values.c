#include "formats/usd/layer/text_values.h"

#include "base/text/number_parse.h"
#include "base/text/text.h"

void mt_usd_value_parser_free(usd_value_parser *parser) {
    mt_release(parser->numbers);
    mt_release(parser->names);
    mt_release(parser->items);
    mt_release(parser->samples);
}

/* A name is a stem, perhaps a width, and for a role such as "color" a letter for the precision. */
static usd_text_type type_named(const char *name) {
    static const struct {
        const char *stem;
        usd_scalar scalar;
    } stems[] = {{"bool", USD_INT32},   {"uchar", USD_INT32},   {"int64", USD_DOUBLE},
                 {"uint", USD_DOUBLE},  {"int", USD_INT32},     {"half", USD_HALF},
                 {"float", USD_FLOAT},  {"double", USD_DOUBLE}, {"timecode", USD_DOUBLE},
                 {"matrix", USD_FLOAT}, {"frame", USD_FLOAT},   {"quat", USD_FLOAT},
                 {"point", USD_FLOAT},  {"normal", USD_FLOAT},  {"vector", USD_FLOAT},
                 {"color", USD_FLOAT},  {"texCoord", USD_FLOAT}};
    for (size_t i = 0; i < MT_LENGTH(stems); i++) {
        if (!mt_starts_with(name, stems[i].stem)) {
            continue;
        }
        const char *rest = name + strlen(stems[i].stem);
        usd_text_type type = {USD_NUMBERS, stems[i].scalar, 1, mt_starts_with(name, "quat"), false};
        if (*rest >= '2' && *rest <= '4') {
            type.width = (uint32_t)(*rest++ - '0');
        }
        type.width *=
            mt_starts_with(name, "matrix") || mt_starts_with(name, "frame") ? type.width : 1;
        type.width = type.is_quaternion ? 4 : type.width;
        type.scalar = *rest == 'd' ? USD_DOUBLE : *rest == 'h' ? USD_HALF : type.scalar;
        return type;
    }
    const bool is_text =
        strcmp(name, "token") == 0 || strcmp(name, "string") == 0 || strcmp(name, "asset") == 0;
    return (usd_text_type){.kind = is_text ? USD_NAMES : USD_OPAQUE};
}

mt_status mt_usd_parse_type(usd_lexer *lexer, const char **name, usd_text_type *type) {
    MT_TRY(mt_usd_take_name(lexer, USD_WORD, name));
    *type = type_named(*name);
    type->is_array = lexer->kind == '[';
    MT_TRY(mt_usd_allow(lexer, '['));
    return type->is_array ? mt_usd_expect(lexer, ']') : MT_OK;
}

/* Rounds once, to a float or to a double. */
static mt_status take_number(usd_lexer *lexer, bool as_float, double *number) {
    const char *end = lexer->text + lexer->length;
    *number = mt_usd_at_word(lexer, "true") || mt_usd_at_word(lexer, "True");
    if (*number != 0 || mt_usd_at_word(lexer, "false") || mt_usd_at_word(lexer, "False")) {
        return mt_usd_advance(lexer);
    }
    if (lexer->kind != USD_NUMBER && lexer->kind != USD_WORD) {
        return mt_usd_unexpected(lexer, "a number");
    }
    float narrow = 0;
    if (end != (as_float ? mt_parse_float(lexer->text, end, &narrow)
                         : mt_parse_double(lexer->text, end, number))) {
        return mt_usd_fail_here(lexer, MT_E_BAD_NUMBER, "'%.*s' is not a number",
                                MT_QUOTE(lexer->text, lexer->length));
    }
    *number = as_float ? narrow : *number;
    return mt_usd_advance(lexer);
}

static mt_status add_number(usd_value_parser *parser, usd_scalar scalar, double number) {
    union {
        int32_t whole;
        uint16_t half;
        float narrow;
        double wide;
        uint8_t bytes[8];
    } stored = {.wide = number};
    if (scalar == USD_INT32) {
        if (!(number >= INT32_MIN && number <= INT32_MAX)) {
            return mt_usd_fail_here(&parser->lexer, MT_E_BAD_NUMBER, "%g is not an int", number);
        }
        stored.whole = (int32_t)number;
    } else if (scalar == USD_HALF) {
        stored.half = mt_usd_to_half(number);
    } else if (scalar == USD_FLOAT) {
        stored.narrow = (float)number;
    }
    return mt_append(parser->numbers, stored.bytes, mt_usd_scalar_size(scalar));
}

/* Adds the numbers of a tuple, or of a matrix's tuple of tuples, to the `*count` in `numbers`. */
static mt_status take_tuple(usd_lexer *lexer, usd_text_type type, bool is_row, double *numbers,
                            uint32_t *count) {
    MT_TRY(mt_usd_expect(lexer, '('));
    while (lexer->kind != ')') {
        if (type.width > 1 && !is_row && lexer->kind == '(') {
            MT_TRY(take_tuple(lexer, type, true, numbers, count));
        } else if (*count < type.width) {
            MT_TRY(take_number(lexer, type.scalar == USD_FLOAT, &numbers[(*count)++]));
        } else {
            return mt_usd_unexpected(lexer, "')'");
        }
        MT_TRY(lexer->kind == ')' ? MT_OK : mt_usd_expect(lexer, ','));
    }
    return is_row || *count == type.width ? mt_usd_advance(lexer)
                                          : mt_usd_unexpected(lexer, "a number");
}

static mt_status add_element(usd_value_parser *parser, usd_text_type type) {
    usd_lexer *lexer = &parser->lexer;
    if (type.kind == USD_NAMES) {
        const char *name;
        MT_TRY(mt_usd_take_name(lexer, lexer->kind == USD_ASSET ? USD_ASSET : USD_STRING, &name));
        return mt_push(parser->names, name);
    }
    double numbers[16] = {0};
    MT_TRY(type.width == 1 ? take_number(lexer, type.scalar == USD_FLOAT, numbers)
                           : take_tuple(lexer, type, false, numbers, &(uint32_t){0}));
    for (uint32_t i = 0; i < type.width; i++) {
        /* Text has a quaternion's real part first. */
        MT_TRY(add_number(parser, type.scalar, numbers[type.is_quaternion ? (i + 1) % 4 : i]));
    }
    return MT_OK;
}

mt_status mt_usd_parse_value(usd_value_parser *parser, usd_text_type type, usd_value *value) {
    usd_lexer *lexer = &parser->lexer;
    const bool blocks = mt_usd_at_word(lexer, "None") || mt_usd_at_word(lexer, "AnimationBlock");
    if (blocks || type.kind == USD_OPAQUE || mt_usd_at_word(lexer, "edit")) {
        *value = (usd_value){.kind = blocks ? USD_BLOCK : USD_OPAQUE};
        MT_TRY(mt_usd_at_word(lexer, "edit") ? mt_usd_advance(lexer) : MT_OK);
        return mt_usd_skip_value(lexer);
    }
    *value = (usd_value){.kind = type.kind, .scalar = type.scalar, .width = type.width};
    mt_truncate(parser->numbers, 0);
    mt_truncate(parser->names, 0);
    if (type.is_array) {
        MT_TRY(mt_usd_expect(lexer, '['));
        for (; lexer->kind != ']'; value->count++) {
            MT_TRY(add_element(parser, type));
            MT_TRY(lexer->kind == ']' ? MT_OK : mt_usd_expect(lexer, ','));
        }
        MT_TRY(mt_usd_advance(lexer));
    } else {
        MT_TRY(add_element(parser, type));
        value->count = 1;
    }
    return type.kind == USD_NAMES ? mt_usd_keep(lexer->store, value->names, parser->names)
                                  : mt_usd_keep(lexer->store, value->numbers, parser->numbers);
}

mt_status mt_usd_parse_samples(usd_value_parser *parser, usd_text_type type, usd_value *value) {
    usd_lexer *lexer = &parser->lexer;
    mt_truncate(parser->samples, 0);
    MT_TRY(mt_usd_expect(lexer, '{'));
    while (lexer->kind != '}') {
        double time;
        usd_value *sample;
        MT_TRY(take_number(lexer, false, &time));
        if (!isfinite(time)) {
            return mt_usd_fail_here(lexer, MT_E_BAD_NUMBER, "a sample's time is not finite");
        }
        MT_TRY(mt_usd_expect(lexer, ':'));
        MT_TRY(mt_usd_new(lexer->store, sample, 1));
        MT_TRY(mt_usd_parse_value(parser, type, sample));
        MT_TRY(mt_push(parser->samples, (usd_sample){time, sample}));
        MT_TRY(mt_usd_allow(lexer, ','));
    }
    MT_TRY(mt_usd_keep_samples(lexer->store, parser->samples, value));
    return mt_usd_advance(lexer);
}

static mt_status parse_dictionary(usd_value_parser *parser, usd_value *value) {
    usd_lexer *lexer = &parser->lexer;
    mt_truncate(parser->names, 0);
    MT_TRY(mt_usd_advance(lexer));
    while (lexer->kind != '}') {
        const char *type_name, *key;
        usd_text_type type;
        MT_TRY(mt_usd_parse_type(lexer, &type_name, &type));
        MT_TRY(mt_usd_take_name(lexer, lexer->kind == USD_STRING ? USD_STRING : USD_WORD, &key));
        MT_TRY(mt_usd_expect(lexer, '='));
        if (lexer->kind == USD_STRING && type.kind == USD_NAMES) {
            MT_TRY(mt_push(parser->names, key));
            MT_TRY(add_element(parser, type));
        } else {
            MT_TRY(mt_usd_skip_value(lexer));
        }
        MT_TRY(mt_usd_allow(lexer, ';'));
    }
    *value = (usd_value){.kind = USD_NAMES, .count = mt_count(parser->names)};
    MT_TRY(mt_usd_keep(lexer->store, value->names, parser->names));
    return mt_usd_advance(lexer);
}

mt_status mt_usd_parse_untyped(usd_value_parser *parser, usd_value *value) {
    const usd_lexer *lexer = &parser->lexer;
    if (lexer->kind == '{') {
        return parse_dictionary(parser, value);
    }
    const bool is_number = lexer->kind == USD_NUMBER || lexer->kind == USD_WORD;
    const usd_kind kind = is_number                   ? USD_NUMBERS
                          : lexer->kind == USD_STRING ? USD_NAMES
                                                      : USD_OPAQUE;
    return mt_usd_parse_value(
        parser, (usd_text_type){.kind = kind, .scalar = USD_DOUBLE, .width = 1}, value);
}

static mt_status parse_layer_offset(usd_lexer *lexer, usd_time_map *time) {
    MT_TRY(mt_usd_advance(lexer));
    while (lexer->kind != ')') {
        double *number = mt_usd_at_word(lexer, "offset")  ? &time->offset
                         : mt_usd_at_word(lexer, "scale") ? &time->scale
                                                          : NULL;
        MT_TRY(mt_usd_take_name(lexer, USD_WORD, &(const char *){NULL}));
        MT_TRY(mt_usd_expect(lexer, '='));
        MT_TRY(number ? take_number(lexer, false, number) : mt_usd_skip_value(lexer));
        MT_TRY(mt_usd_allow(lexer, ';'));
    }
    return mt_usd_advance(lexer);
}

static mt_status add_item(usd_value_parser *parser, usd_list_statement statement) {
    usd_lexer *lexer = &parser->lexer;
    usd_item item = USD_BLANK_ITEM(statement.edit);
    const int kind = lexer->kind;
    if (kind == USD_NUMBER) {
        MT_TRY(take_number(lexer, false, &item.number));
    } else if (kind == USD_ASSET || kind == USD_STRING) {
        MT_TRY(mt_usd_take_name(lexer, kind, &item.name));
    } else if (kind != USD_PATH) {
        return mt_usd_unexpected(lexer, "a path or a name");
    }
    if (lexer->kind == USD_PATH) {
        MT_TRY(mt_usd_parse_path(lexer->store, statement.anchor, lexer->text, lexer->length,
                                 &item.path));
        MT_TRY(mt_usd_advance(lexer));
    }
    MT_TRY(statement.of_arcs && lexer->kind == '(' ? parse_layer_offset(lexer, &item.time) : MT_OK);
    return mt_push(parser->items, item);
}

mt_status mt_usd_parse_list(usd_value_parser *parser, usd_list_statement statement,
                            usd_value *value) {
    usd_lexer *lexer = &parser->lexer;
    const usd_value *earlier = statement.earlier;
    mt_truncate(parser->items, 0);
    if (earlier && earlier->kind == USD_LIST_EDIT && !earlier->is_explicit &&
        statement.edit != USD_SET) {
        MT_TRY(mt_append(parser->items, earlier->items, earlier->count));
    }
    if (lexer->kind == '[') {
        MT_TRY(mt_usd_advance(lexer));
        while (lexer->kind != ']') {
            MT_TRY(add_item(parser, statement));
            MT_TRY(lexer->kind == ']' ? MT_OK : mt_usd_expect(lexer, ','));
        }
        MT_TRY(mt_usd_advance(lexer));
    } else {
        MT_TRY(mt_usd_at_word(lexer, "None") ? mt_usd_advance(lexer) : add_item(parser, statement));
    }
    *value = (usd_value){.kind = USD_LIST_EDIT,
                         .is_explicit = statement.edit == USD_SET,
                         .count = mt_count(parser->items)};
    return mt_usd_keep(lexer->store, value->items, parser->items);
}
