/* Decimal text to binary floating point, in three tiers: one 64-bit product (after Lemire, "Number
 * Parsing at a Gigabyte per Second", 2021), one exact multiplication or division (Clinger, "How to
 * Read Floating Point Numbers Accurately", 1990), and libc for what those leave open. */
#include "base/text/number_parse.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LOWEST_POWER = -64,
    HIGHEST_POWER = 31,
    /* In the product's last place, doubled for normalising it: the power and the product are each
     * rounded down, and a mantissa that was cut to 19 digits is short by up to 16 once shifted. */
    PRODUCT_ERROR = 4,
    CUT_ERROR = 36,
    /* No point halfway between two doubles has more significant digits than this. */
    DECIDING_DIGITS = 768,
    PLAIN_TEXT_MAX = DECIDING_DIGITS + 32
};

/* The leading 64 bits of each power of ten, rounded down. */
static const uint64_t leading_bits[HIGHEST_POWER - LOWEST_POWER + 1] = {
    0xA87FEA27A539E9A5, 0xD29FE4B18E88640E, 0x83A3EEEEF9153E89, 0xA48CEAAAB75A8E2B,
    0xCDB02555653131B6, 0x808E17555F3EBF11, 0xA0B19D2AB70E6ED6, 0xC8DE047564D20A8B,
    0xFB158592BE068D2E, 0x9CED737BB6C4183D, 0xC428D05AA4751E4C, 0xF53304714D9265DF,
    0x993FE2C6D07B7FAB, 0xBF8FDB78849A5F96, 0xEF73D256A5C0F77C, 0x95A8637627989AAD,
    0xBB127C53B17EC159, 0xE9D71B689DDE71AF, 0x9226712162AB070D, 0xB6B00D69BB55C8D1,
    0xE45C10C42A2B3B05, 0x8EB98A7A9A5B04E3, 0xB267ED1940F1C61C, 0xDF01E85F912E37A3,
    0x8B61313BBABCE2C6, 0xAE397D8AA96C1B77, 0xD9C7DCED53C72255, 0x881CEA14545C7575,
    0xAA242499697392D2, 0xD4AD2DBFC3D07787, 0x84EC3C97DA624AB4, 0xA6274BBDD0FADD61,
    0xCFB11EAD453994BA, 0x81CEB32C4B43FCF4, 0xA2425FF75E14FC31, 0xCAD2F7F5359A3B3E,
    0xFD87B5F28300CA0D, 0x9E74D1B791E07E48, 0xC612062576589DDA, 0xF79687AED3EEC551,
    0x9ABE14CD44753B52, 0xC16D9A0095928A27, 0xF1C90080BAF72CB1, 0x971DA05074DA7BEE,
    0xBCE5086492111AEA, 0xEC1E4A7DB69561A5, 0x9392EE8E921D5D07, 0xB877AA3236A4B449,
    0xE69594BEC44DE15B, 0x901D7CF73AB0ACD9, 0xB424DC35095CD80F, 0xE12E13424BB40E13,
    0x8CBCCC096F5088CB, 0xAFEBFF0BCB24AAFE, 0xDBE6FECEBDEDD5BE, 0x89705F4136B4A597,
    0xABCC77118461CEFC, 0xD6BF94D5E57A42BC, 0x8637BD05AF6C69B5, 0xA7C5AC471B478423,
    0xD1B71758E219652B, 0x83126E978D4FDF3B, 0xA3D70A3D70A3D70A, 0xCCCCCCCCCCCCCCCC,
    0x8000000000000000, 0xA000000000000000, 0xC800000000000000, 0xFA00000000000000,
    0x9C40000000000000, 0xC350000000000000, 0xF424000000000000, 0x9896800000000000,
    0xBEBC200000000000, 0xEE6B280000000000, 0x9502F90000000000, 0xBA43B74000000000,
    0xE8D4A51000000000, 0x9184E72A00000000, 0xB5E620F480000000, 0xE35FA931A0000000,
    0x8E1BC9BF04000000, 0xB1A2BC2EC5000000, 0xDE0B6B3A76400000, 0x8AC7230489E80000,
    0xAD78EBC5AC620000, 0xD8D726B7177A8000, 0x878678326EAC9000, 0xA968163F0A57B400,
    0xD3C21BCECCEDA100, 0x84595161401484A0, 0xA56FA5B99019A5C8, 0xCECB8F27F4200F3A,
    0x813F3978F8940984, 0xA18F07D736B90BE5, 0xC9F2C9CD04674EDE, 0xFC6F7C4045812296};

