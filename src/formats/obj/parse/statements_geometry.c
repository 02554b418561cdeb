/* The statements that hold numbers: vertices, weights and elements. */
#include "formats/obj/parse/statements.h"

#include <math.h>

enum { MOST_FLOATS = 4 };

static const size_t fewest_numbers[] = {[MT_OBJ_V] = 3, [MT_OBJ_VT] = 1, [MT_OBJ_VN] = 3};
static const size_t fewest_corners[] = {[MT_TRIANGLES] = 3, [MT_LINES] = 2, [MT_POINTS] = 1};

/* Some fields that should each be a finite number. */
typedef struct floats {
    float values[MOST_FLOATS];
    size_t count; /* of the numbers before the first other field */
    bool more;    /* fields are left over */
    mt_span non_finite;
} floats;

mt_status mt_obj_refuse(const mt_obj_reading *reading, mt_error_code code, const char *format,
                        ...) {
    mt_obj_chunk *chunk = reading->chunk;
    va_list arguments;
    va_start(arguments, format);
    mt_text_print(chunk->fault.message, sizeof chunk->fault.message, format, arguments);
    va_end(arguments);
    chunk->fault.code = code;
    chunk->fault.line = reading->line;
    return mt_status_of(code);
}

static bool take_float(mt_obj_reading *reading, mt_span field, float *value) {
    bool had_comma = false;
    const bool is_number = mt_obj_read_float(field, value, &had_comma);
    if (had_comma) {
        mt_obj_note_here(reading, MT_NOTE_DECIMAL_COMMA, field);
    }
    return is_number;
}

static floats take_floats(mt_obj_reading *reading, size_t most) {
    floats taken = {0};
    for (mt_span field; !taken.more && mt_obj_take_field(&reading->rest, &field);) {
        float value;
        taken.more = taken.count == most || !take_float(reading, field, &value);
        if (!taken.more) {
            taken.values[taken.count++] = value;
            taken.non_finite = isfinite(value) ? taken.non_finite : field;
        }
    }
    return taken;
}

/* After a position come a weight for curves, which means nothing here, or a colour. */
static void read_color(mt_obj_reading *reading, size_t position) {
    floats color = take_floats(reading, MOST_FLOATS);
    if (color.more || color.count == 2) {
        mt_obj_note_here(reading, MT_NOTE_EXTRA_FIELDS, reading->keyword);
    }
    if (color.count < 3 || (color.more && color.count == MOST_FLOATS)) {
        return;
    }
    mt_obj_pad_colors(reading->chunk, position + 1);
    if (color.non_finite.begin) {
        mt_obj_note_here(reading, MT_NOTE_NON_FINITE, color.non_finite);
    } else {
        memcpy(&reading->chunk->colors[4 * position], color.values, color.count * sizeof(float));
    }
}

static mt_status read_position(mt_obj_reading *reading, size_t position) {
    double *xyz = &reading->chunk->positions[3 * position];
    for (int axis = 0; axis < 3; axis++) {
        mt_span field;
        bool had_comma = false;
        if (!mt_obj_take_field(&reading->rest, &field)) {
            return mt_obj_refuse(reading, MT_E_MALFORMED,
                                 "a position needs three numbers, and this one has %d", axis);
        }
        if (!mt_obj_read_double(field, &xyz[axis], &had_comma)) {
            return mt_obj_refuse(reading, MT_E_BAD_NUMBER, "'%.*s' is not a number",
                                 MT_QUOTE_SPAN(field));
        }
        if (had_comma) {
            mt_obj_note_here(reading, MT_NOTE_DECIMAL_COMMA, field);
        }
        reading->chunk->has_non_finite_position |= !isfinite(xyz[axis]);
    }
    read_color(reading, position);
    return MT_OK;
}

