/* The one table of vertex formats: their names, their bits and where they can be used. */
#ifndef MT_BUFFERS_LAYOUT_VERTEX_FORMAT_H
#define MT_BUFFERS_LAYOUT_VERTEX_FORMAT_H

#include <meshtool/layout.h>

enum { MT_LAST_VERTEX_FORMAT = MT_UFLOAT9_9_9_E5 };

typedef enum mt_number_kind {
    MT_NUMBER_UINT,
    MT_NUMBER_SINT,
    MT_NUMBER_UNORM,
    MT_NUMBER_SNORM,
    MT_NUMBER_HALF,
    MT_NUMBER_FLOAT,
    MT_NUMBER_UFLOAT,         /* like a half, without the sign and with a shorter mantissa */
    MT_NUMBER_SHARED_EXPONENT /* mantissas, then one exponent for them all */
} mt_number_kind;

typedef struct mt_format_row {
    mt_vertex_format_info info;
    mt_number_kind kind;
    uint8_t bits[4]; /* of each component */
    bool webgpu;     /* has it, under our name */
    const char *metal, *vulkan, *d3d12;
} mt_format_row;

/* NULL for MT_NO_FORMAT and past the last format. */
const mt_format_row *mt_format_row_of(mt_vertex_format format);

/* By our name, or Metal's long or short one, in any letter case. MT_NO_FORMAT if there is none. */
mt_vertex_format mt_vertex_format_named(const char *name);

/* Bytes per component; all of them where components share a word. */
static inline uint32_t mt_format_unit(const mt_format_row *row) {
    return row->bits[0] % 8 == 0 ? row->bits[0] / 8u : row->info.size;
}

static inline bool mt_number_is_integer(mt_number_kind kind) {
    return kind == MT_NUMBER_UINT || kind == MT_NUMBER_SINT;
}

static inline bool mt_number_is_norm(mt_number_kind kind) {
    return kind == MT_NUMBER_UNORM || kind == MT_NUMBER_SNORM;
}

static inline bool mt_number_is_signed(mt_number_kind kind) {
    return kind == MT_NUMBER_SINT || kind == MT_NUMBER_SNORM || kind == MT_NUMBER_HALF ||
           kind == MT_NUMBER_FLOAT;
}

#endif
