/* Evaluating curves. A cubic span is a Bezier curve in time and value. Slopes that the file leaves
 * to the reader are worked out only for the spans that are sampled between their keys. */
#include "formats/fbx/animation/curve.h"

#include <math.h>

/* A key and the chords to its neighbours. A side without a neighbour lasts no time. */
typedef struct neighbourhood {
    const fbx_key_style *style;
    double seconds[2], slopes[2], weights[2];
    double stated_in; /* what the key before says of the slope into this one */
} neighbourhood;

enum { INCOMING, OUTGOING };

static const fbx_key_style *style_of(const fbx_curve *curve, size_t key) {
    return &curve->styles[curve->key_styles[key]];
}

static uint32_t interpolation_of(const fbx_key_style *style) {
    return style->flags & FBX_KEY_STEP    ? FBX_KEY_STEP
           : style->flags & FBX_KEY_CUBIC ? FBX_KEY_CUBIC
                                          : FBX_KEY_LINEAR;
}

static neighbourhood neighbourhood_of(const fbx_curve *curve, size_t key) {
    neighbourhood n = {.style = style_of(curve, key)};
    for (size_t side = key == 0 ? OUTGOING : INCOMING;
         side <= OUTGOING && key + side < mt_count(curve->times); side++) {
        const size_t end = key + side;
        const fbx_key_style *span = style_of(curve, end - 1);
        n.seconds[side] = curve->times[end] - curve->times[end - 1];
        const double rise = (double)curve->values[end] - curve->values[end - 1];
        n.slopes[side] = n.seconds[side] > 0 ? rise / n.seconds[side] : 0;
        n.weights[side] = interpolation_of(span) != FBX_KEY_CUBIC ? FBX_PLAIN_WEIGHT
                          : side == INCOMING                      ? span->weight_in
                                                                  : span->weight_out;
        if (side == INCOMING && interpolation_of(span) == FBX_KEY_LINEAR) {
            n.stated_in = n.slopes[side];
        } else if (side == INCOMING && interpolation_of(span) == FBX_KEY_CUBIC) {
            n.stated_in = span->flags & FBX_KEY_TCB ? 0 : span->data[1];
        }
    }
    return n;
}

static bool is_inner(const neighbourhood *n) {
    return n->seconds[INCOMING] > 0 && n->seconds[OUTGOING] > 0;
}

/* Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control",
 * 1984. */
static double tcb_slope(const neighbourhood *n, size_t side) {
    const double tension = n->style->data[0], bias = n->style->data[2];
    const double continuity = side == INCOMING ? -n->style->data[1] : n->style->data[1];
    const double sum = (1 + bias) * (1 + continuity) * n->slopes[INCOMING] +
                       (1 - bias) * (1 - continuity) * n->slopes[OUTGOING];
    return (1 - tension) * (is_inner(n) ? sum / 2 : sum);
}

/* Past 500%, a bias also adds to the slope outright. */
static double excess_of(double bias, double direction) {
    const double excess = fabs(bias) > 500 ? fabs(bias) / 100 - 5 : 0;
    return copysign(40 * excess * excess, direction);
}

static double automatic_inner_slope(const neighbourhood *n, double bias) {
    const uint32_t flags = n->style->flags;
    const double in = n->slopes[INCOMING], out = n->slopes[OUTGOING];
    if ((flags & FBX_KEY_FLAT_BY_EQUAL) && (in == 0 || out == 0)) {
        return 0;
    }
    /* The chord between the neighbours weighs the two slopes by time, and otherwise they count
     * alike. */
    const double share = n->seconds[INCOMING] / (n->seconds[INCOMING] + n->seconds[OUTGOING]);
    double slope = in * share + out * (1 - share);
    if (!(flags & FBX_KEY_IGNORES_SPACING)) {
        slope = (in + out) / 2;
        const double pull = (bias > 0 ? out : in) - slope;
        slope += pull * fabs(bias) / 100 + excess_of(bias, fabs(pull) > 1e-5 ? pull : bias);
    }
    for (size_t side = INCOMING; (flags & FBX_KEY_NO_OVERSHOOT) && side <= OUTGOING; side++) {
        /* At this slope, the handle is level with the neighbour. */
        const double limit = n->weights[side] > 0 ? n->slopes[side] / n->weights[side] : 0;
        slope = slope * limit <= 0 ? 0 : fabs(slope) < fabs(limit) ? slope : limit;
    }
    return slope;
}

static double automatic_slope(const neighbourhood *n, size_t side) {
    const uint32_t flags = n->style->flags;
    if (is_inner(n)) {
        return automatic_inner_slope(n, side == INCOMING ? -n->stated_in : n->style->data[0]);
    }
    const bool is_last = n->seconds[INCOMING] > 0;
    const double chord = n->slopes[is_last ? INCOMING : OUTGOING];
    const double bias = is_last ? -n->stated_in : n->style->data[0];
    if ((flags & FBX_KEY_NO_OVERSHOOT) || ((flags & FBX_KEY_FLAT_BY_EQUAL) && chord == 0)) {
        return 0;
    }
    return flags & FBX_KEY_IGNORES_SPACING ? chord : chord + excess_of(bias, bias);
}