/* A broken value keeps its slot, as zeros: leaving it out would shift every later index. */
static void read_attribute(mt_obj_reading *reading, mt_obj_list list, size_t index) {
    floats taken = take_floats(reading, 3);
    const size_t needed = list == MT_OBJ_VT && taken.more ? 2 : fewest_numbers[list];
    if (taken.count < needed) {
        mt_obj_note_here(reading, MT_NOTE_BROKEN_ATTRIBUTE, reading->keyword);
        taken = (floats){0};
    } else if (taken.non_finite.begin) {
        mt_obj_note_here(reading, MT_NOTE_NON_FINITE, taken.non_finite);
        taken = (floats){0};
    } else if (taken.more) {
        mt_obj_note_here(reading, MT_NOTE_EXTRA_FIELDS, reading->keyword);
    }
    mt_obj_chunk *chunk = reading->chunk;
    if (list == MT_OBJ_VN) {
        memcpy(&chunk->normals[3 * index], taken.values, 3 * sizeof(float));
    } else {
        memcpy(&chunk->texcoords[2 * index], taken.values, 2 * sizeof(float));
        chunk->has_depths |= taken.values[2] != 0;
        chunk->depths[index] = taken.values[2] != 0 ? taken.values[2] : 0; /* never -0 */
    }
}

mt_status mt_obj_read_vertex(mt_obj_reading *reading, mt_obj_list list) {
    mt_obj_chunk *chunk = reading->chunk;
    const size_t index = chunk->counts[list];
    if (!chunk->counts_only) {
        if (list == MT_OBJ_V) {
            MT_TRY(read_position(reading, index));
        } else {
            read_attribute(reading, list, index);
        }
        chunk->lines[list][index] = reading->line;
    }
    chunk->counts[list]++;
    return MT_OK;
}

bool mt_obj_vertex_is_cut(mt_span rest, mt_obj_list list) {
    const size_t count = mt_obj_count_fields(rest);
    return count < fewest_numbers[list] || (list == MT_OBJ_V && count == 5) ||
           strchr("+-eE,", rest.end[-1]);
}

static bool take_unsigned(mt_span *rest, uint32_t *value) {
    mt_span field;
    int64_t integer = 0;
    const bool valid = mt_obj_take_field(rest, &field) && mt_obj_read_integer(field, &integer);
    *value = (uint32_t)integer;
    return valid && integer >= 0 && integer < MT_NONE;
}

mt_status mt_obj_read_weights(mt_obj_reading *reading) {
    mt_obj_chunk *chunk = reading->chunk;
    const size_t count_before = mt_count(chunk->weights);
    mt_obj_weight pair = {.line = reading->line};
    bool usable = take_unsigned(&reading->rest, &pair.position);
    while (usable && reading->rest.begin < reading->rest.end) {
        mt_span field;
        usable = take_unsigned(&reading->rest, &pair.joint) &&
                 mt_obj_take_field(&reading->rest, &field) &&
                 take_float(reading, field, &pair.weight) && isfinite(pair.weight) &&
                 pair.weight >= 0;
        MT_TRY(mt_push(chunk->weights, pair));
    }
    if (!usable) {
        mt_truncate(chunk->weights, count_before);
        mt_obj_note_here(reading, MT_NOTE_UNUSABLE_STATEMENT, reading->keyword);
    }
    return MT_OK;
}

/* MT_NONE if the text names no value that a file could have. */
static uint32_t slot_of(mt_obj_chunk *chunk, mt_obj_list list, mt_span text) {
    int64_t index;
    if (!mt_obj_read_integer(text, &index) || index == 0 || llabs(index) > MT_OBJ_MAX_VALUES) {
        return MT_NONE;
    }
    if (index < 0) {
        return mt_obj_relative_slot(chunk, list, (uint32_t)-index);
    }
    chunk->highest[list] = MT_MAX(chunk->highest[list], (uint32_t)index);
    return (uint32_t)index - 1;
}

