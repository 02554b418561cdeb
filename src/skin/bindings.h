/* Checking a mesh's weights, and laying them out for the kernels. */
#ifndef MT_SKIN_BINDINGS_H
#define MT_SKIN_BINDINGS_H

#include "skin/skinner.h"

/* Fills the skinner's bindings and extra weights, and each block's blends and joint table. */
mt_status mt_bind_vertices(mt_skinner *skinner, mt_skin_method method, const mt_context *context);

#endif
