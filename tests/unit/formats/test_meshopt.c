/* Our encoders of EXT_meshopt_compression, held to meshoptimizer's decoders and encoders. */
#include "base/library.h"
#include "formats/gltf/meshopt/encode.h"
#include "libraries.h"
#include "support/testing.h"

#include <math.h>
#include <meshoptimizer.h>

typedef struct functions {
    __typeof__(meshopt_decodeVertexBuffer) *decode_attributes, *decode_triangles, *decode_indices;
    __typeof__(meshopt_decodeFilterOct) *octahedral, *quaternion, *exponential;
    __typeof__(meshopt_encodeVertexVersion) *set_version;
    __typeof__(meshopt_encodeVertexBuffer) *encode_attributes;
} functions;

static functions reference;

static int load_reference(void **state) {
    static const mt_library library = MT_LIBRARY_MESHOPTIMIZER;
    static const mt_symbol symbols[] = {
        MT_SYMBOL(functions, decode_attributes, meshopt_decodeVertexBuffer),
        MT_SYMBOL(functions, decode_triangles, meshopt_decodeIndexBuffer),
        MT_SYMBOL(functions, decode_indices, meshopt_decodeIndexSequence),
        MT_SYMBOL(functions, octahedral, meshopt_decodeFilterOct),
        MT_SYMBOL(functions, quaternion, meshopt_decodeFilterQuat),
        MT_SYMBOL(functions, exponential, meshopt_decodeFilterExp),
        MT_SYMBOL(functions, set_version, meshopt_encodeVertexVersion),
        MT_SYMBOL(functions, encode_attributes, meshopt_encodeVertexBuffer)};
    return mt_library_load(&library, "this test", symbols, MT_LENGTH(symbols), &reference, NULL);
}

static void attributes_come_back_and_are_as_small_as_the_reference(void **state) {
    enum { MAX_COUNT = 600, MAX_STRIDE = 256 };
    static uint8_t bytes[MAX_COUNT * MAX_STRIDE], other[2 * sizeof bytes];
    static const uint32_t spreads[] = {1, 2, 4, 5, 16, 20, 256};
    uint64_t seed = 1;
    uint8_t *encoded = NULL;
    reference.set_version(0);
    for (int round = 0; round < 400; round++) {
        const size_t count = 1 + random_below(&seed, round % 2 ? MAX_COUNT : 40);
        const size_t stride = 4 + 4 * (size_t)random_below(&seed, round % 8 ? 4 : MAX_STRIDE / 4);
        for (size_t i = 0; i < count * stride; i++) {
            const uint32_t spread = i < stride ? 256 : spreads[(round + i % stride) % 7];
            bytes[i] =
                (i < stride ? 0 : bytes[i - stride]) + random_below(&seed, spread) - spread / 2;
        }
        assert_ok(mt_meshopt_encode_attributes(bytes, count, stride, &encoded));
        assert_int_equal(
            reference.decode_attributes(other, count, stride, encoded, mt_count(encoded)), 0);
        assert_memory_equal(other, bytes, count * stride);
        assert_true(mt_count(encoded) <=
                    reference.encode_attributes(other, sizeof other, bytes, count, stride));
        mt_release(encoded);
    }
}

enum { INDEX_COUNT = 900 };

/* New vertices in order, recent ones, shared edges, fresh starts and leaps, in changing shares. */
static void make_indices(uint64_t *seed, uint32_t reach, uint32_t *indices) {
    const uint32_t fresh = 1 + random_below(seed, 8), window = 1 + random_below(seed, 60);
    for (uint32_t i = 0, next = 0; i < INDEX_COUNT;) {
        const uint32_t kind = random_below(seed, 16), back = 1 + random_below(seed, window);
        if (i % 3 == 0 && random_below(seed, 30) == 0) {
            for (next = 0; next < 3; next++) {
                indices[i++] = next;
            }
        } else if (kind < fresh || back + 1 > i) {
            indices[i++] = next++;
        } else if (kind < 12 && i + 1 < INDEX_COUNT) {
            indices[i] = indices[i - back];
            indices[i + 1] = indices[i - back - 1];
            i += 2;
        } else {
            indices[i] = kind < 15 ? indices[i - back] + kind % 2 : random_below(seed, reach);
            i++;
        }
    }
}

