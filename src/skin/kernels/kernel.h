/* What the CPU kernels take: a block of vertices, their joints, and where the results go. */
#ifndef MT_SKIN_KERNELS_KERNEL_H
#define MT_SKIN_KERNELS_KERNEL_H

#include "base/cpu.h"
#include "mesh/model.h"
#include "skin/kernels/box.h"
#include "skin/kernels/records.h"

/* OpenCL's address space, which C does without. */
#define MT_GLOBAL

enum { MT_MAX_GROUP_POSES = 8, MT_CACHE_LINE = 64, MT_MAX_IN_PLACE_STRIDE = 64 };

/* The float32 values of one attribute: xyz, and for a tangent w. */
typedef struct mt_destination {
    uint8_t *first;
    size_t stride;
    size_t pose_stride;
    size_t offset; /* of `first` within its vertex */
    size_t buffer; /* 0, 1 or 2 if that vertex starts with its position, normal or tangent */
} mt_destination;

/* The joints that a block's vertices follow, the identity first. */
typedef struct mt_joint_table {
    uint16_t joints[MT_TABLE_JOINTS];
    uint32_t count; /* 0 for no table: the joints are too many, or the block is not full */
} mt_joint_table;

/* Destinations that share a vertex lie in the order below, from its start and without gaps. A
 * kernel may overwrite whatever follows them in the vertex. */
typedef struct mt_kernel_block {
    size_t count;
    const mt_bindings *bindings;
    /* Vertex i also has the extras from extra_starts[i] up to extra_starts[i + 1]. */
    const uint32_t *extra_starts; /* NULL if no vertex of the block has any */
    const mt_extra_weight *extras;
    const mt_joint_table *table;
    const mt_blending *blendings; /* read for SDEF vertices only */
    uint32_t blends;              /* MT_BIT() of each mt_blend that the block has */
    const float *positions, *normals, *tangents;
    int features;
    size_t pose_count;
    size_t record_count; /* of a pose */
    /* mt_joint_records, pose after pose. For pose_per_lane, each float is a float per lane. */
    const void *joints;
    mt_destination position, normal, tangent;
    bool keep_positions; /* if not, a kernel need not write them */
    bool past_cache;     /* a kernel may write past the cache, and the floats are aligned */
    mt_box *boxes;       /* one per pose, to grow; or NULL */
} mt_kernel_block;

typedef void mt_block_function(const mt_kernel_block *block);

typedef struct mt_skin_kernel {
    size_t lanes;
    mt_block_function *one_pose;
    /* Takes up to `lanes` poses; spare lanes of `joints` repeat the last. NULL with one lane. */
    mt_block_function *pose_per_lane;
    /* Takes up to `lanes` poses of a block that has a joint table. May be NULL. */
    mt_block_function *from_table;
    /* Lets other threads see what this one wrote past the cache. May be NULL. */
    void (*flush)(void);
} mt_skin_kernel;

/* The scalar kernel from vertex `first` on, without the bounds. */
void mt_skin_vertices(const mt_kernel_block *block, size_t first);

mt_skin_kernel mt_skin_kernel_scalar(void);
#ifdef MT_HAVE_AVX2
mt_skin_kernel mt_skin_kernel_avx2(void);
mt_skin_kernel mt_skin_kernel_avx512(void);
#endif
#ifdef MT_HAVE_NEON
mt_skin_kernel mt_skin_kernel_neon(void);
#endif

#endif
