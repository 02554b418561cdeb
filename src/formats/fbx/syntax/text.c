/* Parsing the text form. */
#include "formats/fbx/syntax/text.h"

#include "formats/fbx/syntax/tokens.h"

typedef struct parser {
    fbx_tree *tree;
    fbx_window *window;
    fbx_token token; /* the next one to deal with */
    char *unescaped;
} parser;

static mt_status advance(parser *p) {
    return mt_fbx_next_token(p->window, &p->token);
}

static mt_status advance_to(parser *p, uint64_t offset) {
    p->token.next = offset;
    return advance(p);
}

static mt_status token_text(parser *p, const char **text) {
    fbx_bytes bytes;
    MT_TRY(mt_fbx_view(p->window, p->token.offset, p->token.length, &bytes));
    *text = bytes.at;
    return MT_OK;
}

static mt_status fail_expecting(const parser *p, const char *expected) {
    return p->token.kind == FBX_TOKEN_END
               ? mt_fbx_fail(p->window, MT_E_TRUNCATED, p->token.offset,
                             "the file ends where %s should come", expected)
               : mt_fbx_fail(p->window, MT_E_MALFORMED, p->token.offset, "expected %s", expected);
}

/* The format has three escapes, and none for the ampersand itself. */
static mt_status unescape(parser *p, const char *text, size_t length) {
    static const struct {
        const char *escape;
        char meaning;
    } escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    mt_truncate(p->unescaped, 0);
    for (size_t i = 0; i < length; i++) {
        char meaning = text[i];
        for (size_t e = 0; meaning == '&' && e < MT_LENGTH(escapes); e++) {
            const size_t size = strlen(escapes[e].escape);
            if (size <= length - i && memcmp(text + i, escapes[e].escape, size) == 0) {
                meaning = escapes[e].meaning;
                i += size - 1;
            }
        }
        MT_TRY(mt_push(p->unescaped, meaning));
    }
    return MT_OK;
}

static mt_status parse_value(parser *p, fbx_value *value) {
    size_t length = p->token.length;
    if (length > UINT32_MAX) {
        return mt_fbx_fail(p->window, MT_E_TOO_LARGE, p->token.offset, "a string is too long");
    }
    const char *text;
    MT_TRY(token_text(p, &text));
    if (p->token.kind == FBX_TOKEN_WORD && mt_fbx_parse_word(text, length, value)) {
        return MT_OK;
    }
    if (memchr(text, '&', length)) {
        MT_TRY(unescape(p, text, length));
        text = p->unescaped;
        length = mt_count(p->unescaped);
    }
    *value = (fbx_value){.kind = FBX_STRING, .length = (uint32_t)length};
    return mt_fbx_tree_keep(p->tree, text, length, &value->string);
}

static void make_list(parser *p, uint64_t start, uint64_t end) {
    fbx_record *record = &mt_last(p->tree->records);
    record->is_list = true;
    record->offset = start;
    record->list_size = end - start;
}

/* Steps over `*count { a: ... }` without looking at the numbers. */
static mt_status parse_array(parser *p, const char *word) {
    const uint64_t place = p->token.offset;
    fbx_value count;
    if (p->token.length < 2 || !mt_fbx_parse_word(word + 1, p->token.length - 1, &count) ||
        count.kind != FBX_INTEGER) {
        return fail_expecting(p, "the count of an array");
    }
    MT_TRY(advance(p));
    if (p->token.kind != FBX_TOKEN_OPEN) {
        return fail_expecting(p, "'{'");
    }
    MT_TRY(advance(p));
    const uint64_t start = p->token.kind == FBX_TOKEN_NAME ? p->token.next : p->token.offset;
    MT_TRY(p->token.kind == FBX_TOKEN_NAME ? advance(p) : MT_OK);
    mt_last(p->tree->records).is_empty_array = p->token.kind == FBX_TOKEN_CLOSE;
    while (p->token.kind != FBX_TOKEN_CLOSE) {
        if (p->token.kind == FBX_TOKEN_END) {
            return fail_expecting(p, "'}'");
        }
        uint64_t offset = p->token.next;
        MT_TRY(mt_fbx_seek(p->window, '}', ';', &offset));
        MT_TRY(advance_to(p, offset));
    }
    if ((uint64_t)count.integer > p->token.offset - start) {
        return mt_fbx_fail(p->window, MT_E_MALFORMED, place,
                           "an array is too short for its count of %lld", (long long)count.integer);
    }
    make_list(p, start, p->token.offset);

    return advance(p);
}

static bool is_value(const fbx_token *token) {
    return token->kind == FBX_TOKEN_WORD || token->kind == FBX_TOKEN_STRING;
}

/* Steps over most of a run of plain numbers, to just after a comma. */
static mt_status skip_numbers(parser *p) {
    fbx_bytes bytes;
    MT_TRY(mt_fbx_view(p->window, p->token.next, 1, &bytes));
    const char *at = bytes.at;
    while (at < bytes.end && *at >= ',' && *at <= '9') {
        at++;
    }
    while (at > bytes.at && at[-1] != ',') {
        at--;
    }
    return advance_to(p, p->token.next + (size_t)(at - bytes.at));
}

