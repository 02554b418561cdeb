/* Finding the nearest shape at each sample. A shape covers the samples whose centres are inside
 * it, or on its top or left edge, so neighbours neither overlap nor leave cracks. */
#include "base/array.h"
#include "render/occlusion.h"

enum { BAND_ROWS = MT_BAND_PIXELS * MT_SAMPLES_ACROSS };

/* A see-through surface takes as many of a pixel's samples as its opacity, in Bayer's order, so
 * nothing needs sorting. */
static const uint8_t dither[MT_SAMPLES_ACROSS][MT_SAMPLES_ACROSS] = {
    {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

/* Where a face is given twice, once reversed, this makes the front one win. */
static const float back_face_depth_bias = 0.05F;

/* A shape being drawn. Its depth is `origin.z` at `origin`, and changes by the slopes. */
typedef struct raster_state {
    const mt_render_pass *pass;
    const mt_band *band;
    mt_occlusion_row *occlusion; /* for each row of the band, or NULL to cull nothing */
    uint32_t shape;
    const mt_surface *translucent; /* NULL if it is opaque */
    vec3s origin;
    float slope_x, slope_y;
} raster_state;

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

static bool is_discarded(const raster_state *state, int x, int y) {
    const mt_render_pass *pass = state->pass;
    float opacity = state->translucent->opacity;
    if (state->translucent->opacity_map.mipmap.levels) {
        const mt_barycentric point =
            mt_barycentric_at(pass, &pass->list->shapes[state->shape], center_of(x), center_of(y));
        float footprint;
        const vec2s uv =
            mt_interpolate_texcoord(pass, &point, &state->translucent->opacity_map, &footprint);
        opacity = mt_surface_opacity(state->translucent, &pass->list->srgb, uv, footprint);
    }
    return opacity * (MT_SAMPLES_ACROSS * MT_SAMPLES_ACROSS) <
           center_of(dither[y % MT_SAMPLES_ACROSS][x % MT_SAMPLES_ACROSS]);
}

/* One row of a shape. */
typedef struct scanline {
    const raster_state *state;
    int y;
    float depth; /* at the origin's x */
    mt_sample *samples;
} scanline;

static inline void fill_samples(const void *user, int begin, int end) {
    const scanline *line = user;
    const raster_state *state = line->state;
    for (int x = begin; x < end; x++) {
        const float depth = line->depth + (center_of(x) - state->origin.x) * state->slope_x;
        if (depth < line->samples[x].depth &&
            !(state->translucent && is_discarded(state, x, line->y))) {
            line->samples[x] = (mt_sample){depth, state->shape};
        }
    }
}

static void fill_unoccluded(const scanline *line, int begin, int end) {
    const raster_state *state = line->state;
    const mt_surface *surface = state->translucent;
    const bool mapped = surface && surface->opacity_map.mipmap.levels;
    const float opacity = surface ? surface->opacity : 1;
    const mt_row_span span = {.begin = begin,
                              .end = end,
                              .depth = line->depth +
                                       ((double)center_of(0) - state->origin.x) * state->slope_x,
                              .slope = state->slope_x,
                              .least_opacity = mapped ? 0 : opacity,
                              .most_opacity = mapped ? 1 : opacity};
    mt_occlusion_draw(&state->occlusion[line->y - state->band->top], &span, line->samples,
                      state->pass->side, fill_samples, line);
}

static inline void fill_span(const raster_state *state, int y, float left, float right) {
    const int side = (int)state->pass->side;
    const int begin = sample_from(left, 0, side), end = sample_from(right, 0, side);
    const scanline line = {state, y,
                           state->origin.z + (center_of(y) - state->origin.y) * state->slope_y,
                           state->band->samples + (size_t)(y - state->band->top) * (size_t)side};
    if (state->occlusion) {
        fill_unoccluded(&line, begin, end);
    } else {
        fill_samples(&line, begin, end);
    }
}

/* An edge starts at its upper end, so that the shapes on both sides find the same crossings. */
typedef struct edge {
    float x, y, run;
} edge;

static edge edge_between(vec3s upper, vec3s lower) {
    const float height = lower.y - upper.y;
    return (edge){upper.x, upper.y, height > 0 ? (lower.x - upper.x) / height : 0};
}

static void fill_between(const raster_state *state, edge one, edge other, float top, float bottom) {
    const int end = sample_from(bottom, state->band->top, state->band->bottom);
    for (int y = sample_from(top, state->band->top, state->band->bottom); y < end; y++) {
        const float a = one.x + (center_of(y) - one.y) * one.run;
        const float b = other.x + (center_of(y) - other.y) * other.run;
        fill_span(state, y, glm_min(a, b), glm_max(a, b));
    }
}

static void order_downwards(vec3s *upper, vec3s *lower) {
    if (lower->y < upper->y) {
        const vec3s swapped = *upper;
        *upper = *lower;
        *lower = swapped;
    }
}

static void fill_triangle(const raster_state *state, vec3s a, vec3s b, vec3s c) {
    order_downwards(&a, &b);
    order_downwards(&b, &c);
    order_downwards(&a, &b);
    const edge longest = edge_between(a, c);
    fill_between(state, longest, edge_between(a, b), a.y, b.y);
    fill_between(state, longest, edge_between(b, c), b.y, c.y);
}

static void draw_triangle(raster_state *state, vec3s a, vec3s b, vec3s c) {
    const vec3s normal = glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
    if (normal.z == 0) {
        return;
    }
    state->slope_x = -normal.x / normal.z;
    state->slope_y = -normal.y / normal.z;
    state->origin.z += normal.z > 0 ? back_face_depth_bias : 0;
    if (state->pass->list->mode == MT_RENDER_WIREFRAME) {
        /* A steep face would rise through the width of its own outline. */
        const float steepness = glm_min(fabsf(state->slope_x) + fabsf(state->slope_y), 8);
        state->origin.z += steepness * state->pass->line_radius;
    }
    fill_triangle(state, a, b, c);
}

static void draw_disc(const raster_state *state, vec3s center, float radius) {
    const mt_band *band = state->band;
    const int end = sample_from(center.y + radius, band->top, band->bottom);
    for (int y = sample_from(center.y - radius, band->top, band->bottom); y < end; y++) {
        const float rise = center_of(y) - center.y;
        const float reach = sqrtf(glm_max(radius * radius - rise * rise, 0));
        fill_span(state, y, center.x - reach, center.x + reach);
    }
}

/* Lines and points are drawn their radius nearer, so that they show on a face that they lie in. */
static void draw_line(raster_state *state, vec3s a, vec3s b) {
    const float radius = state->pass->line_radius;
    const vec3s along = glms_vec3_sub(b, a);
    const float length = sqrtf(along.x * along.x + along.y * along.y);
    if (length < radius) {
        state->origin.z = glm_min(a.z, b.z) - radius;
        draw_disc(state, a, radius);
        return;
    }
    state->origin.z -= radius;
    state->slope_x = along.z * along.x / (length * length);
    state->slope_y = along.z * along.y / (length * length);
    const vec3s aside = {{-along.y * radius / length, along.x * radius / length, 0}};
    const vec3s start = glms_vec3_sub(a, aside), end = glms_vec3_add(b, aside);
    fill_triangle(state, start, glms_vec3_add(a, aside), end);
    fill_triangle(state, start, glms_vec3_sub(b, aside), end);
}

static void draw_shape(const mt_render_pass *pass, const mt_band *band, mt_occlusion_row *occlusion,
                       uint32_t index) {
    const mt_drawn_shape *shape = &pass->list->shapes[index];
    const mt_surface *surface = &pass->list->surfaces[shape->surface];
    const vec3s *points = pass->points;
    raster_state state = {.pass = pass,
                          .band = band,
                          .occlusion = occlusion,
                          .shape = index,
                          .origin = points[shape->vertices[0]]};
    if (surface->opacity < 1 || surface->opacity_map.mipmap.levels) {
        state.translucent = surface;
    }
    if (mt_shape_corner_count(shape) == 3) {
        draw_triangle(&state, state.origin, points[shape->vertices[1]], points[shape->vertices[2]]);
    } else if (mt_shape_corner_count(shape) == 2) {
        draw_line(&state, state.origin, points[shape->vertices[1]]);
    } else {
        state.origin.z -= pass->point_radius;
        draw_disc(&state, state.origin, pass->point_radius);
    }
}

void mt_pass_rasterize(const mt_render_pass *pass, const mt_band *band) {
    const size_t sample_count = (size_t)(band->bottom - band->top) * pass->side;
    for (size_t i = 0; i < sample_count; i++) {
        band->samples[i] = (mt_sample){INFINITY, MT_NONE};
    }
    const bool culls = mt_count(pass->order) > 0;
    mt_occlusion_row occlusion[BAND_ROWS];
    for (size_t row = 0; culls && row < BAND_ROWS; row++) {
        mt_occlusion_row_clear(&occlusion[row], pass->side);
    }
    const int number = band->top / BAND_ROWS;
    const uint32_t shape_count = (uint32_t)mt_count(pass->list->shapes);
    for (uint32_t i = 0; i < shape_count; i++) {
        const uint32_t shape = culls ? pass->order[i].shape : i;
        if (pass->bins[shape].first <= number && number <= pass->bins[shape].last) {
            draw_shape(pass, band, culls ? occlusion : NULL, shape);
        }
    }
}

static mt_band_range bands_of(const mt_render_pass *pass, const mt_drawn_shape *shape) {
    const mt_band_range nowhere = {UINT16_MAX, 0};
    const size_t size = mt_shape_corner_count(shape);
    float top = INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < size; i++) {
        const vec3s point = pass->points[shape->vertices[i]];
        if (isnan(point.x)) {
            return nowhere;
        }
        top = glm_min(top, point.y);
        bottom = glm_max(bottom, point.y);
    }
    const float radius = size == 3 ? 0 : size == 2 ? pass->line_radius : pass->point_radius;
    const int first = sample_from(top - radius, 0, (int)pass->side);
    const int end = sample_from(bottom + radius, 0, (int)pass->side);
    if (first == end) {
        return nowhere;
    }
    return (mt_band_range){(uint16_t)(first / BAND_ROWS), (uint16_t)((end - 1) / BAND_ROWS)};
}

void mt_pass_bin_shapes(mt_render_pass *pass) {
    for (size_t i = 0; i < mt_count(pass->list->shapes); i++) {
        pass->bins[i] = bands_of(pass, &pass->list->shapes[i]);
    }
}
