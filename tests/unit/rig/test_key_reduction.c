/* Dropping keys. */
#include "rig/key_reduction.h"
#include "rig/track.h"
#include "support/testing.h"

static mt_track track_with_room(mt_channel channel, size_t count) {
    mt_track track = {.channel = channel, .interpolation = MT_LINEAR};
    assert_ok(mt_resize(track.times, count));
    assert_ok(mt_resize(track.values, count * mt_channel_floats(channel)));
    for (size_t i = 0; i < count; i++) {
        track.times[i] = (float)i;
    }
    return track;
}

static void only_corners_stay(void **state) {
    mt_track track = track_with_room(MT_CHANNEL_MORPH, 8);
    memcpy(track.values, FLOATS(0, 1, 2, 3, 3, 3, 2, 1), 8 * sizeof(float));
    mt_track_reduce(&track, 0.01);
    assert_int_equal(mt_count(track.times), 4);
    assert_floats_near(track.times, FLOATS(0, 3, 5, 7), 4, 0);
    assert_floats_near(track.values, FLOATS(0, 3, 3, 1), 4, 0);
    mt_release(track.times);
    mt_release(track.values);
}

/* A slow wave. A rotation's keys flip their sign at random, which changes nothing. */
static void fill_with_wave(mt_track *track, uint64_t *seed) {
    const size_t width = mt_channel_floats(track->channel);
    double speeds[4];
    for (size_t i = 0; i < 4; i++) {
        speeds[i] = random_between(seed, 0, 0.02);
    }
    for (size_t key = 0; key < mt_count(track->times); key++) {
        float *value = track->values + key * width;
        double square = 0;
        for (size_t i = 0; i < width; i++) {
            value[i] = (float)(sin(speeds[i] * (double)key + (double)i) + (i == 3 ? 2 : 0));
            square += value[i] * value[i];
        }
        const double scale = (random_below(seed, 2) ? 1 : -1) / sqrt(square);
        for (size_t i = 0; track->channel == MT_CHANNEL_ROTATION && i < width; i++) {
            value[i] *= (float)scale;
        }
    }
}

static void every_old_key_is_within_the_tolerance(void **state) {
    enum { KEYS = 400 };
    const double tolerance = 0.002;
    uint64_t seed = 5;
    for (int trial = 0; trial < 40; trial++) {
        mt_track track = track_with_room(trial % 4, KEYS);
        fill_with_wave(&track, &seed);
        float *old = NULL;
        assert_ok(mt_append_all(old, track.values));
        mt_track_reduce(&track, tolerance);
        assert_in_range(mt_count(track.times), 2, KEYS / 3);
        const size_t width = mt_channel_floats(track.channel);
        for (size_t key = 0; key < KEYS; key++) {
            float value[4];
            mt_track_sample(&track, (float)key, value);
            const bool flips = width == 4 && value[3] * old[4 * key + 3] < 0;
            for (size_t i = 0; i < width; i++) {
                assert_near(flips ? -value[i] : value[i], old[key * width + i], tolerance + 1e-6);
            }
        }
        mt_release(old);
        mt_release(track.times);
        mt_release(track.values);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_corners_stay),
        cmocka_unit_test(every_old_key_is_within_the_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
