/* The shortcut for the `v`, `vt`, `vn` and `f` lines that make up nearly all of a large file.
 *
 * A first pass marks every byte that is not a digit. The marks then give the length of each run of
 * digits without a loop or a branch, and a run is converted eight digits at a time. Whatever is
 * unusual, or would warn, is left to the general path, which the tests hold this one to. */
#include "base/number_parse.h"
#include "formats/obj/byte_masks.h"
#include "formats/obj/chunk.h"

#include <float.h>
#include <math.h>

enum { WINDOW_BITS = 56, WORD_DIGITS = 8 };

typedef struct marked_text {
    const char *bytes;
    const uint8_t *marks;
    const char *end;
} marked_text;

void mt_obj_mark_non_digits(mt_obj_chunk *chunk, mt_obj_text text) {
    const size_t word_count = (size_t)(text.end - text.at) / 64 + 2;
    uint64_t *marks = chunk->marks;
    for (size_t word = 0; word < word_count; word++) {
        uint64_t digits = 0;
#pragma GCC unroll 4
        for (size_t part = 0; part < 64; part += sizeof(mt_bytes)) {
            const mt_bytes bytes = mt_load_bytes(text.at + 64 * word + part);
            digits |= mt_mask_of((bytes >= '0') & (bytes <= '9')) << part;
        }
        marks[word] = htole64(~digits);
    }
}

/* The marks of the WINDOW_BITS bytes from `at`. */
MT_ALWAYS_INLINE uint64_t window_at(marked_text text, size_t at) {
    return mt_load_word(text.marks + at / 8) >> at % 8 & ((UINT64_C(1) << WINDOW_BITS) - 1);
}

MT_ALWAYS_INLINE size_t first_mark(uint64_t window) {
    return (size_t)__builtin_ctzll(window | UINT64_C(1) << 63);
}

/* The value of the `count` digits before `end`; at most WORD_DIGITS. */
MT_ALWAYS_INLINE uint64_t word_of_digits(const char *end, size_t count) {
    static const uint64_t last_digits[WORD_DIGITS + 1] = {
        0x0000000000000000, 0x0F00000000000000, 0x0F0F000000000000,
        0x0F0F0F0000000000, 0x0F0F0F0F00000000, 0x0F0F0F0F0F000000,
        0x0F0F0F0F0F0F0000, 0x0F0F0F0F0F0F0F00, 0x0F0F0F0F0F0F0F0F};
    uint64_t word = mt_load_word(end - WORD_DIGITS) & last_digits[count];
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (word * (UINT64_C(10000) << 32 | 1)) >> 32;
}

/* Up to MT_MANTISSA_DIGITS of them. */
MT_ALWAYS_INLINE uint64_t value_of_digits(const char *end, size_t count) {
    uint64_t value = 0;
    for (uint64_t scale = 1; count > 0; scale *= 100000000, end -= WORD_DIGITS) {
        const size_t taken = MT_MIN(count, WORD_DIGITS);
        value += word_of_digits(end, taken) * scale;
        count -= taken;
    }
    return value;
}

/* A number with more digits than a word holds, or with an exponent. Returns its end, or NULL. */
static const char *take_long_number(const char *start, const char *text_end, const char *point,
                                    size_t whole_digits, size_t decimals, double *value) {
    const char *end = point + 1 + decimals;
    const uint64_t whole = whole_digits <= WORD_DIGITS ? word_of_digits(point, whole_digits) : 0;
    if (whole_digits <= WORD_DIGITS && decimals > 0 && (unsigned char)*end <= ' ' &&
        decimals + (whole > 0 ? whole_digits : 0) <= MT_MANTISSA_DIGITS) {
        const uint64_t mantissa =
            whole * (uint64_t)mt_powers_of_ten[decimals] + value_of_digits(end, decimals);
        *value = mantissa > 0 ? mt_scale_decimal(mantissa, -(int64_t)decimals) : 0;
        if (!isnan(*value)) {
            *value = copysign(*value, *start == '-' ? -1 : 1);
            return end;
        }
    }
    end = mt_parse_double(start, text_end, value);
    /* These bounds keep out all that is not finite, or that a float rounds in some other way. */
    const bool ordinary = fabs(*value) < FLT_MAX && (fabs(*value) > FLT_MIN || *value == 0);
    return ordinary ? end : NULL;
}

MT_ALWAYS_INLINE bool is_gap(char c) {
    return c == ' ' || c == '\t';
}

