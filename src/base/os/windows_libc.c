/* libc.h on Windows. */
#include "base/libc.h"

#include <stdbool.h>
#include <stdlib.h>

/* Reads one character of a pattern, which a backslash makes plain. */
static unsigned char take_character(const char **pattern) {
    *pattern += (*pattern)[0] == '\\' && (*pattern)[1];
    return (unsigned char)*(*pattern)++;
}

/* `at` follows a "[". Returns what follows the "]", or NULL if there is none. */
static const char *match_set(const char *at, unsigned char character, bool *matched) {
    const bool is_negated = *at == '!' || *at == '^';
    at += is_negated;
    bool is_member = false;
    for (const char *first = at; *at && (*at != ']' || at == first);) {
        const unsigned char low = take_character(&at);
        const bool is_range = at[0] == '-' && at[1] && at[1] != ']';
        at += is_range;
        const unsigned char high = is_range ? take_character(&at) : low;
        is_member |= low <= character && character <= high;
    }
    *matched = is_member != is_negated;
    return *at ? at + 1 : NULL;
}

/* Returns the rest of the pattern if its first item matches, and otherwise NULL. */
static const char *match_one(const char *pattern, unsigned char character) {
    bool matched = *pattern == '?';
    const char *rest = *pattern == '[' ? match_set(pattern + 1, character, &matched) : NULL;
    if (!rest) {
        rest = pattern;
        matched = *pattern && (take_character(&rest) == character || *pattern == '?');
    }
    return matched ? rest : NULL;
}

/* Only the last star ever needs to take more of the text. */
int mt_fnmatch(const char *pattern, const char *text) {
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*text || *pattern == '*') {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if ((pattern = match_one(pattern, (unsigned char)*text))) {
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return 1;
        }
    }
    return *pattern != '\0';
}

void *mt_memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size) {
    for (size_t i = 0; i + wanted_size <= size; i++) {
        if (memcmp((const char *)bytes + i, wanted, wanted_size) == 0) {
            return (char *)bytes + i;
        }
    }
    return NULL;
}

char *mt_stpcpy(char *to, const char *from) {
    return (char *)mempcpy(to, from, strlen(from) + 1) - 1;
}

char *mt_strcasestr(const char *text, const char *wanted) {
    while (_strnicmp(text, wanted, strlen(wanted)) != 0) {
        if (!*text++) {
            return NULL;
        }
    }
    return (char *)text;
}

char *mt_strndup(const char *text, size_t most) {
    const size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *mt_strsep(char **rest, const char *separators) {
    char *token = *rest;
    *rest = token ? strpbrk(token, separators) : NULL;
    if (*rest) {
        *(*rest)++ = '\0';
    }
    return token;
}
