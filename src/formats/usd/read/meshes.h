/* Mesh prims, with their subsets and blend shapes. */
#ifndef MT_FORMATS_USD_READ_MESHES_H
#define MT_FORMATS_USD_READ_MESHES_H

#include "formats/usd/read/reader.h"

/* Has the node show the prim's mesh, unless that is empty. Prims that are alike share one. */
mt_status mt_usd_read_mesh(usd_reader *reader, usd_prim *prim, uint32_t node);

#endif
