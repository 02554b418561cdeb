/* Works on one track at a time. */
#include "formats/gltf/write/keys.h"

#include "base/sort.h"
#include "formats/gltf/spec.h"
#include "rig/rotation.h"
#include "rig/track.h"

static size_t floats_per_key(const mt_track *track) {
    return mt_channel_floats(track->channel) * mt_gltf_values_per_key(track->interpolation);
}

static float *value_at(const mt_track *track, size_t key) {
    const size_t skipped = track->interpolation == MT_CUBIC_SPLINE ? 1 : 0;
    return track->values + key * floats_per_key(track) +
           skipped * mt_channel_floats(track->channel);
}

/* Moves the copy's first key, which is the source's last before time 0, along the curve to 0. A
 * spline's new tangent is the derivative of its Hermite form there. */
static void cut_at_zero(const mt_track *source, mt_track *copy) {
    const size_t width = mt_channel_floats(copy->channel);
    float *from = value_at(copy, 0);
    if (copy->interpolation == MT_CUBIC_SPLINE && mt_count(copy->times) > 1) {
        const double seconds = (double)copy->times[1] - copy->times[0];
        const double t = -copy->times[0] / seconds;
        const float *to = value_at(copy, 1);
        float *leaving = from + width;
        const float *arriving = to - width;
        for (size_t i = 0; i < width; i++) {
            leaving[i] =
                (float)(6 * t * (1 - t) * (to[i] - from[i]) / seconds +
                        (1 - t) * (1 - 3 * t) * leaving[i] + t * (3 * t - 2) * arriving[i]);
        }
    }
    mt_track_sample(source, 0, from);
    copy->times[0] = 0;
}

static void keep_first_key(mt_track *track) {
    const size_t width = mt_channel_floats(track->channel);
    memmove(track->values, value_at(track, 0), width * sizeof(float));
    mt_truncate(track->times, 1);
    mt_truncate(track->values, width);
    track->interpolation = MT_STEP;
}

static mt_track keyless_copy(const mt_track *track) {
    return (mt_track){
        .channel = track->channel, .target = track->target, .interpolation = track->interpolation};
}

mt_status mt_gltf_fit_track(const mt_track *track, mt_track *copy) {
    *copy = keyless_copy(track);
    size_t first = 0;
    while (track->times[first] < 0 && first + 1 < mt_count(track->times) &&
           track->times[first + 1] <= 0) {
        first++;
    }
    const size_t count = mt_count(track->times) - first;
    const size_t stride = floats_per_key(track);
    MT_TRY(mt_append(copy->times, track->times + first, count));
    MT_TRY(mt_append(copy->values, track->values + first * stride, count * stride));
    if (copy->times[0] < 0) {
        cut_at_zero(track, copy);
    }
    if (count == 1) {
        keep_first_key(copy);
    }
    for (size_t key = 0; key < count; key++) {
        /* A jump takes the least time there is. */
        const float earliest =
            key == 0 ? 0 : MT_MAX(nextafterf(copy->times[key - 1], INFINITY), FLT_MIN);
        copy->times[key] = MT_MAX(copy->times[key], earliest);
        if (copy->channel == MT_CHANNEL_ROTATION && !mt_quat_make_unit(value_at(copy, key))) {
            mt_quat_store(value_at(copy, key), glms_quat_identity());
        }
    }
    return MT_OK;
}

/* A quaternion and its negation are one rotation. */
static bool are_near(mt_channel channel, const float *a, const float *b, float tolerance) {
    bool same = true;
    bool opposite = channel == MT_CHANNEL_ROTATION;
    for (size_t i = 0; i < mt_channel_floats(channel); i++) {
        same &= fabsf(a[i] - b[i]) <= tolerance;
        opposite &= fabsf(a[i] + b[i]) <= tolerance;
    }
    return same || opposite;
}

bool mt_gltf_track_stays_at(const mt_track *track, const float *value, float tolerance) {
    static const float zeros[4];
    const size_t width = mt_channel_floats(track->channel);
    bool stays = true;
    for (size_t key = 0; stays && key < mt_count(track->times); key++) {
        const float *at = value_at(track, key);
        stays = are_near(track->channel, at, value, tolerance);
        if (track->interpolation == MT_CUBIC_SPLINE) {
            stays &= are_near(track->channel, at - width, zeros, 0) &&
                     are_near(track->channel, at + width, zeros, 0);
        }
    }
    return stays;
}

/* Whether the keys between two others lie on the way from one to the other. */
static bool can_skip(const mt_track *track, size_t first, size_t last, float tolerance) {
    const float *from = value_at(track, first);
    const float *to = value_at(track, last);
    const float *times = track->times;
    for (size_t key = first + 1; key < last; key++) {
        const float t = track->interpolation == MT_STEP
                            ? 0
                            : (times[key] - times[first]) / (times[last] - times[first]);
        float between[4] = {0};
        if (track->channel == MT_CHANNEL_ROTATION) {
            mt_quat_store(between, mt_quat_slerp(mt_quat_load(from), mt_quat_load(to), t));
        } else {
            for (size_t i = 0; i < mt_channel_floats(track->channel); i++) {
                between[i] = glm_lerp(from[i], to[i], t);
            }
        }
        if (!are_near(track->channel, between, value_at(track, key), tolerance)) {
            return false;
        }
    }
    return true;
}

static mt_status copy_key(const mt_track *track, size_t key, mt_track *copy) {
    return mt_track_add_key(copy, track->times[key], value_at(track, key));
}

/* Doubles each leap while it fits, then bisects, so that a long straight run is not quadratic. */
mt_status mt_gltf_reduce_keys(const mt_track *track, float tolerance, mt_track *copy) {
    const size_t last = mt_count(track->times) - 1;
    *copy = keyless_copy(track);
    for (size_t key = 0, leap; key < last; key += leap) {
        MT_TRY(copy_key(track, key, copy));
        leap = 1;
        while (key + 2 * leap <= last && can_skip(track, key, key + 2 * leap, tolerance)) {
            leap *= 2;
        }
        for (size_t more = leap / 2; more > 0; more /= 2) {
            const size_t next = key + leap + more;
            leap += next <= last && can_skip(track, key, next, tolerance) ? more : 0;
        }
    }
    return copy_key(track, last, copy);
}

bool mt_gltf_keep_still(mt_track *track, float tolerance) {
    const bool is_still = mt_gltf_track_stays_at(track, value_at(track, 0), tolerance);
    if (is_still) {
        keep_first_key(track);
    }
    return is_still;
}

mt_status mt_gltf_resample(const mt_track *track, const float *times, mt_track *copy) {
    *copy = keyless_copy(track);
    MT_TRY(mt_append_all(copy->times, times));
    MT_TRY(mt_resize(copy->values, mt_count(times) * mt_channel_floats(track->channel)));
    for (size_t key = 0; key < mt_count(times); key++) {
        mt_track_sample(track, times[key], value_at(copy, key));
        if (track->channel == MT_CHANNEL_ROTATION) {
            mt_quat_make_unit(value_at(copy, key));
        }
    }
    return MT_OK;
}

bool mt_gltf_same_times(const float *times, const float *others) {
    return mt_count(times) == mt_count(others) &&
           memcmp(times, others, mt_count(times) * sizeof *times) == 0;
}

void mt_gltf_sort_times(float *times) {
    if (mt_count(times) == 0) {
        return;
    }
    mt_sort(times, mt_compare_floats);
    size_t count = 1;
    for (size_t i = 1; i < mt_count(times); i++) {
        if (times[i] != times[count - 1]) {
            times[count++] = times[i];
        }
    }
    mt_truncate(times, count);
}