/* An unsigned number: about mantissa * 10^exponent, and exactly its digits * 10^last_exponent. */
typedef struct decimal {
    const char *digits, *digits_end; /* may hold a point */
    uint64_t mantissa;
    int64_t exponent;
    int64_t last_exponent;
} decimal;

static double scale_exactly(uint64_t mantissa, int64_t exponent) {
    if (mantissa > UINT64_C(1) << DBL_MANT_DIG || llabs(exponent) > MT_EXACT_POWER_OF_TEN) {
        return NAN;
    }
    return exponent < 0 ? (double)mantissa / mt_powers_of_ten[-exponent]
                        : (double)mantissa * mt_powers_of_ten[exponent];
}

/* The product is tried first. Files mix numbers of 16 and 17 digits, so a branch on their length
 * would often be mispredicted. */
double mt_scale_decimal(uint64_t mantissa, int64_t exponent) {
    if (exponent < LOWEST_POWER || exponent > HIGHEST_POWER) {
        return NAN;
    }
    const int zeros = __builtin_clzll(mantissa);
    const __uint128_t full =
        (__uint128_t)(mantissa << zeros) * leading_bits[exponent - LOWEST_POWER];
    const int top = (int)(full >> 127);
    const uint64_t product = (uint64_t)(full >> 64) << (1 - top);

    /* 53 bits are kept and 11 decide the rounding, unless the error could carry them over half. */
    const uint64_t rest = product & 0x7FF;
    const bool may_be_cut = mantissa >= UINT64_C(1000000000000000000);
    if (0x400 - rest <= PRODUCT_ERROR + may_be_cut * (uint64_t)CUT_ERROR) {
        return scale_exactly(mantissa, exponent);
    }
    const int64_t floor_log2 = (exponent * 217706) >> 16; /* of 10^exponent */
    const uint64_t biased = (uint64_t)(floor_log2 + 63 - zeros + top + 1023);
    /* The leading bit, and any carry out of the rounding, add to the exponent. */
    const uint64_t bits = ((biased - 1) << 52) + (product >> 11) + (rest >> 10);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static const char *skip_sign(const char *text, const char *end) {
    return text + (text < end && (*text == '-' || *text == '+'));
}

static const char *gather_digits(const char *text, const char *end, uint64_t *mantissa) {
    uint64_t sum = *mantissa;
    for (; text < end && *text >= '0' && *text <= '9'; text++) {
        sum = sum * 10 + (uint64_t)(*text - '0');
    }
    *mantissa = sum;
    return text;
}

/* Returns `text` itself if no whole exponent starts there. */
static const char *scan_exponent(const char *text, const char *end, int64_t *exponent) {
    if (text == end || (*text != 'e' && *text != 'E')) {
        return text;
    }
    const char *digits = skip_sign(text + 1, end);
    const char *at = digits;
    int64_t size = 0;
    for (; at < end && *at >= '0' && *at <= '9'; at++) {
        size = size > INT64_MAX / 100 ? size : size * 10 + (*at - '0');
    }
    if (at == digits) {
        return text;
    }
    *exponent += text[1] == '-' ? -size : size;
    return at;
}

/* Replaces a mantissa that overflowed with the first digits that fit. */
static void keep_leading_digits(decimal *number) {
    int kept = 0;
    number->mantissa = 0;
    for (const char *at = number->digits; at < number->digits_end; at++) {
        if (*at != '.' && kept < MT_MANTISSA_DIGITS) {
            number->mantissa = number->mantissa * 10 + (uint64_t)(*at - '0');
            kept += number->mantissa > 0;
        } else if (*at != '.') {
            number->exponent++;
        }
    }
}

static const char *scan_decimal(const char *text, const char *end, decimal *number) {
    *number = (decimal){.digits = text};
    const char *at = gather_digits(text, end, &number->mantissa);
    int64_t count = at - text;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = gather_digits(fraction, end, &number->mantissa);
        number->exponent = fraction - at;
        count += at - fraction;
    }
    if (count == 0) {
        return NULL;
    }
    number->digits_end = at;
    at = scan_exponent(at, end, &number->exponent);
    number->last_exponent = number->exponent;
    if (count > MT_MANTISSA_DIGITS) {
        keep_leading_digits(number);
    }
    return at;
}

