#include "buffers/pack/pack.h"

#include "base/array.h"
#include "buffers/pack/codec.h"
#include "support/skin_fixture.h"
#include "support/testing.h"

#include <math.h>

static mt_status pack(const mt_indexed_mesh *mesh, const char *text, void *out, double *errors,
                      const mt_context *context) {
    const mt_vertex_descriptor layout = layout_of(text);
    return mt_pack(mesh, &layout, &out, errors, context);
}

/* Of exactly this size, so that a sanitiser sees any read past the end. */
static float *random_floats(uint64_t *seed, size_t count, double low, double high) {
    float *floats = malloc(count * sizeof *floats);
    assert_non_null(floats);
    for (size_t i = 0; i < count; i++) {
        floats[i] = (float)random_between(seed, low, high);
    }
    return floats;
}

static void assert_same_as_serial_scalar(const mt_indexed_mesh *mesh,
                                         const mt_vertex_descriptor *layout, mt_pool *pool) {
    const size_t size = mesh->vertex_count * layout->strides[0];
    void *expected = malloc(size);
    void *actual = malloc(size);
    assert_true(expected && actual);
    memset(expected, 0xAA, size);
    memset(actual, 0x55, size);
    double errors[2][MT_MAX_ATTRIBUTES] = {{0}};
    assert_ok(
        mt_pack(mesh, layout, &expected, errors[0], &(mt_context){.kernel = MT_KERNEL_SCALAR}));
    assert_ok(mt_pack(mesh, layout, &actual, errors[1], &(mt_context){.pool = pool}));
    assert_true(memcmp(actual, expected, size) == 0);
    assert_memory_equal(errors[0], errors[1], sizeof errors[0]);
    free(actual);
    free(expected);
}

static void kernels_match_the_reference_in_every_format(void **state) {
    enum { COUNT = 259 };
    uint64_t seed = 1;
    for (mt_vertex_format format = MT_UINT8; mt_format_row_of(format); format++) {
        const mt_number_kind kind = mt_format_row_of(format)->kind;
        const bool bias = !mt_number_is_signed(kind) && !mt_number_is_integer(kind);
        const double low = kind == MT_NUMBER_UINT ? 0 : -1;
        float *positions = random_floats(&seed, 3 * COUNT, low, 1);
        float *texcoords = random_floats(&seed, 2 * COUNT, low, 1);
        float *colors = random_floats(&seed, 4 * COUNT, 0, 1);
        const mt_indexed_mesh mesh = {COUNT, positions, .texcoords = texcoords, .colors = colors};
        const uint32_t size = mt_vertex_format_describe(format)->size;
        const mt_vertex_descriptor layout = {
            .attributes = {{MT_POSITION, format, 0, 2 * size + 1, bias},
                           {MT_TEXCOORD, format, 0, size + 1, bias},
                           {MT_COLOR, format, 0, 1, false}},
            .strides = {3 * size + 1}};
        assert_same_as_serial_scalar(&mesh, &layout, NULL);
        free(colors);
        free(texcoords);
        free(positions);
    }
}

static void joints_and_weights_match_the_reference_in_every_format(void **state) {
    enum { COUNT = 259 };
    uint64_t seed = 4;
    float *weights = random_floats(&seed, 4 * COUNT, 0, 0.5);
    memcpy(weights, FLOATS(0, 0, 0, 0, 1, 0, 0, 0, 0.5f, 0.5f, 0, 0), 12 * sizeof *weights);
    uint16_t joints[4 * COUNT];
    for (size_t i = 0; i < MT_LENGTH(joints); i++) {
        joints[i] = (uint16_t)random_between(&seed, 0, 127);
    }
    const mt_indexed_mesh mesh = {COUNT, .joints = joints, .weights = weights};
    for (mt_vertex_format format = MT_UINT8; mt_format_row_of(format); format++) {
        const bool integer = mt_number_is_integer(mt_format_row_of(format)->kind);
        const mt_vertex_descriptor layout = {
            .attributes = {{integer ? MT_JOINTS : MT_WEIGHTS, format, 0, 1}}, .strides = {17}};
        assert_same_as_serial_scalar(&mesh, &layout, NULL);
    }
    free(weights);
}

static void threads_change_neither_the_bytes_nor_the_vertex_blamed(void **state) {
    enum { COUNT = 30001 };
    uint64_t seed = 2;
    float *values = random_floats(&seed, 4 * COUNT, -0.7, 0.7);
    const mt_indexed_mesh mesh = {COUNT, values, .normals = values, .tangents = values};
    const mt_vertex_descriptor layout = layout_of("position,bitangent:snorm16x3,stride=24");
    diagnostic_log log;
    mt_context *context = log_begin(&log);
    assert_ok(mt_pool_create(7, &context->pool));
    assert_same_as_serial_scalar(&mesh, &layout, context->pool);

    static int8_t out[COUNT][8];
    values[3 * 29000] = 9;
    values[3 * 9000 + 1] = -1.5f;
    assert_int_equal(pack(&mesh, "position:snorm8x4,normal:snorm8x4", out, NULL, context),
                     MT_INVALID_INPUT);
    assert_logged(&log, "out-of-range",
                  "position of vertex 9000 has the value -1.5, outside the range of snorm8x4 (-1 "
                  "to 1)");
    mt_pool_free(context->pool);
    free(values);
}

