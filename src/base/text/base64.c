/* Encoding and decoding base64. */
#include "base/text/base64.h"

#include "base/array.h"

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool mt_base64_decode_in_place(uint8_t *bytes, size_t *size) {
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

char *mt_base64_encode(const uint8_t *bytes, size_t size, char *out) {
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
    return out;
}
