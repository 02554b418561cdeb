/* A mesh as the kernels want it, cut into blocks that stay in a core's cache. */
#ifndef MT_SKIN_SKINNER_H
#define MT_SKIN_SKINNER_H

#include "buffers/index/deformers.h"
#include "skin/kernels/kernel.h"

#include <meshtool/skin.h>

/* The elements [begin, end) of a morph target, which are those in one block. */
typedef struct mt_morph_span {
    uint32_t morph, begin, end;
} mt_morph_span;

typedef struct mt_skin_block {
    uint32_t blends;      /* MT_BIT() of each mt_blend that it has */
    mt_morph_span *spans; /* by ascending morph */
    mt_joint_table table;
} mt_skin_block;

struct mt_skinner {
    const mt_indexed_mesh *mesh;
    size_t joint_count; /* of a palette */
    size_t morph_count;
    mt_bindings *bindings; /* per block */
    /* Vertex v has the extras from extra_starts[v] up to extra_starts[v + 1]. NULL if none has. */
    uint32_t *extra_starts;
    mt_extra_weight *extras;
    mt_skin_block *blocks;
    size_t block_count;
    uint32_t blends;                /* of all blocks */
    const mt_blending *blendings;   /* the mesh's, or NULL */
    const mt_morph_target *targets; /* the mesh's, or NULL */
    bool morphs_texcoords;
    float reach;                /* the largest coordinate that a joint is applied to */
    float *morph_reaches;       /* the most that each target adds to one */
    struct mt_gpu_skinner *gpu; /* NULL on the CPU */
};

/* The MT_BIT() of each attribute that a pose can change. */
uint32_t mt_skinner_posed_attributes(const mt_skinner *skinner);

/* Fails unless evaluating the list fills this many matrices and morph weights. */
mt_status mt_check_poses(const mt_poses *poses, size_t joint_count, size_t morph_count,
                         const mt_context *context);

static inline size_t mt_block_vertex_count(const mt_skinner *skinner, size_t block) {
    return MT_MIN(skinner->mesh->vertex_count - block * MT_BLOCK_SIZE, (size_t)MT_BLOCK_SIZE);
}

/* A pose has a record for each joint of its palette, and then the identity. */
static inline size_t mt_record_count(const mt_skinner *skinner) {
    return skinner->joint_count + 1;
}

/* NULL for zeros. */
static inline const float *mt_job_morph_weights(const mt_skin_job *job, size_t pose) {
    return job->morph_weights && job->skinner->targets
               ? job->morph_weights + pose * job->skinner->morph_count
               : NULL;
}

#endif
