/* Reading text that is in memory as lines of blank-separated words. */
#ifndef MT_BASE_TEXT_WORDS_H
#define MT_BASE_TEXT_WORDS_H

#include "base/text/number_parse.h"
#include "base/text/text.h"

/* Not NUL-terminated. */
typedef struct mt_word {
    const char *text;
    size_t length;
} mt_word;

#define MT_QUOTE_WORD(word) MT_QUOTE((word).text, (word).length)

/* LF, CRLF or CR ends a line. */
typedef struct mt_words {
    const char *at;
    const char *end;
    uint64_t line;
} mt_words;

/* Steps over a UTF-8 byte-order mark. */
static inline mt_words mt_words_of(const void *bytes, size_t size) {
    const char *text = bytes ? bytes : "";
    const bool marked = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0;
    return (mt_words){text + (marked ? 3 : 0), text + size, 1};
}

static inline bool mt_words_at_line_end(const mt_words *words) {
    return words->at == words->end || *words->at == '\n' || *words->at == '\r';
}

/* Control characters count as blanks. Returns whether the line has another word. */
static inline bool mt_words_skip_blanks(mt_words *words) {
    while (!mt_words_at_line_end(words) && (unsigned char)*words->at <= ' ') {
        words->at++;
    }
    return !mt_words_at_line_end(words);
}

/* The line's next word, which is empty at its end. */
static inline mt_word mt_words_next(mt_words *words) {
    mt_words_skip_blanks(words);
    const char *start = words->at;
    while (words->at < words->end && (unsigned char)*words->at > ' ') {
        words->at++;
    }
    return (mt_word){start, (size_t)(words->at - start)};
}

/* Takes the line's next word only if it is a number. */
static inline bool mt_words_number(mt_words *words, double *value) {
    const char *end =
        mt_words_skip_blanks(words) ? mt_parse_double(words->at, words->end, value) : NULL;
    if (!end || (end < words->end && (unsigned char)*end > ' ')) {
        return false;
    }
    words->at = end;
    return true;
}

/* Moves to the next line. Returns what was left of this one, up to any NUL, without outer blanks.
 */
static inline mt_word mt_words_finish_line(mt_words *words) {
    mt_words_skip_blanks(words);
    mt_word rest = {words->at, 0};
    while (!mt_words_at_line_end(words)) {
        words->at++;
    }
    rest.length = strnlen(rest.text, (size_t)(words->at - rest.text));
    while (rest.length > 0 && (unsigned char)rest.text[rest.length - 1] <= ' ') {
        rest.length--;
    }
    if (words->at < words->end) {
        words->at += words->end - words->at >= 2 && memcmp(words->at, "\r\n", 2) == 0 ? 2 : 1;
        words->line++;
    }
    return rest;
}

/* Moves to the next word, on whatever line. Returns whether there is one. */
static inline bool mt_words_seek(mt_words *words) {
    while (!mt_words_skip_blanks(words) && words->at < words->end) {
        mt_words_finish_line(words);
    }
    return words->at < words->end;
}

/* Ignores letter case. */
static inline bool mt_word_is(mt_word word, const char *keyword) {
    return word.length == strlen(keyword) && strncasecmp(word.text, keyword, word.length) == 0;
}

#endif
