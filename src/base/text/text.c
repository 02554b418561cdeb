#include "base/text/text.h"

#include "base/array.h"

#include <stdio.h>

char *mt_text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

mt_status mt_text_copy(const char *text, char **copy) {
    *copy = text ? strdup(text) : NULL;
    return *copy || !text ? MT_OK : MT_OUT_OF_MEMORY;
}

void mt_free_const(const void *pointer) {
    free((void *)pointer);
}

char *mt_text_lower(char *text) {
    for (char *c = text; *c; c++) {
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    }
    return text;
}

/* The length of the character at `bytes`, or 0 if it is not in Unicode's table 3-7. */
static size_t utf8_length(const unsigned char *bytes) {
    const unsigned lead = bytes[0];
    if (lead < 0x80) {
        return 1;
    }
    const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (lead < 0xC2 || lead > 0xF4 || bytes[1] < lowest || bytes[1] > highest) {
        return 0;
    }
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return length;
}

bool mt_text_is_utf8(const char *text) {
    size_t length = 1;
    for (; *text && length > 0; text += length) {
        length = utf8_length((const unsigned char *)text);
    }
    return length > 0;
}

size_t mt_text_fit(const char *text, size_t size, size_t limit) {
    if (size <= limit) {
        return size;
    }
    size_t length = limit;
    while (length > 0 && limit - length < 3 && (text[length] & 0xC0) == 0x80) {
        length--;
    }
    return length;
}

void mt_text_print(char *buffer, size_t size, const char *format, va_list arguments) {
    if (vsnprintf(buffer, size, format, arguments) >= (int)size) {
        memcpy(buffer + mt_text_fit(buffer, size, size - sizeof "..."), "...", sizeof "...");
    }
}

/* The control characters are Unicode's C0 and C1 sets, and DEL. */
static bool is_control(const unsigned char *character) {
    return character[0] < 0x20 || character[0] == 0x7F ||
           (character[0] == 0xC2 && character[1] < 0xA0);
}

char *mt_text_escape(const char *text, mt_escape escape) {
    const bool is_utf8 = mt_text_is_utf8(text);
    char *escaped = malloc(strlen(text) * strlen("\\xNN") + 1);
    if (!escaped) {
        return NULL;
    }
    char *out = escaped;
    for (const unsigned char *in = (const unsigned char *)text; *in;) {
        const bool hide =
            (!is_utf8 && *in > 0x7F) || (escape == MT_ESCAPE_CONTROL && is_control(in));
        for (size_t left = is_utf8 ? utf8_length(in) : 1; left > 0; left--, in++) {
            if (hide) {
                out += sprintf(out, "\\x%02x", *in);
            } else {
                *out++ = (char)*in;
            }
        }
    }
    *out = '\0';
    return escaped;
}
