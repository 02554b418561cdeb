/* The 16-bit floats that USD calls half. */
#ifndef MT_FORMATS_USD_HALF_H
#define MT_FORMATS_USD_HALF_H

#include "buffers/pack/codec.h"

#include <math.h>

static inline double mt_usd_from_half(uint16_t half) {
    const mt_codec codec = mt_codec_of(MT_FLOAT16);
    double values[4];
    mt_decode(&codec, &half, values);
    return values[0];
}

/* What does not fit becomes infinite. */
static inline uint16_t mt_usd_to_half(double value) {
    enum { INFINITE = 0x7C00 };
    const mt_codec codec = mt_codec_of(MT_FLOAT16);
    uint16_t half;
    return mt_encode(&codec, (double[4]){value}, &half) == MT_NONE ? half : INFINITE;
}

#endif
