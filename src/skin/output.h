/* Getting skinned values into a job's buffers. Where a vertex begins with a float32 position,
 * normal or tangent, a kernel writes them in place. Other buffers are packed from copies. */
#ifndef MT_SKIN_OUTPUT_H
#define MT_SKIN_OUTPUT_H

#include "buffers/pack/pack.h"
#include "skin/kernels/kernel.h"
#include "skin/morph.h"

typedef struct mt_skin_output {
    const mt_skin_job *job;
    mt_kernel kernel;
    uint32_t attributes; /* the mesh's arrays that the buffers read */
    int features;
    size_t buffer_count;
    uint32_t in_place_bytes[MT_MAX_BUFFERS];  /* that kernels write at the start of each vertex */
    mt_destination position, normal, tangent; /* `first` is NULL unless it is written in place */
    bool incomplete;                          /* whether kernels leave any byte unwritten */
} mt_skin_output;

/* What a job found, on either kind of device. */
typedef struct mt_skin_findings {
    mt_pack_report report;
    mt_box *boxes;       /* one per pose, to grow; or NULL */
    size_t invalid_pose; /* the first that mt_prepare_joints refused, or SIZE_MAX */
} mt_skin_findings;

/* One thread's. The report must start zeroed. */
typedef struct mt_output_scratch {
    mt_pack_report report;
    mt_morph_scratch morphed;
    uint8_t unposed[MT_BLOCK_SIZE * MT_MAX_IN_PLACE_STRIDE];
} mt_output_scratch;

/* The skinned values of a block. Each pose starts `vertex_stride` vertices after the last. */
typedef struct mt_skinned_block {
    size_t block;
    size_t first_pose, pose_count;
    const float *positions, *normals, *tangents;
    size_t vertex_stride;
} mt_skinned_block;

mt_skin_output mt_skin_output_plan(const mt_skin_job *job, bool in_place,
                                   const mt_context *context);

/* Writes every byte of the block's vertices that a kernel did not. */
void mt_skin_output_complete(const mt_skin_output *output, const mt_skinned_block *skinned,
                             mt_output_scratch *scratch);

#endif
