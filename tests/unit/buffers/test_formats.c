/* Every vertex format at its edges and ties, on every kernel. */
#include "buffers/pack/codec.h"
#include "support/testing.h"

#include <math.h>

enum { SMALL_FLOAT_INFINITY = 31 };

/* Packs colours, whose four components any format can take. */
static mt_status pack_colors(mt_vertex_format format, mt_kernel kernel, const float *colors,
                             size_t count, void *out) {
    const mt_vertex_descriptor layout = {.attributes = {{MT_COLOR, format}},
                                         .strides = {mt_vertex_format_describe(format)->size}};
    const mt_indexed_mesh mesh = {.vertex_count = count, .colors = colors};
    return mt_pack(&mesh, &layout, &out, NULL, &(mt_context){.kernel = kernel});
}

/* Where the specifications put a component. */
static uint32_t shift_of(mt_vertex_format format, uint32_t component) {
    uint32_t shift = 0;
    for (uint32_t i = 0; i < component; i++) {
        shift += mt_format_row_of(format)->bits[i];
    }
    return format == MT_UNORM8X4_BGRA && component % 2 == 0 ? 16 - shift : shift;
}

/* With zeros in the other components. */
static void assert_code(mt_vertex_format format, uint32_t component, float value, int64_t code) {
    const uint32_t shift = shift_of(format, component);
    const uint32_t mask = UINT32_MAX >> (32 - mt_format_row_of(format)->bits[component]);
    uint32_t expected[4] = {0};
    expected[shift / 32] = ((uint32_t)code & mask) << shift % 32;
    float color[4] = {0};
    color[component] = value;
    for (mt_kernel kernel = MT_KERNEL_AUTO; kernel <= MT_KERNEL_SCALAR; kernel++) {
        uint32_t words[4] = {0};
        assert_ok(pack_colors(format, kernel, color, 1, words));
        assert_memory_equal(words, expected, sizeof words);
    }
}

static void assert_refused(mt_vertex_format format, uint32_t component, float value) {
    float color[4] = {0};
    color[component] = value;
    for (mt_kernel kernel = MT_KERNEL_AUTO; kernel <= MT_KERNEL_SCALAR; kernel++) {
        uint32_t words[4];
        assert_int_equal(pack_colors(format, kernel, color, 1, words), MT_INVALID_INPUT);
    }
}

static void check_norm(mt_vertex_format format, uint32_t i, uint32_t bits, bool is_signed) {
    const int64_t one = (1 << (bits - is_signed)) - 1;
    assert_code(format, i, 0, 0);
    assert_code(format, i, 1, one);
    assert_code(format, i, 1.000001f, one);
    /* `one` is odd, so a half is a tie. */
    assert_code(format, i, 0.5f, (one + 1) / 2);
    assert_code(format, i, nextafterf(0.5f, 0), (one - 1) / 2);
    assert_refused(format, i, 1.0001f);
    if (is_signed) {
        assert_code(format, i, -1, -one);
        assert_code(format, i, -0.5f, -(one + 1) / 2);
        assert_code(format, i, nextafterf(-0.5f, 0), -(one - 1) / 2);
    }
    assert_refused(format, i, is_signed ? -1.0001f : -0.0001f);
}

static void check_integer(mt_vertex_format format, uint32_t i, uint32_t bits, bool is_signed) {
    const float past = ldexpf(1, (int)(bits - is_signed));
    const float top = floorf(nextafterf(past, 0));
    assert_code(format, i, top, (int64_t)top);
    assert_code(format, i, 0.5f, 1);
    assert_code(format, i, nextafterf(0.5f, 0), 0);
    assert_code(format, i, 2.5f, 3);
    assert_refused(format, i, past);
    if (is_signed) {
        assert_code(format, i, -past, -(int64_t)past);
        assert_code(format, i, -2.5f, -3);
    }
    assert_refused(format, i, is_signed ? floorf(nextafterf(-past, -INFINITY)) : -1);
}

