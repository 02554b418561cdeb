#include "formats/usd/layer/tokens.h"

#include "base/text/text.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || (unsigned char)c >= 0x80;
}

static bool is_at(const usd_lexer *lexer, const char *text, size_t length) {
    return (size_t)(lexer->end - lexer->at) >= length && memcmp(lexer->at, text, length) == 0;
}

/* Takes the text up to the mark `closing`, and steps over that too. */
static mt_status scan_to(usd_lexer *lexer, const char *closing, size_t length, bool escapes,
                         const char *what) {
    const uint64_t first_line = lexer->line;
    for (lexer->text = lexer->at; !is_at(lexer, closing, length); lexer->at++) {
        if (lexer->at == lexer->end || (*lexer->at == '\n' && length == 1)) {
            lexer->line = first_line;
            return mt_usd_fail_here(lexer,
                                    lexer->at == lexer->end ? MT_E_TRUNCATED : MT_E_MALFORMED,
                                    "%s is never closed", what);
        }
        lexer->at += escapes && *lexer->at == '\\' && lexer->at + 1 < lexer->end;
        lexer->line += *lexer->at == '\n';
    }
    lexer->length = (size_t)(lexer->at - lexer->text);
    lexer->at += length;
    return MT_OK;
}

static mt_status skip_space(usd_lexer *lexer) {
    while (lexer->at < lexer->end) {
        const char c = *lexer->at;
        if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
            lexer->line += c == '\n';
            lexer->at++;
        } else if (c == '#' || (c == '/' && is_at(lexer, "//", 2))) {
            const char *end = memchr(lexer->at, '\n', (size_t)(lexer->end - lexer->at));
            lexer->at = end ? end : lexer->end;
        } else if (c == '/' && is_at(lexer, "/*", 2)) {
            lexer->at += 2;
            MT_TRY(scan_to(lexer, "*/", 2, false, "a comment"));
        } else {
            break;
        }
    }
    return MT_OK;
}

static mt_status scan_quoted(usd_lexer *lexer, char quote) {
    const char marks[] = {quote, quote, quote};
    const size_t length = is_at(lexer, marks, 3) ? 3 : 1;
    lexer->kind = quote == '@' ? USD_ASSET : USD_STRING;
    lexer->at += length;
    return scan_to(lexer, marks, length, quote != '@', quote == '@' ? "an asset path" : "a string");
}

mt_status mt_usd_advance(usd_lexer *lexer) {
    MT_TRY(skip_space(lexer));
    const char *at = lexer->text = lexer->at, *end = lexer->end;
    if (at == end) {
        lexer->kind = USD_END;
    } else if (is_digit(*at) || *at == '-' || (*at == '.' && at + 1 < end && is_digit(at[1]))) {
        lexer->kind = USD_NUMBER;
        while (at < end &&
               (is_digit(*at) || *at == '.' || *at == '-' || *at == '+' || is_letter(*at))) {
            at++;
        }
    } else if (is_letter(*at)) {
        lexer->kind = USD_WORD;
        while (at < end && (is_letter(*at) || is_digit(*at) || *at == ':')) {
            at++;
        }
    } else if (*at == '"' || *at == '\'' || *at == '@') {
        return scan_quoted(lexer, *at);
    } else if (*at == '<') {
        lexer->kind = USD_PATH;
        lexer->at++;
        return scan_to(lexer, ">", 1, false, "a path");
    } else {
        lexer->kind = (unsigned char)*at++;
    }
    lexer->at = at;
    lexer->length = (size_t)(at - lexer->text);
    return MT_OK;
}

mt_status mt_usd_unexpected(const usd_lexer *lexer, const char *wanted) {
    if (lexer->kind == USD_END) {
        return mt_usd_fail_here(lexer, MT_E_TRUNCATED, "the file ends where %s should be", wanted);
    }
    return mt_usd_fail_here(lexer, MT_E_MALFORMED, "expected %s, not '%.*s'", wanted,
                            MT_QUOTE(lexer->text, lexer->length));
}

mt_status mt_usd_expect(usd_lexer *lexer, char mark) {
    return lexer->kind == mark ? mt_usd_advance(lexer)
                               : mt_usd_unexpected(lexer, (char[]){'\'', mark, '\'', '\0'});
}

static unsigned digit_value(char c) {
    return is_digit(c) ? (unsigned)(c - '0') : (unsigned)((c | ' ') - 'a') % 256 + 10;
}

/* `*at` is just past a backslash. */
static char unescape(const char **at, const char *end) {
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char *letter = memchr(letters, **at, sizeof letters - 1);
    const unsigned base = **at == 'x' ? 16 : digit_value(**at) < 8 ? 8 : 0;
    if (base == 0) {
        (*at)++;
        return *(letter ? &meanings[letter - letters] : *at - 1);
    }
    const char *first = *at;
    unsigned code = 0;
    for (*at += base == 16; *at < end && *at < first + 3 && digit_value(**at) < base; (*at)++) {
        code = code * base + digit_value(**at);
    }
    return (char)code;
}

mt_status mt_usd_take_name(usd_lexer *lexer, int kind, const char **name) {
    *name = "";
    if (lexer->kind != kind) {
        return mt_usd_unexpected(lexer, kind == USD_WORD     ? "a name"
                                        : kind == USD_STRING ? "a string"
                                                             : "an asset path");
    }
    const char *text = lexer->text;
    size_t length = lexer->length;
    if (kind == USD_STRING && memchr(text, '\\', length)) {
        char *plain;
        MT_TRY(mt_usd_new(lexer->store, plain, length));
        const char *end = text + length;
        for (length = 0; text < end; length++) {
            plain[length] = *text++;
            if (plain[length] == '\\' && text < end) {
                plain[length] = unescape(&text, end);
            }
        }
        text = plain;
    }
    MT_TRY(mt_usd_intern(lexer->store, text, length, name));
    return mt_usd_advance(lexer);
}

mt_status mt_usd_skip_value(usd_lexer *lexer) {
    size_t depth = 0;
    do {
        const bool closes = lexer->kind == ')' || lexer->kind == ']' || lexer->kind == '}';
        if (lexer->kind == USD_END || (closes && depth == 0)) {
            return mt_usd_unexpected(lexer, depth > 0 ? "a closing bracket" : "a value");
        }
        depth += lexer->kind == '(' || lexer->kind == '[' || lexer->kind == '{';
        depth -= closes;
        MT_TRY(mt_usd_advance(lexer));
    } while (depth > 0);
    return MT_OK;
}
