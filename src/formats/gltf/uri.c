/* Percent-encoding and base64. */
#include "formats/gltf/uri.h"

#include "base/array.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

static const char base64_digits[] = LETTERS DIGITS "+/";

mt_uri_kind mt_uri_kind_of(const char *uri) {
    if (strncasecmp(uri, "data:", 5) == 0) {
        return MT_URI_DATA;
    }
    /* One letter before a colon is a Windows drive, not a scheme. */
    const size_t scheme = strspn(uri, LETTERS DIGITS "+-.");
    const bool remote = (scheme > 1 && uri[scheme] == ':') || strncmp(uri, "//", 2) == 0;
    return remote ? MT_URI_REMOTE : MT_URI_PATH;
}

static int hex_value(char digit) {
    const char lower = (char)(digit | 0x20);
    return digit >= '0' && digit <= '9'   ? digit - '0'
           : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10
                                          : -1;
}

/* Returns the size. Some exporters do not encode, so a '%' that starts no escape is itself. */
static size_t percent_decode(const char *text, uint8_t *out) {
    size_t size = 0;
    while (*text) {
        if (text[0] == '%' && hex_value(text[1]) >= 0 && hex_value(text[2]) >= 0) {
            out[size++] = (uint8_t)(16 * hex_value(text[1]) + hex_value(text[2]));
            text += 3;
        } else {
            out[size++] = (uint8_t)*text++;
        }
    }
    return size;
}

mt_status mt_uri_to_path(const char *uri, char **path) {
    MT_TRY(mt_resize_zeroed(*path, strlen(uri) + 1));
    const size_t size = percent_decode(uri, (uint8_t *)*path);
    return size > 0 && strlen(*path) == size ? MT_OK : MT_INVALID_INPUT;
}

static bool base64_decode_in_place(uint8_t *bytes, size_t *size) {
    enum { NOT_A_DIGIT = 0xFF };
    uint8_t values[256];
    memset(values, NOT_A_DIGIT, sizeof values);
    for (uint8_t i = 0; i < 64; i++) {
        values[(uint8_t)base64_digits[i]] = i;
    }
    size_t digits = *size;
    while (digits > 0 && bytes[digits - 1] == '=') {
        digits--;
    }
    uint32_t bits = 0;
    *size = 0;
    for (size_t i = 0; i < digits; i++) {
        if (values[bytes[i]] == NOT_A_DIGIT) {
            return false;
        }
        bits = bits << 6 | values[bytes[i]];
        if (i % 4 != 0) {
            bytes[(*size)++] = (uint8_t)(bits >> (6 - 2 * (i % 4)));
        }
    }
    return digits % 4 != 1;
}

mt_status mt_uri_to_data(const char *uri, uint8_t **bytes) {
    static const char marker[] = ";base64";
    const size_t marker_length = sizeof marker - 1;
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return MT_INVALID_INPUT;
    }
    MT_TRY(mt_resize(*bytes, strlen(comma)));
    size_t size = percent_decode(comma + 1, *bytes);
    const bool is_base64 = (size_t)(comma - uri) >= marker_length &&
                           strncasecmp(comma - marker_length, marker, marker_length) == 0;
    if (is_base64 && !base64_decode_in_place(*bytes, &size)) {
        return MT_INVALID_INPUT;
    }
    mt_truncate(*bytes, size);
    return MT_OK;
}

mt_status mt_uri_of_path(const char *path, char **uri) {
    static const char hex_digits[] = DIGITS "ABCDEF";
    for (; *path; path++) {
        const uint8_t byte = (uint8_t)*path;
        const char escape[] = {'%', hex_digits[byte >> 4], hex_digits[byte & 15]};
        const bool is_plain = strchr(LETTERS DIGITS "-._~/", byte) != NULL;
        MT_TRY(mt_append(*uri, is_plain ? path : escape, is_plain ? 1 : sizeof escape));
    }
    return mt_push(*uri, '\0');
}

mt_status mt_uri_of_data(const uint8_t *bytes, size_t size, char **uri) {
    static const char prefix[] = "data:application/octet-stream;base64,";
    MT_TRY(mt_resize(*uri, sizeof prefix + (size + 2) / 3 * 4));
    char *out = stpcpy(*uri, prefix);
    for (size_t i = 0; i < size; i += 3, out += 4) {
        const size_t count = MT_MIN(size - i, 3);
        uint8_t group[3] = {0};
        memcpy(group, bytes + i, count);
        const int bits = group[0] << 16 | group[1] << 8 | group[2];
        memset(out, '=', 4);
        for (size_t digit = 0; digit <= count; digit++) {
            out[digit] = base64_digits[bits >> (18 - 6 * digit) & 63];
        }
    }
    *out = '\0';
    return MT_OK;
}
