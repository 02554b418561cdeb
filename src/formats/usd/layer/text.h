/* Reading a text layer, which starts with "#usda". */
#ifndef MT_FORMATS_USD_LAYER_TEXT_H
#define MT_FORMATS_USD_LAYER_TEXT_H

#include "formats/usd/layer/layer.h"

mt_status mt_usd_read_text(usd_store *store, usd_bytes file, usd_layer *layer);

#endif