static void slopes_at(const fbx_curve *curve, size_t key, double slopes[2]) {
    const neighbourhood n = neighbourhood_of(curve, key);
    const uint32_t interpolation = interpolation_of(n.style);
    if (interpolation == FBX_KEY_CUBIC && (n.style->flags & FBX_KEY_TCB)) {
        slopes[INCOMING] = tcb_slope(&n, INCOMING);
        slopes[OUTGOING] = tcb_slope(&n, OUTGOING);
    } else if (interpolation == FBX_KEY_CUBIC && !(n.style->flags & FBX_KEY_GIVEN_SLOPES)) {
        const bool same_bias = -n.stated_in == n.style->data[0];
        slopes[INCOMING] = automatic_slope(&n, INCOMING);
        slopes[OUTGOING] = same_bias ? slopes[INCOMING] : automatic_slope(&n, OUTGOING);
    } else {
        slopes[INCOMING] = n.stated_in;
        slopes[OUTGOING] = interpolation == FBX_KEY_CUBIC    ? n.style->data[0]
                           : interpolation == FBX_KEY_LINEAR ? n.slopes[OUTGOING]
                                                             : 0;
    }
}

/* Spans are mostly asked for in turn, and then each key's slopes are worked out once. */
static void enter_span(fbx_curve *curve, size_t key) {
    if (curve->span_end != key + 1) {
        if (curve->span_end != key || key == 0) {
            slopes_at(curve, key, curve->end_slopes);
        }
        curve->start_slope = curve->end_slopes[OUTGOING];
        curve->span_end = key + 1;
        slopes_at(curve, key + 1, curve->end_slopes);
    }
}

static double bezier(double a, double b, double c, double d, double s) {
    const double r = 1 - s;
    return r * r * (r * a + 3 * s * b) + s * s * (3 * r * c + s * d);
}

/* The parameter at which a span with weighted handles reaches `share` of its time. */
static double parameter_at(const fbx_key_style *style, double share) {
    if (style->weight_out == FBX_PLAIN_WEIGHT && style->weight_in == FBX_PLAIN_WEIGHT) {
        return share;
    }
    double s = 0.5, step = 0.25;
    for (int i = 0; i < 32; i++) {
        s += bezier(0, style->weight_out, 1 - style->weight_in, 1, s) < share ? step : -step;
        step /= 2;
    }
    return s;
}

/* Sets the cursor to the last key that is not after `time`, or else the first. */
static void find_key(fbx_curve *curve, double time) {
    const size_t count = mt_count(curve->times);
    /* Samples come in order, so the key is mostly the last one or the next. */
    size_t key = curve->cursor;
    key += key + 1 < count && curve->times[key + 1] <= time;
    if (curve->times[key] > time || (key + 1 < count && curve->times[key + 1] <= time)) {
        key = 0;
        for (size_t span = count; span > 1; span -= span / 2) {
            key += curve->times[key + span / 2] <= time ? span / 2 : 0;
        }
    }
    curve->cursor = key;
}

static double interpolate(fbx_curve *curve, double time) {
    find_key(curve, time);
    const size_t key = curve->cursor;
    const double from = curve->values[key];
    if (key + 1 == mt_count(curve->times) || time <= curve->times[key]) {
        return from;
    }
    const fbx_key_style *style = style_of(curve, key);
    const double to = curve->values[key + 1], seconds = curve->times[key + 1] - curve->times[key];
    const double share = (time - curve->times[key]) / seconds;
    switch (interpolation_of(style)) {
    case FBX_KEY_STEP:
        return style->flags & FBX_KEY_STEP_EARLY ? to : from;
    case FBX_KEY_LINEAR:
        return from + (to - from) * share;
    default:
        enter_span(curve, key);
        return bezier(from, from + curve->start_slope * style->weight_out * seconds,
                      to - curve->end_slopes[INCOMING] * style->weight_in * seconds, to,
                      parameter_at(style, share));
    }
}

bool mt_fbx_extrapolates(fbx_extrapolation extrapolation) {
    const double type = extrapolation.type;
    return type == 'K' ||
           ((type == 'R' || type == 'A' || type == 'M') && extrapolation.cycles != 0);
}

/* `direction` is -1 before the keys, and 1 after them. */
static double extrapolate(fbx_curve *curve, double time, double direction) {
    const fbx_extrapolation how = direction < 0 ? curve->before : curve->after;
    const size_t last = mt_count(curve->times) - 1;
    const size_t edge = direction < 0 ? 0 : last, far_edge = last - edge;
    const double period = curve->times[last] - curve->times[0];
    if (!mt_fbx_extrapolates(how) || period == 0) {
        return curve->values[edge];
    }
    if (how.type == 'K') {
        double slopes[2];
        slopes_at(curve, edge, slopes);
        return curve->values[edge] +
               slopes[direction < 0 ? OUTGOING : INCOMING] * (time - curve->times[edge]);
    }
    /* A frame that falls on the end of a cycle must not land short of it by rounding. */
    const double cycles = (time - curve->times[edge]) * direction / period;
    double whole = floor(cycles + 1e-9);
    double part = fmax(cycles - whole, 0);
    if (how.cycles > 0 && whole >= how.cycles) {
        whole = how.cycles - 1;
        part = 1;
    }
    if (how.type == 'M' && fmod(whole, 2) == 0) {
        part = 1 - part;
    }
    const double gain = (double)curve->values[edge] - curve->values[far_edge];
    return interpolate(curve, curve->times[far_edge] + direction * part * period) +
           (how.type == 'A' ? gain * (whole + 1) : 0);
}

double mt_fbx_curve_search(fbx_curve *curve, double time) {
    const double slack = 1e-9;
    return time < curve->times[0] - slack         ? extrapolate(curve, time, -1)
           : time > mt_last(curve->times) + slack ? extrapolate(curve, time, 1)
                                                  : interpolate(curve, time);
}

void mt_fbx_curve_free(fbx_curve *curve) {
    mt_release(curve->times);
    mt_release(curve->values);
    mt_release(curve->key_styles);
    mt_release(curve->styles);
}
