/* Telling which of a model's positions, or attribute values, are alike in all that they carry. */
#ifndef MT_MESH_EDIT_LIKENESS_H
#define MT_MESH_EDIT_LIKENESS_H

#include "mesh/model.h"

/* Sets the array `*classes` to a number for each position. Two have the same one only if they have
 * the same colours, weights, morph deltas and places in poses. */
mt_status mt_classify_positions(const mt_model *model, uint64_t **classes);

/* Sets the array `*firsts` to the first of the stream's values that equals each, in every pose. */
mt_status mt_find_equal_values(const mt_model *model, uint32_t row, uint32_t **firsts);

#endif
