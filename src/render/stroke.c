/* A pixel is covered as far as its centre is within the pen's radius of the line. */
#include "render/stroke.h"

static uint32_t pixel_at(const mt_canvas *canvas, float place) {
    return (uint32_t)fminf(fmaxf(place, 0), (float)canvas->size);
}

static float distance_to(vec3s from, vec3s along, float x, float y) {
    const float dx = x - from.x, dy = y - from.y;
    const float share =
        mt_saturate((dx * along.x + dy * along.y) / (along.x * along.x + along.y * along.y));
    const float aside_x = dx - share * along.x, aside_y = dy - share * along.y;
    return sqrtf(aside_x * aside_x + aside_y * aside_y);
}

static void blend(const mt_pen *pen, float coverage, uint8_t *pixel) {
    for (size_t i = 0; i < 3 && coverage > 0; i++) {
        const float under = pen->srgb->linear[pixel[i]];
        pixel[i] = mt_srgb_encode(pen->srgb, under + coverage * (pen->color.raw[i] - under));
    }
}

void mt_stroke(const mt_canvas *canvas, const mt_pen *pen, vec3s from, vec3s to) {
    const vec3s along = glms_vec3_sub(to, from);
    if (!isfinite(along.x + along.y)) {
        return;
    }
    const float reach = pen->radius + 1;
    const uint32_t bottom = pixel_at(canvas, fmaxf(from.y, to.y) + reach + 1);
    for (uint32_t y = pixel_at(canvas, fminf(from.y, to.y) - reach); y < bottom; y++) {
        /* Only this stretch of the line comes near the row. */
        const float middle = (float)y + 0.5F;
        const float first = along.y != 0 ? mt_saturate((middle - reach - from.y) / along.y) : 0;
        const float last = along.y != 0 ? mt_saturate((middle + reach - from.y) / along.y) : 1;
        const float a = from.x + first * along.x, b = from.x + last * along.x;
        const uint32_t right = pixel_at(canvas, fmaxf(a, b) + reach + 1);
        for (uint32_t x = pixel_at(canvas, fminf(a, b) - reach); x < right; x++) {
            const float distance = distance_to(from, along, (float)x + 0.5F, middle);
            blend(pen, mt_saturate(pen->radius + 0.5F - distance),
                  canvas->pixels + y * canvas->stride + 4 * (size_t)x);
        }
    }
}
