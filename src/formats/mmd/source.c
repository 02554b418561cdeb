/* Checked fields and counts of MMD's binary files. */
#include "formats/mmd/source.h"

#include "base/array.h"
#include "base/io/stream.h"
#include "base/text/text.h"
#include "rig/rotation.h"

#include <stdio.h>

mt_status mt_mmd_open(mt_mmd_source *source, const mt_input *input, const char *magic,
                      const char *format, const mt_context *context) {
    *source = (mt_mmd_source){.file = mt_input_name(input), .context = context};
    MT_TRY(mt_input_read_all(input, context, &source->bytes));
    source->cursor = (mt_cursor){.bytes = source->bytes, .size = mt_count(source->bytes)};
    mt_mmd_begin(source, "the header", SIZE_MAX);
    const uint8_t *start = mt_cursor_take(&source->cursor, strlen(magic));
    if (!start || memcmp(start, magic, strlen(magic)) != 0) {
        return mt_fail(context, MT_E_MALFORMED, mt_mmd_place(source),
                       "this is not a %s file: it does not start with '%s'", format, magic);
    }
    return MT_OK;
}

void mt_mmd_close(mt_mmd_source *source) {
    mt_release(source->bytes);
}

void mt_mmd_begin(mt_mmd_source *source, const char *kind, size_t index) {
    source->record_kind = kind;
    source->record_index = index;
    source->record_offset = source->cursor.offset;
}

void mt_mmd_report(const mt_mmd_source *source, mt_error_code code, const char *format, ...) {
    char message[256] = "the file ends too soon";
    if (!source->cursor.overrun) {
        va_list arguments;
        va_start(arguments, format);
        mt_text_print(message, sizeof message, format, arguments);
        va_end(arguments);
    }
    char number[24] = "";
    if (source->record_index != SIZE_MAX) {
        snprintf(number, sizeof number, " %zu", source->record_index);
    }
    mt_report_error(source->context, source->cursor.overrun ? MT_E_TRUNCATED : code,
                    mt_mmd_place(source), "%s%s: %s", source->record_kind, number, message);
}

mt_status mt_mmd_check(const mt_mmd_source *source) {
    if (source->cursor.overrun || source->saw_non_finite) {
        return mt_mmd_fail(source, MT_E_BAD_NUMBER, "a number is NaN or infinite");
    }
    return MT_OK;
}

mt_status mt_mmd_count(mt_mmd_source *source, size_t width, const char *what, size_t size,
                       uint32_t *count) {
    MT_TRY(mt_mmd_check(source));
    const mt_place place = mt_at_byte(source->file, source->cursor.offset);
    *count = mt_mmd_unsigned(source, width);
    if (source->cursor.overrun) {
        return mt_fail(source->context, MT_E_TRUNCATED, place, "the file ends before its %s", what);
    }
    if (*count > INT32_MAX || !mt_cursor_can_hold(&source->cursor, *count, size)) {
        return mt_fail(source->context, MT_E_TRUNCATED, place,
                       "%u %s cannot fit in the %zu bytes that are left", *count, what,
                       mt_cursor_left(&source->cursor));
    }
    return MT_OK;
}

mt_status mt_mmd_skip_list(mt_mmd_source *source, size_t width, const char *what, size_t size,
                           uint32_t *count) {
    uint32_t length;
    MT_TRY(mt_mmd_count(source, width, what, size, &length));
    mt_mmd_skip(source, length * size);
    if (count) {
        *count = length;
    }
    return MT_OK;
}

uint32_t mt_mmd_optional_index(mt_mmd_source *source, size_t width) {
    const uint32_t index = mt_mmd_unsigned(source, width);
    return index == UINT32_MAX >> (32 - 8 * width) ? MT_NONE : index;
}

mt_status mt_mmd_check_index(const mt_mmd_source *source, const char *what, uint32_t index,
                             size_t count) {
    if (index != MT_NONE && index >= count) {
        return mt_mmd_fail(source, MT_E_BAD_INDEX, "%s %d is out of range: there are %zu", what,
                           (int32_t)index, count);
    }
    return MT_OK;
}

mt_status mt_mmd_index(mt_mmd_source *source, size_t width, const char *what, size_t count,
                       uint32_t *index) {
    *index = mt_mmd_optional_index(source, width);
    return mt_mmd_check_index(source, what, *index, count);
}

void mt_mmd_floats(mt_mmd_source *source, float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = mt_mmd_float(source);
    }
}

/* Subtracting from zero, unlike negating, never makes a -0 for writers to print. */
void mt_mmd_mirror_vector(float xyz[3]) {
    xyz[2] = 0 - xyz[2];
}

void mt_mmd_mirror_rotation(float xyzw[4]) {
    xyzw[0] = 0 - xyzw[0];
    xyzw[1] = 0 - xyzw[1];
    if (!mt_quat_make_unit(xyzw)) {
        mt_quat_store(xyzw, glms_quat_identity());
    }
}

vec3s mt_mmd_vector(mt_mmd_source *source) {
    vec3s vector;
    mt_mmd_floats(source, vector.raw, 3);
    mt_mmd_mirror_vector(vector.raw);
    return vector;
}

versors mt_mmd_rotation(mt_mmd_source *source) {
    versors rotation;
    mt_mmd_floats(source, rotation.raw, 4);
    mt_mmd_mirror_rotation(rotation.raw);
    return rotation;
}

mt_status mt_mmd_fixed_text(mt_mmd_source *source, size_t size, const char *encoding, char **text) {
    *text = NULL;
    const char *field = (const char *)mt_cursor_take(&source->cursor, size);
    if (!field) {
        return mt_mmd_fail(source, MT_E_TRUNCATED, "a name is cut short");
    }
    return mt_text_decode(field, strnlen(field, size), encoding, source->context, text);
}
