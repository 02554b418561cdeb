/* os.h's text decoders on Windows, which has code pages in place of iconv. */
#include "base/array.h"
#include "base/os/windows.h"

#include <errno.h>

/* Windows numbers these four, but its functions do not convert them. */
enum { UTF16_LE = 1200, UTF16_BE, UTF32_LE = 12000, UTF32_BE, LONGEST_CHARACTER = 4 };

struct mt_os_decoder {
    UINT code_page;
};

/* A name that ends in "#" is followed by a number, which is added to its code page. */
static UINT code_page_named(const char *encoding) {
    static const struct {
        const char *name;
        UINT code_page;
    } known[] = {{"CP#", 0},
                 {"WINDOWS#", 0},
                 {"IBM#", 0},
                 {"ISO8859#", 28590},
                 {"LATIN1", 28591},
                 {"LATIN2", 28592},
                 {"UTF8", CP_UTF8},
                 {"UTF16", UTF16_LE},
                 {"UTF16LE", UTF16_LE},
                 {"UTF16BE", UTF16_BE},
                 {"UTF32LE", UTF32_LE},
                 {"UTF32BE", UTF32_BE},
                 {"ASCII", 20127},
                 {"GBK", 936},
                 {"GB2312", 936},
                 {"GB18030", 54936},
                 {"BIG5", 950},
                 {"EUCKR", 949},
                 {"EUCJP", 20932},
                 {"KOI8R", 20866},
                 {"MACINTOSH", 10000}};
    char name[16] = {0};
    for (size_t length = 0; *encoding && length + 1 < sizeof name; encoding++) {
        if (*encoding != '-' && *encoding != '_') {
            name[length++] = *encoding;
        }
    }
    for (size_t i = 0; i < MT_LENGTH(known); i++) {
        const size_t length = strcspn(known[i].name, "#");
        char *end = name + length;
        const UINT number = known[i].name[length] ? strtoul(end, &end, 10) : 0;
        if (_strnicmp(name, known[i].name, length) == 0 && !*end) {
            return known[i].code_page + number;
        }
    }
    return 0;
}

static size_t unit_size(UINT code_page) {
    return code_page == UTF16_LE || code_page == UTF16_BE   ? 2
           : code_page == UTF32_LE || code_page == UTF32_BE ? 4
                                                            : 1;
}

int mt_os_open_decoder(const char *encoding, mt_os_decoder **decoder) {
    const UINT code_page = code_page_named(encoding);
    if (unit_size(code_page) == 1 && !IsValidCodePage(code_page)) {
        return EINVAL;
    }
    *decoder = malloc(sizeof **decoder);
    if (!*decoder) {
        return ENOMEM;
    }
    (*decoder)->code_page = code_page;
    return 0;
}

void mt_os_close_decoder(mt_os_decoder *decoder) {
    free(decoder);
}

/* Returns how many UTF-16 units `size` bytes make, or 0 if they are not valid. */
static int to_utf16(UINT code_page, const char *in, size_t size, wchar_t wide[2]) {
    const size_t unit = unit_size(code_page);
    if (unit == 1) {
        return MultiByteToWideChar(code_page, MB_ERR_INVALID_CHARS, in, (int)size, wide, 2);
    }
    const size_t reversal = code_page == UTF16_BE || code_page == UTF32_BE ? unit - 1 : 0;
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint32_t)(unsigned char)in[i ^ reversal] << 8 * i;
    }
    if (unit == 4 && value > 0xFFFF) {
        wide[0] = (wchar_t)(0xD800 + ((value - 0x10000) >> 10));
        wide[1] = (wchar_t)(0xDC00 + (value & 0x3FF));
        return value <= 0x10FFFF ? 2 : 0;
    }
    memcpy(wide, &value, sizeof value);
    return (int)(size / unit);
}

/* Windows cannot say where in a text it stopped, so each character is tried at each length. */
int mt_os_decode(mt_os_decoder *decoder, char **in, size_t *in_size, char **out, size_t *room) {
    const size_t unit = unit_size(decoder->code_page);
    for (size_t size = unit; in && size <= *in_size;) {
        wchar_t wide[2];
        char utf8[2 * LONGEST_CHARACTER];
        const int units = to_utf16(decoder->code_page, *in, size, wide);
        const size_t length = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide,
                                                          units, utf8, sizeof utf8, NULL, NULL);
        if (length > *room) {
            return E2BIG;
        }
        if (length > 0) {
            *out = mempcpy(*out, utf8, length);
            *room -= length;
            *in += size;
            *in_size -= size;
            size = unit;
        } else if ((size += unit) > LONGEST_CHARACTER || size > *in_size) {
            return size > LONGEST_CHARACTER || *in_size > unit ? EILSEQ : EINVAL;
        }
    }
    return 0;
}