/* Spells the number without a point, so that libc reads it alike in every locale. */
static const char *spell_plainly(const decimal *number, char text[PLAIN_TEXT_MAX]) {
    size_t length = 0;
    long long exponent = number->last_exponent;
    bool more = false;
    for (const char *at = number->digits; at < number->digits_end; at++) {
        if (*at == '.' || (*at == '0' && length == 0)) {
            continue;
        }
        if (length < DECIDING_DIGITS) {
            text[length++] = *at;
        } else {
            more |= *at != '0';
            exponent++;
        }
    }
    snprintf(text + length, PLAIN_TEXT_MAX - length, "%de%lld", more, exponent - 1);
    return text;
}

/* `word` is in lower case. Returns its end, or NULL. */
static const char *match_word(const char *text, const char *end, const char *word) {
    for (; *word; text++, word++) {
        if (text == end || (*text >= 'A' && *text <= 'Z' ? *text + ('a' - 'A') : *text) != *word) {
            return NULL;
        }
    }
    return text;
}

/* Passes a NaN's payload, such as "(ind)" or "(0x8000)", if one starts at `text`. */
static const char *skip_payload(const char *text, const char *end) {
    if (text == end || *text != '(') {
        return text;
    }
    const char *at = text + 1;
    while (at < end && *at >= '0' && *at <= 'z') {
        at++;
    }
    return at < end && *at == ')' ? at + 1 : text;
}

/* C's spellings, AIX's, and those of Microsoft's runtimes, whose older ones pad with zeros. */
static const char *scan_non_finite(const char *text, const char *end, double *value) {
    static const struct {
        char word[12];
        double value;
    } spellings[] = {{"infinity", INFINITY}, {"inf", INFINITY}, {"nanq", NAN},
                     {"nans", NAN},          {"nan", NAN},      {"1.#inf", INFINITY},
                     {"1.#ind", NAN},        {"1.#qnan", NAN},  {"1.#snan", NAN},
                     {"1.#qnb", NAN},        {"1.#qo", NAN},    {"1.#io", NAN},
                     {"1.#j", NAN},          {"1.#r", NAN}};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        const char *at = match_word(text, end, spellings[i].word);
        if (at) {
            *value = spellings[i].value;
            if (*text != '1') {
                return isnan(*value) ? skip_payload(at, end) : at;
            }
            while (at < end && *at == '0') {
                at++;
            }
            int64_t exponent = 0;
            return scan_exponent(at, end, &exponent);
        }
    }
    return NULL;
}

const char *mt_parse_double(const char *text, const char *end, double *value) {
    const char *digits = skip_sign(text, end);
    decimal number;
    const char *after = scan_decimal(digits, end, &number);
    double size = 0;
    if (!after || (after < end && *after == '#')) {
        const char *word_end = scan_non_finite(digits, end, &size);
        if (word_end) {
            *value = *text == '-' ? -size : size;
            return word_end;
        }
    }
    if (!after) {
        return NULL;
    }
    if (number.mantissa > 0) {
        size = mt_scale_decimal(number.mantissa, number.exponent);
    }
    if (isnan(size)) {
        char plain[PLAIN_TEXT_MAX];
        size = strtod(spell_plainly(&number, plain), NULL);
    }
    *value = *text == '-' ? -size : size;
    return after;
}

const char *mt_parse_float(const char *text, const char *end, float *value) {
    double wide;
    const char *after = mt_parse_double(text, end, &wide);
    if (!after) {
        return NULL;
    }
    *value = (float)wide;
    decimal number;
    const bool may_be_tie = mt_is_float_tie(wide) || (wide != 0 && fabs(wide) < FLT_MIN);
    if (may_be_tie && scan_decimal(skip_sign(text, end), end, &number)) {
        char plain[PLAIN_TEXT_MAX];
        *value = copysignf(strtof(spell_plainly(&number, plain), NULL), *value);
    }
    return after;
}
