/* What the CPU kernels take: a block of vertices, their joints, and where the results go. */
#ifndef MT_SKIN_KERNELS_KERNEL_H
#define MT_SKIN_KERNELS_KERNEL_H

#include "base/cpu.h"
#include "mesh/model.h"
#include "skin/kernels/box.h"
#include "skin/kernels/records.h"

/* OpenCL's address space, which C does without. */
#define MT_GLOBAL

enum { MT_MAX_LANES = 8, MT_CACHE_LINE = 64, MT_MAX_IN_PLACE_STRIDE = 64 };

/* The float32 values of one attribute: xyz, and for a tangent w. */
typedef struct mt_destination {
    uint8_t *first;
    size_t stride;
    size_t pose_stride;
    size_t offset; /* of `first` within its vertex */
    size_t buffer; /* 0, 1 or 2 if that vertex starts with its position, normal or tangent */
} mt_destination;

/* Destinations that share a vertex lie in the order below, from its start and without gaps. A
 * kernel may spoil whatever follows them in the vertex. */
typedef struct mt_kernel_block {
    size_t count;
    const mt_binding *bindings;
    const mt_blending *blendings; /* read for SDEF vertices only */
    uint32_t blends;              /* MT_BIT() of each mt_blend that the block has */
    const float *positions, *normals, *tangents;
    int features;
    size_t pose_count;
    /* mt_joint_records. For several poses, each float of one is a float per lane. */
    const void *joints;
    mt_destination position, normal, tangent;
    bool keep_positions; /* if not, a kernel need not write them */
    mt_box *boxes;       /* one per pose, to grow; or NULL */
} mt_kernel_block;

typedef struct mt_skin_kernel {
    size_t lanes;
    void (*one_pose)(const mt_kernel_block *block);
    /* Takes up to `lanes` poses; spare lanes of `joints` repeat the last. NULL with one lane. */
    void (*pose_per_lane)(const mt_kernel_block *block);
} mt_skin_kernel;

/* The scalar kernel from vertex `first` on, without the bounds. */
void mt_skin_vertices(const mt_kernel_block *block, size_t first);

mt_skin_kernel mt_skin_kernel_scalar(void);
#ifdef MT_HAVE_AVX2
mt_skin_kernel mt_skin_kernel_avx2(void);
#endif
#ifdef MT_HAVE_NEON
mt_skin_kernel mt_skin_kernel_neon(void);
#endif

#endif
