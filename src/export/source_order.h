/* Making a model whose indexed mesh has one vertex for each position, in the same order. */
#ifndef MT_EXPORT_SOURCE_ORDER_H
#define MT_EXPORT_SOURCE_ORDER_H

#include <meshtool/model.h>

/* Every corner takes the attributes of its position's first corner, or loses all but the position
 * unless `keeps_attributes`. Positions that no face uses become points. */
mt_status mt_use_source_order(mt_model *model, bool keeps_attributes, bool needs_normals,
                              const mt_context *context);

#endif
