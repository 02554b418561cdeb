/* Small loose parts, such as eyes and buckles, which must not bend. */
#ifndef MT_AUTORIG_LOOSE_PARTS_H
#define MT_AUTORIG_LOOSE_PARTS_H

#include "autorig/bones.h"
#include "autorig/surface.h"

/* `rows` has one row for each node. A small part that holds no bone gets one row for all its nodes:
 * that of the larger part that it sits on, or else the mean of its own. */
mt_status mt_fasten_loose_parts(const mt_surface_graph *surface, const mt_bone *bones,
                                mt_pool *pool, mt_weight_table *rows);

#endif
