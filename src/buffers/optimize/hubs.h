/* A hub is a vertex of very many triangles, such as the middle of a fan. meshoptimizer's time grows
 * with the square of that number. */
#ifndef MT_BUFFERS_OPTIMIZE_HUBS_H
#define MT_BUFFERS_OPTIMIZE_HUBS_H

#include "buffers/optimize/patches.h"

enum { MT_HUB_TRIANGLES = 1024 };

/* Shares each hub's triangles out among copies of it, a sector for each. The copies come after the
 * patch's vertices, and have the hub's corner and position. */
mt_status mt_split_hubs(mt_patch *patch);

#endif
