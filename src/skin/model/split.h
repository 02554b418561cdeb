/* Splitting a stream's values, so that each follows just one position. */
#ifndef MT_SKIN_MODEL_SPLIT_H
#define MT_SKIN_MODEL_SPLIT_H

#include "mesh/model.h"

/* Zeroed is empty. A value that is shared by positions which move differently keeps its index for
 * the first of them, and its copies go at the end. */
typedef struct mt_split {
    uint32_t *indices; /* per corner: its new value, or MT_NONE */
    uint32_t *sources; /* per new value: the model's value that it copies */
    uint32_t *owners;  /* per new value: a position that it moves like, or MT_NONE if unused */
    mt_morph_target *morph_targets; /* the model's, by new value, with this attribute's deltas */
} mt_split;

/* Whether any morph target changes the attribute. */
bool mt_attribute_is_morphed(const mt_model *model, uint32_t row);

mt_status mt_split_attribute(const mt_model *model, uint32_t row, const mt_context *context,
                             mt_split *split);

/* Also after a failure. */
void mt_split_free(mt_split *split);

#endif
