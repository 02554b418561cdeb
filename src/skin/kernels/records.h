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

enum {
    MT_BLOCK_SIZE = 256,  /* vertices, few enough to stay in a core's cache */
    MT_SLOTS = 4,         /* for the heaviest weights of a vertex */
    MT_GROUP_SIZE = 16,   /* vertices that the table kernel takes at once */
    MT_TABLE_JOINTS = 32, /* the most that a block's joint table holds */
    MT_MIXED_JOINTS = 255
};

/* What the vertices of a group have in common. */
typedef struct mt_group_summary {
    unsigned char slot_count;       /* the most that any of them uses */
    unsigned char shared[MT_SLOTS]; /* the table index that all have, or MT_MIXED_JOINTS */
    unsigned char all_shared;       /* whether no slot is mixed */
} mt_group_summary;

/* How a block's vertices follow their joints, in arrays of which a kernel reads only some.
 *
 * The identity joint comes after the rig's own. An unweighted vertex follows it, and so do the
 * slots past a vertex's count, with weight -0. Each product is then -0, the one number whose
 * addition never changes a bit, so a kernel may add those slots or skip them. */
typedef struct mt_bindings {
    float weights[MT_SLOTS][MT_BLOCK_SIZE];
    unsigned short joints[MT_BLOCK_SIZE][MT_SLOTS];
    unsigned char counts[MT_BLOCK_SIZE]; /* of the slots in use */
    unsigned char blends[MT_BLOCK_SIZE]; /* each an mt_blend */

    /* These mean something only in a block that has a joint table. */
    unsigned char table_indices[MT_BLOCK_SIZE][MT_SLOTS];
    mt_group_summary groups[MT_BLOCK_SIZE / MT_GROUP_SIZE];
} mt_bindings;

/* A weight for which its vertex has no slot left. */
typedef struct mt_extra_weight {
    float weight;
    unsigned short joint, table_index;
} mt_extra_weight;

#endif
