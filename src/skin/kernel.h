/* What the CPU kernels take: a block of vertices, their joints, and where the results go. */
#ifndef MT_SKIN_KERNEL_H
#define MT_SKIN_KERNEL_H

#include "base/cpu.h"
#include "mesh/model.h"
#include "skin/box.h"
#include "skin/records.h"

/* OpenCL's address space, which C does without. */
#define MT_GLOBAL

enum { MT_MAX_LANES = 8 };

/* The float32 values of one attribute: xyz, and for a tangent w. */
typedef struct mt_destination {
    uint8_t *first;
    size_t stride;
    size_t pose_stride;
} mt_destination;

/* A kernel writes each vertex's position, normal and tangent in that order. Except at the block's
 * last vertex, it may spoil the 4 bytes after an xyz, unless they belong to a later value. */
typedef struct mt_kernel_block {
    size_t count;
    const mt_binding *bindings;
    const mt_blending *blendings; /* read for SDEF vertices only */
    uint32_t blends;              /* MT_BIT() of each mt_blend that the block has */
    const float *positions, *normals, *tangents;
    int features;
    size_t pose_count;
    const void
        *joints; /* mt_joint_records; for several poses, with a float per lane for each float */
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

mt_skin_kernel mt_skin_kernel_scalar(void);
#ifdef MT_HAVE_AVX2
mt_skin_kernel mt_skin_kernel_avx2(void);
#endif
#ifdef MT_HAVE_NEON
mt_skin_kernel mt_skin_kernel_neon(void);
#endif

#endif