/* `*at` is where the last field ended, and becomes the end of this one. */
MT_ALWAYS_INLINE bool take_number(marked_text text, size_t *at, double *value) {
    static const int64_t scales[WORD_DIGITS + 1] = {1,      10,      100,      1000,     10000,
                                                    100000, 1000000, 10000000, 100000000};
    size_t start = *at;
    if (!is_gap(text.bytes[start])) {
        return false;
    }
    do {
        start++;
    } while (is_gap(text.bytes[start]));
    const char *first = text.bytes + start;
    const uint64_t negative = *first == '-';
    const uint64_t window = window_at(text, start) - negative;
    const size_t point = first_mark(window);
    const size_t end = first[point] == '.' ? first_mark(window & (window - 1)) : point;
    const size_t whole_digits = point - negative;
    const size_t decimals = end > point ? end - point - 1 : 0;
    if (__builtin_expect(whole_digits - 1 >= WORD_DIGITS - 1 || decimals > WORD_DIGITS ||
                             (unsigned char)first[end] > ' ',
                         0)) {
        *value = 0;
        const char *stop =
            take_long_number(first, text.end, first + point, whole_digits, decimals, value);
        *at = stop ? (size_t)(stop - text.bytes) : start;
        return stop;
    }
    /* Both operands are exact, so the quotient is correctly rounded. */
    const int64_t mantissa =
        (int64_t)word_of_digits(first + point, whole_digits) * scales[decimals] +
        (int64_t)word_of_digits(first + end, decimals);
    static const double signs[] = {1, -1};
    *value = (double)mantissa / mt_powers_of_ten[decimals] * signs[negative];
    *at = start + end;
    return true;
}

MT_ALWAYS_INLINE bool take_float(marked_text text, size_t *at, float *value) {
    double wide;
    if (!take_number(text, at, &wide) || mt_is_float_tie(wide)) {
        return false;
    }
    *value = (float)wide;
    return true;
}

MT_ALWAYS_INLINE bool take_three_floats(marked_text text, size_t *at, float *values) {
    return take_float(text, at, &values[0]) && take_float(text, at, &values[1]) &&
           take_float(text, at, &values[2]);
}

/* The start of the next line if this one ends at `at`, after any gap; else 0. */
MT_ALWAYS_INLINE size_t next_line(marked_text text, size_t at) {
    if (__builtin_expect(text.bytes[at] == '\n', 1)) {
        return at + 1;
    }
    while (is_gap(text.bytes[at])) {
        at++;
    }
    if (text.bytes[at] == '\r' && text.bytes[at + 1] == '\n') {
        return at + 2;
    }
    return mt_obj_is_line_end(text.bytes[at]) ? at + 1 : 0;
}

/* Each of these takes the line whose keyword ends at `at`, and returns the next line's start or 0.
 */

MT_ALWAYS_INLINE size_t take_position(mt_obj_chunk *chunk, marked_text text, size_t at) {
    const size_t index = chunk->counts[MT_OBJ_V];
    double *xyz = &chunk->positions[3 * index];
    if (!take_number(text, &at, &xyz[0]) || !take_number(text, &at, &xyz[1]) ||
        !take_number(text, &at, &xyz[2])) {
        return 0;
    }
    size_t next = next_line(text, at);
    float color[4] = {[3] = NAN};
    if (!next && take_three_floats(text, &at, color) && (next = next_line(text, at))) {
        mt_obj_pad_colors(chunk, index);
        memcpy(&chunk->colors[4 * chunk->colored_count++], color, sizeof color);
    }
    return next;
}

MT_ALWAYS_INLINE size_t take_texcoord(mt_obj_chunk *chunk, marked_text text, size_t at) {
    const size_t index = chunk->counts[MT_OBJ_VT];
    float *uv = &chunk->texcoords[2 * index];
    if (!take_float(text, &at, &uv[0]) || !take_float(text, &at, &uv[1])) {
        return 0;
    }
    chunk->depths[index] = 0;
    size_t next = next_line(text, at);
    float depth;
    if (!next && take_float(text, &at, &depth) && (next = next_line(text, at)) && depth != 0) {
        chunk->depths[index] = depth;
        chunk->has_depths = true;
    }
    return next;
}

MT_ALWAYS_INLINE size_t take_normal(mt_obj_chunk *chunk, marked_text text, size_t at) {
    float *xyz = &chunk->normals[3 * chunk->counts[MT_OBJ_VN]];
    return take_three_floats(text, &at, xyz) ? next_line(text, at) : 0;
}

/* Walks from mark to mark along one line. */
typedef struct mark_walk {
    size_t at;      /* the current mark */
    size_t base;    /* where `ahead` starts */
    uint64_t ahead; /* the marks after the current one */
} mark_walk;

