/* Quaternion interpolation and construction. */
#include "rig/rotation.h"

#include "base/array.h"
#include "base/math/dvec3.h"

bool mt_quat_make_unit(float xyzw[4]) {
    const double x = xyzw[0], y = xyzw[1], z = xyzw[2], w = xyzw[3];
    const double length = sqrt(x * x + y * y + z * z + w * w);
    if (!(length > 0 && isfinite(length))) {
        return false;
    }
    for (int i = 0; i < 4; i++) {
        xyzw[i] = (float)(xyzw[i] / length);
    }
    return true;
}

/* sin(s * angle) / sin(angle) for s = 1 - t and t, as a series in the angle's cosine: Eberly, "A
 * Fast and Accurate Algorithm for Computing SLERP", 2011. Each term is under half of the last, and
 * neighbouring keys need only two or three. */
static vec2s slerp_shares(double t, double cosine) {
    const double ends[2] = {1 - t, t};
    double terms[2] = {1 - t, t};
    double sums[2] = {1 - t, t};
    for (int i = 1; terms[0] + terms[1] > 1e-8; i++) {
        const double factor = (1 - cosine) / (i * (2 * i + 1));
        for (int end = 0; end < 2; end++) {
            terms[end] *= (i * i - ends[end] * ends[end]) * factor;
            sums[end] += terms[end];
        }
    }
    return (vec2s){{(float)sums[0], (float)sums[1]}};
}

void mt_align_rotations(float *keys) {
    for (size_t i = 4; i < mt_count(keys); i += 4) {
        float *q = keys + i;
        if (q[0] * q[-4] + q[1] * q[-3] + q[2] * q[-2] + q[3] * q[-1] < 0) {
            for (int n = 0; n < 4; n++) {
                q[n] = 0 - q[n]; /* unlike negating, this makes no -0 */
            }
        }
    }
}

versors mt_quat_slerp(versors from, versors to, float t) {
    const float dot = glms_quat_dot(from, to);
    const vec2s shares = slerp_shares(t, fabsf(dot) < 1 ? fabsf(dot) : 1);
    const float from_share = shares.x;
    const float to_share = dot < 0 ? -shares.y : shares.y;
    versors blend;
    for (int i = 0; i < 4; i++) {
        blend.raw[i] = from.raw[i] * from_share + to.raw[i] * to_share;
    }
    return blend;
}

static versors from_half_angle(vec3s axis, mt_sin_cos half) {
    const vec3s part = glms_vec3_scale(axis, (float)half.sin);
    return glms_quat_init(part.x, part.y, part.z, (float)half.cos);
}

versors mt_quat_about(vec3s axis, double radians) {
    return from_half_angle(axis, mt_sin_cos_radians(radians / 2));
}

versors mt_quat_power(versors rotation, float exponent) {
    const float sine = glms_quat_imaglen(rotation);
    if (exponent == 1 || sine == 0) {
        return rotation;
    }
    const vec3s axis = glms_vec3_divs(mt_vec3_load(rotation.raw), rotation.w < 0 ? -sine : sine);
    return mt_quat_about(axis, 2 * mt_atan2(sine, fabsf(rotation.w)) * exponent);
}

versors mt_quat_about_axis(int axis, double degrees) {
    return from_half_angle(mt_axis_vector(axis), mt_sin_cos_degrees(degrees / 2));
}

versors mt_quat_of_euler(const float degrees[3]) {
    versors rotation = glms_quat_identity();
    for (int axis = 0; axis < 3; axis++) {
        rotation = glms_quat_mul(mt_quat_about_axis(axis, degrees[axis]), rotation);
    }
    return rotation;
}

vec3s mt_direction(vec3s vector) {
    vec3s direction;
    mt_dvec3_to_floats(mt_dvec3_unit(mt_dvec3_of_floats(vector.raw)), direction.raw);
    return direction;
}

vec3s mt_nearest_axis(vec3s vector) {
    int nearest = 0;
    for (int axis = 1; axis < 3; axis++) {
        nearest = fabsf(vector.raw[axis]) > fabsf(vector.raw[nearest]) ? axis : nearest;
    }
    return glms_vec3_scale(mt_axis_vector(nearest), vector.raw[nearest] < 0 ? -1 : 1);
}

static versors unit_or_identity(vec3s imaginary, float real) {
    versors rotation = glms_quat_init(imaginary.x, imaginary.y, imaginary.z, real);
    return mt_quat_make_unit(rotation.raw) ? rotation : glms_quat_identity();
}

versors mt_quat_between(vec3s from, vec3s to) {
    const vec3s a = mt_direction(from), b = mt_direction(to);
    const float cosine = glms_vec3_dot(a, b);
    if (cosine > -0.999999F) {
        return unit_or_identity(glms_vec3_cross(a, b), 1 + cosine);
    }
    return unit_or_identity(glms_vec3_cross(a, mt_axis_vector(fabsf(a.z) < 0.9F ? 2 : 0)), 0);
}

versors mt_quat_to_frame(vec3s x, vec3s y) {
    const versors tilt = mt_quat_between(y, mt_axis_vector(1));
    const vec3s tilted = glms_quat_rotatev(tilt, x);
    return glms_quat_mul(mt_quat_about(mt_axis_vector(1), mt_atan2(tilted.z, tilted.x)), tilt);
}

versors mt_quat_twist(versors rotation, vec3s axis) {
    const float along = glms_vec3_dot(mt_vec3_load(rotation.raw), axis);
    return unit_or_identity(glms_vec3_scale(axis, along), rotation.w);
}

versors mt_orientation_of(mat4s matrix) {
    mat3s axes;
    for (int i = 0; i < 3; i++) {
        axes.col[i] = mt_direction(mt_vec3_load(matrix.raw[i]));
    }
    const versors turn = glms_mat3_quat(glms_mat3_det(axes) < 0 ? glms_mat3_scale(axes, -1) : axes);
    return unit_or_identity(mt_vec3_load(turn.raw), turn.w);
}
