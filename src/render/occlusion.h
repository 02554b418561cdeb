/* Occlusion culling, for pictures in which many faces lie behind each other. Shapes are drawn
 * nearest first, and each row of samples remembers enough to skip most of what is hidden. */
#ifndef MT_RENDER_OCCLUSION_H
#define MT_RENDER_OCCLUSION_H

#include "render/pass.h"

enum { MT_TILE_SAMPLES = 64, MT_MAX_ROW_TILES = MT_MAX_SIDE * MT_SAMPLES_ACROSS / MT_TILE_SAMPLES };

/* Samples [begin, end) of one row of a shape. At sample x, its depth is depth + x * slope. */
typedef struct mt_row_span {
    int begin, end;
    double depth, slope;
    float least_opacity, most_opacity;
} mt_row_span;

typedef struct mt_occlusion_row {
    mt_row_span last;                 /* the span that was drawn last */
    float farthest[MT_MAX_ROW_TILES]; /* of the samples in each tile */
} mt_occlusion_row;

/* Fills the pass's `order`, or empties it if there is too little overdraw for culling to pay. */
mt_status mt_pass_order_shapes(mt_render_pass *pass);

void mt_occlusion_row_clear(mt_occlusion_row *row, uint32_t side);

/* Calls `fill` for the parts of the span that may show. It draws into `samples`, the row's own. */
void mt_occlusion_draw(mt_occlusion_row *row, const mt_row_span *span, const mt_sample *samples,
                       uint32_t side, void (*fill)(const void *user, int begin, int end),
                       const void *user);

#endif
