/* Each key that is dropped allows a range of slopes from the last key that was kept. A span grows
 * for as long as the slope to its end lies in all of those ranges. Rotations are measured as
 * rotation vectors from the kept key, in which slerp is a straight line. */
#include "rig/key_reduction.h"

#include "base/math/trig.h"

/* A span turns less than 120 degrees, so there is no doubt which way slerp goes. */
static const double least_half_cosine = 0.5;

typedef struct slopes {
    double low[3], high[3];
} slopes;

static const slopes any_slope = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};

/* The angle over its sine. Most spans are short enough for the series, which is much faster. */
static double angle_per_sine(double sine_squared, double cosine) {
    const double s = sine_squared;
    if (s < 0.02) {
        return 1 + s * (1.0 / 6 + s * (3.0 / 40 + s * (5.0 / 112 + s * (35.0 / 1152))));
    }
    return mt_atan2(sqrt(s), cosine) / sqrt(s);
}

/* Returns false if the two are too far apart to be the ends of a span with keys inside it. */
static bool difference(mt_channel channel, const float *from, const float *to, double offset[3]) {
    if (channel != MT_CHANNEL_ROTATION) {
        for (size_t i = 0; i < 3; i++) {
            offset[i] = i < mt_channel_floats(channel) ? (double)to[i] - from[i] : 0;
        }
        return true;
    }
    const double x = from[0], y = from[1], z = from[2], w = from[3];
    const double cosine = x * to[0] + y * to[1] + z * to[2] + w * to[3];
    offset[0] = w * to[0] - x * to[3] - y * to[2] + z * to[1];
    offset[1] = w * to[1] - y * to[3] - z * to[0] + x * to[2];
    offset[2] = w * to[2] - z * to[3] - x * to[1] + y * to[0];
    const double sine_squared =
        offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
    const double factor = copysign(2 * angle_per_sine(sine_squared, fabs(cosine)), cosine);
    for (size_t i = 0; i < 3; i++) {
        offset[i] *= factor;
    }
    return fabs(cosine) > least_half_cosine;
}

/* Whether the span from key `from` may end at key `to`. Narrows `allowed` for the keys after it. */
static bool extend(const mt_track *track, size_t from, size_t to, double tolerance,
                   slopes *allowed) {
    const size_t width = mt_channel_floats(track->channel);
    const double rate = 1 / ((double)track->times[to] - track->times[from]);
    double offset[3];
    bool fits = difference(track->channel, track->values + from * width, track->values + to * width,
                           offset);
    for (size_t i = 0; i < 3; i++) {
        const double slope = offset[i] * rate, slack = tolerance * rate;
        fits &= (slope >= allowed->low[i]) & (slope <= allowed->high[i]);
        allowed->low[i] = MT_MAX(allowed->low[i], slope - slack);
        allowed->high[i] = MT_MIN(allowed->high[i], slope + slack);
    }
    return fits;
}

static void move_key(mt_track *track, size_t from, size_t to) {
    const size_t width = mt_channel_floats(track->channel);
    track->times[to] = track->times[from];
    for (size_t i = 0; i < width; i++) {
        track->values[to * width + i] = track->values[from * width + i];
    }
}

void mt_track_reduce(mt_track *track, double tolerance) {
    const size_t count = mt_count(track->times);
    if (count < 3) {
        return;
    }
    size_t kept = 0;
    slopes allowed = any_slope;
    extend(track, 0, 1, tolerance, &allowed);
    for (size_t key = 2; key < count; key++) {
        if (!extend(track, kept, key, tolerance, &allowed)) {
            move_key(track, key - 1, ++kept);
            allowed = any_slope;
            extend(track, kept, key, tolerance, &allowed);
        }
    }
    move_key(track, count - 1, ++kept);
    mt_truncate(track->times, kept + 1);
    mt_truncate(track->values, (kept + 1) * mt_channel_floats(track->channel));
}