static void triangles_and_indices_come_back(void **state) {
    uint64_t seed = 2;
    uint8_t *encoded = NULL;
    for (int round = 0; round < 600; round++) {
        uint32_t indices[INDEX_COUNT] = {0}, decoded[INDEX_COUNT];
        uint16_t shorts[INDEX_COUNT];
        const size_t stride = round % 20 ? 2 : 4, count = round % 3 ? INDEX_COUNT : 3 + round;
        make_indices(&seed, stride == 4 ? 1 << 21 : round % 2 ? 60000 : 8, indices);
        for (size_t i = 0; i < INDEX_COUNT; i++) {
            shorts[i] = indices[i];
        }
        const void *given = stride == 2 ? (void *)shorts : indices;

        assert_ok(mt_meshopt_encode_indices(given, count, stride, &encoded));
        assert_int_equal(reference.decode_indices(decoded, count, 4, encoded, mt_count(encoded)),
                         0);
        assert_memory_equal(decoded, indices, count * sizeof *indices);

        assert_ok(mt_meshopt_encode_triangles(given, count, stride, &encoded));
        assert_int_equal(reference.decode_triangles(decoded, count, 4, encoded, mt_count(encoded)),
                         0);
        for (size_t i = 0; i < count; i += 3) {
            bool found = false;
            for (size_t turn = 0; turn < 3; turn++) {
                found |= decoded[i] == indices[i + turn] &&
                         decoded[i + 1] == indices[i + (turn + 1) % 3] &&
                         decoded[i + 2] == indices[i + (turn + 2) % 3];
            }
            assert_true(found);
        }
        mt_release(encoded);
    }
}

static void a_strip_takes_a_byte_for_each_triangle(void **state) {
    const uint16_t strips[] = {0, 1, 2, 2, 1, 3, 2, 3, 4, 0, 1, 2, 2, 1, 3};
    uint8_t *encoded = NULL;
    assert_ok(mt_meshopt_encode_triangles(strips, MT_LENGTH(strips), 2, &encoded));
    /* The header, the codes, a byte to count from 0 again, and the table. */
    assert_int_equal(mt_count(encoded), 1 + 5 + 1 + 16);
    mt_release(encoded);
}

/* Some components are zero, to reach the axes and the octahedron's edges. */
static void make_unit(uint64_t *seed, float *unit, size_t width) {
    double length = 0;
    while (length == 0) {
        for (size_t i = 0; i < width; i++) {
            unit[i] = random_below(seed, 4) ? (float)random_between(seed, -1, 1) : 0;
            length = hypot(length, unit[i]);
        }
    }
    for (size_t i = 0; i < width; i++) {
        unit[i] /= (float)length;
    }
}

static void filters_come_back_within_their_steps(void **state) {
    uint64_t seed = 3;
    for (int round = 0; round < 5000; round++) {
        float unit[4] = {0};
        int8_t direction[4];
        make_unit(&seed, unit, 3);
        unit[3] = (float)(round % 3 - 1);
        mt_meshopt_encode_octahedral(unit, unit[3], direction);
        reference.octahedral(direction, 1, sizeof direction);
        for (size_t i = 0; i < 4; i++) {
            assert_near(direction[i] / 127.0, unit[i], 0.025);
        }

        int16_t rotation[4];
        make_unit(&seed, unit, 4);
        mt_meshopt_encode_quaternion(unit, 12, rotation);
        reference.quaternion(rotation, 1, sizeof rotation);
        double dot = 0;
        for (size_t i = 0; i < 4; i++) {
            dot += (double)rotation[i] * unit[i];
        }
        for (size_t i = 0; i < 4; i++) {
            assert_near(rotation[i] / copysign(32767, dot), unit[i], 1.25 / 2047);
        }
    }
    const float multiples[] = {0, -0.25F, 1000.75F, -2097151.75F};
    float floats[4];
    mt_meshopt_encode_exponential(memcpy(floats, multiples, sizeof floats), 4, -2);
    reference.exponential(floats, 1, sizeof floats);
    assert_floats_near(floats, multiples, 4, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attributes_come_back_and_are_as_small_as_the_reference),
        cmocka_unit_test(triangles_and_indices_come_back),
        cmocka_unit_test(a_strip_takes_a_byte_for_each_triangle),
        cmocka_unit_test(filters_come_back_within_their_steps),
    };
    return cmocka_run_group_tests(tests, load_reference, NULL);
}
