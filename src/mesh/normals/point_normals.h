/* Normals for a model that is smooth throughout, as scans are. Each point then has one fan, so
 * nothing need be sorted. The values are exactly those that averaging fans gives. */
#ifndef MT_MESH_NORMALS_POINT_NORMALS_H
#define MT_MESH_NORMALS_POINT_NORMALS_H

#include "mesh/model.h"

/* Whether all polygons are in one smoothing group. */
bool mt_is_one_smoothing_group(const mt_model *model);

/* `firsts` is mt_find_coincident's. A value is zero where faces cancel out or have no area. Fills
 * an empty attribute, which is to be freed even if this fails. */
mt_status mt_point_normals(const mt_model *model, const uint32_t *firsts, mt_pool *pool,
                           mt_vertex_stream *normals);

#endif
