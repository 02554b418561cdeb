/* Laying one layer's value of a property over those below it. */
#ifndef MT_FORMATS_FBX_ANIMATION_LAYER_H
#define MT_FORMATS_FBX_ANIMATION_LAYER_H

#include "formats/fbx/nodes/transform.h"

typedef struct fbx_blending {
    enum { FBX_LAYER_REPLACES, FBX_LAYER_MIXES, FBX_LAYER_ADDS } mode;
    /* Otherwise, rotations and scales are blended number by number, as all else is. */
    bool composes_rotation, multiplies_scale;
} fbx_blending;

/* `result` holds what the lower layers gave. */
void mt_fbx_blend_layer(const fbx_blending *blending, double percent, fbx_part part,
                        fbx_order order, const double value[3], double result[3]);

#endif
