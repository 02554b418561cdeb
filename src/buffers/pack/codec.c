/* Encoding and decoding vertex formats. The arithmetic is in doubles, where a float times a 16-bit
 * scale is exact, so each value is rounded once. */
#include "buffers/pack/codec.h"

#include <math.h>
#include <string.h>

/* Halves and the smaller floats all have five exponent bits. */
enum { EXPONENT_BITS = 5, EXPONENT_BIAS = 15, LEAST_EXPONENT = -14, INFINITE_EXPONENT = 31 };
enum { HALF_MANTISSA_BITS = 10, HALF_SIGN = 0x8000 };
enum { SHARED_MANTISSA_BITS = 9, SHARED_EXPONENT_SHIFT = 27 };

static mt_field field_of(mt_number_kind kind, uint32_t shift, uint32_t bits) {
    const uint32_t mask = UINT32_MAX >> (32 - bits);
    const double top = mt_number_is_signed(kind) ? mask >> 1 : mask;
    if (mt_number_is_norm(kind)) {
        return (mt_field){shift, mask, top, kind == MT_NUMBER_SNORM ? -1 : 0, 1};
    }
    return (mt_field){shift, mask, 1, kind == MT_NUMBER_SINT ? -top - 1 : 0, top};
}

mt_codec mt_codec_of(mt_vertex_format format) {
    mt_codec codec = {.row = mt_format_row_of(format)};
    uint32_t shift = 0;
    for (uint32_t i = 0; i < codec.row->info.components; i++) {
        codec.fields[i] = field_of(codec.row->kind, shift, codec.row->bits[i]);
        shift += codec.row->bits[i];
    }
    if (format == MT_UNORM8X4_BGRA) {
        codec.fields[0].shift = 16;
        codec.fields[2].shift = 0;
    }
    return codec;
}

static bool encode_fixed(const mt_field *field, double value, uint32_t *code) {
    if (!(value >= field->low - MT_RANGE_SLACK && value <= field->high + MT_RANGE_SLACK)) {
        return false;
    }
    const double scaled = value * field->scale;
    *code = (uint32_t)(int64_t)(scaled + copysign(0.5, scaled)) & field->mask;
    return true;
}

static double decode_fixed(const mt_field *field, uint32_t code) {
    const bool negative = field->low < 0 && code > field->mask >> 1;
    const double whole = negative ? (double)code - field->mask - 1 : code;
    /* A signed norm has two codes for -1. */
    return whole / field->scale < field->low ? field->low : whole / field->scale;
}

/* Whether an unsigned float's exponent can reach the value. Rounding may still overflow. */
static bool within_exponents(double value) {
    return value >= -MT_RANGE_SLACK && value < 0x1p16;
}

static bool encode_small_float(double value, int mantissa_bits, uint32_t *code) {
    if (!within_exponents(value)) {
        return false;
    }
    const int exponent = value < 0x1p-14 ? LEAST_EXPONENT : ilogb(value);
    const double steps = rint(ldexp(fmax(value, 0), mantissa_bits - exponent));
    /* The leading 1 of `steps`, and any carry from rounding, add to the exponent. */
    *code = ((uint32_t)(exponent - LEAST_EXPONENT) << mantissa_bits) + (uint32_t)steps;
    return *code >> mantissa_bits < INFINITE_EXPONENT;
}

static double decode_small_float(uint32_t code, int mantissa_bits) {
    const uint32_t one = 1u << mantissa_bits;
    const uint32_t mantissa = code & (one - 1);
    const int exponent = (int)(code >> mantissa_bits);
    if (exponent == INFINITE_EXPONENT) {
        return mantissa == 0 ? INFINITY : NAN;
    }
    return exponent == 0 ? ldexp(mantissa, LEAST_EXPONENT - mantissa_bits)
                         : ldexp(one + mantissa, exponent - EXPONENT_BIAS - mantissa_bits);
}

