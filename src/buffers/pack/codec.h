/* One attribute of one vertex, to and from any format's bytes. Faster code is held to this. */
#ifndef MT_BUFFERS_PACK_CODEC_H
#define MT_BUFFERS_PACK_CODEC_H

#include "buffers/layout/vertex_format.h"

/* Where a component lies, and for integers and norms what it holds. All zero past the last one. */
typedef struct mt_field {
    uint32_t shift; /* bits from the start; no field crosses a 32-bit word */
    uint32_t mask;
    double scale; /* the code that stands for 1 */
    double low, high;
} mt_field;

typedef struct mt_codec {
    const mt_format_row *row;
    mt_field fields[4];
} mt_codec;

/* How far an integer or norm may overshoot its range: enough for a unit vector printed with six
 * decimals, and less than half a step of any format. */
#define MT_RANGE_SLACK 5e-6

/* The least magnitude that a half would round to infinity. */
#define MT_HALF_OVERFLOW 65520.0f

mt_codec mt_codec_of(mt_vertex_format format);

/* Writes the format's bytes. Returns the first component that is out of range, or else MT_NONE.
 * Integers and norms round ties away from zero, and floats to even. */
uint32_t mt_encode(const mt_codec *codec, const double values[4], void *bytes);

/* Sets only as many values as the format has components. */
void mt_decode(const mt_codec *codec, const void *bytes, double values[4]);

#endif
