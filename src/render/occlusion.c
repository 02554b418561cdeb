#include "render/occlusion.h"

#include "base/array.h"
#include "base/sort.h"

/* How many times over the triangles must cover the picture. */
static const double least_overdraw = 32;

/* Faces in one plane differ in depth by rounding, which is less than this many samples. */
static const double depth_tolerance = 0.005;

static double covered_area(const mt_render_pass *pass) {
    double doubled = 0;
    for (size_t i = 0; i < mt_count(pass->list->shapes); i++) {
        const uint32_t *vertices = pass->list->shapes[i].vertices;
        if (vertices[2] != MT_NONE && pass->bins[i].first <= pass->bins[i].last) {
            const vec3s u = glms_vec3_sub(pass->points[vertices[1]], pass->points[vertices[0]]);
            const vec3s v = glms_vec3_sub(pass->points[vertices[2]], pass->points[vertices[0]]);
            doubled += fabsf(u.x * v.y - u.y * v.x);
        }
    }
    return doubled / 2;
}

static int nearest_first(const void *first, const void *second) {
    const mt_sample *a = first, *b = second;
    return a->depth != b->depth ? MT_ORDER(a->depth, b->depth) : MT_ORDER(a->shape, b->shape);
}

mt_status mt_pass_order_shapes(mt_render_pass *pass) {
    mt_truncate(pass->order, 0);
    if (covered_area(pass) < least_overdraw * pass->side * pass->side) {
        return MT_OK;
    }
    for (uint32_t i = 0; i < mt_count(pass->list->shapes); i++) {
        const mt_drawn_shape *shape = &pass->list->shapes[i];
        float nearest = INFINITY;
        for (size_t corner = 0; corner < mt_shape_corner_count(shape); corner++) {
            nearest = fminf(nearest, pass->points[shape->vertices[corner]].z);
        }
        MT_TRY(mt_push(pass->order, (mt_sample){nearest, i}));
    }
    mt_sort(pass->order, nearest_first);
    return MT_OK;
}

void mt_occlusion_row_clear(mt_occlusion_row *row, uint32_t side) {
    row->last = (mt_row_span){0};
    for (size_t tile = 0; tile * MT_TILE_SAMPLES < side; tile++) {
        row->farthest[tile] = INFINITY;
    }
}

static double depth_at(const mt_row_span *span, int x) {
    return span->depth + x * span->slope;
}

/* A more opaque span takes every sample that a less opaque one does. Depth is linear along both,
 * so what is behind at both ends is behind all the way. */
static bool hides(const mt_row_span *front, const mt_row_span *back, int begin, int end) {
    return begin < end && front->least_opacity >= back->most_opacity &&
           depth_at(back, begin) + depth_tolerance >= depth_at(front, begin) &&
           depth_at(back, end - 1) + depth_tolerance >= depth_at(front, end - 1);
}

static float farthest_in_tile(const mt_sample *samples, uint32_t side, int tile) {
    const int end = MT_MIN((tile + 1) * MT_TILE_SAMPLES, (int)side);
    float farthest = -INFINITY;
    for (int x = tile * MT_TILE_SAMPLES; x < end && farthest < INFINITY; x++) {
        farthest = glm_max(farthest, samples[x].depth);
    }
    return farthest;
}

void mt_occlusion_draw(mt_occlusion_row *row, const mt_row_span *span, const mt_sample *samples,
                       uint32_t side, void (*fill)(const void *user, int begin, int end),
                       const void *user) {
    int hidden_begin = MT_MAX(span->begin, row->last.begin);
    int hidden_end = MT_MIN(span->end, row->last.end);
    if (!hides(&row->last, span, hidden_begin, hidden_end)) {
        hidden_begin = hidden_end = span->end;
    }
    const int parts[2][2] = {{span->begin, hidden_begin}, {hidden_end, span->end}};
    for (size_t part = 0; part < 2; part++) {
        for (int begin = parts[part][0], end; begin < parts[part][1]; begin = end) {
            const int tile = begin / MT_TILE_SAMPLES;
            end = MT_MIN((tile + 1) * MT_TILE_SAMPLES, parts[part][1]);
            if (depth_at(span, span->slope < 0 ? end - 1 : begin) < row->farthest[tile]) {
                fill(user, begin, end);
                if (end - begin > MT_TILE_SAMPLES / 4) { /* a short piece is quicker to draw */
                    row->farthest[tile] = farthest_in_tile(samples, side, tile);
                }
            }
        }
    }
    const bool sticks_out = span->begin < hidden_begin || hidden_end < span->end;
    row->last = sticks_out ? *span : row->last;
}
