/* The shortcut for `v`, `vt` and `vn` lines. */
#include "base/text/short_decimal.h"
#include "formats/obj/parse/plain_lines.h"

#include <float.h>
#include <math.h>

MT_ALWAYS_INLINE size_t first_mark(uint64_t window) {
    return (size_t)__builtin_ctzll(window | UINT64_C(1) << 63);
}

/* The digits on both sides of a point, as one integer. 0 if they are too many. */
MT_ALWAYS_INLINE uint64_t long_mantissa(const char *point, size_t whole_digits, size_t decimals) {
    if (whole_digits > MT_EXACT_DIGITS || decimals - 1 >= MT_MANTISSA_DIGITS) {
        return 0;
    }
    const char *end = point + 1 + decimals;
    const size_t low_digits = MT_MIN(decimals, sizeof(mt_bytes));
    const mt_ints parts =
        mt_values_of_digits(mt_last_digits(point, whole_digits), mt_last_digits(end, low_digits));
    const uint64_t whole = mt_join_eights(parts[0], parts[1]);
    const uint64_t high =
        mt_value_of_digits(mt_last_digits(end - low_digits, decimals - low_digits));
    if (whole_digits + decimals > MT_MANTISSA_DIGITS && whole > 0) {
        return 0;
    }
    static const uint64_t tens[MT_MANTISSA_DIGITS + 1] = {1,
                                                          10,
                                                          100,
                                                          1000,
                                                          10000,
                                                          100000,
                                                          1000000,
                                                          10000000,
                                                          100000000,
                                                          1000000000,
                                                          10000000000,
                                                          100000000000,
                                                          1000000000000,
                                                          10000000000000,
                                                          100000000000000,
                                                          1000000000000000,
                                                          10000000000000000,
                                                          100000000000000000,
                                                          1000000000000000000,
                                                          10000000000000000000U};
    return whole * tens[decimals] + high * tens[sizeof(mt_bytes)] +
           mt_join_eights(parts[2], parts[3]);
}

/* A number with many digits, or of any other form. `point` and `length` are what the marks say,
 * and are equal if they show no point. Returns its end, or NULL. */
static const char *take_odd_number(const char *first, const char *text_end, size_t point,
                                   size_t length, double *value) {
    const bool negative = *first == '-';
    const char *end = first + length;
    const size_t decimals = length > point ? length - point - 1 : 0;
    const uint64_t mantissa =
        (unsigned char)*end <= ' ' ? long_mantissa(first + point, point - negative, decimals) : 0;
    const double size = mantissa > 0 ? mt_scale_decimal(mantissa, -(int64_t)decimals) : NAN;
    if (!isnan(size)) {
        *value = size * (1 - 2 * negative);
        return end;
    }
    end = mt_parse_double(first, text_end, value);
    /* These bounds keep out all that is not finite, or that a float rounds in some other way. */
    return end && fabs(*value) < FLT_MAX && (fabs(*value) > FLT_MIN || *value == 0) ? end : NULL;
}

/* `*at` is where the last field ended, and becomes the end of this one. */
MT_ALWAYS_INLINE bool take_number(mt_marked_text text, size_t *at, double *value) {

    size_t start = *at + 1;
    if (!mt_is_gap(text.bytes[*at])) {
        return false;
    }
    while (__builtin_expect(text.bytes[start] <= ' ', 0) && mt_is_gap(text.bytes[start])) {
        start++;
    }
    const char *first = text.bytes + start;
    const uint64_t negative = *first == '-';
    const uint64_t window = mt_window_at(text, start) - negative;
    const size_t point = first_mark(window);
    size_t end = point, decimals = 0;
    if (first[point] == '.') {
        end = first_mark(window & (window - 1));
        decimals = end - point - 1;
    }
    const size_t count = point - negative + decimals;
    if (__builtin_expect(count - 1 >= MT_EXACT_DIGITS || (unsigned char)first[end] > ' ', 0)) {
        double odd;
        const char *stop = take_odd_number(first, text.end, point, end, &odd);
        if (stop) {
            *value = odd;
            *at = (size_t)(stop - text.bytes);
        }
        return stop;
    }
    *value = mt_short_decimal(first + point, first + end, count, decimals, negative);
    *at = start + end;
    return true;
}

MT_ALWAYS_INLINE bool take_float(mt_marked_text text, size_t *at, float *value) {
    double wide;
    if (!take_number(text, at, &wide) || mt_is_float_tie(wide)) {
        return false;
    }
    *value = (float)wide;
    return true;
}

MT_ALWAYS_INLINE bool take_three_floats(mt_marked_text text, size_t *at, float *values) {
    return take_float(text, at, &values[0]) && take_float(text, at, &values[1]) &&
           take_float(text, at, &values[2]);
}

/* Each of these takes the line whose keyword ends at `at`, and returns the next line's start or 0.
 */

MT_ALWAYS_INLINE size_t take_position(mt_obj_chunk *chunk, mt_marked_text text, size_t at) {
    const size_t index = chunk->counts[MT_OBJ_V];
    double *xyz = &chunk->positions[3 * index];
    if (!take_number(text, &at, &xyz[0]) || !take_number(text, &at, &xyz[1]) ||
        !take_number(text, &at, &xyz[2])) {
        return 0;
    }
    size_t next = mt_next_line(text, at);
    float color[4] = {[3] = NAN};
    if (!next && take_three_floats(text, &at, color) && (next = mt_next_line(text, at))) {
        mt_obj_pad_colors(chunk, index);
        memcpy(&chunk->colors[4 * chunk->colored_count++], color, sizeof color);
    }
    return next;
}

