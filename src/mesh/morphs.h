/* Working with morph targets. */
#ifndef MT_MESH_MORPHS_H
#define MT_MESH_MORPHS_H

#include "mesh/buckets.h"
#include "mesh/model.h"

/* Fills an empty array with whether some morph moves each position. */
mt_status mt_mark_moved_positions(const mt_model *model, bool **moved);

/* Carries a target over to copies of its elements, which `copies` has by original. `to` is zeroed,
 * and stays so if no element has a copy. */
mt_status mt_morph_target_spread(const mt_morph_target *from, const mt_buckets *copies,
                                 mt_morph_target *to);

#endif
