/* Flat, anti-aliased lines, for what is drawn behind a model or over it. */
#ifndef MT_RENDER_STROKE_H
#define MT_RENDER_STROKE_H

#include "render/color.h"

#include <stddef.h>

/* A square of rgba pixels, whose rows are `stride` bytes apart. */
typedef struct mt_canvas {
    uint8_t *pixels;
    size_t stride;
    uint32_t size;
} mt_canvas;

typedef struct mt_pen {
    vec3s color; /* linear */
    float radius;
    const mt_srgb *srgb;
} mt_pen;

/* Draws a line with round ends, or a dot. Lengths are in pixels, and z is ignored. An end that is
 * not finite draws nothing. */
void mt_stroke(const mt_canvas *canvas, const mt_pen *pen, vec3s from, vec3s to);

#endif
