/* Percent-encoding and data URIs. */
#include "formats/gltf/uri.h"

#include "base/array.h"
#include "base/text/base64.h"
#include "base/text/text.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

mt_uri_kind mt_uri_kind_of(const char *uri) {
    if (strncasecmp(uri, "data:", 5) == 0) {
        return MT_URI_DATA;
    }
    /* One letter before a colon is a Windows drive, not a scheme. */
    const size_t scheme = strspn(uri, LETTERS DIGITS "+-.");
    const bool remote = (scheme > 1 && uri[scheme] == ':') || mt_starts_with(uri, "//");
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
    if (is_base64 && !mt_base64_decode_in_place(*bytes, &size)) {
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
    *mt_base64_encode(bytes, size, stpcpy(*uri, prefix)) = '\0';
    return MT_OK;
}
