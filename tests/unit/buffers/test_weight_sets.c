/* Packing more than four weights. */
#include "base/array.h"
#include "support/testing.h"

#include <meshtool/meshtool.h>

enum { VERTICES = 300, WIDTH = 11 };

static uint16_t joints[VERTICES * WIDTH];
static float weights[VERTICES * WIDTH];

/* Vertex v has 1 + v % WIDTH weights, largest first. */
static mt_model *weighted_points(void) {
    static const float origins[3 * VERTICES];
    uint64_t seed = 5;
    for (size_t vertex = 0; vertex < VERTICES; vertex++) {
        float *row = weights + vertex * WIDTH;
        for (size_t i = 0; i < WIDTH; i++) {
            joints[vertex * WIDTH + i] = (vertex + i) % 200;
            row[i] = i == 0               ? 1
                     : i > vertex % WIDTH ? 0
                                          : row[i - 1] * (float)random_between(&seed, 0.6, 0.99);
        }
    }
    const mt_mesh_data data = {.positions = {origins, VERTICES},
                               .primitive = MT_POINTS,
                               .joints = joints,
                               .weights = weights,
                               .weights_per_vertex = WIDTH};
    mt_model *model;
    assert_ok(mt_model_build(&data, NULL, &model));
    return model;
}

static void pack(const char *buffer, void *out, diagnostic_log *log) {
    mt_vertex_descriptor layout = {0};
    assert_ok(mt_layout_add_buffer(&layout, buffer, NULL));
    mt_model *model = weighted_points();
    mt_indexed_mesh *mesh;
    const mt_mesh_options options = {.attributes = mt_layout_attributes(&layout), .lazy = true};
    assert_ok(mt_indexed_mesh_build(model, &options, NULL, &mesh));
    assert_ok(mt_pack(mesh, &layout, &out, NULL, log_begin(log)));
    mt_indexed_mesh_free(mesh);
    mt_model_free(model);
}

static double share(size_t vertex, size_t slot, size_t kept) {
    double sum = 0;
    for (size_t i = 0; i < kept; i++) {
        sum += weights[vertex * WIDTH + i];
    }
    return weights[vertex * WIDTH + slot] / sum;
}

static void eight_bytes_sum_to_255_across_both_sets(void **state) {
    uint8_t out[VERTICES][16];
    diagnostic_log log;
    pack("joints:uint8x4,joints1:uint8x4,weights:unorm8x4,weights1:unorm8x4", out, &log);
    assert_logged(&log, "dropped-weight", "8 largest weights of vertex 8");
    for (size_t vertex = 0; vertex < VERTICES; vertex++) {
        int sum = 0;
        for (size_t i = 0; i < 8; i++) {
            assert_int_equal(out[vertex][i], i <= vertex % WIDTH ? joints[vertex * WIDTH + i] : 0);
            assert_near(out[vertex][8 + i], 255 * share(vertex, i, 8), 1);
            sum += out[vertex][8 + i];
        }
        assert_int_equal(sum, 255);
    }
}

static void floats_are_scaled_to_what_the_layout_holds(void **state) {
    static const struct {
        const char *buffer;
        size_t kept;
    } cases[] = {{"weights", 4}, {"weights:float32x2", 2}, {"weights,weights1:float32x2", 6}};
    for (size_t c = 0; c < MT_LENGTH(cases); c++) {
        float out[VERTICES * 6];
        diagnostic_log log;
        pack(cases[c].buffer, out, &log);
        for (size_t i = 0; i < VERTICES * cases[c].kept; i++) {
            assert_near(out[i], share(i / cases[c].kept, i % cases[c].kept, cases[c].kept), 1e-6);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_bytes_sum_to_255_across_both_sets),
        cmocka_unit_test(floats_are_scaled_to_what_the_layout_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
