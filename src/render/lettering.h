/* Capitals and digits of a few strokes each, for legends. */
#ifndef MT_RENDER_LETTERING_H
#define MT_RENDER_LETTERING_H

#include "render/stroke.h"

/* `start` is the left end of the baseline, in pixels. Returns where the next character would go.
 * A character that has no glyph is a space. */
float mt_letter(const mt_canvas *canvas, const mt_pen *pen, vec2s start, float height,
                const char *text);

#endif
