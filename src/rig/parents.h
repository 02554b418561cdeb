/* Ordering the members of a tree, such as joints or nodes, so that parents come first. */
#ifndef MT_RIG_PARENTS_H
#define MT_RIG_PARENTS_H

#include "base/array.h"

#include <meshtool/mesh.h>

/* Each member's parent is in range or MT_NONE, and is `stride` bytes after the one before. Resizes
 * and fills `*order`, unless it sets `*cyclic` to a member that is its own ancestor. */
mt_status mt_order_parents_first(const uint32_t *parents, size_t stride, size_t count,
                                 uint32_t **order, uint32_t *cyclic);

#endif