static mt_status read_corner(mt_obj_reading *reading, mt_span field, size_t corner) {
    mt_span left = field;
    for (mt_obj_list list = 0; list < MT_OBJ_LIST_COUNT; list++) {
        mt_span part = {left.begin, left.begin};
        while (part.end < left.end && *part.end != '/') {
            part.end++;
        }
        left.begin = part.end + (part.end < left.end);
        const uint32_t slot = slot_of(reading->chunk, list, part);
        reading->chunk->slots[list][corner] = slot;
        if (slot == MT_NONE && list == MT_OBJ_V) {
            return mt_obj_refuse(reading, MT_E_BAD_INDEX,
                                 "'%.*s' names no position: they count from 1, or back from -1",
                                 MT_QUOTE_SPAN(field));
        }
        if (slot == MT_NONE && part.begin < part.end) {
            mt_obj_note_here(reading, MT_NOTE_BAD_ATTRIBUTE_INDEX, MT_NO_SAMPLE);
        }
    }
    if (left.begin < left.end) {
        mt_obj_note_here(reading, MT_NOTE_EXTRA_FIELDS, reading->keyword);
    }
    return MT_OK;
}

/* Indices printed to a fixed width, as in "1// 4 2// 5 3// 6", would pass for twice the corners. */
static bool has_blanks_after_slashes(mt_span rest) {
    size_t split_corners = 0;
    bool is_open = false;
    for (mt_span field; mt_obj_take_field(&rest, &field);) {
        const bool ends_in_slash = field.end[-1] == '/';
        const bool is_bare_index = !memchr(field.begin, '/', mt_span_size(field));
        const bool closes_corner = is_open && is_bare_index;
        if (!ends_in_slash && !closes_corner) {
            return false;
        }
        split_corners += closes_corner;
        is_open = ends_in_slash;
    }
    return !is_open && split_corners >= fewest_corners[MT_TRIANGLES];
}

mt_status mt_obj_read_element(mt_obj_reading *reading) {
    mt_obj_chunk *chunk = reading->chunk;
    if (!chunk->counts_only && chunk->run.primitive == MT_TRIANGLES &&
        has_blanks_after_slashes(reading->rest)) {
        return mt_obj_refuse(reading, MT_E_MALFORMED,
                             "blanks after the slashes leave the corners of '%.*s' in doubt",
                             MT_QUOTE_SPAN(reading->rest));
    }
    size_t count = 0;
    for (mt_span field; mt_obj_take_field(&reading->rest, &field); count++) {
        if (!chunk->counts_only) {
            MT_TRY(read_corner(reading, field, chunk->corner_count + count));
        }
    }
    if (count < fewest_corners[chunk->run.primitive]) {
        mt_obj_note_here(reading, MT_NOTE_SHORT_FACE, reading->keyword);
        return MT_OK;
    }
    chunk->corner_count += count;
    if (!chunk->counts_only) {
        chunk->element_ends[chunk->element_count] = (uint32_t)chunk->corner_count;
        chunk->element_lines[chunk->element_count] = reading->line;
    }
    chunk->element_count++;
    return MT_OK;
}

/* Grows along "1", "1/", "1/2", "1/2/" and "1/2/3". */
static size_t fullness(mt_span corner) {
    size_t slashes = 0;
    for (const char *at = corner.begin; at < corner.end; at++) {
        slashes += *at == '/';
    }
    return 2 * slashes + (corner.end[-1] != '/');
}

/* Corner forms may mix, so the last corner is cut only if it is less full than every other. */
bool mt_obj_element_is_cut(mt_span rest, mt_primitive primitive) {
    size_t count = 0;
    size_t least = SIZE_MAX;
    size_t last = SIZE_MAX;
    for (mt_span field; mt_obj_take_field(&rest, &field); count++) {
        least = MT_MIN(least, last);
        last = fullness(field);
    }
    return count < fewest_corners[primitive] || rest.end[-1] == '-' || (count > 1 && last < least);
}