static void check_small_float(mt_vertex_format format, uint32_t i, int mantissa_bits) {
    const float step = ldexpf(1, -mantissa_bits);
    const int64_t one = 15 << mantissa_bits;
    assert_code(format, i, 1, one);
    assert_code(format, i, 1 + step / 2, one);
    assert_code(format, i, 1 + step * 3 / 2, one + 2);
    assert_code(format, i, 0x1p-14f * step, 1);
    assert_code(format, i, 0x1p-15f * step, 0);
    const float overflow = 0x1p15f * (2 - step / 2);
    assert_code(format, i, nextafterf(overflow, 0), (SMALL_FLOAT_INFINITY << mantissa_bits) - 1);
    assert_refused(format, i, overflow);
    assert_refused(format, i, -overflow);
}

static void check_component(mt_vertex_format format, uint32_t i) {
    const mt_format_row *row = mt_format_row_of(format);
    if (row->kind == MT_NUMBER_FLOAT) {
        assert_code(format, i, -0.0f, 0x80000000);
        assert_code(format, i, 0x1p-149f, 1);
        assert_code(format, i, 0x1.fffffep127f, 0x7F7FFFFF);
        assert_code(format, i, INFINITY, 0x7F800000);
        return;
    }
    assert_refused(format, i, NAN);
    assert_refused(format, i, INFINITY);
    if (mt_number_is_norm(row->kind)) {
        check_norm(format, i, row->bits[i], row->kind == MT_NUMBER_SNORM);
    } else if (mt_number_is_integer(row->kind)) {
        check_integer(format, i, row->bits[i], row->kind == MT_NUMBER_SINT);
    } else if (row->kind == MT_NUMBER_HALF) {
        check_small_float(format, i, 10);
    } else {
        assert_refused(format, i, -0.001f);
        if (row->kind == MT_NUMBER_UFLOAT) {
            check_small_float(format, i, row->bits[i] - 5);
        }
    }
}

static void every_format_holds_at_its_edges_and_ties(void **state) {
    for (mt_vertex_format format = MT_UINT8; mt_format_row_of(format); format++) {
        for (uint32_t i = 0; i < mt_vertex_format_describe(format)->components; i++) {
            check_component(format, i);
        }
    }
}

/* IEEE 754's definition. Infinity's code gives 65536, where the next value would be. */
static float half_value(uint32_t code) {
    const int exponent = (int)(code >> 10 & 31);
    const float mantissa = (float)(code & 1023) / 1024;
    const float size = exponent ? ldexpf(1 + mantissa, exponent - 15) : ldexpf(mantissa, -14);
    return code & 0x8000 ? -size : size;
}

static void all_halves_decode(void **state) {
    const mt_codec codec = mt_codec_of(MT_FLOAT16);
    for (uint32_t code = 0; code <= UINT16_MAX; code++) {
        double value[4];
        mt_decode(&codec, &code, value);
        assert_int_equal(signbit(value[0]) != 0, code >> 15);
        if ((code >> 10 & 31) == SMALL_FLOAT_INFINITY) {
            assert_true(code & 1023 ? isnan(value[0]) : isinf(value[0]));
        } else {
            assert_true(value[0] == half_value(code));
        }
    }
}

static void all_halves_and_their_midpoints_encode(void **state) {
    static float values[UINT16_MAX + 1][4];
    static uint16_t expected[UINT16_MAX + 1][4];
    static uint16_t packed[UINT16_MAX + 1][4];
    for (uint32_t code = 0; code <= UINT16_MAX; code++) {
        if ((code & 0x7FFF) >= 0x7C00) {
            continue;
        }
        const float tie = (half_value(code) + half_value(code + 1)) / 2;
        values[code][0] = half_value(code);
        values[code][1] = nextafterf(tie, 0);
        expected[code][0] = expected[code][1] = code;
        if ((code & 0x7FFF) < 0x7BFF) {
            values[code][2] = tie;
            expected[code][2] = code + code % 2;
            values[code][3] = nextafterf(tie, 2 * tie);
            expected[code][3] = code + 1;
        }
    }
    for (mt_kernel kernel = MT_KERNEL_AUTO; kernel <= MT_KERNEL_SCALAR; kernel++) {
        assert_ok(pack_colors(MT_FLOAT16X4, kernel, &values[0][0], UINT16_MAX + 1, packed));
        assert_true(memcmp(packed, expected, sizeof packed) == 0);
    }
}

