/* One pose of a draw list before the camera. Drawing it has two steps, a band of rows at a time:
 * raster.c finds the nearest shape at each sample, and shade.c colours the pixels. */
#ifndef MT_RENDER_PASS_H
#define MT_RENDER_PASS_H

#include "render/camera.h"
#include "render/draw_list.h"

/* A pixel is a square of samples. Lengths in a pass are in samples. */
enum { MT_SAMPLES_ACROSS = 4, MT_BAND_PIXELS = 8 };

enum { MT_MAX_SIDE = 8192 }; /* of an image, in pixels */

typedef struct mt_sample {
    float depth;
    uint32_t shape; /* or MT_NONE */
} mt_sample;

/* The bands that a shape may touch; none if `first` is past `last`. */
typedef struct mt_band_range {
    uint16_t first, last;
} mt_band_range;

typedef struct mt_render_pass {
    const mt_draw_list *list;
    mt_camera camera;
    uint32_t side;
    float depth; /* of the furthest vertex */
    float line_radius, point_radius;
    vec3s *points;                    /* per vertex, projected */
    const float *normals, *texcoords; /* per vertex, or NULL */
    const float *heat;                /* per vertex, from -1 to 1, in place of colours; or NULL */
    mt_band_range *bins;              /* per shape */
    mt_sample *order; /* the shapes, nearest first; empty to draw them as listed, with no culling */
} mt_render_pass;

/* Rows [top, bottom) of samples. */
typedef struct mt_band {
    int top, bottom;
    mt_sample *samples;
} mt_band;

/* Sets `bins` from `points`. */
void mt_pass_bin_shapes(mt_render_pass *pass);
void mt_pass_rasterize(const mt_render_pass *pass, const mt_band *band);

/* `pixels` is the band's top left corner in an rgba image, whose rows are `stride` bytes apart. */
void mt_pass_shade(const mt_render_pass *pass, const mt_band *band, uint8_t *pixels, size_t stride);
void mt_fill_background(const mt_image *image);

/* A point on a shape, as a weight for each of its vertices. */
typedef struct mt_barycentric {
    const mt_drawn_shape *shape;
    size_t corner_count;
    float weights[3]; /* of each vertex */
    float area;       /* twice the triangle's; positive if it faces away */
} mt_barycentric;

mt_barycentric mt_barycentric_at(const mt_render_pass *pass, const mt_drawn_shape *shape, float x,
                                 float y);

/* Blends the first three numbers of a vertex attribute, whose elements are `stride` floats. */
vec3s mt_interpolate(const mt_barycentric *point, const float *values, size_t stride);

/* In the set that `map` uses. Also gives the area in texture coordinates of a pixel there. */
vec2s mt_interpolate_texcoord(const mt_render_pass *pass, const mt_barycentric *point,
                              const mt_texture_map *map, float *footprint);

#endif
