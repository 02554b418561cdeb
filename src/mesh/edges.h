/* The distinct edges of a model's polygons. */
#ifndef MT_MESH_EDGES_H
#define MT_MESH_EDGES_H

#include "mesh/model.h"

typedef struct mt_position_pair {
    uint32_t ends[2]; /* the lower first */
} mt_position_pair;

/* Fills an empty array, in order of the lower end. Release it even if this fails. */
mt_status mt_list_edges(const mt_model *model, mt_position_pair **edges);

#endif
