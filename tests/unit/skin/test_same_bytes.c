/* Every kernel, thread count, batch size and route to a buffer gives the same bytes. */
#include "support/skin_fixture.h"

#include <math.h>

static void simd_kernels_match_the_scalar_one(void **state) {
    static const size_t sizes[][2] = {{0, 3},     {1, 1},    {1, 9},   {7, 5},   {8, 8},
                                      {9, 2},     {33, 7},   {255, 4}, {256, 1}, {257, 13},
                                      {1100, 11}, {1030, 1}, {520, 3}};
    static const int kinds[] = {0,
                                WITH_SCALES,
                                WITH_BLENDS,
                                WITH_EVERYTHING,
                                WITH_RUNS | WITH_SCALES,
                                WITH_RUNS | WITH_EXTRAS};
    for (size_t i = 0; i < MT_LENGTH(sizes) * MT_LENGTH(kinds); i++) {
        const size_t *size = sizes[i / MT_LENGTH(kinds)];
        skin_fixture *fixture = make_skin_fixture(i, size[0], size[1], kinds[i % MT_LENGTH(kinds)]);
        for (size_t k = 0; k < skin_layout_count; k++) {
            skin_setup setup = {skin_layouts[k], (i / MT_LENGTH(kinds) + k) % 3,
                                .kernel = MT_KERNEL_SCALAR};
            const skin_result expected = skin_fixture_run(fixture, setup);
            for (setup.kernel = MT_KERNEL_AVX2; setup.kernel <= MT_KERNEL_AVX512; setup.kernel++) {
                if (mt_kernel_available(setup.kernel)) {
                    assert_skins_to(fixture, setup, expected);
                }
            }
            free(expected.bytes);
        }
        free_skin_fixture(fixture);
    }
}

static void threads_and_batch_sizes_change_nothing(void **state) {
    mt_pool *pools[3];
    assert_ok(mt_pool_create(1, &pools[0]));
    assert_ok(mt_pool_create(2, &pools[1]));
    assert_ok(mt_pool_create(7, &pools[2]));
    skin_fixture *fixture = make_skin_fixture(1, 4867, 13, WITH_EVERYTHING);
    for (size_t k = 0; k < 5; k += 2) {
        const skin_result expected =
            skin_fixture_run(fixture, (skin_setup){skin_layouts[k], .kernel = MT_KERNEL_SCALAR});
        for (size_t i = 0; i < MT_LENGTH(pools); i++) {
            const skin_setup setups[] = {
                {skin_layouts[k], .pool = pools[i], .kernel = MT_KERNEL_SCALAR},
                {skin_layouts[k], .pool = pools[i]},
                {skin_layouts[k], .pool = pools[i], .poses_per_job = 1 + 3 * i}};
            for (size_t s = 0; s < MT_LENGTH(setups); s++) {
                assert_skins_to(fixture, setups[s], expected);
            }
        }
        free(expected.bytes);
    }
    free_skin_fixture(fixture);
    for (size_t i = 0; i < MT_LENGTH(pools); i++) {
        mt_pool_free(pools[i]);
    }
}

/* An odd number of vertices starts the poses at every place in a cache line. */
static void a_job_too_large_for_the_cache_changes_nothing(void **state) {
    static const char *const layouts[] = {"position:float32x3,normal:float32x3",
                                          "position:float32x3 normal:float32x3"};
    mt_pool *pool;
    assert_ok(mt_pool_create(2, &pool));
    skin_fixture *fixture = make_skin_fixture(4, 24001, 59, WITH_MORPHS);
    for (size_t k = 0; k < MT_LENGTH(layouts); k++) {
        const skin_result expected =
            skin_fixture_run(fixture, (skin_setup){layouts[k], .poses_per_job = 8});
        assert_skins_to(fixture, (skin_setup){layouts[k], .pool = pool}, expected);
        free(expected.bytes);
    }
    free_skin_fixture(fixture);
    mt_pool_free(pool);
}

