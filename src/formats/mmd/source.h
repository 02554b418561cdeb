/* Reading the records of MMD's binary files, whose space is left-handed, into ours. */
#ifndef MT_FORMATS_MMD_SOURCE_H
#define MT_FORMATS_MMD_SOURCE_H

#include "base/io/cursor.h"
#include "base/math/linear.h"

/* A bad field only leaves a mark, which mt_mmd_check reports at the end of its record. */
typedef struct mt_mmd_source {
    uint8_t *bytes;
    mt_cursor cursor;
    const char *file;
    const mt_context *context;
    const char *record_kind; /* "vertex", "bone", ... */
    size_t record_index;     /* SIZE_MAX for something that a file has only one of */
    size_t record_offset;
    bool saw_non_finite;
} mt_mmd_source;

#define MT_MMD_ENCODING "CP932"

/* Reads the whole input, which must start with `magic`. The caller closes it, on failure too. */
mt_status mt_mmd_open(mt_mmd_source *source, const mt_input *input, const char *magic,
                      const char *format, const mt_context *context);
void mt_mmd_close(mt_mmd_source *source);

/* Starts a record, which messages then name. */
void mt_mmd_begin(mt_mmd_source *source, const char *kind, size_t index);

/* Fails if the record ran past the end, or held a NaN or an infinity. */
mt_status mt_mmd_check(const mt_mmd_source *source);

static inline mt_place mt_mmd_place(const mt_mmd_source *source) {
    return mt_at_byte(source->file, source->record_offset);
}

void mt_mmd_report(const mt_mmd_source *source, mt_error_code code, const char *format, ...)
    MT_PRINTF(3, 4);

/* As mt_fail, in the current record. A cut file is reported as that, whatever it led to. */
#define mt_mmd_fail(source, code, ...) (mt_mmd_report(source, code, __VA_ARGS__), MT_INVALID_INPUT)

/* Reads a count of `width` bytes, and checks that as many `what` of `size` bytes can follow. */
mt_status mt_mmd_count(mt_mmd_source *source, size_t width, const char *what, size_t size,
                       uint32_t *count);

/* Steps over a counted list of fixed-size records. `count` may be NULL. */
mt_status mt_mmd_skip_list(mt_mmd_source *source, size_t width, const char *what, size_t size,
                           uint32_t *count);

/* An index of `width` bytes, or MT_NONE if all its bits are set. */
uint32_t mt_mmd_optional_index(mt_mmd_source *source, size_t width);

/* Requires MT_NONE, or an index below `count`. */
mt_status mt_mmd_check_index(const mt_mmd_source *source, const char *what, uint32_t index,
                             size_t count);

/* Both of the above. */
mt_status mt_mmd_index(mt_mmd_source *source, size_t width, const char *what, size_t count,
                       uint32_t *index);

static inline uint32_t mt_mmd_unsigned(mt_mmd_source *source, size_t width) {
    return mt_cursor_unsigned(&source->cursor, width);
}

static inline void mt_mmd_skip(mt_mmd_source *source, size_t size) {
    mt_cursor_take(&source->cursor, size);
}

static inline bool mt_mmd_at_end(const mt_mmd_source *source) {
    return mt_cursor_left(&source->cursor) == 0;
}

static inline float mt_mmd_float(mt_mmd_source *source) {
    const float value = mt_cursor_float(&source->cursor);
    source->saw_non_finite |= !isfinite(value);
    return value;
}

void mt_mmd_floats(mt_mmd_source *source, float *values, size_t count);

/* These two mirror z. A quaternion gets unit length, and a zero one, as tools write, is no turn. */
void mt_mmd_mirror_vector(float xyz[3]);
void mt_mmd_mirror_rotation(float xyzw[4]);
vec3s mt_mmd_vector(mt_mmd_source *source);
versors mt_mmd_rotation(mt_mmd_source *source);

/* A field of `size` bytes whose text ends at the first NUL, as a malloc'd UTF-8 string. */
mt_status mt_mmd_fixed_text(mt_mmd_source *source, size_t size, const char *encoding, char **text);

#endif