/* Returns how many digits it passed. */
MT_ALWAYS_INLINE size_t step(marked_text text, mark_walk *walk) {
    while (__builtin_expect(walk->ahead == 0, 0)) {
        walk->base += WINDOW_BITS;
        walk->ahead = window_at(text, walk->base);
    }
    const size_t before = walk->at;
    walk->at = walk->base + (size_t)__builtin_ctzll(walk->ahead);
    walk->ahead &= walk->ahead - 1;
    return walk->at - before - 1;
}

/* The walk has just passed `digits` digits, or has come to the sign of a relative index. */
MT_ALWAYS_INLINE bool take_index(mt_obj_chunk *chunk, marked_text text, mark_walk *walk,
                                 size_t digits, mt_obj_list list, size_t corner) {
    if (__builtin_expect(digits - 1 < WORD_DIGITS, 1)) {
        const uint32_t index = (uint32_t)word_of_digits(text.bytes + walk->at, digits);
        chunk->highest[list] = MT_MAX(chunk->highest[list], index);
        chunk->slots[list][corner] = index - 1;
        return index > 0;
    }
    if (digits > 0 || text.bytes[walk->at] != '-' || (digits = step(text, walk)) > WORD_DIGITS) {
        return false;
    }
    const uint32_t back = (uint32_t)word_of_digits(text.bytes + walk->at, digits);
    if (back > 0) {
        chunk->slots[list][corner] = mt_obj_relative_slot(chunk, list, back);
    }
    return back > 0;
}

MT_ALWAYS_INLINE bool take_attributes(mt_obj_chunk *chunk, marked_text text, mark_walk *walk,
                                      size_t corner) {
    if (text.bytes[walk->at] != '/') {
        chunk->slots[MT_OBJ_VT][corner] = chunk->slots[MT_OBJ_VN][corner] = MT_NONE;
        return true;
    }
    const size_t digits = step(text, walk);
    if (digits == 0 && text.bytes[walk->at] == '/') {
        chunk->slots[MT_OBJ_VT][corner] = MT_NONE;
    } else if (!take_index(chunk, text, walk, digits, MT_OBJ_VT, corner)) {
        return false;
    }
    if (text.bytes[walk->at] != '/') {
        chunk->slots[MT_OBJ_VN][corner] = MT_NONE;
        return true;
    }
    return take_index(chunk, text, walk, step(text, walk), MT_OBJ_VN, corner);
}

MT_ALWAYS_INLINE size_t take_face(mt_obj_chunk *chunk, marked_text text, size_t at) {
    mark_walk walk = {.at = at, .base = at + 1, .ahead = window_at(text, at + 1)};
    size_t corner = chunk->corner_count;
    while (is_gap(text.bytes[walk.at])) {
        const size_t digits = step(text, &walk);
        if (digits == 0 && text.bytes[walk.at] != '-') {
            continue;
        }
        if (!take_index(chunk, text, &walk, digits, MT_OBJ_V, corner) ||
            !take_attributes(chunk, text, &walk, corner)) {
            return 0;
        }
        corner++;
    }
    const size_t next = corner >= chunk->corner_count + 3 ? next_line(text, walk.at) : 0;
    if (next) {
        chunk->corner_count = corner;
        chunk->element_ends[chunk->element_count] = (uint32_t)corner;
    }
    return next;
}

void mt_obj_read_plain_lines(mt_obj_chunk *chunk, const char *start, mt_obj_text *lines) {
    const marked_text text = {start, (const uint8_t *)chunk->marks, lines->end};
    const bool takes_faces = chunk->run.primitive == MT_TRIANGLES;
    size_t at = (size_t)(lines->at - start);
    uint32_t line = lines->line;
    for (size_t next;; at = next, line++) {
        const char first = start[at], second = start[at + 1];
        if (first == 'f' && takes_faces && (next = take_face(chunk, text, at + 1))) {
            chunk->element_lines[chunk->element_count++] = line;
        } else if (first != 'v') {
            break;
        } else if (second == 't' && (next = take_texcoord(chunk, text, at + 2))) {
            chunk->lines[MT_OBJ_VT][chunk->counts[MT_OBJ_VT]++] = line;
        } else if (second == 'n' && (next = take_normal(chunk, text, at + 2))) {
            chunk->lines[MT_OBJ_VN][chunk->counts[MT_OBJ_VN]++] = line;
        } else if ((next = take_position(chunk, text, at + 1))) {
            chunk->lines[MT_OBJ_V][chunk->counts[MT_OBJ_V]++] = line;
        } else {
            break;
        }
    }
    lines->at += at - (size_t)(lines->at - start);
    lines->line = line;
}