static bool encode_component(const mt_codec *codec, uint32_t i, double value, uint32_t *code) {
    switch (codec->row->kind) {
    case MT_NUMBER_FLOAT:
        memcpy(code, &(float){(float)value}, sizeof *code);
        return true;
    case MT_NUMBER_HALF:
        if (!encode_small_float(fabs(value), HALF_MANTISSA_BITS, code)) {
            return false;
        }
        *code |= signbit(value) ? HALF_SIGN : 0;
        return true;
    case MT_NUMBER_UFLOAT:
        return encode_small_float(value, codec->row->bits[i] - EXPONENT_BITS, code);
    default:
        return encode_fixed(&codec->fields[i], value, code);
    }
}

static double decode_component(const mt_codec *codec, uint32_t i, const uint32_t *words) {
    const mt_field *field = &codec->fields[i];
    const uint32_t code = words[field->shift / 32] >> field->shift % 32 & field->mask;
    float single;
    switch (codec->row->kind) {
    case MT_NUMBER_FLOAT:
        memcpy(&single, &code, sizeof single);
        return single;
    case MT_NUMBER_HALF:
        return copysign(decode_small_float(code % HALF_SIGN, HALF_MANTISSA_BITS),
                        code & HALF_SIGN ? -1 : 1);
    case MT_NUMBER_UFLOAT:
        return decode_small_float(code, codec->row->bits[i] - EXPONENT_BITS);
    case MT_NUMBER_SHARED_EXPONENT:
        return ldexp(code, (int)(words[0] >> SHARED_EXPONENT_SHIFT) - EXPONENT_BIAS -
                               SHARED_MANTISSA_BITS);
    default:
        return decode_fixed(field, code);
    }
}

static uint32_t shared_mantissa(double value, int exponent) {
    return (uint32_t)(ldexp(fmax(value, 0), EXPONENT_BIAS + SHARED_MANTISSA_BITS - exponent) + 0.5);
}

/* Vulkan's "RGB to Shared Exponent Conversion", except that it refuses where that clamps. */
static uint32_t encode_shared_exponent(const double values[3], uint32_t *word) {
    uint32_t largest = 0;
    for (uint32_t i = 0; i < 3; i++) {
        if (!within_exponents(values[i])) {
            return i;
        }
        largest = values[i] > values[largest] ? i : largest;
    }
    int exponent = values[largest] < 0x1p-16 ? 0 : ilogb(values[largest]) + EXPONENT_BIAS + 1;
    exponent += (int)(shared_mantissa(values[largest], exponent) >> SHARED_MANTISSA_BITS);
    if (exponent >= 1 << EXPONENT_BITS) {
        return largest;
    }
    *word = (uint32_t)exponent << SHARED_EXPONENT_SHIFT;
    for (uint32_t i = 0; i < 3; i++) {
        *word |= shared_mantissa(values[i], exponent) << i * SHARED_MANTISSA_BITS;
    }
    return MT_NONE;
}

static uint32_t encode_fields(const mt_codec *codec, const double values[4], uint32_t *words) {
    for (uint32_t i = 0; i < codec->row->info.components; i++) {
        uint32_t code;
        if (!encode_component(codec, i, values[i], &code)) {
            return i;
        }
        words[codec->fields[i].shift / 32] |= code << codec->fields[i].shift % 32;
    }
    return MT_NONE;
}

uint32_t mt_encode(const mt_codec *codec, const double values[4], void *bytes) {
    uint32_t words[4] = {0};
    const uint32_t misfit = codec->row->kind == MT_NUMBER_SHARED_EXPONENT
                                ? encode_shared_exponent(values, words)
                                : encode_fields(codec, values, words);
    memcpy(bytes, words, codec->row->info.size);
    return misfit;
}

void mt_decode(const mt_codec *codec, const void *bytes, double values[4]) {
    uint32_t words[4] = {0};
    memcpy(words, bytes, codec->row->info.size);
    for (uint32_t i = 0; i < codec->row->info.components; i++) {
        values[i] = decode_component(codec, i, words);
    }
}
