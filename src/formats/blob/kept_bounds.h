/* Bounds that follow a .meshbin's nodes, morphs and clips. */
#ifndef MT_FORMATS_BLOB_KEPT_BOUNDS_H
#define MT_FORMATS_BLOB_KEPT_BOUNDS_H

#include "formats/blob/blob.h"

/* Plays the blob's finished tables, and fills in its own bounds and those of its submeshes and
 * joints. */
mt_status mt_blob_find_kept_bounds(mt_blob *blob, const mt_context *context);

#endif
