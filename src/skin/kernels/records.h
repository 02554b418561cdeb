/* The records that kernels read. This file is both C and OpenCL C. */
#ifndef MT_SKIN_KERNELS_RECORDS_H
#define MT_SKIN_KERNELS_RECORDS_H

/* One joint in one pose. Matrices are by rows, and aligned for the widest SIMD load. */
typedef struct __attribute__((aligned(32))) mt_joint_record {
    float matrix[3][4];
    float rotation[4];         /* a unit quaternion, if any vertex needs one */
    float normal_matrix[3][4]; /* [0][3] is the handedness: -1 under a mirror, else 1 */
} mt_joint_record;

enum { MT_RECORD_FLOATS = 28 }; /* without the padding */

/* The work that a kernel has beyond positions. */
enum {
    MT_WITH_NORMALS = 1,
    MT_WITH_TANGENTS = 2,
    MT_WITH_NORMAL_MATRICES = 4 /* some joint mirrors, or scales unevenly */
};

/* How one vertex follows its joints. An unweighted vertex follows the identity joint, which comes
 * after the rig's own. So do the slots past `count`, with weight -0: each product is then -0, the
 * one number whose addition never changes a bit, and a kernel may add them or skip them. */
typedef struct __attribute__((aligned(16))) mt_binding {
    float weights[4];
    unsigned short joints[4];
    int count;
    int blend; /* an mt_blend */
} mt_binding;

#endif
