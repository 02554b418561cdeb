/* Reading a binary layer, a crate, which starts with "PXR-USDC". */
#ifndef MT_FORMATS_USD_LAYER_CRATE_H
#define MT_FORMATS_USD_LAYER_CRATE_H

#include "formats/usd/layer/layer.h"

mt_status mt_usd_read_crate(usd_store *store, usd_bytes file, usd_layer *layer);

#endif