/* Version 6100's arrays are bare lists, and so are embedded files in any version. */
static mt_status parse_long_list(parser *p, uint64_t start) {
    while (is_value(&p->token) || p->token.kind == FBX_TOKEN_COMMA) {
        MT_TRY(skip_numbers(p));
    }
    make_list(p, start, p->token.offset);
    return MT_OK;
}

/* Fills in the last record. */
static mt_status parse_values(parser *p) {
    const uint64_t start = mt_last(p->tree->records).offset;
    if (mt_fbx_is(&mt_last(p->tree->records), "Content")) {
        return parse_long_list(p, start);
    }
    if (p->token.kind == FBX_TOKEN_WORD) {
        const char *word;
        MT_TRY(token_text(p, &word));
        if (*word == '*') {
            return parse_array(p, word);
        }
    } else if (p->token.kind == FBX_TOKEN_COMMA) {
        MT_TRY(advance(p));
    }
    fbx_value values[FBX_MAX_VALUES];
    size_t count = 0;
    while (is_value(&p->token)) {
        if (count == FBX_MAX_VALUES) {
            return parse_long_list(p, start);
        }
        MT_TRY(parse_value(p, &values[count++]));
        MT_TRY(advance(p));
        if (p->token.kind != FBX_TOKEN_COMMA) {
            break;
        }
        MT_TRY(advance(p));
    }
    if (count > 0) {
        fbx_value *kept;
        MT_TRY(mt_fbx_tree_add_values(p->tree, count, &kept));
        memcpy(kept, values, count * sizeof *values);
    }
    return MT_OK;
}

static mt_status parse_records(parser *p) {
    size_t open[FBX_MAX_DEPTH + 1] = {0};
    for (size_t depth = 0;;) {
        if (p->token.kind == (depth > 0 ? FBX_TOKEN_CLOSE : FBX_TOKEN_END)) {
            mt_fbx_tree_close(p->tree, open[depth]);
            if (depth-- == 0) {
                return MT_OK;
            }
            MT_TRY(advance(p));
            continue;
        }
        if (p->token.kind != FBX_TOKEN_NAME) {
            return fail_expecting(p, depth > 0 ? "a name or '}'" : "a name and a colon");
        }
        if (depth == FBX_MAX_DEPTH) {
            return mt_fbx_fail(p->window, MT_E_TOO_LARGE, p->token.offset,
                               "records are nested more than %d deep", FBX_MAX_DEPTH);
        }
        const char *name;
        MT_TRY(token_text(p, &name));
        MT_TRY(mt_fbx_tree_add(p->tree, name, p->token.length, p->token.next));
        MT_TRY(advance(p));
        MT_TRY(parse_values(p));
        if (p->token.kind == FBX_TOKEN_OPEN) {
            open[++depth] = mt_count(p->tree->records) - 1;
            MT_TRY(advance(p));
        }
    }
}

/* The version in an opening comment such as "; FBX 7.4.0 project file", or else 0. */
static uint32_t version_in_comment(fbx_bytes bytes) {
    static const char pattern[] = "; FBX 0.0.0";
    uint32_t version = 0;
    for (size_t i = 0; pattern[i]; i++) {
        const int letter = bytes.at + i < bytes.end ? bytes.at[i] : 0;
        if (pattern[i] == '0' && letter >= '0' && letter <= '9') {
            version = 10 * (version + (uint32_t)(letter - '0'));
        } else if (letter != pattern[i]) {
            return 0;
        }
    }
    return version;
}

/* Takes the version from the header, or from the way that objects are known if that is missing. */
static uint32_t version_in_records(const fbx_record *root) {
    const double stated =
        mt_fbx_child_number(mt_fbx_child(root, "FBXHeaderExtension"), "FBXVersion", 0);
    if (stated >= 1 && stated <= UINT32_MAX) {
        return (uint32_t)stated;
    }
    const fbx_record *object = mt_fbx_first_child(mt_fbx_child(root, "Objects"));
    return *mt_fbx_string(object, 0) ? FBX_OLDEST_VERSION : 7400;
}

static mt_status parse_file(parser *p) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    fbx_bytes bytes;
    MT_TRY(mt_fbx_view(p->window, 0, FBX_MAX_NAME, &bytes));
    const size_t start = bytes.end - bytes.at >= 3 && !memcmp(bytes.at, byte_order_mark, 3) ? 3 : 0;
    p->tree->version = version_in_comment((fbx_bytes){bytes.at + start, bytes.end});
    if (p->tree->version != 0) {
        MT_TRY(mt_fbx_check_version(p->tree, p->window->context));
    }
    MT_TRY(advance_to(p, start));
    if (p->token.kind != FBX_TOKEN_NAME && p->tree->version == 0) {
        return mt_fbx_fail(p->window, MT_E_NOT_A_MESH, p->token.offset, "this is not an FBX file");
    }
    MT_TRY(parse_records(p));
    if (p->tree->version == 0) {
        p->tree->version = version_in_records(p->tree->records);
    }
    return mt_fbx_check_version(p->tree, p->window->context);
}

mt_status mt_fbx_parse_text(fbx_tree *tree, fbx_window *window) {
    parser p = {.tree = tree, .window = window};
    const mt_status status = parse_file(&p);
    mt_release(p.unescaped);
    return status;
}
