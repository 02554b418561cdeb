/* Telling which positions are at the same point, as on either side of a seam. */
#ifndef MT_MESH_COINCIDENT_H
#define MT_MESH_COINCIDENT_H

#include "mesh/model.h"

/* Sets the array `*firsts` to the lowest index with exactly each position's coordinates. */
mt_status mt_find_coincident(const mt_model *model, uint32_t **firsts);

#endif