static void assert_shared(const float *rgba, uint32_t exponent, uint32_t r, uint32_t g,
                          uint32_t b) {
    uint32_t word;
    assert_ok(pack_colors(MT_UFLOAT9_9_9_E5, MT_KERNEL_AUTO, rgba, 1, &word));
    assert_int_equal(word, exponent << 27 | b << 18 | g << 9 | r);
}

/* A component is mantissa * 2^(exponent - 24). */
static void the_shared_exponent_follows_the_largest_component(void **state) {
    assert_shared(FLOATS(0, 0, 0, 1), 0, 0, 0, 0);
    assert_shared(FLOATS(0.25f, 1, 0.5f, 1), 16, 64, 256, 128);
    assert_shared(FLOATS(0x1p-9f, 0x1.fp-10f, 1, 1), 16, 1, 0, 256);
    assert_shared(FLOATS(511.5f, 3, 0, 1), 25, 256, 2, 0);
    assert_shared(FLOATS(0x1p-24f, 0x1p-26f, 0, 1), 0, 1, 0, 0);
    assert_shared(FLOATS(65408, 128, 65471, 1), 31, 511, 1, 511);
    assert_refused(MT_UFLOAT9_9_9_E5, 1, 65472);
}

static void decoding_gives_back_what_every_format_can_hold(void **state) {
    for (mt_vertex_format format = MT_UINT8; mt_format_row_of(format); format++) {
        const mt_codec codec = mt_codec_of(format);
        const double values[4] = {1, 0, mt_number_is_signed(codec.row->kind) ? -1 : 0, 1};
        double decoded[4];
        uint8_t bytes[16];
        assert_int_equal(mt_encode(&codec, values, bytes), MT_NONE);
        mt_decode(&codec, bytes, decoded);
        assert_memory_equal(decoded, values, codec.row->info.components * sizeof(double));
    }
    const mt_codec snorm = mt_codec_of(MT_SNORM8);
    double lowest[4];
    mt_decode(&snorm, &(int8_t){-128}, lowest);
    assert_near(lowest[0], -1, 0);
}

static void each_format_is_found_by_its_three_names(void **state) {
    size_t on_target[MT_TARGET_D3D12 + 1] = {0};
    for (mt_vertex_format format = MT_UINT8; mt_format_row_of(format); format++) {
        const mt_format_row *row = mt_format_row_of(format);
        assert_int_equal(mt_vertex_format_named(row->info.name), format);
        assert_int_equal(mt_vertex_format_named(row->info.alias), format);
        assert_int_equal(mt_vertex_format_named(row->metal), format);
        for (mt_target target = MT_TARGET_ANY; target <= MT_TARGET_D3D12; target++) {
            on_target[target] += mt_vertex_format_on_target(format, target) != NULL;
        }
    }
    assert_memory_equal(on_target, ((const size_t[]){53, 53, 42, 41, 42}), sizeof on_target);
    assert_string_equal(mt_vertex_format_on_target(MT_UNORM10_10_10_2, MT_TARGET_VULKAN),
                        "VK_FORMAT_A2B10G10R10_UNORM_PACK32");
    assert_null(mt_vertex_format_describe(MT_NO_FORMAT));
    assert_null(mt_vertex_format_on_target(MT_NO_FORMAT, MT_TARGET_METAL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_holds_at_its_edges_and_ties),
        cmocka_unit_test(all_halves_decode),
        cmocka_unit_test(all_halves_and_their_midpoints_encode),
        cmocka_unit_test(the_shared_exponent_follows_the_largest_component),
        cmocka_unit_test(decoding_gives_back_what_every_format_can_hold),
        cmocka_unit_test(each_format_is_found_by_its_three_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
