/* Between matrices and translation, rotation and scale. */
#include "rig/transform.h"

#include "base/math/dvec3.h"
#include "rig/rotation.h"

/* Relative to a column's length. Files round their matrices to five or six digits. */
#define SHEAR_TOLERANCE 1e-4

static mt_float4 scaled_column(double x, double y, double z, float scale) {
    return (mt_float4){(float)x, (float)y, (float)z, 0} * (mt_float4){scale, scale, scale, 0};
}

/* Unlike cglm's, this needs no unit quaternion, and keeps quarter turns exact. */
mat4s mt_transform_matrix(const mt_transform *transform) {
    const float *q = transform->rotation;
    const float *t = transform->translation;
    const double x = q[0], y = q[1], z = q[2], w = q[3];
    const double norm = (x * x + y * y) + (z * z + w * w);
    const double s = norm == 0 ? 0 : 2 / norm;
    mat4s matrix;
    mt_float4 *columns = (mt_float4 *)matrix.raw;
    columns[0] = scaled_column(1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y),
                               transform->scale[0]);
    columns[1] = scaled_column(s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x),
                               transform->scale[1]);
    columns[2] = scaled_column(s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y),
                               transform->scale[2]);
    columns[3] = (mt_float4){t[0], t[1], t[2], 1};
    return matrix;
}

/* The direction of what is left of `vector` without its parts along `axes`, or zero. */
static mt_dvec3 new_direction(mt_dvec3 vector, const mt_dvec3 axes[3]) {
    mt_dvec3 rest = mt_dvec3_unit(vector);
    for (int i = 0; i < 3; i++) {
        rest = mt_dvec3_sub(rest, mt_dvec3_scale(axes[i], mt_dvec3_dot(rest, axes[i])));
    }
    return mt_dvec3_length(rest) > SHEAR_TOLERANCE ? mt_dvec3_unit(rest) : (mt_dvec3){0, 0, 0};
}

/* Gram-Schmidt. A flattened column gets any direction that completes a right-handed frame. */
static void find_axes(const mt_dvec3 columns[3], mt_dvec3 axes[3]) {
    static const mt_dvec3 units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    int mirrored = 0;
    for (int i = 0; i < 3; i++) {
        axes[i] = new_direction(columns[i], axes);
    }
    for (int i = 0; i < 3; i++) {
        for (int tried = 0; tried < 3 && mt_dvec3_is_zero(axes[i]); tried++) {
            axes[i] = new_direction(units[(i + tried) % 3], axes);
            mirrored = i;
        }
    }
    if (mt_dvec3_dot(mt_dvec3_cross(axes[0], axes[1]), axes[2]) < 0) {
        axes[mirrored] = mt_dvec3_scale(axes[mirrored], -1);
    }
}

bool mt_transform_of_matrix(mat4s matrix, mt_transform *transform) {
    mt_dvec3 columns[3];
    mt_dvec3 axes[3] = {0};
    for (int i = 0; i < 3; i++) {
        columns[i] = mt_dvec3_of_floats(matrix.raw[i]);
    }
    find_axes(columns, axes);

    bool exact = true;
    mat4s rotation = glms_mat4_identity();
    for (int i = 0; i < 3; i++) {
        const double scale = mt_dvec3_dot(columns[i], axes[i]);
        const mt_dvec3 shear = mt_dvec3_sub(columns[i], mt_dvec3_scale(axes[i], scale));
        exact = exact && mt_dvec3_length(shear) <= SHEAR_TOLERANCE * fabs(scale);
        mt_dvec3_to_floats(axes[i], rotation.raw[i]);
        transform->scale[i] = (float)scale;
        transform->translation[i] = matrix.raw[3][i];
    }
    mt_quat_store(transform->rotation, glms_mat4_quat(rotation));
    mt_quat_make_unit(transform->rotation);
    return exact;
}

bool mt_affine_invert(mat4s matrix, mat4s *inverse) {
    mt_dvec3 columns[4];
    for (int i = 0; i < 4; i++) {
        columns[i] = mt_dvec3_of_floats(matrix.raw[i]);
    }
    const double determinant = mt_dvec3_dot(mt_dvec3_cross(columns[0], columns[1]), columns[2]);
    *inverse = glms_mat4_identity();
    if (determinant == 0) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        const mt_dvec3 cofactors = mt_dvec3_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]);
        for (int j = 0; j < 3; j++) {
            inverse->raw[j][i] = (float)(mt_dvec3_axis(cofactors, j) / determinant);
        }
        inverse->raw[3][i] = (float)(-mt_dvec3_dot(cofactors, columns[3]) / determinant);
    }
    return mt_floats_are_finite((const float *)inverse->raw, 16);
}
