/* The values of a layer, in the same form whether it was text or a crate. */
#ifndef MT_FORMATS_USD_LAYER_VALUE_H
#define MT_FORMATS_USD_LAYER_VALUE_H

#include "formats/usd/half.h"
#include "formats/usd/layer/store.h"

typedef enum usd_kind {
    USD_OPAQUE, /* of a type that nothing here needs */
    USD_BLOCK,  /* "None", which hides weaker opinions */
    USD_NUMBERS,
    USD_NAMES, /* tokens, strings or asset paths; a dictionary is its strings, each after its key */
    USD_LIST_EDIT,
    USD_SAMPLES
} usd_kind;

typedef enum usd_scalar {
    USD_UINT8,
    USD_INT32,
    USD_UINT32,
    USD_INT64,
    USD_HALF,
    USD_FLOAT,
    USD_DOUBLE
} usd_scalar;

typedef enum usd_edit { USD_SET, USD_PREPEND, USD_APPEND, USD_DELETE, USD_REORDER } usd_edit;

/* Takes a layer's time codes to those of the layer that uses it. */
typedef struct usd_time_map {
    double offset, scale;
} usd_time_map;

/* One entry of an edited list: a name, a path, a number, or an arc with all of them. */
typedef struct usd_item {
    usd_edit edit;
    usd_path path;
    const char *name; /* an asset path, for an arc; or NULL */
    usd_time_map time;
    double number;
} usd_item;

#define USD_BLANK_ITEM(how) ((usd_item){.edit = (how), .path = MT_NONE, .time.scale = 1})

typedef struct usd_sample {
    double time;
    const struct usd_value *value;
} usd_sample;

typedef struct usd_value {
    usd_kind kind;
    usd_scalar scalar;
    uint32_t width;   /* numbers in each item; a quaternion is x, y, z, w, and a matrix is rows */
    bool is_explicit; /* the list replaces weaker ones */
    size_t count;     /* of items; 1 for a value that is not an array */
    union {
        const uint8_t *numbers; /* may be unaligned */
        const char *const *names;
        const usd_item *items;
        const usd_sample *samples; /* by time, which is finite */
    };
} usd_value;

static inline size_t mt_usd_scalar_size(usd_scalar scalar) {
    static const uint8_t sizes[] = {1, 4, 4, 8, 2, 4, 8};
    return sizes[scalar];
}

/* `index` counts numbers, not items. */
static inline double mt_usd_number(const usd_value *value, size_t index) {
#define USD_LOAD(type)                                                                             \
    (*(type *)memcpy(&(type){0}, value->numbers + index * sizeof(type), sizeof(type)))
    switch (value->scalar) {
    case USD_UINT8:
        return value->numbers[index];
    case USD_INT32:
        return USD_LOAD(int32_t);
    case USD_UINT32:
        return USD_LOAD(uint32_t);
    case USD_INT64:
        return (double)USD_LOAD(int64_t);
    case USD_HALF:
        return mt_usd_from_half(USD_LOAD(uint16_t));
    case USD_FLOAT:
        return USD_LOAD(float);
    default:
        return USD_LOAD(double);
    }
#undef USD_LOAD
}

/* All that follow take NULL for a value that is absent. */

/* How many items it has, if they are numbers of this width. */
static inline size_t mt_usd_count(const usd_value *value, uint32_t width) {
    return value && value->kind == USD_NUMBERS && value->width == width ? value->count : 0;
}

static inline size_t mt_usd_name_count(const usd_value *value) {
    return value && value->kind == USD_NAMES ? value->count : 0;
}

/* A single finite number, or else the fallback. */
static inline double mt_usd_real(const usd_value *value, double fallback) {
    const double number = mt_usd_count(value, 1) == 1 ? mt_usd_number(value, 0) : fallback;
    return isfinite(number) ? number : fallback;
}

static inline const char *mt_usd_name(const usd_value *value, const char *fallback) {
    return mt_usd_name_count(value) == 1 ? value->names[0] : fallback;
}

static inline bool mt_usd_name_is(const usd_value *value, const char *name) {
    return strcmp(mt_usd_name(value, ""), name) == 0;
}

/* The number as an index below `limit`, or MT_NONE. */
static inline uint32_t mt_usd_index(const usd_value *value, size_t index, size_t limit) {
    const double number = mt_usd_number(value, index);
    return number >= 0 && number < (double)MT_MIN(limit, MT_NONE) ? (uint32_t)number : MT_NONE;
}

#endif
