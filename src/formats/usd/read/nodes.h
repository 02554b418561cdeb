/* Walking the stage, and making a node of each prim that shows or moves something. */
#ifndef MT_FORMATS_USD_READ_NODES_H
#define MT_FORMATS_USD_READ_NODES_H

#include "formats/usd/read/reader.h"

mt_status mt_usd_read_nodes(usd_reader *reader);

#endif
