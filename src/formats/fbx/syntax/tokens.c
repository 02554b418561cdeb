/* Cutting text into tokens. */
#include "formats/fbx/syntax/tokens.h"

#include "base/text/number_parse.h"

#include <math.h>

enum { SPACE = 1, PUNCTUATION = 2 };

static const uint8_t classes[256] = {
    ['\0'] = SPACE,      ['\t'] = SPACE,      ['\n'] = SPACE,      ['\r'] = SPACE,
    [' '] = SPACE,       [','] = PUNCTUATION, [':'] = PUNCTUATION, [';'] = PUNCTUATION,
    ['"'] = PUNCTUATION, ['{'] = PUNCTUATION, ['}'] = PUNCTUATION};

mt_status mt_fbx_seek(fbx_window *window, char wanted, char other, uint64_t *offset) {
    /* Short steps, so that a character that is far away is not sought again and again. */
    enum { STEP = 1024 };
    while (*offset < window->source->size) {
        fbx_bytes bytes;
        MT_TRY(mt_fbx_view(window, *offset, 1, &bytes));
        const size_t size = MT_MIN((size_t)(bytes.end - bytes.at), STEP);
        const char *first = memchr(bytes.at, wanted, size);
        size_t before = first ? (size_t)(first - bytes.at) : size;
        const char *second = other == wanted ? NULL : memchr(bytes.at, other, before);
        before = second ? (size_t)(second - bytes.at) : before;
        *offset += before;
        if (before < size) {
            break;
        }
    }
    return MT_OK;
}

/* Gives enough of the text after any spaces and comments to hold a word. */
static mt_status skip_blanks(fbx_window *window, uint64_t *offset, fbx_bytes *bytes) {
    for (;;) {
        MT_TRY(mt_fbx_view(window, *offset, 2 * (size_t)FBX_MAX_NAME, bytes));
        const char *start = bytes->at;
        while (bytes->at < bytes->end && classes[(uint8_t)*bytes->at] == SPACE) {
            bytes->at++;
        }
        *offset += (size_t)(bytes->at - start);
        if (bytes->at < bytes->end && *bytes->at == ';') {
            MT_TRY(mt_fbx_seek(window, '\n', '\n', offset));
        } else if (bytes->at == start || bytes->end - bytes->at >= 2 * (ptrdiff_t)FBX_MAX_NAME) {
            return MT_OK;
        }
    }
}

static mt_status read_string(fbx_window *window, uint64_t quote, fbx_token *token) {
    uint64_t end = quote + 1;
    MT_TRY(mt_fbx_seek(window, '"', '"', &end));
    if (end == window->source->size) {
        return mt_fbx_fail(window, MT_E_TRUNCATED, quote, "the file ends inside a string");
    }
    *token = (fbx_token){FBX_TOKEN_STRING, quote + 1, end - quote - 1, end + 1};
    return MT_OK;
}

mt_status mt_fbx_next_token(fbx_window *window, fbx_token *token) {
    uint64_t offset = token->next;
    fbx_bytes bytes;
    MT_TRY(skip_blanks(window, &offset, &bytes));
    if (bytes.at == bytes.end) {
        *token = (fbx_token){FBX_TOKEN_END, offset, 0, offset};
        return MT_OK;
    }
    const char first = *bytes.at;
    if (first == '"') {
        return read_string(window, offset, token);
    }
    if (first == ',' || first == '{' || first == '}') {
        *token = (fbx_token){(fbx_token_kind)first, offset, 1, offset + 1};
        return MT_OK;
    }
    const char *at = bytes.at;
    while (at < bytes.end && classes[(uint8_t)*at] == 0) {
        at++;
    }
    const size_t length = (size_t)(at - bytes.at);
    if (length > FBX_MAX_NAME) {
        return mt_fbx_fail(window, MT_E_MALFORMED, offset, "a word is longer than %d bytes",
                           FBX_MAX_NAME);
    }
    while (at < bytes.end && *at == ' ' && at - bytes.at < 2 * (ptrdiff_t)FBX_MAX_NAME - 1) {
        at++;
    }
    *token = at < bytes.end && *at == ':'
                 ? (fbx_token){FBX_TOKEN_NAME, offset, length, offset + (size_t)(at + 1 - bytes.at)}
                 : (fbx_token){FBX_TOKEN_WORD, offset, length, offset + length};
    return MT_OK;
}

bool mt_fbx_parse_word(const char *word, size_t length, fbx_value *value) {
    const char *end = word + length;
    const char *digits = word + (*word == '-');
    const char *at = digits;
    uint64_t sum = 0;
    for (; at < end && *at >= '0' && *at <= '9'; at++) {
        sum = sum * 10 + (uint64_t)(*at - '0');
    }
    if (at == end && at > digits && at - digits <= MT_MANTISSA_DIGITS) {
        *value = (fbx_value){FBX_INTEGER, .integer = (int64_t)(digits > word ? 0 - sum : sum)};
        return true;
    }
    if (length == 1) {
        *value = (fbx_value){FBX_INTEGER, .integer = (uint8_t)*word};
        return true;
    }
    *value = (fbx_value){.kind = FBX_REAL};
    at = mt_parse_double(word, end, &value->real);
    /* Windows prints "1.#INF", "-1.#IND" and "nan(ind)". */
    if (at && at < end && (*at == '#' || *at == '(')) {
        value->real = NAN;
        return true;
    }
    return at == end;
}
