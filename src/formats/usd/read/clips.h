/* Turning time samples into clips. */
#ifndef MT_FORMATS_USD_READ_CLIPS_H
#define MT_FORMATS_USD_READ_CLIPS_H

#include "formats/usd/read/reader.h"

typedef struct usd_moving_weight {
    usd_attribute weights;
    size_t item;
    uint32_t morph; /* among the scene's morph weights */
} usd_moving_weight;

/* All that moves is one clip, unless the root layer divides its time as custom_data.h says. */
mt_status mt_usd_read_clips(usd_reader *reader);

#endif
