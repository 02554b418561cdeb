/* Reading a crate's bytes: its counts, and its two kinds of compression. */
#ifndef MT_FORMATS_USD_LAYER_CRATE_INPUT_H
#define MT_FORMATS_USD_LAYER_CRATE_INPUT_H

#include "base/io/cursor.h"
#include "formats/usd/layer/layer.h"

typedef struct usd_crate_input {
    usd_store *store;
    usd_bytes file;
    int (*decompress)(const char *from, char *to, int size, int capacity);
    uint8_t *scratch;
} usd_crate_input;

#define mt_usd_fail_at(input, code, offset, ...)                                                   \
    mt_fail((input)->store->context, code, mt_at_byte((input)->file.name, offset), __VA_ARGS__)

mt_status mt_usd_load_lz4(usd_crate_input *input);

/* A cursor over the whole file, which has overrun if the offset is outside it. */
static inline mt_cursor mt_usd_cursor_at(const usd_crate_input *input, uint64_t offset) {
    return mt_cursor_at(input->file.data, input->file.size, offset);
}

static inline uint64_t mt_usd_take_u64(mt_cursor *at) {
    uint64_t number;
    mt_cursor_copy(at, &number, sizeof number);
    return number;
}

/* Fails unless `count` records of `size` bytes can follow, or if the cursor has overrun. */
mt_status mt_usd_require(const usd_crate_input *input, const mt_cursor *at, uint64_t count,
                         size_t size);

/* Reads a compressed size and that much LZ4, which must give exactly `size` bytes. The store keeps
 * them. */
mt_status mt_usd_take_compressed(usd_crate_input *input, mt_cursor *at, uint64_t size,
                                 const uint8_t **bytes);

/* Reads `count` compressed integers of 4 or 8 bytes each. The store keeps them. */
mt_status mt_usd_take_integers(usd_crate_input *input, mt_cursor *at, uint64_t count, size_t size,
                               void *pointer_address);

#endif
