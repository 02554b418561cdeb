/* The statements of a text layer. They become the fields that a crate would have. */
#include "formats/usd/layer/text.h"

#include "formats/usd/layer/text_values.h"

typedef struct text_parser {
    usd_value_parser values;
    usd_lexer *lexer;
    usd_store *store;
    usd_layer *layer;
} text_parser;

/* A prim or a variant whose braces are open. */
typedef struct open_prim {
    uint32_t spec;
    const char **children, **properties;
} open_prim;

static usd_path path_of(const text_parser *parser, uint32_t spec) {
    return parser->layer->specs[spec].path;
}

/* Gives the spec a new value for this key, for the caller to fill in. */
static mt_status set_field(text_parser *parser, uint32_t spec, usd_key key, usd_value **value) {
    usd_field **link = &parser->layer->specs[spec].fields;
    while (*link && (*link)->key != key) {
        link = &(*link)->next;
    }
    MT_TRY(*link ? MT_OK : mt_usd_new(parser->store, *link, 1));
    MT_TRY(mt_usd_new(parser->store, *value, 1));
    (*link)->key = key;
    (*link)->value = *value;
    return MT_OK;
}

static mt_status set_names(text_parser *parser, uint32_t spec, usd_key key,
                           const char *const *names, size_t count) {
    usd_value *value;
    MT_TRY(set_field(parser, spec, key, &value));
    *value = (usd_value){.kind = USD_NAMES, .count = count};
    return mt_usd_copy(parser->store, (const void *)names, count, sizeof *names,
                       (void *)&value->names);
}

static mt_status take_edit(usd_lexer *lexer, usd_edit *edit) {
    *edit = mt_usd_at_word(lexer, "prepend")                                  ? USD_PREPEND
            : mt_usd_at_word(lexer, "append") || mt_usd_at_word(lexer, "add") ? USD_APPEND
            : mt_usd_at_word(lexer, "delete")                                 ? USD_DELETE
            : mt_usd_at_word(lexer, "reorder")                                ? USD_REORDER
                                                                              : USD_SET;
    return *edit == USD_SET ? MT_OK : mt_usd_advance(lexer);
}

static mt_status parse_list_field(text_parser *parser, uint32_t spec, usd_key key, usd_edit edit) {
    const usd_path_entry *paths = parser->store->paths;
    const usd_path own = paths[path_of(parser, spec)].plain;
    const usd_list_statement statement = {
        .edit = edit,
        .anchor = paths[own].is_property ? paths[own].parent : own,
        .of_arcs = key == USD_KEY_REFERENCES || key == USD_KEY_PAYLOAD,
        .earlier = mt_usd_field(&parser->layer->specs[spec], key)};
    usd_value *value;
    MT_TRY(set_field(parser, spec, key, &value));
    return mt_usd_parse_list(&parser->values, statement, value);
}

static mt_status parse_sublayers(text_parser *parser, uint32_t spec) {
    usd_value list, *paths, *offsets;
    const char **names;
    usd_time_map *times;
    MT_TRY(mt_usd_parse_list(&parser->values, (usd_list_statement){.of_arcs = true}, &list));
    MT_TRY(mt_usd_new(parser->store, names, list.count));
    MT_TRY(mt_usd_new(parser->store, times, list.count));
    for (size_t i = 0; i < list.count; i++) {
        names[i] = list.items[i].name ? list.items[i].name : "";
        times[i] = list.items[i].time;
    }
    MT_TRY(set_field(parser, spec, USD_KEY_SUBLAYERS, &paths));
    MT_TRY(set_field(parser, spec, USD_KEY_SUBLAYER_OFFSETS, &offsets));
    *paths = (usd_value){.kind = USD_NAMES, .count = list.count, .names = names};
    *offsets = (usd_value){USD_NUMBERS, USD_DOUBLE, 2, .count = list.count,
                           .numbers = (const uint8_t *)times};
    return MT_OK;
}

static usd_key key_of_word(const usd_lexer *lexer) {
    return mt_usd_at_word(lexer, "inherits")      ? USD_KEY_INHERITS
           : mt_usd_at_word(lexer, "variants")    ? USD_KEY_VARIANT_SELECTION
           : mt_usd_at_word(lexer, "variantSets") ? USD_KEY_VARIANT_SETS
                                                  : mt_usd_key_named(lexer->text, lexer->length);
}

static mt_status parse_metadatum(text_parser *parser, uint32_t spec) {
    usd_lexer *lexer = parser->lexer;
    usd_edit edit;
    usd_value *value;
    MT_TRY(take_edit(lexer, &edit));
    const usd_key key = key_of_word(lexer);
    MT_TRY(mt_usd_take_name(lexer, USD_WORD, &(const char *){NULL}));
    MT_TRY(mt_usd_expect(lexer, '='));
    switch (key) {
    case USD_KEY_COUNT:
        return mt_usd_skip_value(lexer);
    case USD_KEY_RELOCATES:
        MT_TRY(set_field(parser, spec, key, &value));
        return mt_usd_skip_value(lexer);
    case USD_KEY_SUBLAYERS:
        return parse_sublayers(parser, spec);
    case USD_KEY_INACTIVE_IDS:
    case USD_KEY_INHERITS:
    case USD_KEY_PAYLOAD:
    case USD_KEY_REFERENCES:
    case USD_KEY_SPECIALIZES:
    case USD_KEY_VARIANT_SETS:
        return parse_list_field(parser, spec, key, edit);
    default:
        MT_TRY(set_field(parser, spec, key, &value));
        return mt_usd_parse_untyped(&parser->values, value);
    }
}

