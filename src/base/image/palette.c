/* Heckbert's box splitting, except that the box with the greatest variance is cut, at its mean. */
#include "base/image/palette.h"

#include "base/array.h"

enum { CELL_BITS = 6, RECENT_BITS = 16 };

/* The pixels whose colours have the same upper bits. */
typedef struct mt_color_cell {
    double count, sums[3];
} mt_color_cell;

typedef struct box {
    mt_color_cell *first, *end;
    double mean[3];
    size_t widest; /* the channel that varies most */
    double error;  /* the sum of squares on that channel; 0 if it cannot be cut */
} box;

mt_status mt_palette_count(mt_palette *palette, const mt_image *picture) {
    MT_TRY(mt_resize_zeroed(palette->cells, (size_t)1 << 3 * CELL_BITS));
    for (size_t i = 0; i < mt_pixel_count(picture); i++) {
        const uint8_t *rgb = picture->pixels + 4 * i;
        size_t index = 0;
        for (size_t c = 0; c < 3; c++) {
            index = index << CELL_BITS | (size_t)rgb[c] >> (8 - CELL_BITS);
        }
        mt_color_cell *cell = &palette->cells[index];
        cell->count++;
        for (size_t c = 0; c < 3; c++) {
            cell->sums[c] += rgb[c];
        }
    }
    return MT_OK;
}

static box box_of(mt_color_cell *first, mt_color_cell *end) {
    box made = {.first = first, .end = end};
    for (size_t c = 0; c < 3; c++) {
        double count = 0, sum = 0, error = 0;
        for (const mt_color_cell *cell = first; cell < end; cell++) {
            count += cell->count;
            sum += cell->sums[c];
        }
        made.mean[c] = sum / count;
        for (const mt_color_cell *cell = first; cell < end; cell++) {
            const double distance = cell->sums[c] / cell->count - made.mean[c];
            error += cell->count * distance * distance;
        }
        if (error > made.error) {
            made.error = error;
            made.widest = c;
        }
    }
    return made;
}

/* Puts the cells below the mean first, and returns the end of them. */
static mt_color_cell *partition(const box *whole) {
    mt_color_cell *middle = whole->first;
    for (mt_color_cell *cell = whole->first; cell < whole->end; cell++) {
        if (cell->sums[whole->widest] / cell->count < whole->mean[whole->widest]) {
            const mt_color_cell lower = *cell;
            *cell = *middle;
            *middle++ = lower;
        }
    }
    return middle;
}

mt_status mt_palette_choose(mt_palette *palette) {
    mt_color_cell *end = palette->cells;
    for (size_t i = 0; i < mt_count(palette->cells); i++) {
        if (palette->cells[i].count > 0) {
            *end++ = palette->cells[i];
        }
    }
    box boxes[MT_PALETTE_SIZE] = {box_of(palette->cells, end)};
    for (palette->count = 1; palette->count < MT_PALETTE_SIZE;) {
        box *worst = boxes;
        for (size_t i = 1; i < palette->count; i++) {
            worst = boxes[i].error > worst->error ? &boxes[i] : worst;
        }
        if (worst->error == 0) {
            break;
        }
        mt_color_cell *middle = partition(worst);
        if (middle == worst->first || middle == worst->end) {
            worst->error = 0;
            continue;
        }
        boxes[palette->count++] = box_of(middle, worst->end);
        *worst = box_of(worst->first, middle);
    }
    for (size_t i = 0; i < 3 * palette->count; i++) {
        palette->colors[i / 3][i % 3] = (uint8_t)(boxes[i / 3].mean[i % 3] + 0.5);
    }
    mt_release(palette->cells);
    return mt_resize_zeroed(palette->recent, (size_t)1 << RECENT_BITS);
}

static uint32_t search(const mt_palette *palette, const uint8_t rgb[3]) {
    uint32_t nearest = 0;
    int least = INT32_MAX;
    for (uint32_t i = 0; i < palette->count; i++) {
        int distance = 0;
        for (size_t c = 0; c < 3; c++) {
            distance += (rgb[c] - palette->colors[i][c]) * (rgb[c] - palette->colors[i][c]);
        }
        nearest = distance < least ? i : nearest;
        least = MT_MIN(distance, least);
    }
    return nearest;
}

/* A recent answer is the colour, and then a byte with its index plus one. */
uint8_t mt_palette_nearest(mt_palette *palette, const uint8_t rgb[3]) {
    const uint32_t color = (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
    uint32_t *answer = &palette->recent[color * 2654435761U >> (32 - RECENT_BITS)];
    if (*answer == 0 || *answer >> 8 != color) {
        *answer = color << 8 | (search(palette, rgb) + 1);
    }
    return (uint8_t)(*answer - 1);
}

void mt_palette_free(mt_palette *palette) {
    mt_release(palette->cells);
    mt_release(palette->recent);
}
