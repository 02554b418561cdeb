/* Quaternions in doubles, and Euler angles in any order. */
#ifndef MT_FORMATS_FBX_NODES_ROTATION_H
#define MT_FORMATS_FBX_NODES_ROTATION_H

#include "base/math/dvec3.h"

typedef struct fbx_quat {
    double xyzw[4];
} fbx_quat;

#define FBX_NO_ROTATION ((fbx_quat){{0, 0, 0, 1}})

/* The format's own numbers. The first axis of a name turns first. */
typedef enum fbx_order { FBX_XYZ, FBX_XZY, FBX_YZX, FBX_YXZ, FBX_ZXY, FBX_ZYX } fbx_order;

fbx_quat mt_fbx_quat_of_euler(const double degrees[3], fbx_order order);
void mt_fbx_euler_of_quat(fbx_quat rotation, fbx_order order, double degrees[3]);

/* Along the shorter arc. */
fbx_quat mt_fbx_slerp(fbx_quat from, fbx_quat to, double t);

/* Applies `inner`, then `outer`. */
static inline fbx_quat mt_fbx_quat_product(fbx_quat outer, fbx_quat inner) {
    const double *a = outer.xyzw, *b = inner.xyzw;
    return (fbx_quat){{a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
                       a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
                       a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
                       a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]}};
}

static inline fbx_quat mt_fbx_quat_inverse(fbx_quat q) {
    return (fbx_quat){{0 - q.xyzw[0], 0 - q.xyzw[1], 0 - q.xyzw[2], q.xyzw[3]}};
}

static inline mt_dvec3 mt_fbx_rotate(fbx_quat q, mt_dvec3 v) {
    const mt_dvec3 axis = {q.xyzw[0], q.xyzw[1], q.xyzw[2]};
    const mt_dvec3 twice = mt_dvec3_scale(mt_dvec3_cross(axis, v), 2);
    return mt_dvec3_add(mt_dvec3_add(v, mt_dvec3_scale(twice, q.xyzw[3])),
                        mt_dvec3_cross(axis, twice));
}

#endif
