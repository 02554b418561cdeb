/* The values of a text layer. Each function starts at a value's first token, and steps over it. */
#ifndef MT_FORMATS_USD_LAYER_TEXT_VALUES_H
#define MT_FORMATS_USD_LAYER_TEXT_VALUES_H

#include "formats/usd/layer/tokens.h"

typedef struct usd_text_type {
    usd_kind kind;
    usd_scalar scalar;
    uint32_t width;
    bool is_quaternion, is_array;
} usd_text_type;

/* The arrays are where a value grows until the store keeps it. */
typedef struct usd_value_parser {
    usd_lexer lexer;
    uint8_t *numbers;
    const char **names;
    usd_item *items;
    usd_sample *samples;
} usd_value_parser;

void mt_usd_value_parser_free(usd_value_parser *parser);

/* Reads such a type as "point3f[]", and gives its name without the brackets. */
mt_status mt_usd_parse_type(usd_lexer *lexer, const char **name, usd_text_type *type);

mt_status mt_usd_parse_value(usd_value_parser *parser, usd_text_type type, usd_value *value);
mt_status mt_usd_parse_samples(usd_value_parser *parser, usd_text_type type, usd_value *value);

/* Metadata states no type. A number, a string or a dictionary is kept. */
mt_status mt_usd_parse_untyped(usd_value_parser *parser, usd_value *value);

/* Reads "None", one item or a list of them, and adds them to `earlier`, which may be NULL.
 * Relative paths start at `anchor`. Only an arc can have a layer offset. */
typedef struct usd_list_statement {
    usd_edit edit;
    usd_path anchor;
    bool of_arcs;
    const usd_value *earlier;
} usd_list_statement;

mt_status mt_usd_parse_list(usd_value_parser *parser, usd_list_statement statement,
                            usd_value *value);

#endif
