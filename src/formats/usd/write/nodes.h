/* The node tree, with its meshes, cameras and lights. */
#ifndef MT_FORMATS_USD_WRITE_NODES_H
#define MT_FORMATS_USD_WRITE_NODES_H

#include "formats/usd/write/writer.h"

/* Names the nodes, and links each to its children. */
mt_status mt_usd_plan_nodes(usd_writer *writer);

/* The skeleton must have been planned. */
mt_status mt_usd_write_nodes(usd_writer *writer);

#endif
