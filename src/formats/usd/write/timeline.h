/* Laying the clips end to end, and writing their tracks as time samples. */
#ifndef MT_FORMATS_USD_WRITE_TIMELINE_H
#define MT_FORMATS_USD_WRITE_TIMELINE_H

#include "formats/usd/write/writer.h"

mt_status mt_usd_plan_timeline(usd_writer *writer);
void mt_usd_timeline_free(usd_writer *writer);

/* A time code. */
double mt_usd_clip_end(const usd_writer *writer, size_t clip);

/* Whether any clip has a track for this part of a node, or for this morph weight. */
bool mt_usd_is_animated(const usd_writer *writer, mt_channel channel, uint32_t target);
bool mt_usd_node_moves(const usd_writer *writer, uint32_t node);

/* Writes an attribute's value at rest, and its samples if it has any. A declaration with brackets
 * is of an array, with an item for each target. */
mt_status mt_usd_write_channel(usd_writer *writer, const char *declaration, mt_channel channel,
                               const uint32_t *targets, size_t count);

#endif
