/* Vertex colours, whose scale only the whole file shows. */
#ifndef MT_FORMATS_OBJ_READ_COLORS_H
#define MT_FORMATS_OBJ_READ_COLORS_H

#include "mesh/model.h"

/* Brings the colours, which are as written and NaN where missing, to the range 0 to 1. The array
 * `paint` of #MRGB words, in position order, fills the gaps, and white what is left. */
mt_status mt_obj_settle_colors(mt_model *model, const uint32_t *paint, const mt_context *context);

#endif
