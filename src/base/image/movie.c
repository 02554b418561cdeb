/* Drawing frames, and finding what changed. */
#include "base/image/movie.h"

#include "base/array.h"

static mt_rectangle difference(const mt_image *a, const mt_image *b) {
    uint32_t left = a->width, right = 0, top = a->height, bottom = 0;
    for (uint32_t y = 0; y < a->height; y++) {
        for (uint32_t x = 0; x < a->width; x++) {
            const size_t at = 4 * ((size_t)y * a->width + x);
            if (memcmp(a->pixels + at, b->pixels + at, 4) != 0) {
                left = MT_MIN(left, x);
                right = MT_MAX(right, x + 1);
                top = MT_MIN(top, y);
                bottom = y + 1;
            }
        }
    }
    return bottom > 0 ? (mt_rectangle){left, top, right - left, bottom - top}
                      : (mt_rectangle){0, 0, 1, 1};
}

mt_status mt_frame_pair_advance(mt_frame_pair *pair, const mt_movie *movie, size_t frame) {
    uint8_t *spare = pair->previous.pixels;
    pair->previous = pair->current;
    pair->current = (mt_image){movie->width, movie->height,
                               spare ? spare : malloc(4 * (size_t)movie->width * movie->height)};
    MT_TRY(mt_allocated(pair->current.pixels));
    MT_TRY(movie->draw(movie->user, frame, &pair->current));
    pair->changed = pair->previous.pixels ? difference(&pair->current, &pair->previous)
                                          : (mt_rectangle){0, 0, movie->width, movie->height};
    return MT_OK;
}

void mt_frame_pair_free(mt_frame_pair *pair) {
    mt_image_free(&pair->current);
    mt_image_free(&pair->previous);
}
