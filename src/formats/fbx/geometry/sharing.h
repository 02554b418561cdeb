/* Files mostly store a value for each corner, even where corners agree, but vertices are told apart
 * by their indices. */
#ifndef MT_FORMATS_FBX_GEOMETRY_SHARING_H
#define MT_FORMATS_FBX_GEOMETRY_SHARING_H

#include "mesh/model.h"

/* Gives one index to the corners of a position that have equal values, and drops unused values. */
mt_status mt_fbx_share_values(const mt_model *geometry, mt_vertex_stream *stream);

#endif
