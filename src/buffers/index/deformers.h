/* What an indexed mesh carries for skinning beyond its four weights. */
#ifndef MT_BUFFERS_INDEX_DEFORMERS_H
#define MT_BUFFERS_INDEX_DEFORMERS_H

#include "mesh/model.h"

/* Built whenever the model has morph targets or blendings. Texcoord deltas follow the UV origin. */
struct mt_deformers {
    mt_morph_target *morph_targets; /* by vertex; one per morph of the rig, or NULL */
    mt_blending *blendings;         /* per vertex, or NULL */
};

#endif
