/* A layer with all of its sublayers, strongest first. */
#ifndef MT_FORMATS_USD_STAGE_LAYER_STACK_H
#define MT_FORMATS_USD_STAGE_LAYER_STACK_H

#include "formats/usd/stage/files.h"

typedef struct usd_stacked_layer {
    usd_file *file;
    usd_time_map time; /* to the first layer's time codes */
} usd_stacked_layer;

typedef struct usd_layer_stack {
    const usd_stacked_layer *layers;
    size_t count;
} usd_layer_stack;

mt_status mt_usd_layer_stack(usd_files *files, usd_file *root, const usd_layer_stack **stack);

static inline const usd_value *mt_usd_layer_field(const usd_file *file, usd_key key) {
    return mt_usd_field(mt_usd_find_spec(&file->layer, USD_ROOT_PATH), key);
}

/* Time codes in a second. */
double mt_usd_time_rate(const usd_file *file);

/* Applies `inner`, then `outer`. */
static inline usd_time_map mt_usd_chain_times(usd_time_map outer, usd_time_map inner) {
    return (usd_time_map){outer.offset + outer.scale * inner.offset, outer.scale * inner.scale};
}

/* From the time codes of `used` to those of `user`, which gave it this layer offset. */
usd_time_map mt_usd_time_between(const usd_file *used, const usd_file *user, usd_time_map offset);

#endif
