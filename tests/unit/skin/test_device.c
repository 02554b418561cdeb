/* The real OpenCL kernel against the CPU. PoCL will do for a device. */
#include "skin/gpu/device.h"
#include "support/skin_fixture.h"

#include <math.h>

/* A driver's compiler keeps memory for the life of the process. */
const char *__lsan_default_suppressions(void);
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libOpenCL\nleak:libnvidia\nleak:"
           "libcuda\n";
}

static mt_device *device;
static mt_pool *pool;
static diagnostic_log opening;

static int open_device(void **state) {
    const mt_status status = mt_device_open(log_begin(&opening), &device);
    for (size_t i = 0; i < opening.count; i++) {
        print_message("%s\n", opening.entries[i].message);
    }
    return (status != MT_OK && !log_find(&opening, "no-device")) ||
           mt_pool_create(3, &pool) != MT_OK;
}

static int close_device(void **state) {
    mt_device_free(device);
    mt_pool_free(pool);
    return 0;
}

static void require_exact_device(void) {
    if (!device || log_find(&opening, "inexact-device")) {
        skip();
    }
}

static void compare_with_cpu(const skin_fixture *fixture, const char *layout,
                             mt_skin_method method) {
    const skin_result expected = skin_fixture_run(fixture, (skin_setup){layout, .method = method});
    assert_skins_to(fixture, (skin_setup){layout, method, .pool = pool, device}, expected);
    free(expected.bytes);
}

static void each_method_gives_the_cpus_bytes(void **state) {
    static const size_t sizes[][2] = {{0, 2}, {1, 1}, {127, 3}, {129, 5}, {1001, 11}};
    require_exact_device();
    for (size_t i = 0; i < MT_LENGTH(sizes) * 2; i++) {
        skin_fixture *fixture =
            make_skin_fixture(i, sizes[i / 2][0], sizes[i / 2][1], i % 2 ? WITH_EVERYTHING : 0);
        for (size_t k = 0; k < skin_layout_count * 3; k++) {
            compare_with_cpu(fixture, skin_layouts[k / 3], k % 3);
        }
        free_skin_fixture(fixture);
    }
}

/* Enough poses for three batches, so that the first queue is used again. */
static void long_jobs_go_in_batches(void **state) {
    require_exact_device();
    skin_fixture *fixture = make_skin_fixture(1, 19, 1003, WITH_EVERYTHING);
    compare_with_cpu(fixture, skin_layouts[3], MT_SKIN_AUTO);

    diagnostic_log log;
    mt_skinner *skinner;
    fixture->palettes[500 * FIXTURE_JOINTS * 16] = NAN;
    assert_ok(mt_skinner_create(
        &fixture->mesh, &(mt_skinner_options){FIXTURE_JOINTS, .device = device}, NULL, &skinner));
    assert_int_equal(
        mt_skin(&(mt_skin_job){skinner, 1003, .palettes = fixture->palettes}, log_begin(&log)),
        MT_INVALID_INPUT);
    assert_logged(&log, "bad-pose", "pose 500 ");
    mt_skinner_free(skinner);
    free_skin_fixture(fixture);
}

/* Enough work that each work-item takes several vertices. */
static void compare_bounds(int with) {
    enum { POSES = 161 };
    skin_fixture *fixture = make_skin_fixture(2, 10007, POSES, with);
    mt_bounds bounds[2][POSES];
    for (int i = 0; i < 2; i++) {
        mt_skinner *skinner;
        const mt_skinner_options options = {FIXTURE_JOINTS, .device = i ? device : NULL};
        assert_ok(mt_skinner_create(&fixture->mesh, &options, NULL, &skinner));
        assert_ok(
            mt_skin(&(mt_skin_job){skinner, POSES, fixture->palettes, .bounds = bounds[i]}, NULL));
        mt_skinner_free(skinner);
    }
    assert_memory_equal(bounds[0], bounds[1], sizeof bounds[0]);
    free_skin_fixture(fixture);
}

static void bounds_are_reduced_on_the_device(void **state) {
    require_exact_device();
    compare_bounds(0);
    compare_bounds(WITH_EXTRAS);
}

static cl_int lose_the_device(cl_command_queue queue) {
    return -5;
}

static cl_mem run_out_of_memory(cl_context context, cl_bitfield flags, size_t size, void *host,
                                cl_int *error) {
    *error = -4;
    return NULL;
}

static void a_failing_device_is_reported_and_can_recover(void **state) {
    require_exact_device();
    const mt_opencl working = device->cl;
    const mt_skinner_options options = {FIXTURE_JOINTS, .device = device};
    skin_fixture *fixture = make_skin_fixture(3, 50, 2, 0);
    diagnostic_log log;
    mt_skinner *skinner;
    device->cl.CreateBuffer = run_out_of_memory;
    assert_int_equal(mt_skinner_create(&fixture->mesh, &options, log_begin(&log), &skinner),
                     MT_IO_ERROR);
    assert_logged(&log, "device-failed", "taking the mesh (error -4)");

    device->cl = working;
    assert_ok(mt_skinner_create(&fixture->mesh, &options, NULL, &skinner));
    device->cl.Flush = lose_the_device;
    assert_int_equal(
        mt_skin(&(mt_skin_job){skinner, 2, .palettes = fixture->palettes}, log_begin(&log)),
        MT_IO_ERROR);
    assert_logged(&log, "device-failed", "error -5");

    device->cl = working;
    compare_with_cpu(fixture, skin_layouts[0], MT_SKIN_AUTO);
    mt_skinner_free(skinner);
    free_skin_fixture(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_method_gives_the_cpus_bytes),
        cmocka_unit_test(long_jobs_go_in_batches),
        cmocka_unit_test(bounds_are_reduced_on_the_device),
        cmocka_unit_test(a_failing_device_is_reported_and_can_recover),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
