/* The values of a crate. Each is named by 64 bits: flags, a type, and the value or its offset. */
#ifndef MT_FORMATS_USD_LAYER_CRATE_VALUES_H
#define MT_FORMATS_USD_LAYER_CRATE_VALUES_H

#include "base/distinct.h"
#include "formats/usd/layer/crate_input.h"

typedef struct usd_crate {
    usd_crate_input input;
    unsigned version; /* the minor number; the major is 0 */
    const char **tokens, **strings;
    usd_path *paths;
    /* A file stores equal values once, so each is decoded once. */
    mt_distinct decoded_bits;
    const usd_value **decoded;
} usd_crate;

/* Reads a 32-bit index into the crate's tokens or strings. */
mt_status mt_usd_take_listed(const usd_crate *crate, mt_cursor *at, const char **list,
                             const char **name);

/* `offset` is where the 64 bits were found, for messages. */
mt_status mt_usd_decode(usd_crate *crate, uint64_t bits, uint64_t offset, const usd_value **value);

void mt_usd_crate_free(usd_crate *crate);

#endif
