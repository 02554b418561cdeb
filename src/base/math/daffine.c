/* Affine maps in doubles. */
#include "base/math/daffine.h"

mt_daffine mt_daffine_of_parts(const double translation[3], const double rotation[4],
                               const double scale[3]) {
    const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const mt_dvec3 right = {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)};
    const mt_dvec3 up = {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)};
    const mt_dvec3 front = {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)};
    return (mt_daffine){mt_dvec3_scale(right, scale[0]),
                        mt_dvec3_scale(up, scale[1]),
                        mt_dvec3_scale(front, scale[2]),
                        {translation[0], translation[1], translation[2]}};
}

mt_daffine mt_daffine_of_matrix(mat4s matrix) {
    return (mt_daffine){mt_dvec3_of_floats(matrix.raw[0]), mt_dvec3_of_floats(matrix.raw[1]),
                        mt_dvec3_of_floats(matrix.raw[2]), mt_dvec3_of_floats(matrix.raw[3])};
}

mat4s mt_daffine_matrix(const mt_daffine *map) {
    mat4s matrix = glms_mat4_identity();
    mt_dvec3_to_floats(map->x, matrix.raw[0]);
    mt_dvec3_to_floats(map->y, matrix.raw[1]);
    mt_dvec3_to_floats(map->z, matrix.raw[2]);
    mt_dvec3_to_floats(map->origin, matrix.raw[3]);
    return matrix;
}

mt_daffine mt_daffine_product(const mt_daffine *outer, const mt_daffine *inner) {
    return (mt_daffine){mt_daffine_vector(outer, inner->x), mt_daffine_vector(outer, inner->y),
                        mt_daffine_vector(outer, inner->z), mt_daffine_point(outer, inner->origin)};
}

double mt_daffine_determinant(const mt_daffine *map) {
    return mt_dvec3_dot(map->x, mt_dvec3_cross(map->y, map->z));
}

static bool equals(mt_dvec3 a, double x, double y, double z) {
    return a.x == x && a.y == y && a.z == z;
}

bool mt_daffine_is_identity(const mt_daffine *map) {
    return equals(map->x, 1, 0, 0) && equals(map->y, 0, 1, 0) && equals(map->z, 0, 0, 1) &&
           equals(map->origin, 0, 0, 0);
}

static mt_daffine scaled_cofactors(const mt_daffine *map, double factor) {
    return (mt_daffine){.x = mt_dvec3_scale(mt_dvec3_cross(map->y, map->z), factor),
                        .y = mt_dvec3_scale(mt_dvec3_cross(map->z, map->x), factor),
                        .z = mt_dvec3_scale(mt_dvec3_cross(map->x, map->y), factor)};
}

mt_daffine mt_daffine_for_normals(const mt_daffine *map) {
    return scaled_cofactors(map, mt_daffine_determinant(map) < 0 ? -1 : 1);
}

static double linear_norm(const mt_daffine *map) {
    return mt_dvec3_length(map->x) + mt_dvec3_length(map->y) + mt_dvec3_length(map->z);
}

bool mt_daffine_invert(const mt_daffine *map, mt_daffine *inverse) {
    static const double max_condition = 1e3;
    static const double max_norm = 1e15;
    const double determinant = mt_daffine_determinant(map);
    if (determinant == 0) {
        return false;
    }
    const mt_daffine rows = scaled_cofactors(map, 1 / determinant);
    *inverse = (mt_daffine){.x = {rows.x.x, rows.y.x, rows.z.x},
                            .y = {rows.x.y, rows.y.y, rows.z.y},
                            .z = {rows.x.z, rows.y.z, rows.z.z}};
    inverse->origin = mt_dvec3_scale(mt_daffine_vector(inverse, map->origin), -1);
    return linear_norm(map) * linear_norm(inverse) < max_condition &&
           linear_norm(inverse) + mt_dvec3_length(inverse->origin) < max_norm;
}
