/* Adding morph targets to one block of vertices. */
#ifndef MT_SKIN_MORPH_H
#define MT_SKIN_MORPH_H

#include "skin/skinner.h"

typedef struct mt_morph_scratch {
    float positions[3 * MT_BLOCK_SIZE], normals[3 * MT_BLOCK_SIZE];
    float tangents[4 * MT_BLOCK_SIZE], texcoords[2 * MT_BLOCK_SIZE];
} mt_morph_scratch;

/* The arrays of one block that morphs can change, each NULL if it is absent. */
typedef struct mt_block_vertices {
    size_t count;
    const float *positions, *normals, *tangents, *texcoords;
} mt_block_vertices;

/* Whether a morph with any weight reaches the block. `weights` may be NULL. */
bool mt_block_is_morphed(const mt_skinner *skinner, size_t block, const float *weights);

/* Each of the slice's `attributes` that a morph changes is pointed at a morphed copy in `scratch`.
 * Morphs are added in order, and those of weight 0 are skipped. */
void mt_morph_block(const mt_skinner *skinner, size_t block, const float *weights,
                    uint32_t attributes, mt_morph_scratch *scratch, mt_block_vertices *slice);

#endif
