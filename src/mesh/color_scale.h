/* Telling colours that run to 255 from those that run to 1, in files that do not say which. */
#ifndef MT_MESH_COLOR_SCALE_H
#define MT_MESH_COLOR_SCALE_H

#include "base/array.h"

#include <math.h>

/* 255 if channels [first, end) of an rgba array are all whole and some exceed 1, else 1. Readers
 * divide by it, so writers must multiply by it. NaN has no say. */
static inline float mt_color_scale(const float *colors, size_t first, size_t end) {
    bool above_one = false;
    for (size_t color = 0; color < mt_count(colors); color += 4) {
        for (size_t i = color + first; i < color + end; i++) {
            if (colors[i] > floorf(colors[i])) {
                return 1;
            }
            above_one |= colors[i] > 1;
        }
    }
    return above_one ? UINT8_MAX : 1;
}

#endif
