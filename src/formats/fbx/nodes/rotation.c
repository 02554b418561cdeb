/* Converting and blending rotations. */
#include "formats/fbx/nodes/rotation.h"

#include "base/math/trig.h"

#include <stdint.h>

/* `parity` is 1 if the axes follow each other as X, Y and Z do, and else -1. */
static const struct order {
    int first, second, third;
    double parity;
} orders[] = {[FBX_XYZ] = {0, 1, 2, 1},  [FBX_XZY] = {0, 2, 1, -1}, [FBX_YZX] = {1, 2, 0, 1},
              [FBX_YXZ] = {1, 0, 2, -1}, [FBX_ZXY] = {2, 0, 1, 1},  [FBX_ZYX] = {2, 1, 0, -1}};

/* What mt_sin_cos_degrees gives for each half angle, to within 1e-15. Baking spends more time here
 * than anywhere else, so the three series run side by side, and there is no call to libm. */
static void half_angles(const double degrees[3], mt_sin_cos halves[3]) {
    static const double sine_terms[] = {
        1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1};
    static const double cosine_terms[] = {-1.0 / 87178291200,
                                          1.0 / 479001600,
                                          -1.0 / 3628800,
                                          1.0 / 40320,
                                          -1.0 / 720,
                                          1.0 / 24,
                                          -0.5};
    /* Adding this and taking it away rounds to a whole number. */
    const double rounder = 0x1.8p52;
    double quarters[3], x[3], sine[3], cosine[3];
    for (int i = 0; i < 3; i++) {
        const double half = fabs(degrees[i]) < 1e9 ? degrees[i] / 2 : fmod(degrees[i], 720) / 2;
        quarters[i] = isnan(half) ? 0 : (half * (1.0 / 90) + rounder) - rounder;
        x[i] = (half - quarters[i] * 90) * (MT_PI / 180);
        sine[i] = -1.0 / 1307674368000;
        cosine[i] = 1.0 / 20922789888000;
    }
#pragma GCC unroll 7
    for (int term = 0; term < 7; term++) {
        for (int i = 0; i < 3; i++) {
            sine[i] = sine[i] * (x[i] * x[i]) + sine_terms[term];
            cosine[i] = cosine[i] * (x[i] * x[i]) + cosine_terms[term];
        }
    }
    for (int i = 0; i < 3; i++) {
        const double s = sine[i] * x[i], c = cosine[i] * (x[i] * x[i]) + 1;
        const double sines[] = {s, c, 0 - s, -c};
        const int64_t quarter = (int64_t)quarters[i];
        halves[i] = (mt_sin_cos){sines[quarter & 3], sines[(quarter + 1) & 3]};
    }
}

fbx_quat mt_fbx_quat_of_euler(const double degrees[3], fbx_order order) {
    const struct order *axes = &orders[order];
    mt_sin_cos halves[3];
    half_angles(degrees, halves);
    const mt_sin_cos a = halves[axes->first], b = halves[axes->second], c = halves[axes->third];
    fbx_quat q;
    q.xyzw[axes->first] = a.sin * b.cos * c.cos - axes->parity * a.cos * b.sin * c.sin;
    q.xyzw[axes->second] = a.cos * b.sin * c.cos + axes->parity * a.sin * b.cos * c.sin;
    q.xyzw[axes->third] = a.cos * b.cos * c.sin - axes->parity * a.sin * b.sin * c.cos;
    q.xyzw[3] = a.cos * b.cos * c.cos + axes->parity * a.sin * b.sin * c.sin;
    return q;
}

/* The second angle is within 90 degrees. At 90, where the other two do the same, the third is 0. */
void mt_fbx_euler_of_quat(fbx_quat rotation, fbx_order order, double degrees[3]) {
    const struct order *axes = &orders[order];
    const double x = rotation.xyzw[axes->first], z = rotation.xyzw[axes->third];
    const double y = rotation.xyzw[axes->second] * axes->parity, w = rotation.xyzw[3];
    const double sine = 2 * (w * y - x * z);
    const double along = 1 - 2 * (y * y + z * z), across = 2 * (x * y + w * z);
    const double cosine = sqrt(along * along + across * across);
    const bool locked = cosine < 1e-7;
    const double first =
        locked ? 2 * mt_atan2(x, w) : mt_atan2(2 * (y * z + w * x), 1 - 2 * (x * x + y * y));
    degrees[axes->first] = first * (180 / MT_PI);
    degrees[axes->second] = mt_atan2(sine, cosine) * axes->parity * (180 / MT_PI);
    degrees[axes->third] = locked ? 0 : mt_atan2(across, along) * (180 / MT_PI);
}

fbx_quat mt_fbx_slerp(fbx_quat from, fbx_quat to, double t) {
    const fbx_quat turn = mt_fbx_quat_product(mt_fbx_quat_inverse(from), to);
    const mt_dvec3 axis = {turn.xyzw[0], turn.xyzw[1], turn.xyzw[2]};
    const double angle = mt_atan2(mt_dvec3_length(axis), fabs(turn.xyzw[3]));
    const mt_sin_cos part = mt_sin_cos_radians(copysign(angle, turn.xyzw[3]) * t);
    const mt_dvec3 v = mt_dvec3_scale(mt_dvec3_unit(axis), part.sin);
    return mt_fbx_quat_product(from, (fbx_quat){{v.x, v.y, v.z, part.cos}});
}
