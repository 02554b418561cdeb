/* What a placement does to coordinates. */
#ifndef MT_MESH_EDIT_PLACE_H
#define MT_MESH_EDIT_PLACE_H

#include "base/report.h"
#include "rig/axis_map.h"

#include <meshtool/edit.h>
#include <meshtool/mesh.h>

/* Refuses bad axes and numbers. It leaves centring to the caller. */
mt_status mt_map_of_placement(const mt_placement *placement, const mt_context *context,
                              mt_axis_map *map);

/* Changes the map's offsets, so that it takes the middle of the bounds to the origin. */
void mt_map_center(mt_axis_map *map, const mt_bounds *bounds);

#endif
