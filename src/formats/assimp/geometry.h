/* Filling one mesh with parts. Corners that agree in place, weights and morphs share a position. */
#ifndef MT_FORMATS_ASSIMP_GEOMETRY_H
#define MT_FORMATS_ASSIMP_GEOMETRY_H

#include "base/distinct.h"
#include "formats/assimp/reader.h"

/* A part in the shape of one of the mesh's morphs. It has as many vertices. */
typedef struct assimp_target {
    const assimp_part *part;
    uint32_t morph;
    bool relative;
} assimp_target;

typedef struct assimp_addition {
    const assimp_part *part;
    uint32_t material;
    const mt_weight_table *weights; /* a row for each vertex, or NULL */
    assimp_target *targets;         /* an array */
    bool reversed;
} assimp_addition;

/* Set the first two fields, and zero the rest. */
typedef struct assimp_geometry {
    assimp_reader *reader;
    mt_model *model;
    mt_distinct values[ASSIMP_ATTRIBUTES]; /* assimp repeats them for every corner */
} assimp_geometry;

mt_status mt_assimp_geometry_add(assimp_geometry *geometry, const assimp_addition *addition);
void mt_assimp_geometry_free(assimp_geometry *geometry);

#endif
