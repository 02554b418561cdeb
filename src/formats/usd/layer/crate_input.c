#include "formats/usd/layer/crate_input.h"

#include "base/library.h"
#include "libraries.h"

#include <lz4.h>

/* No byte of LZ4 stands for more bytes than this. */
enum { MOST_LZ4_GROWTH = 255 };

_Static_assert(__builtin_types_compatible_p(__typeof__(((usd_crate_input *)0)->decompress),
                                            __typeof__(&LZ4_decompress_safe)),
               "liblz4's function has the type that we call it by");

mt_status mt_usd_load_lz4(usd_crate_input *input) {
    static const mt_library library = MT_LIBRARY_LZ4;
    static const mt_symbol symbol = MT_SYMBOL(usd_crate_input, decompress, LZ4_decompress_safe);
    return mt_library_load(&library, "reading a binary USD file", &symbol, 1, input,
                           input->store->context);
}

mt_status mt_usd_require(const usd_crate_input *input, const mt_cursor *at, uint64_t count,
                         size_t size) {
    return mt_cursor_can_hold(at, count, size)
               ? MT_OK
               : mt_usd_fail_at(input, MT_E_TRUNCATED, at->offset,
                                "data runs past the end of the file");
}

static mt_status damaged(const usd_crate_input *input, mt_cursor packed) {
    return mt_usd_fail_at(input, MT_E_MALFORMED, (uint64_t)(packed.bytes - input->file.data),
                          "compressed data is damaged");
}

/* `least` is how many bytes it must be able to give. */
static mt_status take_packed(const usd_crate_input *input, mt_cursor *at, uint64_t least,
                             mt_cursor *packed) {
    const uint64_t size = mt_usd_take_u64(at);
    MT_TRY(mt_usd_require(input, at, size, 1));
    *packed = (mt_cursor){.bytes = mt_cursor_take(at, size), .size = size};
    return least / MOST_LZ4_GROWTH > size ? damaged(input, *packed) : MT_OK;
}

/* The first byte counts the chunks, each of which follows its size. 0 is one chunk without. */
static mt_status unpack(const usd_crate_input *input, mt_cursor packed, uint8_t *out,
                        size_t capacity, size_t *size) {
    const uint32_t chunk_count = mt_cursor_unsigned(&packed, 1);
    *size = 0;
    for (uint32_t i = 0; capacity > 0 && i < MT_MAX(chunk_count, 1); i++) {
        const size_t length = chunk_count ? mt_cursor_unsigned(&packed, 4) : packed.size - 1;
        const uint8_t *chunk = mt_cursor_take(&packed, length);
        const int made =
            !chunk || length > LZ4_MAX_INPUT_SIZE
                ? -1
                : input->decompress((const char *)chunk, (char *)out + *size, (int)length,
                                    (int)MT_MIN(capacity - *size, LZ4_MAX_INPUT_SIZE));
        if (made < 0) {
            return damaged(input, packed);
        }
        *size += (size_t)made;
    }
    return MT_OK;
}

mt_status mt_usd_take_compressed(usd_crate_input *input, mt_cursor *at, uint64_t size,
                                 const uint8_t **bytes) {
    mt_cursor packed;
    uint8_t *out;
    size_t made;
    MT_TRY(take_packed(input, at, size, &packed));
    MT_TRY(mt_usd_new(input->store, out, size));
    MT_TRY(unpack(input, packed, out, size, &made));
    *bytes = out;
    return made == size ? MT_OK : damaged(input, packed);
}

static uint64_t take_signed(mt_cursor *at, size_t size) {

    const uint8_t *bytes = mt_cursor_take(at, size);
    uint64_t bits = 0, sign = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        bits |= (uint64_t)bytes[i] << 8 * i;
        sign = (uint64_t)0x80 << 8 * i;
    }
    return (bits ^ sign) - sign;
}

/* Inside the LZ4 are the commonest step from one integer to the next, two bits for each integer,
 * and the other steps. The bits choose that step, or one of a quarter, half or all of the size. */
mt_status mt_usd_take_integers(usd_crate_input *input, mt_cursor *at, uint64_t count, size_t size,
                               void *pointer_address) {
    const uint64_t code_bytes = count / 4 + (count % 4 != 0);
    mt_cursor packed, steps = {0};
    uint8_t *out;
    MT_TRY(take_packed(input, at, code_bytes, &packed));
    MT_TRY(mt_usd_allocate(input->store, count, size, (void *)&out));
    memcpy(pointer_address, (const void *)&out, sizeof out);
    if (count == 0) {
        return MT_OK;
    }
    MT_TRY(mt_resize(input->scratch, size + code_bytes + count * size));
    MT_TRY(unpack(input, packed, input->scratch, mt_count(input->scratch), &steps.size));
    steps.bytes = input->scratch;
    const uint64_t common = take_signed(&steps, size);
    const uint8_t *codes = mt_cursor_take(&steps, code_bytes);
    uint64_t number = 0;
    for (size_t i = 0; codes && i < count; i++) {
        const unsigned code = codes[i / 4] >> 2 * (i % 4) & 3;
        number += code == 0 ? common : take_signed(&steps, size >> (3 - code));
        if (size == 4) {
            memcpy(out + 4 * i, &number, 4);
        } else {
            memcpy(out + 8 * i, &number, 8);
        }
    }
    return steps.overrun ? damaged(input, packed) : MT_OK;
}
