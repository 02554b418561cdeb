/* Cutting a text layer into tokens. */
#ifndef MT_FORMATS_USD_LAYER_TOKENS_H
#define MT_FORMATS_USD_LAYER_TOKENS_H

#include "formats/usd/layer/layer.h"

/* A punctuation mark is its own kind. */
enum { USD_END = 256, USD_WORD, USD_NUMBER, USD_STRING, USD_ASSET, USD_PATH };

typedef struct usd_lexer {
    usd_store *store;
    const char *file;
    const char *at, *end;
    uint64_t line;
    /* The token that is next to be taken. Its text has no quotes. */
    int kind;
    const char *text;
    size_t length;
} usd_lexer;

#define mt_usd_fail_here(lexer, code, ...)                                                         \
    mt_fail((lexer)->store->context, code, mt_at_line((lexer)->file, (lexer)->line), __VA_ARGS__)

mt_status mt_usd_advance(usd_lexer *lexer);

/* Fails, saying that `wanted` should be where the token is. */
mt_status mt_usd_unexpected(const usd_lexer *lexer, const char *wanted);

/* Steps over a punctuation mark, which must be there. */
mt_status mt_usd_expect(usd_lexer *lexer, char mark);

/* The same for one that may be left out. */
static inline mt_status mt_usd_allow(usd_lexer *lexer, char mark) {
    return lexer->kind == mark ? mt_usd_advance(lexer) : MT_OK;
}

static inline bool mt_usd_at_word(const usd_lexer *lexer, const char *word) {
    return lexer->kind == USD_WORD && lexer->length == strlen(word) &&
           memcmp(lexer->text, word, lexer->length) == 0;
}

/* Interns a token of this kind, with its escapes undone, and steps over it. */
mt_status mt_usd_take_name(usd_lexer *lexer, int kind, const char **name);

/* Steps over one token, or over a bracket and all that it holds. */
mt_status mt_usd_skip_value(usd_lexer *lexer);

#endif