/* The parentheses may be left out. A string alone is a comment. */
static mt_status parse_metadata(text_parser *parser, uint32_t spec) {
    usd_lexer *lexer = parser->lexer;
    if (lexer->kind != '(') {
        return MT_OK;
    }
    MT_TRY(mt_usd_advance(lexer));
    while (lexer->kind != ')') {
        MT_TRY(lexer->kind == USD_STRING || lexer->kind == ';' ? mt_usd_advance(lexer)
                                                               : parse_metadatum(parser, spec));
    }
    return mt_usd_advance(lexer);
}

/* A property may be declared several times, but is listed once. */
static mt_status add_member(text_parser *parser, open_prim *owner, const char *name,
                            bool is_property, uint32_t *spec) {
    const size_t spec_count = mt_count(parser->layer->specs);
    usd_path path;
    MT_TRY(mt_usd_make_path(parser->store, path_of(parser, owner->spec), name, is_property, &path));
    MT_TRY(mt_usd_add_spec(parser->layer, path, spec));
    if (*spec == spec_count) {
        return is_property ? mt_push(owner->properties, name) : mt_push(owner->children, name);
    }
    return is_property ? MT_OK
                       : mt_usd_fail_here(parser->lexer, MT_E_MALFORMED,
                                          "the prim '%s' is there twice", name);
}

/* `part` is what follows the name's dot, or "". */
static mt_status parse_attribute_part(text_parser *parser, uint32_t spec, const char *part,
                                      usd_text_type type, usd_edit edit) {
    usd_value *value;
    if (strcmp(part, "connect") == 0) {
        return parse_list_field(parser, spec, USD_KEY_CONNECTIONS, edit);
    }
    const usd_key key = *part ? mt_usd_key_named(part, strlen(part)) : USD_KEY_DEFAULT;
    if (key != USD_KEY_DEFAULT && key != USD_KEY_TIME_SAMPLES && key != USD_KEY_SPLINE) {
        return mt_usd_fail_here(parser->lexer, MT_E_MALFORMED, "an attribute has no '.%s'", part);
    }
    MT_TRY(set_field(parser, spec, key, &value));
    return key == USD_KEY_DEFAULT        ? mt_usd_parse_value(&parser->values, type, value)
           : key == USD_KEY_TIME_SAMPLES ? mt_usd_parse_samples(&parser->values, type, value)
                                         : mt_usd_skip_value(parser->lexer);
}

static mt_status parse_property(text_parser *parser, open_prim *owner) {
    usd_lexer *lexer = parser->lexer;
    usd_edit edit;
    MT_TRY(take_edit(lexer, &edit));
    if (mt_usd_at_word(lexer, "nameChildren") || mt_usd_at_word(lexer, "properties") ||
        mt_usd_at_word(lexer, "rootPrims")) {
        MT_TRY(mt_usd_advance(lexer));
        MT_TRY(mt_usd_expect(lexer, '='));
        return mt_usd_skip_value(lexer);
    }
    while (mt_usd_at_word(lexer, "custom") || mt_usd_at_word(lexer, "uniform") ||
           mt_usd_at_word(lexer, "varying") || mt_usd_at_word(lexer, "config")) {
        MT_TRY(mt_usd_advance(lexer));
    }
    const char *type_name, *name, *part = "";
    usd_text_type type;
    uint32_t spec;
    MT_TRY(mt_usd_parse_type(lexer, &type_name, &type));
    MT_TRY(mt_usd_take_name(lexer, USD_WORD, &name));
    MT_TRY(add_member(parser, owner, name, true, &spec));
    MT_TRY(set_names(parser, spec, USD_KEY_TYPE_NAME, &type_name, 1));
    if (lexer->kind == '.') {
        MT_TRY(mt_usd_advance(lexer));
        MT_TRY(mt_usd_take_name(lexer, USD_WORD, &part));
    }
    if (lexer->kind == '=' || *part) {
        MT_TRY(mt_usd_expect(lexer, '='));
        MT_TRY(strcmp(type_name, "rel") == 0
                   ? parse_list_field(parser, spec, USD_KEY_TARGETS, edit)
                   : parse_attribute_part(parser, spec, part, type, edit));
    }
    return parse_metadata(parser, spec);
}

static mt_status parse_body(text_parser *parser, uint32_t spec, int closing);

