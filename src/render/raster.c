/* Finding the nearest shape at each sample. A shape covers the samples whose centres are inside
 * it, or on its top or left edge, so neighbours neither overlap nor leave cracks. */
#include "render/shot.h"

#include "base/array.h"

enum { BAND_ROWS = MT_BAND_PIXELS * MT_SAMPLES_ACROSS };

/* A see-through surface takes as many of a pixel's samples as its opacity, in Bayer's order, so
 * nothing needs sorting. */
static const uint8_t dither[MT_SAMPLES_ACROSS][MT_SAMPLES_ACROSS] = {
    {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

/* Of a face and its reversed twin, the one that faces the camera shows. */
static const float back_face_push = 0.05F;

/* A shape being drawn. Its depth is `origin.z` at `origin`, and changes by the slopes. */
typedef struct brush {
    const mt_shot *shot;
    const mt_band *band;
    uint32_t shape;
    const mt_surface *see_through; /* NULL if it is opaque */
    vec3s origin;
    float slope_x, slope_y;
} brush;

/* The first sample in [low, high] whose centre is at or after `place`. */
static int sample_from(float place, int low, int high) {
    const float centered = place - 0.5F; /* in or near the frame, so it fits an int */
    const int truncated = (int)centered, sample = truncated + ((float)truncated < centered);
    const int raised = MT_MAX(sample, low);
    return MT_MIN(raised, high);
}

static float center_of(int sample) {
    return (float)sample + 0.5F;
}

static bool lets_through(const brush *with, int x, int y) {
    const mt_shot *shot = with->shot;
    float opacity = with->see_through->opacity;
    if (with->see_through->opacity_map.mipmap.levels) {
        const mt_spot spot =
            mt_spot_at(shot, &shot->scene->shapes[with->shape], center_of(x), center_of(y));
        float footprint;
        const vec2s uv = mt_spot_texcoord(shot, &spot, &with->see_through->opacity_map, &footprint);
        opacity = mt_surface_opacity(with->see_through, &shot->scene->srgb, uv, footprint);
    }
    return opacity * (MT_SAMPLES_ACROSS * MT_SAMPLES_ACROSS) <
           center_of(dither[y % MT_SAMPLES_ACROSS][x % MT_SAMPLES_ACROSS]);
}

static inline void fill_span(const brush *with, int y, float left, float right) {
    const int side = (int)with->shot->side, end = sample_from(right, 0, side);
    mt_sample *row = with->band->samples + (size_t)(y - with->band->top) * (size_t)side;
    const float row_depth = with->origin.z + (center_of(y) - with->origin.y) * with->slope_y;
    for (int x = sample_from(left, 0, side); x < end; x++) {
        const float depth = row_depth + (center_of(x) - with->origin.x) * with->slope_x;
        if (depth < row[x].depth && !(with->see_through && lets_through(with, x, y))) {
            row[x] = (mt_sample){depth, with->shape};
        }
    }
}

/* Always taken from its upper end, so that both shapes beside it find the same crossings. */
typedef struct edge {
    float x, y, run;
} edge;

static edge edge_between(vec3s upper, vec3s lower) {
    const float height = lower.y - upper.y;
    return (edge){upper.x, upper.y, height > 0 ? (lower.x - upper.x) / height : 0};
}

static void fill_between(const brush *with, edge one, edge other, float top, float bottom) {
    const int end = sample_from(bottom, with->band->top, with->band->bottom);
    for (int y = sample_from(top, with->band->top, with->band->bottom); y < end; y++) {
        const float a = one.x + (center_of(y) - one.y) * one.run;
        const float b = other.x + (center_of(y) - other.y) * other.run;
        fill_span(with, y, glm_min(a, b), glm_max(a, b));
    }
}

static void order_downwards(vec3s *upper, vec3s *lower) {
    if (lower->y < upper->y) {
        const vec3s swapped = *upper;
        *upper = *lower;
        *lower = swapped;
    }
}

static void fill_triangle(const brush *with, vec3s a, vec3s b, vec3s c) {
    order_downwards(&a, &b);
    order_downwards(&b, &c);
    order_downwards(&a, &b);
    const edge longest = edge_between(a, c);
    fill_between(with, longest, edge_between(a, b), a.y, b.y);
    fill_between(with, longest, edge_between(b, c), b.y, c.y);
}

static void draw_triangle(brush *with, vec3s a, vec3s b, vec3s c) {
    const vec3s normal = glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
    if (normal.z == 0) {
        return;
    }
    with->slope_x = -normal.x / normal.z;
    with->slope_y = -normal.y / normal.z;
    with->origin.z += normal.z > 0 ? back_face_push : 0;
    if (with->shot->scene->mode == MT_RENDER_WIREFRAME) {
        /* A steep face would rise through the width of its own outline. */
        const float steepness = glm_min(fabsf(with->slope_x) + fabsf(with->slope_y), 8);
        with->origin.z += steepness * with->shot->line_radius;
    }
    fill_triangle(with, a, b, c);
}

static void draw_disc(const brush *with, vec3s center, float radius) {
    const mt_band *band = with->band;
    const int end = sample_from(center.y + radius, band->top, band->bottom);
    for (int y = sample_from(center.y - radius, band->top, band->bottom); y < end; y++) {
        const float rise = center_of(y) - center.y;
        const float reach = sqrtf(glm_max(radius * radius - rise * rise, 0));
        fill_span(with, y, center.x - reach, center.x + reach);
    }
}

/* Lines and points are drawn their radius nearer, so that they show on a face that they lie in. */
static void draw_line(brush *with, vec3s a, vec3s b) {
    const float radius = with->shot->line_radius;
    const vec3s along = glms_vec3_sub(b, a);
    const float length = sqrtf(along.x * along.x + along.y * along.y);
    if (length < radius) {
        with->origin.z = glm_min(a.z, b.z) - radius;
        draw_disc(with, a, radius);
        return;
    }
    with->origin.z -= radius;
    with->slope_x = along.z * along.x / (length * length);
    with->slope_y = along.z * along.y / (length * length);
    const vec3s aside = {{-along.y * radius / length, along.x * radius / length, 0}};
    const vec3s start = glms_vec3_sub(a, aside), end = glms_vec3_add(b, aside);
    fill_triangle(with, start, glms_vec3_add(a, aside), end);
    fill_triangle(with, start, glms_vec3_sub(b, aside), end);
}

static void draw_shape(const mt_shot *shot, const mt_band *band, uint32_t index) {
    const mt_drawn_shape *shape = &shot->scene->shapes[index];
    const mt_surface *surface = &shot->scene->surfaces[shape->surface];
    const vec3s *points = shot->points;
    brush with = {.shot = shot, .band = band, .shape = index, .origin = points[shape->vertices[0]]};
    if (surface->opacity < 1 || surface->opacity_map.mipmap.levels) {
        with.see_through = surface;
    }
    if (mt_corners_drawn(shape) == 3) {
        draw_triangle(&with, with.origin, points[shape->vertices[1]], points[shape->vertices[2]]);
    } else if (mt_corners_drawn(shape) == 2) {
        draw_line(&with, with.origin, points[shape->vertices[1]]);
    } else {
        with.origin.z -= shot->point_radius;
        draw_disc(&with, with.origin, shot->point_radius);
    }
}

void mt_shot_rasterize(const mt_shot *shot, const mt_band *band) {
    const size_t sample_count = (size_t)(band->bottom - band->top) * shot->side;
    for (size_t i = 0; i < sample_count; i++) {
        band->samples[i] = (mt_sample){INFINITY, MT_NONE};
    }
    const int number = band->top / BAND_ROWS;
    const uint32_t shape_count = (uint32_t)mt_count(shot->scene->shapes);
    for (uint32_t i = 0; i < shape_count; i++) {
        if (shot->reaches[i].first <= number && number <= shot->reaches[i].last) {
            draw_shape(shot, band, i);
        }
    }
}

static mt_band_range reach_of(const mt_shot *shot, const mt_drawn_shape *shape) {
    const mt_band_range nowhere = {UINT16_MAX, 0};
    const size_t size = mt_corners_drawn(shape);
    float top = INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < size; i++) {
        const vec3s point = shot->points[shape->vertices[i]];
        if (isnan(point.x)) {
            return nowhere;
        }
        top = glm_min(top, point.y);
        bottom = glm_max(bottom, point.y);
    }
    const float radius = size == 3 ? 0 : size == 2 ? shot->line_radius : shot->point_radius;
    const int first = sample_from(top - radius, 0, (int)shot->side);
    const int end = sample_from(bottom + radius, 0, (int)shot->side);
    if (first == end) {
        return nowhere;
    }
    return (mt_band_range){(uint16_t)(first / BAND_ROWS), (uint16_t)((end - 1) / BAND_ROWS)};
}

void mt_shot_find_reaches(mt_shot *shot) {
    for (size_t i = 0; i < mt_count(shot->scene->shapes); i++) {
        shot->reaches[i] = reach_of(shot, &shot->scene->shapes[i]);
    }
}
