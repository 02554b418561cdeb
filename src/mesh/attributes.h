/* The attributes that a layout can name, and where a model and an indexed mesh hold each. */
#ifndef MT_MESH_ATTRIBUTES_H
#define MT_MESH_ATTRIBUTES_H

#include <meshtool/mesh.h>

/* A set of attributes is 32 bits. */
enum { MT_ATTRIBUTE_LIMIT = 32 };

enum {
    MT_FIRST_WEIGHTS = MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS),
    MT_WEIGHT_ATTRIBUTES = MT_FIRST_WEIGHTS | MT_BIT(MT_JOINTS1) | MT_BIT(MT_WEIGHTS1)
};

typedef struct mt_attribute_row {
    const char *name;
    mt_attribute meaning; /* the attribute that is its set 0 */
    uint32_t set;
    uint32_t width; /* numbers for each vertex */
    size_t field;   /* the offset of its pointer in mt_indexed_mesh, or 0 if it has none there */
} mt_attribute_row;

/* NULL for MT_NO_ATTRIBUTE and past the last one. */
const mt_attribute_row *mt_attribute_row_of(mt_attribute attribute);

static inline mt_attribute mt_meaning_of(mt_attribute attribute) {
    return mt_attribute_row_of(attribute)->meaning;
}

/* MT_NO_ATTRIBUTE if that set has no name. */
mt_attribute mt_attribute_of_set(mt_attribute meaning, uint32_t set);

/* The model's row of streams for the attribute, filled or not, or MT_NONE. */
uint32_t mt_stream_of_attribute(const mt_model *model, mt_attribute attribute);

/* The bytes that one vertex takes in the attribute's array. */
static inline size_t mt_attribute_size(const mt_attribute_row *row) {
    return row->width * (row->meaning == MT_JOINTS ? sizeof(uint16_t) : sizeof(float));
}

/* The mesh's array of the attribute, in its field or among its `arrays`, or NULL. */
const void *mt_attribute_values(const mt_indexed_mesh *mesh, mt_attribute attribute);

/* A view of `count` vertices from `first`, without indices. Its `arrays` stay the whole mesh's. */
mt_indexed_mesh mt_vertex_slice(const mt_indexed_mesh *mesh, size_t first, size_t count);

#endif