/* The metadata and braces of a prim or a variant. */
static mt_status parse_contents(text_parser *parser, uint32_t spec) {
    if (parser->store->paths[path_of(parser, spec)].depth == USD_MAX_DEPTH) {
        return mt_usd_fail_here(parser->lexer, MT_E_TOO_LARGE, "prims are nested %d deep",
                                USD_MAX_DEPTH);
    }
    MT_TRY(parse_metadata(parser, spec));
    MT_TRY(mt_usd_expect(parser->lexer, '{'));
    return parse_body(parser, spec, '}');
}

static mt_status parse_variant_set(text_parser *parser, uint32_t owner) {
    usd_lexer *lexer = parser->lexer;
    const char *set, *name;
    MT_TRY(mt_usd_advance(lexer));
    MT_TRY(mt_usd_take_name(lexer, USD_STRING, &set));
    MT_TRY(mt_usd_expect(lexer, '='));
    MT_TRY(mt_usd_expect(lexer, '{'));
    while (lexer->kind != '}') {
        usd_path path;
        uint32_t spec;
        MT_TRY(mt_usd_take_name(lexer, USD_STRING, &name));
        MT_TRY(mt_usd_variant_path(parser->store, path_of(parser, owner), set, name, &path));
        MT_TRY(mt_usd_add_spec(parser->layer, path, &spec));
        MT_TRY(parse_contents(parser, spec));
    }
    return mt_usd_advance(lexer);
}

static mt_status parse_prim(text_parser *parser, open_prim *owner, usd_specifier specifier) {
    static const uint8_t specifiers[] = {USD_DEF, USD_OVER, USD_CLASS};
    usd_lexer *lexer = parser->lexer;
    const char *type = NULL, *name;
    uint32_t spec;
    usd_value *value;
    MT_TRY(mt_usd_advance(lexer));
    MT_TRY(lexer->kind == USD_WORD ? mt_usd_take_name(lexer, USD_WORD, &type) : MT_OK);
    MT_TRY(mt_usd_take_name(lexer, USD_STRING, &name));
    MT_TRY(add_member(parser, owner, name, false, &spec));
    MT_TRY(type ? set_names(parser, spec, USD_KEY_TYPE_NAME, &type, 1) : MT_OK);
    MT_TRY(set_field(parser, spec, USD_KEY_SPECIFIER, &value));
    *value = (usd_value){USD_NUMBERS, USD_UINT8, 1, .count = 1, .numbers = &specifiers[specifier]};
    return parse_contents(parser, spec);
}

static mt_status parse_members(text_parser *parser, open_prim *prim, int closing) {
    usd_lexer *lexer = parser->lexer;
    while (lexer->kind != closing) {
        if (mt_usd_at_word(lexer, "def")) {
            MT_TRY(parse_prim(parser, prim, USD_DEF));
        } else if (mt_usd_at_word(lexer, "over")) {
            MT_TRY(parse_prim(parser, prim, USD_OVER));
        } else if (mt_usd_at_word(lexer, "class")) {
            MT_TRY(parse_prim(parser, prim, USD_CLASS));
        } else if (closing == USD_END && !mt_usd_at_word(lexer, "reorder")) {
            return mt_usd_unexpected(lexer, "'def', 'over' or 'class'");
        } else if (mt_usd_at_word(lexer, "variantSet")) {
            MT_TRY(parse_variant_set(parser, prim->spec));
        } else {
            MT_TRY(lexer->kind == USD_WORD ? parse_property(parser, prim)
                                           : mt_usd_unexpected(lexer, "a property or '}'"));
        }
        MT_TRY(mt_usd_allow(lexer, ';'));
    }
    MT_TRY(
        set_names(parser, prim->spec, USD_KEY_CHILDREN, prim->children, mt_count(prim->children)));
    MT_TRY(set_names(parser, prim->spec, USD_KEY_PROPERTIES, prim->properties,
                     mt_count(prim->properties)));
    return mt_usd_advance(lexer);
}

static mt_status parse_body(text_parser *parser, uint32_t spec, int closing) {
    open_prim prim = {.spec = spec};
    const mt_status status = parse_members(parser, &prim, closing);
    mt_release(prim.children);
    mt_release(prim.properties);
    return status;
}

static mt_status parse_layer(text_parser *parser) {
    uint32_t root;
    MT_TRY(mt_usd_add_spec(parser->layer, USD_ROOT_PATH, &root));
    MT_TRY(mt_usd_advance(parser->lexer));
    MT_TRY(parse_metadata(parser, root));
    return parse_body(parser, root, USD_END);
}

mt_status mt_usd_read_text(usd_store *store, usd_bytes file, usd_layer *layer) {
    const char *text = (const char *)file.data;
    text_parser parser = {
        .values.lexer = {store, file.name, .at = text, .end = text + file.size, .line = 1},
        .lexer = &parser.values.lexer,
        .store = store,
        .layer = layer};
    const mt_status status = parse_layer(&parser);
    mt_usd_value_parser_free(&parser.values);
    return status;
}
