/* Making the rows of a weight table in parallel. */
#ifndef MT_AUTORIG_ROWS_H
#define MT_AUTORIG_ROWS_H

#include "mesh/nearest.h"
#include "mesh/weights.h"

enum { MT_MIX_JOINTS = 32 };

/* A row in the making. When it is full, its lightest joint makes way for a heavier one. */
typedef struct mt_mix {
    mt_joint_weight pairs[MT_MIX_JOINTS];
    uint32_t count;
} mt_mix;

void mt_mix_add(mt_mix *mix, uint32_t joint, double weight);
void mt_mix_add_row(mt_mix *mix, mt_influences row, double share);

/* Adds the weights at a place on a triangle, given a row for each point. */
void mt_mix_add_nearest(mt_mix *mix, const mt_weight_table *rows, const mt_nearest *nearest);

/* Makes the joint's weight at least this. */
void mt_mix_raise(mt_mix *mix, uint32_t joint, double weight);

/* Keeps the `most` heaviest joints. Each loses as much as the heaviest that is dropped, or `floor`
 * of the total if that is more, so that a joint fades out across the surface and leaves no step. */
void mt_mix_trim(mt_mix *mix, uint32_t most, double floor);

/* Fills an empty mix. It runs on any thread. */
typedef void mt_row_maker(const void *user, size_t row, mt_mix *mix);

/* Appends `count` rows to the table. */
mt_status mt_make_rows(size_t count, mt_row_maker *make, const void *user, mt_pool *pool,
                       mt_weight_table *table);

#endif
