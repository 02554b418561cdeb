/* Interpolation between keys. */
#include "rig/track.h"
#include "support/testing.h"

#define make_track(channel, interpolation, times, ...)                                             \
    track_of(channel, interpolation, times, MT_LENGTH(times), FLOATS(__VA_ARGS__),                 \
             MT_LENGTH(FLOATS(__VA_ARGS__)))

static mt_track track_of(mt_channel channel, mt_interpolation interpolation, const float *times,
                         size_t key_count, const float *values, size_t value_count) {
    mt_track track = {channel, .interpolation = interpolation};
    assert_ok(mt_append(track.times, times, key_count));
    assert_ok(mt_append(track.values, values, value_count));
    return track;
}

static void free_track(mt_track track) {
    mt_track_clear(&track);
}

static float sample(const mt_track *track, float time) {
    float value[4];
    mt_track_sample(track, time, value);
    return value[0];
}

static void a_step_changes_on_its_key(void **state) {
    const mt_track track = make_track(MT_CHANNEL_MORPH, MT_STEP, FLOATS(1, 2, 3), 10, 20, 30);
    assert_near(sample(&track, -5), 10, 0);
    assert_near(sample(&track, 1.999F), 10, 0);
    assert_near(sample(&track, 2), 20, 0);
    assert_near(sample(&track, 99), 30, 0);
    free_track(track);
}

static void two_keys_at_one_time_make_a_jump(void **state) {
    const mt_track track = make_track(MT_CHANNEL_MORPH, MT_LINEAR, FLOATS(0, 2, 2, 4), 0, 1, 5, 9);
    assert_near(sample(&track, 0.5F), 0.25, 0);
    assert_near(sample(&track, 2), 5, 0);
    assert_near(sample(&track, 3), 7, 0);
    free_track(track);
}

static void a_rotation_turns_at_a_steady_rate(void **state) {
    const mt_track track = make_track(MT_CHANNEL_ROTATION, MT_LINEAR, FLOATS(0, 1), 0, 0, 0, 1,
                                      -sinf(1), 0, 0, -cosf(1));
    assert_near(sample(&track, 0.25F), sin(0.25), 1e-7);
    free_track(track);
}

/* Keys from x^3, with its slopes, must give x^3 back. The outer tangents play no part. */
static void a_spline_reproduces_a_cubic(void **state) {
    const mt_track track =
        make_track(MT_CHANNEL_MORPH, MT_CUBIC_SPLINE, FLOATS(1, 3), 99, 1, 3, 27, 27, 99);
    assert_near(sample(&track, 0), 1, 0);
    assert_near(sample(&track, 1.5F), 3.375, 1e-6);
    assert_near(sample(&track, 2.5F), 15.625, 1e-6);
    assert_near(sample(&track, 4), 27, 0);
    free_track(track);
}

static double bezier(double first, double second, double s) {
    return (3 * (1 - s) * (1 - s) * s * first + 3 * (1 - s) * s * s * second) / 127 + s * s * s;
}

static void easing_follows_the_later_keys_curve(void **state) {
    mt_track track = make_track(MT_CHANNEL_TRANSLATION, MT_LINEAR, FLOATS(0, 1), 0, 0, 0, 1, 1, 1);
    assert_ok(mt_resize_zeroed(track.easings, 6));
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        uint8_t points[4];
        for (int i = 0; i < 4; i++) {
            /* The first rounds try every corner, where the curve stands still or upright. */
            points[i] = round < 16 ? (round >> i & 1) * 127 : random_below(&seed, 128);
        }
        track.easings[4] = (mt_easing){points[0], points[1], points[2], points[3]};
        const double s = round < 16 ? 0.4 : random_between(&seed, 0.02, 0.98);
        const float time = (float)bezier(points[0], points[2], s);
        float value[3];
        mt_track_sample(&track, time, value);
        assert_near(value[0], time, 0);
        assert_near(value[1], bezier(points[1], points[3], s), 2e-5);
    }
    free_track(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_changes_on_its_key),
        cmocka_unit_test(two_keys_at_one_time_make_a_jump),
        cmocka_unit_test(a_rotation_turns_at_a_steady_rate),
        cmocka_unit_test(a_spline_reproduces_a_cubic),
        cmocka_unit_test(easing_follows_the_later_keys_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
