/* An animation curve: one number over time. */
#ifndef MT_FORMATS_FBX_ANIMATION_CURVE_H
#define MT_FORMATS_FBX_ANIMATION_CURVE_H

#include "base/array.h"

/* The format's own bits. */
enum {
    FBX_KEY_STEP = 0x2,
    FBX_KEY_LINEAR = 0x4,
    FBX_KEY_CUBIC = 0x8,
    FBX_KEY_STEP_EARLY = 0x100, /* a step that takes the next key's value at once */
    FBX_KEY_TCB = 0x200,        /* slopes come from tension, continuity and bias */
    FBX_KEY_GIVEN_SLOPES = 0x400,
    FBX_KEY_FLAT_BY_EQUAL = 0x1000,
    FBX_KEY_IGNORES_SPACING = 0x2000,
    FBX_KEY_NO_OVERSHOOT = 0x4000,
    FBX_KEY_WEIGHTED_OUT = 0x1000000,
    FBX_KEY_WEIGHTED_IN = 0x2000000
};

/* How a curve goes from a key to the next. Many keys may share one. */
typedef struct fbx_key_style {
    uint32_t flags;
    /* The slope out of this key and the slope into the next, per second. For automatic slopes these
     * are biases, in percent. For FBX_KEY_TCB, the three are tension, continuity and bias. */
    float data[3];
    float weight_out, weight_in; /* how far each handle reaches, as a share of the time between */
} fbx_key_style;

#define FBX_PLAIN_WEIGHT (1.0F / 3)

/* What a curve does outside its keys. */
typedef struct fbx_extrapolation {
    /* 'K' keeps the slope, 'R' repeats, 'A' repeats from where it ended, and 'M' goes back and
     * forth. Any other holds the value. */
    double type;
    double cycles; /* before it holds; below 0 is no end */
} fbx_extrapolation;

/* Arrays are base/array.h's. A curve that never changes has no times. */
typedef struct fbx_curve {
    double constant;
    double *times; /* seconds from the clip's start, never decreasing; none, or at least two */
    float *values;
    uint32_t *key_styles;
    fbx_key_style *styles;
    fbx_extrapolation before, after;
    size_t cursor; /* the key that the last sample followed */
    /* Of the last cubic span that was sampled: the key that ends it, or 0; the slope out of its
     * start; and the slopes into and out of its end. */
    size_t span_end;
    double start_slope, end_slopes[2];
} fbx_curve;

bool mt_fbx_extrapolates(fbx_extrapolation extrapolation);
double mt_fbx_curve_search(fbx_curve *curve, double time);

static inline double mt_fbx_curve_sample(fbx_curve *curve, double time) {
    const size_t count = mt_count(curve->times);
    /* Most curves were baked before they were saved, and are asked for each key in turn. */
    if (curve->cursor + 2 < count && curve->times[curve->cursor + 1] == time &&
        curve->times[curve->cursor + 2] > time) {
        return curve->values[++curve->cursor];
    }
    return count == 0 ? curve->constant : mt_fbx_curve_search(curve, time);
}

void mt_fbx_curve_free(fbx_curve *curve);

#endif
