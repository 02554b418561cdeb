/* What the names of a PLY file's elements and properties mean. */
#ifndef MT_FORMATS_PLY_FIELDS_H
#define MT_FORMATS_PLY_FIELDS_H

#include "formats/ply/header.h"

typedef enum mt_ply_role {
    MT_PLY_UNKNOWN,
    MT_PLY_VERTICES,
    MT_PLY_FACES,
    MT_PLY_STRIPS,
    MT_PLY_EDGES
} mt_ply_role;

/* The parts of one value are consecutive. */
typedef enum mt_ply_field {
    MT_PLY_POSITION = 0, /* x, y, z */
    MT_PLY_NORMAL = 3,   /* x, y, z */
    MT_PLY_TEXCOORD = 6, /* u, v */
    MT_PLY_COLOR = 8,    /* red, green, blue */
    MT_PLY_ALPHA = 11,
    MT_PLY_ENDS = 12,             /* an edge's two vertices */
    MT_PLY_INDICES = 14,          /* a list */
    MT_PLY_CORNER_TEXCOORDS = 15, /* a list: u, v for each index */
    MT_PLY_FIELD_COUNT
} mt_ply_field;

/* Which of an element's properties holds each field. A value has all of its parts, or none. */
typedef struct mt_ply_fields {
    mt_ply_role role;
    uint32_t properties[MT_PLY_FIELD_COUNT]; /* MT_NONE if absent */
} mt_ply_fields;

mt_ply_fields mt_ply_fields_of(const mt_ply_element *element);

/* Warns once of the elements and properties that have data but no meaning here. */
void mt_ply_warn_of_unknown(const mt_ply_header *header, const char *path,
                            const mt_context *context);

static inline bool mt_ply_has(const mt_ply_fields *fields, mt_ply_field field) {
    return fields->properties[field] != MT_NONE;
}

#endif
