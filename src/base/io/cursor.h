/* Reading little-endian binary data without running off its end. */
#ifndef MT_BASE_IO_CURSOR_H
#define MT_BASE_IO_CURSOR_H

#include "base/report.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "meshtool needs a little-endian CPU");

/* A read past the end gives zeros and sets `overrun`, so check once per record, not per field. */
typedef struct mt_cursor {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
    bool overrun;
} mt_cursor;

/* It has overrun already if the offset is past the end. */
static inline mt_cursor mt_cursor_at(const uint8_t *bytes, size_t size, uint64_t offset) {
    return (mt_cursor){bytes, size, offset > size ? size : (size_t)offset, offset > size};
}

static inline size_t mt_cursor_left(const mt_cursor *cursor) {
    return cursor->size - cursor->offset;
}

/* Steps over `size` bytes and returns them, or NULL if they are not all there. */
static inline const uint8_t *mt_cursor_take(mt_cursor *cursor, size_t size) {
    if (cursor->overrun || size > mt_cursor_left(cursor)) {
        cursor->overrun = true;
        return NULL;
    }
    cursor->offset += size;
    return cursor->bytes + cursor->offset - size;
}

static inline void mt_cursor_copy(mt_cursor *cursor, void *out, size_t size) {
    const uint8_t *bytes = mt_cursor_take(cursor, size);
    if (bytes) {
        memcpy(out, bytes, size);
    } else {
        memset(out, 0, size);
    }
}

static inline uint32_t mt_cursor_unsigned(mt_cursor *cursor, size_t size_up_to_4) {
    uint32_t value = 0;
    mt_cursor_copy(cursor, &value, size_up_to_4);
    return value;
}

static inline float mt_cursor_float(mt_cursor *cursor) {
    float value;
    mt_cursor_copy(cursor, &value, sizeof value);
    return value;
}

/* Whether `count` records of at least `size` bytes can follow. Ask before allocating for them. */
static inline bool mt_cursor_can_hold(const mt_cursor *cursor, uint64_t count, size_t size) {
    return !cursor->overrun && (size == 0 || count <= mt_cursor_left(cursor) / size);
}

#endif
