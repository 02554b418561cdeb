/* Assembling a generated shape from loose corners, sharing every value that repeats. */
#ifndef MT_MESH_SHAPES_SHAPE_BUILDER_H
#define MT_MESH_SHAPES_SHAPE_BUILDER_H

#include "base/distinct.h"
#include "mesh/model.h"

typedef struct mt_shape_corner {
    mt_dvec3 position;
    mt_dvec3 normal; /* of any length */
    double u, v;
} mt_shape_corner;

typedef struct mt_value_pool {
    mt_dvec3 *values;
    mt_distinct seen;
} mt_value_pool;

/* Set `model`, which is empty, and zero the rest. */
typedef struct mt_shape_builder {
    mt_model *model;
    mt_value_pool positions, normals, texcoords;
} mt_shape_builder;

/* Takes three or four corners, counter-clockwise. */
mt_status mt_shape_add_face(mt_shape_builder *builder, const mt_shape_corner *corners,
                            size_t count);

/* Stretches the shape until its bounds are `extent` around the origin, and completes the model. */
mt_status mt_shape_finish(mt_shape_builder *builder, const double extent[3]);
void mt_shape_builder_free(mt_shape_builder *builder);

#endif