static void extra_components_are_0_but_w_is_1_for_positions(void **state) {
    const mt_indexed_mesh mesh = {1, FLOATS(2, 3, 4), FLOATS(0, 0, -1), .texcoords = FLOATS(5, 6)};
    float floats[15];
    memset(floats, 0xFF, sizeof floats);
    assert_ok(pack(&mesh,
                   "position:float4,normal:float4,texcoord:float3@36,position:float,stride=60",
                   floats, NULL, NULL));
    assert_floats_near(floats, FLOATS(2, 3, 4, 1, 0, 0, -1, 0, 0, 5, 6, 0, 2, 0, 0), 15, 0);

    uint16_t halves[8];
    assert_ok(pack(&mesh, "position:half4,texcoord:half4", halves, NULL, NULL));
    assert_memory_equal(halves,
                        ((uint16_t[]){0x4000, 0x4200, 0x4400, 0x3C00, 0x4500, 0x4600, 0, 0}),
                        sizeof halves);
}

static void bias_maps_signed_values_to_unsigned_ones(void **state) {
    const mt_indexed_mesh mesh = {1, .normals = FLOATS(-1, 0, 1)};
    uint8_t bytes[4];
    double error;
    assert_ok(pack(&mesh, "normal:unorm8x4+bias", bytes, &error, NULL));
    assert_memory_equal(bytes, ((uint8_t[]){0, 128, 255, 0}), 4);
    assert_near(error, 1.0 / 255, 1e-15);
}

static void the_error_is_the_largest_in_the_attributes_own_units(void **state) {
    /* Halves near 1000 are 0.5 apart. */
    const mt_indexed_mesh mesh = {2, .texcoords = FLOATS(0.5f, 1000.125f, 1, 2)};
    uint8_t out[2][16];
    double errors[3];
    assert_ok(pack(&mesh, "texcoord:half2,texcoord:float2,texcoord:uint16x2", out, errors, NULL));
    assert_memory_equal(errors, ((double[]){0.125, 0, 0.5}), sizeof errors);
}

static void bitangents_follow_the_tangents_sign(void **state) {
    const mt_indexed_mesh mesh = {2, .normals = FLOATS(0, 0, 1, 0, 0, 1),
                                  .tangents = FLOATS(1, 0, 0, 1, 1, 0, 0, -1)};
    float out[6];
    assert_ok(pack(&mesh, "bitangent", out, NULL, NULL));
    assert_floats_near(out, FLOATS(0, 1, 0, 0, -1, 0), 6, 0);
}

static void check_weights(const float weights[4], mt_vertex_format format, double step) {
    const mt_indexed_mesh mesh = {1, .weights = weights};
    const mt_vertex_descriptor layout = {.attributes = {{MT_WEIGHTS, format}}, .strides = {8}};
    uint8_t bytes[8];
    double error;
    assert_ok(mt_pack(&mesh, &layout, &(void *){bytes}, &error, NULL));
    const mt_codec codec = mt_codec_of(format);
    double stored[4];
    mt_decode(&codec, bytes, stored);
    assert_near(stored[0] + stored[1] + stored[2] + stored[3], 1, 1e-12);
    assert_true(error < step);
    for (int i = 0; i < 4; i++) {
        assert_near(stored[i], weights[i], error);
        assert_true(weights[i] > 0 || stored[i] == 0);
        assert_true(i == 0 || stored[i] <= stored[i - 1]);
    }
}

static void quantised_weights_still_sum_to_1(void **state) {
    check_weights(FLOATS(0.5f, 0.5f, 0, 0), MT_UNORM8X4, 1.0 / 255);
    check_weights(FLOATS(0.25f, 0.25f, 0.25f, 0.25f), MT_UNORM8X4, 1.0 / 255);
    check_weights(FLOATS(0.5f, 0.25f, 0.25f, 0), MT_UNORM10_10_10_2, 1.0 / 1023);
    uint64_t seed = 3;
    for (int round = 0; round < 1000; round++) {
        double shares[4] = {1};
        for (int i = 1; i <= round % 4; i++) {
            shares[i] = random_between(&seed, 0, shares[i - 1]);
        }
        const double sum = shares[0] + shares[1] + shares[2] + shares[3];
        float weights[4];
        for (int i = 0; i < 4; i++) {
            weights[i] = (float)(shares[i] / sum);
        }
        check_weights(weights, MT_UNORM8X4, 1.0 / 255);
        check_weights(weights, MT_SNORM8X4, 1.0 / 127);
        check_weights(weights, MT_UNORM16X4, 1.0 / 65535);
    }
}

