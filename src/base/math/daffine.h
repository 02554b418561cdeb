/* Affine maps in doubles, so that a node far from the origin does not round its vertices. */
#ifndef MT_BASE_MATH_DAFFINE_H
#define MT_BASE_MATH_DAFFINE_H

#include "base/math/dvec3.h"
#include "base/math/linear.h"

#include <stdbool.h>

typedef struct mt_daffine {
    mt_dvec3 x, y, z, origin;
} mt_daffine;

#define MT_DAFFINE_IDENTITY ((mt_daffine){.x.x = 1, .y.y = 1, .z.z = 1})

static inline mt_dvec3 mt_daffine_vector(const mt_daffine *map, mt_dvec3 v) {
    const mt_dvec3 xy = mt_dvec3_add(mt_dvec3_scale(map->x, v.x), mt_dvec3_scale(map->y, v.y));
    return mt_dvec3_add(xy, mt_dvec3_scale(map->z, v.z));
}

static inline mt_dvec3 mt_daffine_point(const mt_daffine *map, mt_dvec3 point) {
    return mt_dvec3_add(mt_daffine_vector(map, point), map->origin);
}

static inline bool mt_fits_floats(mt_dvec3 a) {
    return fabs(a.x) <= FLT_MAX && fabs(a.y) <= FLT_MAX && fabs(a.z) <= FLT_MAX;
}

static inline bool mt_daffine_fits_floats(const mt_daffine *map) {
    return mt_fits_floats(map->x) && mt_fits_floats(map->y) && mt_fits_floats(map->z) &&
           mt_fits_floats(map->origin);
}

/* From a 4x4 matrix, column by column. Its translation is multiplied by `unit`. */
static inline mt_daffine mt_daffine_of_columns(const double m[16], double unit) {
    return (mt_daffine){{m[0], m[1], m[2]},
                        {m[4], m[5], m[6]},
                        {m[8], m[9], m[10]},
                        {m[12] * unit, m[13] * unit, m[14] * unit}};
}

/* `rotation` is a unit quaternion. */
mt_daffine mt_daffine_of_parts(const double translation[3], const double rotation[4],
                               const double scale[3]);
mt_daffine mt_daffine_of_matrix(mat4s matrix);
mat4s mt_daffine_matrix(const mt_daffine *map);

/* Applies `inner`, then `outer`. */
mt_daffine mt_daffine_product(const mt_daffine *outer, const mt_daffine *inner);
double mt_daffine_determinant(const mt_daffine *map);
bool mt_daffine_is_identity(const mt_daffine *map);

/* The map for normals: the inverse transpose times a positive factor. A flat map has one too. */
mt_daffine mt_daffine_for_normals(const mt_daffine *map);

/* Returns false if the map is so nearly flat that floats could not undo it. */
bool mt_daffine_invert(const mt_daffine *map, mt_daffine *inverse);

#endif
