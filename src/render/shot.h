/* One pose of a scene before the camera. Drawing it has two steps, a band of rows at a time:
 * raster.c finds the nearest shape at each sample, and shade.c colours the pixels. */
#ifndef MT_RENDER_SHOT_H
#define MT_RENDER_SHOT_H

#include "render/camera.h"
#include "render/scene.h"

/* A pixel is a square of samples. Lengths in a shot are in samples. */
enum { MT_SAMPLES_ACROSS = 4, MT_BAND_PIXELS = 8 };

/* The bands that a shape may touch; none if `first` is past `last`. */
typedef struct mt_band_range {
    uint16_t first, last;
} mt_band_range;

typedef struct mt_shot {
    const mt_scene *scene;
    mt_camera camera;
    uint32_t side;
    float depth;
    float line_radius, point_radius;
    vec3s *points;                    /* per vertex */
    const float *normals, *texcoords; /* per vertex, or NULL */
    mt_band_range *reaches;           /* per shape */
} mt_shot;

typedef struct mt_sample {
    float depth;
    uint32_t shape; /* or MT_NONE */
} mt_sample;

/* Rows [top, bottom) of samples. */
typedef struct mt_band {
    int top, bottom;
    mt_sample *samples;
} mt_band;

/* Sets `reaches` from `points`. */
void mt_shot_find_reaches(mt_shot *shot);
void mt_shot_rasterize(const mt_shot *shot, const mt_band *band);

/* `pixels` is the band's top left corner in an rgba image, whose rows are `stride` bytes apart. */
void mt_shot_shade(const mt_shot *shot, const mt_band *band, uint8_t *pixels, size_t stride);
void mt_fill_background(const mt_image *image);

/* A place on a shape. */
typedef struct mt_spot {
    const mt_drawn_shape *shape;
    size_t corner_count;
    float shares[3]; /* of each vertex */
    float area;      /* of a triangle, twice over; positive from behind */
} mt_spot;

mt_spot mt_spot_at(const mt_shot *shot, const mt_drawn_shape *shape, float x, float y);

/* Blends the first three numbers of a vertex attribute, whose elements are `stride` floats. */
vec3s mt_spot_blend(const mt_spot *spot, const float *values, size_t stride);

/* In the set that `map` uses. Also gives the area in texture coordinates of a pixel there. */
vec2s mt_spot_texcoord(const mt_shot *shot, const mt_spot *spot, const mt_map *map,
                       float *footprint);

#endif