static void fewer_weights_are_scaled_up_and_none_stay_none(void **state) {
    const mt_indexed_mesh mesh = {2, .weights = FLOATS(0.375f, 0.375f, 0.25f, 0, 0, 0, 0, 0)};
    float floats[4];
    double error;
    assert_ok(pack(&mesh, "weights:float32x2", floats, &error, NULL));
    assert_floats_near(floats, FLOATS(0.5f, 0.5f, 0, 0), 4, 0);
    assert_near(error, 0.25, 0);

    uint8_t bytes[8];
    assert_ok(pack(&mesh, "weights:unorm8x2", bytes, NULL, NULL));
    assert_memory_equal(bytes, ((uint8_t[]){128, 127, 0, 0, 0, 0, 0, 0}), 8);
}

static void joints_and_source_indices_are_exact_or_refused(void **state) {
    const mt_indexed_mesh mesh = {1, .joints = (const uint16_t[]){2049, 255, 0, 1},
                                  .source_indices = (const uint32_t[]){16777217}};
    uint32_t words[6];
    assert_ok(pack(&mesh, "joints:uint32x4,source_index:sint32,joints:float32", words, NULL, NULL));
    assert_memory_equal(words, ((uint32_t[]){2049, 255, 0, 1, 16777217, 0x45001000}), sizeof words);
    assert_int_equal(pack(&mesh, "joints:uint8x4", words, NULL, NULL), MT_INVALID_INPUT);
    assert_int_equal(pack(&mesh, "joints:float16x4", words, NULL, NULL), MT_INVALID_INPUT);
    assert_int_equal(pack(&mesh, "source_index:float32", words, NULL, NULL), MT_INVALID_INPUT);
}

static void a_failure_says_what_would_help(void **state) {
    const mt_indexed_mesh mesh = {1,
                                  FLOATS(7, 0, 0),
                                  FLOATS(-2, 0, 0),
                                  .texcoords = FLOATS(-1, 0),
                                  .colors = FLOATS(NAN, 0, 0, 0),
                                  .weights = FLOATS(2, 0, 0, 0)};
    const char *const cases[][3] = {
        {"position:snorm16x4", "out-of-range", "centre"},
        {"normal:unorm8x4+bias", "out-of-range",
         "-2, outside the range of unorm8x4+bias (-1 to 1)"},
        {"texcoord:unorm16x2", "out-of-range", "use a signed format"},
        {"color:half4", "out-of-range", "only float32"},
        {"weights:unorm8x4", "out-of-range", "use a wider format"},
        {"bitangent", "missing-attribute", "needs bitangent"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        diagnostic_log log;
        uint8_t out[16];
        assert_int_equal(pack(&mesh, cases[i][0], out, NULL, log_begin(&log)), MT_INVALID_INPUT);
        assert_logged(&log, cases[i][1], cases[i][2]);
    }
}

static void merging_reports_in_any_order_blames_the_same_value(void **state) {
    const mt_pack_report reports[] = {{.out_of_range = true, .vertex = 4, .value = NAN},
                                      {.out_of_range = true, .vertex = 4, .value = 3},
                                      {.out_of_range = true, .vertex = 4, .value = 2},
                                      {.out_of_range = true, .vertex = 4, .attribute = 1},
                                      {.out_of_range = true, .vertex = 5}};
    for (size_t first = 0; first < MT_LENGTH(reports); first++) {
        mt_pack_report merged = {0};
        for (size_t i = 0; i < MT_LENGTH(reports); i++) {
            mt_pack_report_merge(&merged, &reports[(first + i) % MT_LENGTH(reports)]);
        }
        assert_near(merged.value, 2, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_match_the_reference_in_every_format),
        cmocka_unit_test(joints_and_weights_match_the_reference_in_every_format),
        cmocka_unit_test(threads_change_neither_the_bytes_nor_the_vertex_blamed),
        cmocka_unit_test(extra_components_are_0_but_w_is_1_for_positions),
        cmocka_unit_test(bias_maps_signed_values_to_unsigned_ones),
        cmocka_unit_test(the_error_is_the_largest_in_the_attributes_own_units),
        cmocka_unit_test(bitangents_follow_the_tangents_sign),
        cmocka_unit_test(quantised_weights_still_sum_to_1),
        cmocka_unit_test(fewer_weights_are_scaled_up_and_none_stay_none),
        cmocka_unit_test(joints_and_source_indices_are_exact_or_refused),
        cmocka_unit_test(a_failure_says_what_would_help),
        cmocka_unit_test(merging_reports_in_any_order_blames_the_same_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