/* Packs one pose of the planar result as `layout`, and compares it with each buffer of `actual`. */
static void compare_with_packed(const skin_fixture *fixture, const float *planar, size_t pose,
                                const mt_vertex_descriptor *layout, const uint8_t *actual) {
    const size_t count = fixture->mesh.vertex_count, all = count * fixture->pose_count;
    const mt_indexed_mesh posed = {.vertex_count = count,
                                   .positions = planar + 3 * pose * count,
                                   .normals = planar + 3 * all + 3 * pose * count,
                                   .tangents = planar + 6 * all + 4 * pose * count,
                                   .texcoords = planar + 10 * all + 2 * pose * count};
    for (size_t b = 0; layout->strides[b] > 0; b++) {
        const size_t size = count * layout->strides[b];
        void *buffers[MT_MAX_BUFFERS] = {NULL};
        buffers[b] = malloc(size);
        assert_ok(mt_pack(&posed, layout, buffers, NULL, NULL));
        assert_memory_equal(actual + pose * size, buffers[b], size);
        actual += fixture->pose_count * size;
        free(buffers[b]);
    }
}

static void each_layout_holds_what_packing_the_floats_gives(void **state) {
    for (int with = WITH_SCALES; with <= WITH_EVERYTHING; with += WITH_EVERYTHING - WITH_SCALES) {
        skin_fixture *fixture = make_skin_fixture(2, 301, 10, with);
        const skin_result planar =
            skin_fixture_run(fixture, (skin_setup){.layout = skin_layouts[1]});
        for (size_t k = 0; k < skin_layout_count; k++) {
            const mt_vertex_descriptor layout = layout_of(skin_layouts[k]);
            const skin_result actual =
                skin_fixture_run(fixture, (skin_setup){.layout = skin_layouts[k]});
            for (size_t pose = 0; pose < fixture->pose_count; pose++) {
                compare_with_packed(fixture, (const float *)planar.bytes, pose, &layout,
                                    actual.bytes);
            }
            free(actual.bytes);
        }
        free(planar.bytes);
        free_skin_fixture(fixture);
    }
}

static void bounds_are_the_extremes_of_the_positions(void **state) {
    enum { COUNT = 600, POSES = 10 };
    skin_fixture *fixture = make_skin_fixture(3, COUNT, POSES, WITH_EVERYTHING);
    const skin_result result =
        skin_fixture_run(fixture, (skin_setup){.layout = "position:float32x3"});
    const float(*positions)[COUNT][3] = (const void *)result.bytes;

    mt_skinner *skinner;
    mt_bounds bounds[POSES];
    assert_ok(mt_skinner_create(
        &fixture->mesh, &(mt_skinner_options){.joint_count = FIXTURE_JOINTS, FIXTURE_MORPHS}, NULL,
        &skinner));
    assert_ok(mt_skin(
        &(mt_skin_job){skinner, POSES, fixture->palettes, fixture->morph_weights, .bounds = bounds},
        NULL));
    for (size_t pose = 0; pose < POSES; pose++) {
        for (int axis = 0; axis < 3; axis++) {
            float min = INFINITY, max = -INFINITY;
            for (size_t v = 0; v < COUNT; v++) {
                min = fminf(min, positions[pose][v][axis]);
                max = fmaxf(max, positions[pose][v][axis]);
            }
            assert_near(bounds[pose].min[axis], min, 0);
            assert_near(bounds[pose].max[axis], max, 0);
        }
    }
    mt_skinner_free(skinner);
    free(result.bytes);
    free_skin_fixture(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simd_kernels_match_the_scalar_one),
        cmocka_unit_test(threads_and_batch_sizes_change_nothing),
        cmocka_unit_test(a_job_too_large_for_the_cache_changes_nothing),
        cmocka_unit_test(each_layout_holds_what_packing_the_floats_gives),
        cmocka_unit_test(bounds_are_the_extremes_of_the_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