MT_ALWAYS_INLINE size_t take_texcoord(mt_obj_chunk *chunk, mt_marked_text text, size_t at) {
    const size_t index = chunk->counts[MT_OBJ_VT];
    float *uv = &chunk->texcoords[2 * index];
    if (!take_float(text, &at, &uv[0]) || !take_float(text, &at, &uv[1])) {
        return 0;
    }
    chunk->depths[index] = 0;
    size_t next = mt_next_line(text, at);
    float depth;
    if (!next && take_float(text, &at, &depth) && (next = mt_next_line(text, at)) && depth != 0) {
        chunk->depths[index] = depth;
        chunk->has_depths = true;
    }
    return next;
}

MT_ALWAYS_INLINE size_t take_normal(mt_obj_chunk *chunk, mt_marked_text text, size_t at) {
    float *xyz = &chunk->normals[3 * chunk->counts[MT_OBJ_VN]];
    return take_three_floats(text, &at, xyz) ? mt_next_line(text, at) : 0;
}

MT_ALWAYS_INLINE size_t take_line(mt_obj_chunk *chunk, mt_marked_text text, size_t at,
                                  uint32_t line) {
    const char second = text.bytes[at + 1];
    size_t next;
    if (second == 't' && (next = take_texcoord(chunk, text, at + 2))) {
        chunk->lines[MT_OBJ_VT][chunk->counts[MT_OBJ_VT]++] = line;
    } else if (second == 'n' && (next = take_normal(chunk, text, at + 2))) {
        chunk->lines[MT_OBJ_VN][chunk->counts[MT_OBJ_VN]++] = line;
    } else if ((next = take_position(chunk, text, at + 1))) {
        chunk->lines[MT_OBJ_V][chunk->counts[MT_OBJ_V]++] = line;
    }
    return next;
}

size_t mt_obj_take_plain_vertices(mt_obj_chunk *chunk, mt_marked_text text, size_t at,
                                  uint32_t *line) {
    uint32_t current = *line;
    for (size_t next; text.bytes[at] == 'v' && (next = take_line(chunk, text, at, current));
         at = next) {
        current++;
    }
    *line = current;
    return at;
}

#ifdef MT_HAVE_AVX2

#include "formats/obj/parse/fixed_point_line.h"

MT_TARGET_AVX2 MT_ALWAYS_INLINE size_t take_fixed_points(mt_obj_chunk *chunk, mt_obj_list list,
                                                         mt_marked_text text, size_t at,
                                                         uint32_t line) {
    __m256d numbers;
    const size_t length = mt_take_fixed_points(text.bytes + at, mt_window_at(text, at),
                                               list == MT_OBJ_VT ? 2 : 3, &numbers);
    const size_t next = length ? mt_next_line(text, at + length) : 0;
    if (!next || (list != MT_OBJ_V && mt_has_float_tie(numbers))) {
        return 0;
    }
    const size_t index = chunk->counts[list]++;
    const __m128 floats = _mm256_cvtpd_ps(numbers);
    if (list == MT_OBJ_V) {
        _mm_storeu_pd(&chunk->positions[3 * index], _mm256_castpd256_pd128(numbers));
        chunk->positions[3 * index + 2] = numbers[2];
    } else if (list == MT_OBJ_VN) {
        _mm_storeu_si64(&chunk->normals[3 * index], (__m128i)floats);
        chunk->normals[3 * index + 2] = floats[2];
    } else {
        _mm_storeu_si64(&chunk->texcoords[2 * index], (__m128i)floats);
        chunk->depths[index] = 0;
    }
    chunk->lines[list][index] = line;
    return next;
}

MT_TARGET_AVX2 MT_ALWAYS_INLINE size_t take_fixed_point_line(mt_obj_chunk *chunk,
                                                             mt_marked_text text, size_t at,
                                                             uint32_t line) {
    const char second = text.bytes[at + 1];
    if (second == 't') {
        return take_fixed_points(chunk, MT_OBJ_VT, text, at + 2, line);
    }
    if (second == 'n') {
        return take_fixed_points(chunk, MT_OBJ_VN, text, at + 2, line);
    }
    /* 3ds Max puts two blanks after the "v". */
    if (second == ' ' && text.bytes[at + 2] == ' ') {
        at++;
    }
    return take_fixed_points(chunk, MT_OBJ_V, text, at + 1, line);
}

/* Each miss doubles the wait before the next try, so that files of other forms lose nothing. */
MT_TARGET_AVX2 size_t mt_obj_take_plain_vertices_avx2(mt_obj_chunk *chunk, mt_marked_text text,
                                                      size_t at, uint32_t *line) {
    enum { LONGEST_WAIT = 255 };
    uint32_t current = *line, wait = 0;
    for (size_t next = at; next && text.bytes[at] == 'v';
         wait = MT_MIN(2 * wait + 1, LONGEST_WAIT)) {
        while (text.bytes[at] == 'v' && (next = take_fixed_point_line(chunk, text, at, current))) {
            at = next;
            current++;
            wait /= 2;
        }
        for (uint32_t left = wait + 1;
             left > 0 && text.bytes[at] == 'v' && (next = take_line(chunk, text, at, current));
             left--) {
            at = next;
            current++;
        }
    }
    *line = current;
    return at;
}

#endif
