/* Interpolation, as in appendix C of the glTF 2.0 specification, and MMD's easing. */
#include "rig/track.h"

#include "rig/rotation.h"

/* The last key that is not after `time`, or else the first. */
static size_t find_key(const float *times, float time) {
    size_t key = 0;
    for (size_t span = mt_count(times); span > 1; span -= span / 2) {
        key += times[key + span / 2] <= time ? span / 2 : 0;
    }
    return key;
}

/* One coordinate of a Bezier curve from 0 to 1, as ((a * s + b) * s + c) * s. */
typedef struct cubic {
    double a, b, c;
} cubic;

static cubic cubic_through(uint8_t first, uint8_t second) {
    const double p = first * (3.0 / 127), q = second * (3.0 / 127);
    return (cubic){1 + p - q, q - 2 * p, p};
}

static double cubic_at(cubic curve, double s) {
    return ((curve.a * s + curve.b) * s + curve.c) * s;
}

/* Newton's method, which falls back to bisection where the curve is too flat for it. */
static float ease(mt_easing easing, float t) {
    if (easing.x1 == easing.y1 && easing.x2 == easing.y2) {
        return t;
    }
    const cubic x = cubic_through(easing.x1, easing.x2);
    double low = 0, high = 1, s = t;
    for (int i = 0; i < 40; i++) {
        const double error = cubic_at(x, s) - t;
        if (fabs(error) < 1e-10) {
            break;
        }
        if (error < 0) {
            low = s;
        } else {
            high = s;
        }
        const double slope = (3 * x.a * s + 2 * x.b) * s + x.c;
        const double next = slope > 0 ? s - error / slope : low;
        s = next > low && next < high ? next : (low + high) / 2;
    }
    return (float)cubic_at(cubic_through(easing.y1, easing.y2), s);
}

static void sample_linear(const mt_track *track, size_t key, float t, float *value) {
    const size_t width = mt_channel_floats(track->channel);
    const float *from = track->values + key * width;
    const float *to = from + width;
    if (track->channel == MT_CHANNEL_ROTATION) {
        const float eased = track->easings ? ease(track->easings[key + 1], t) : t;
        mt_quat_store(value, mt_quat_slerp(mt_quat_load(from), mt_quat_load(to), eased));
        return;
    }
    for (size_t i = 0; i < width; i++) {
        const bool eases = track->easings && from[i] != to[i];
        value[i] =
            glm_lerp(from[i], to[i], eases ? ease(track->easings[(key + 1) * width + i], t) : t);
    }
}

static void sample_spline(const mt_track *track, size_t key, float t, float *value) {
    const size_t width = mt_channel_floats(track->channel);
    const float *from = track->values + (3 * key + 1) * width;
    const float *leaving = from + width;
    const float *arriving = leaving + width;
    const float *to = arriving + width;
    const float seconds = track->times[key + 1] - track->times[key];
    const float to_share = t * t * (3 - 2 * t);
    const float leaving_share = seconds * t * (1 - t) * (1 - t);
    const float arriving_share = seconds * t * t * (t - 1);
    for (size_t i = 0; i < width; i++) {
        value[i] = glm_lerp(from[i], to[i], to_share) + leaving_share * leaving[i] +
                   arriving_share * arriving[i];
    }
}

void mt_track_sample(const mt_track *track, float time, float *value) {
    const float *times = track->times;
    const size_t key = find_key(times, time);
    const bool spline = track->interpolation == MT_CUBIC_SPLINE;
    if (time <= times[key] || key + 1 == mt_count(times) || track->interpolation == MT_STEP) {
        const size_t width = mt_channel_floats(track->channel);
        memcpy(value, track->values + (spline ? 3 * key + 1 : key) * width, width * sizeof *value);
        return;
    }
    const float t = (float)(((double)time - times[key]) / ((double)times[key + 1] - times[key]));
    if (spline) {
        sample_spline(track, key, t, value);
    } else {
        sample_linear(track, key, t, value);
    }
}

bool mt_track_travels(const mt_track *track) {
    if (track->channel != MT_CHANNEL_TRANSLATION) {
        return false;
    }
    const size_t stride = track->interpolation == MT_CUBIC_SPLINE ? 9 : 3;
    const size_t start = track->interpolation == MT_CUBIC_SPLINE ? 3 : 0;
    const vec3s first = mt_vec3_load(track->values + start);
    const float noise = 1e-6F + 1e-3F * glms_vec3_norm(first);
    for (size_t i = start; i < mt_count(track->values); i += stride) {
        if (glms_vec3_distance(first, mt_vec3_load(track->values + i)) > noise) {
            return true;
        }
    }
    return false;
}
