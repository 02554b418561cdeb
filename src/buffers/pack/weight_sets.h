/* Packing joints and weights where a vertex, or the layout, has more than four. */
#ifndef MT_BUFFERS_PACK_WEIGHT_SETS_H
#define MT_BUFFERS_PACK_WEIGHT_SETS_H

#include "buffers/pack/column.h"

/* How many weights a vertex of the layout holds. */
uint32_t mt_layout_weight_room(const mt_vertex_descriptor *layout);

/* Copies out the fifth to eighth joints of `count` vertices from `first`, with zeros for none. */
void mt_second_joints(const mt_indexed_mesh *mesh, size_t first, size_t count, uint16_t *joints);

/* Packs `weights` or `weights1` for the column's vertices, from `first`. The weights that the
 * layout holds sum to 1 across both sets, and exactly so if the sets have one norm format. */
bool mt_pack_weight_set(const mt_indexed_mesh *mesh, size_t first,
                        const mt_vertex_descriptor *layout, const mt_column *column, double *error,
                        mt_misfit *misfit);

#endif
