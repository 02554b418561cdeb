/* Turning a pose's palette into the joint records of records.h. */
#include "skin/kernels/joints.h"

#include "base/math/linear.h"

/* Far enough below FLT_MAX that no step of any blend overflows. */
#define LARGEST_COORDINATE 1e36f

/* Squared axis lengths that agree this closely are even: rounding leaves about 1e-6. */
#define EVEN_TOLERANCE 1e-4

/* A joint's matrix without its translation. Doubles keep the cubes of any float in range. */
typedef struct axes {
    mt_dvec3 x, y, z;
} axes;

static axes axes_of(const float *columns) {
    return (axes){mt_dvec3_of_floats(columns), mt_dvec3_of_floats(columns + 4),
                  mt_dvec3_of_floats(columns + 8)};
}

static axes scaled(axes a, double factor) {
    return (axes){mt_dvec3_scale(a.x, factor), mt_dvec3_scale(a.y, factor),
                  mt_dvec3_scale(a.z, factor)};
}

static axes cofactors(axes a) {
    return (axes){mt_dvec3_cross(a.y, a.z), mt_dvec3_cross(a.z, a.x), mt_dvec3_cross(a.x, a.y)};
}

static double determinant(axes a) {
    return mt_dvec3_dot(a.x, mt_dvec3_cross(a.y, a.z));
}

static double mean_square(axes a) {
    return (mt_dvec3_dot(a.x, a.x) + mt_dvec3_dot(a.y, a.y) + mt_dvec3_dot(a.z, a.z)) * (1.0 / 3);
}

static bool scales_evenly(axes a) {
    const double square = mean_square(a);
    const double skew = fabs(mt_dvec3_dot(a.x, a.x) - square) +
                        fabs(mt_dvec3_dot(a.y, a.y) - square) + fabs(mt_dvec3_dot(a.x, a.y)) +
                        fabs(mt_dvec3_dot(a.y, a.z)) + fabs(mt_dvec3_dot(a.z, a.x));
    return skew <= EVEN_TOLERANCE * square;
}

/* Whether the joint leaves no volume, to a float's precision. */
static bool flattens(axes a) {
    const double square = mean_square(a), volume = determinant(a);
    return volume * volume <= 1e-13 * square * square * square;
}

static bool mirrors(axes a) {
    return determinant(a) < 0 && !flattens(a);
}

bool mt_matrix_mirrors(const float *columns) {
    return mirrors(axes_of(columns));
}

/* A joint that flattens has no inverse, but its cofactors still give the normal of its plane. */
static axes inverse_transpose(axes a) {
    const double square = mean_square(a);
    if (square < FLT_MIN) {
        return a;
    }
    return scaled(cofactors(a), 1 / (flattens(a) ? square * sqrt(square) : determinant(a)));
}

static axes of_unit_size(axes a) {
    return scaled(a, 1 / sqrt(mean_square(a)));
}

/* The rotation of the polar decomposition, by Higham's scaled Newton iteration: a matrix and its
 * cofactors are averaged until they agree. A mirror has the rotation of its negation. */
static versors rotation_of(axes a) {
    if (mean_square(cofactors(a)) <= 1e-13 * mean_square(a) * mean_square(a)) {
        return (versors){{0, 0, 0, 1}}; /* collapsed to a line or a point */
    }
    a = of_unit_size(mirrors(a) ? scaled(a, -1) : a);
    for (int step = 0; step < 16 && !scales_evenly(a); step++) {
        const axes b = of_unit_size(cofactors(a));
        a = of_unit_size(
            (axes){mt_dvec3_add(a.x, b.x), mt_dvec3_add(a.y, b.y), mt_dvec3_add(a.z, b.z)});
    }
    mat3s turn;
    mt_dvec3_to_floats(a.x, turn.raw[0]);
    mt_dvec3_to_floats(a.y, turn.raw[1]);
    mt_dvec3_to_floats(a.z, turn.raw[2]);
    return glms_quat_normalize(glms_mat3_quat(turn));
}

static void store_normal_matrix(mt_joint_record *record, axes a) {
    for (int row = 0; row < 3; row++) {
        float *to = record->normal_matrix[row];
        to[0] = (float)mt_dvec3_axis(a.x, row);
        to[1] = (float)mt_dvec3_axis(a.y, row);
        to[2] = (float)mt_dvec3_axis(a.z, row);
    }
}

/* Makes the record of a joint that neither mirrors nor turns. Returns whether it stays in range. */
static bool store_matrix(mt_joint_record *record, const float *columns, float reach) {
    bool in_range = true;
    memset(record, 0, sizeof *record); /* a wide load reads the padding too */
    for (int row = 0; row < 3; row++) {
        const float *from = columns + row;
        const float values[4] = {from[0], from[4], from[8], from[12]};
        memcpy(record->matrix[row], values, sizeof values);
        memcpy(record->normal_matrix[row], values, sizeof values);
        const float growth = fabsf(values[0]) + fabsf(values[1]) + fabsf(values[2]);
        in_range &= growth * reach + fabsf(values[3]) <= LARGEST_COORDINATE;
    }
    record->normal_matrix[0][3] = 1;
    mt_quat_store(record->rotation, (versors){{0, 0, 0, 1}});
    return in_range;
}

/* Once one joint scales unevenly, all take inverse transposes. Otherwise, in a skeleton scaled by
 * 100, an even joint would outweigh an uneven one 10,000 times. Returns whether any differs from
 * what store_matrix left. */
static bool store_normal_matrices(const float *palette, size_t count, mt_joint_record *records) {
    bool uneven = false, mirrored = false;
    for (size_t joint = 0; joint < count; joint++) {
        const axes a = axes_of(palette + 16 * joint);
        uneven = uneven || !scales_evenly(a);
        if (mirrors(a)) {
            records[joint].normal_matrix[0][3] = -1;
            mirrored = true;
        }
    }
    for (size_t joint = 0; uneven && joint < count; joint++) {
        store_normal_matrix(&records[joint], inverse_transpose(axes_of(palette + 16 * joint)));
    }
    return uneven || mirrored;
}

static float morphed_reach(const mt_skinner *skinner, const float *weights) {
    float reach = skinner->reach;
    for (size_t morph = 0; weights && morph < skinner->morph_count; morph++) {
        if (weights[morph] != 0) {
            reach += fabsf(weights[morph]) * skinner->morph_reaches[morph];
        }
    }
    return reach;
}

bool mt_prepare_joints(const mt_skin_job *job, size_t pose, mt_joint_record *records,
                       int *features) {
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    const mt_skinner *skinner = job->skinner;
    const size_t count = skinner->joint_count;
    const float *palette = count > 0 ? job->palettes + pose * count * 16 : identity;
    const float reach = morphed_reach(skinner, mt_job_morph_weights(job, pose));

    bool in_range = store_matrix(&records[count], identity, reach);
    for (size_t joint = 0; joint < count; joint++) {
        in_range &= store_matrix(&records[joint], palette + 16 * joint, reach);
    }
    if (!in_range) {
        return false;
    }
    if (*features != 0 && store_normal_matrices(palette, count, records)) {
        *features |= MT_WITH_NORMAL_MATRICES;
    }
    for (size_t joint = 0; skinner->blends != MT_BIT(MT_BLEND_LINEAR) && joint < count; joint++) {
        mt_quat_store(records[joint].rotation, rotation_of(axes_of(palette + 16 * joint)));
    }
    return true;
}
