/* Walking a rig or pose file, with each value's JSON path at hand for messages. */
#ifndef MT_FORMATS_RIG_JSON_DOCUMENT_H
#define MT_FORMATS_RIG_JSON_DOCUMENT_H

#include "base/text/json.h"
#include "rig/rig.h"

enum { MT_RIG_SCHEMA = 1 };

typedef struct mt_document {
    const char *file;
    const mt_context *context;
    mt_error_code fault;     /* the code for a value that is not as it should be */
    char *first_unknown_key; /* as a warning's text */
    size_t unknown_keys;
} mt_document;

/* A value, which is NULL if it is absent. Its parent must outlive it. */
typedef struct mt_field {
    json_t *value;
    mt_document *document;
    const struct mt_field *parent;
    const char *key; /* NULL for an element of an array */
    size_t index;
} mt_field;

/* Parses a file, checks that we know its schema, and passes it to `read`. */
mt_status mt_document_read(const mt_input *input, mt_error_code fault, const mt_context *context,
                           mt_status (*read)(void *user, const mt_field *root), void *user);

static inline mt_field mt_field_member(const mt_field *object, const char *key) {
    return (mt_field){json_object_get(object->value, key), object->document, object, key, 0};
}

static inline mt_field mt_field_element(const mt_field *array, size_t index) {
    return (mt_field){json_array_get(array->value, index), array->document, array, NULL, index};
}

/* Reports "path: message", and returns its status. */
mt_status mt_field_report(const mt_field *field, mt_error_code code, const char *format, ...)
    MT_PRINTF(3, 4);

#define mt_field_fail(field, ...)                                                                  \
    (mt_field_report(field, (field)->document->fault, __VA_ARGS__) == MT_OUT_OF_MEMORY             \
         ? MT_OUT_OF_MEMORY                                                                        \
         : MT_INVALID_INPUT)

/* Fails for `name`, which is none of `names`, and offers the nearest. `kind` is "joint" or so. */
mt_status mt_field_fail_name(const mt_field *field, mt_error_code code, const char *kind,
                             const char *name, const mt_names *names);

/* Requires an object, and notes for a warning each key that is not in the NULL-ended list. */
mt_status mt_field_check_keys(const mt_field *object, const char *const *keys);

mt_status mt_field_floats(const mt_field *field, float *numbers, size_t count);

/* A translation, a scale, or a rotation, which comes out with unit length. */
mt_status mt_field_part(const mt_field *field, mt_channel part, float *value);

/* 16 numbers, column by column, whose last row is 0, 0, 0, 1. */
mt_status mt_field_matrix(const mt_field *field, float matrix[16]);

/* "translation", "rotation" or "scale". */
const char *mt_part_key(mt_channel part);

#endif
