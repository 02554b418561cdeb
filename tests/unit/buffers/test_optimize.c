#include "support/sketch.h"

#include <meshtool/edit.h>

enum { SIZE = 24, CACHE = 16 };

static mt_dvec3 corner_at(const mt_model *model, size_t corner) {
    return model->positions[model->corner_positions[corner]];
}

/* Changes with any triangle's corners, winding, material or group, but not with their order. */
static uint64_t fingerprint(const mt_model *model) {
    uint64_t sum = 0;
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        const mt_run *run = &model->runs[r];
        for (size_t face = run->first_face; face < mt_run_end(model, r); face++) {
            uint64_t hash = run->material + 7 * run->group_count + 49 * run->primitive;
            for (size_t c = model->face_starts[face]; c < model->face_starts[face + 1]; c++) {
                const mt_dvec3 position = corner_at(model, c);
                hash = hash * 31 + mt_hash(&position, sizeof position);
            }
            sum += random_bits(&hash);
        }
    }
    return sum;
}

static double cache_misses_per_triangle(const mt_model *model) {
    uint32_t cache[CACHE];
    memset(cache, 0xFF, sizeof cache);
    size_t misses = 0;
    for (size_t c = 0; c < mt_count(model->corner_positions); c++) {
        bool hit = false;
        for (size_t i = 0; i < CACHE; i++) {
            hit |= cache[i] == model->corner_positions[c];
        }
        if (!hit) {
            cache[misses++ % CACHE] = model->corner_positions[c];
        }
    }
    return (double)misses / (double)mt_face_count(model);
}

static mt_model *optimized(mt_model *model) {
    assert_ok(mt_model_set_primitive(model, MT_TRIANGLES, NULL));
    const uint64_t before = fingerprint(model);
    const size_t position_count = mt_count(model->positions);
    assert_ok(mt_model_optimize(model, NULL));
    assert_int_equal(fingerprint(model), before);
    assert_int_equal(mt_count(model->positions), position_count);
    uint32_t next = 0;
    for (size_t c = 0; c < mt_count(model->corner_positions); c++) {
        assert_true(model->corner_positions[c] <= next);
        next += model->corner_positions[c] == next;
    }
    return model;
}

static void optimizing_changes_only_the_order(void **state) {
    mt_model_free(optimized(sketch_sheet(SIZE, "usemtl upper\nl 1 9 2")));
    mt_model_free(optimized(
        sketch("v 5 5 5\n" CUBE_POSITIONS CUBE_FACES "g twins\n" CUBE_FACES "f 1 1 1\n")));
    mt_model_free(optimized(sketch("v -1e308 0 0\nv 1e308 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n")));
    mt_model *hub = sketch("v 0 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n");
    for (uint32_t i = 2; i < 30000; i++) {
        assert_ok(mt_push(hub->positions, (mt_dvec3){i, 1, 0}));
        assert_ok(mt_model_add_face(hub, (uint32_t[]){0, i, i + 1}, 3));
    }
    mt_model_free(optimized(hub));
}

/* Row by row, each vertex is loaded twice: once for every triangle. */
static void optimizing_spares_the_vertex_cache(void **state) {
    mt_model *model = optimized(sketch_sheet(SIZE, "g upper"));
    assert_true(cache_misses_per_triangle(model) < 0.8);
    mt_model_free(model);
}

/* The edges along the middle row that a material's triangles have, one bit each. */
static uint32_t middle_edges(const mt_model *model, uint32_t material) {
    uint32_t edges = 0;
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        for (size_t c = 3 * model->runs[r].first_face; c < 3 * mt_run_end(model, r); c++) {
            const mt_dvec3 a = corner_at(model, c), b = corner_at(model, c - c % 3 + (c + 1) % 3);
            if (model->runs[r].material == material && 2 * a.y == SIZE && 2 * b.y == SIZE &&
                fabs(a.x - b.x) == 1) {
                edges |= 1U << (unsigned)MT_MIN(a.x, b.x);
            }
        }
    }
    return edges;
}

static void simplifying_opens_no_crack_and_keeps_weights(void **state) {
    mt_model *model = sketch_sheet(SIZE, "usemtl upper");
    for (size_t i = 0; i < mt_count(model->positions); i++) {
        assert_ok(mt_weight_table_add(&model->weights, &(mt_joint_weight){i, 1}, 1, NULL));
    }
    diagnostic_log log;
    assert_ok(mt_model_simplify(model, 0.125, log_begin(&log)));
    assert_int_equal(log.count, 0);
    assert_in_range(mt_face_count(model), SIZE * SIZE / 5, SIZE * SIZE / 4);
    assert_int_equal(middle_edges(model, MT_NONE), (1U << SIZE) - 1);
    assert_int_equal(middle_edges(model, 0), (1U << SIZE) - 1);
    mt_indexed_mesh *mesh = mesh_of(model, 0);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        const float *position = mesh->positions + 3 * v;
        assert_floats_near(mesh->texcoords + 2 * v, position, 2, 0);
        assert_near(mesh->joints[4 * v], position[1] * (SIZE + 1) + position[0], 0);
    }
    mt_indexed_mesh_free(mesh);
}

static void simplified_triangles_stay_in_their_group(void **state) {
    mt_model *model = sketch_sheet(SIZE, "g upper");
    assert_ok(mt_model_simplify(model, 0.25, NULL));
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        for (size_t c = 3 * model->runs[r].first_face; c < 3 * mt_run_end(model, r); c += 3) {
            const double y =
                corner_at(model, c).y + corner_at(model, c + 1).y + corner_at(model, c + 2).y;
            assert_true(model->runs[r].group_count ? y > SIZE : y < 2 * SIZE);
        }
    }
    mt_model_free(model);
}

static void loose_triangles_simplify_as_a_surface(void **state) {
    mt_model *model = sketch_sheet(SIZE, "");
    assert_ok(mt_model_set_primitive(model, MT_TRIANGLES, NULL));
    for (size_t c = 0; c < mt_count(model->corner_positions); c++) {
        const mt_dvec3 position = corner_at(model, c);
        model->corner_positions[c] = mt_count(model->positions);
        assert_ok(mt_push(model->positions, position));
    }
    assert_ok(mt_model_simplify(model, 0.5, NULL));
    assert_in_range(mt_face_count(model), SIZE * SIZE - 10, SIZE * SIZE);
    mt_model_free(model);
}

static void no_submesh_vanishes(void **state) {
    mt_model *model = sketch(CUBE_POSITIONS CUBE_FACES);
    assert_ok(mt_model_simplify(model, 1e-9, NULL));
    assert_in_range(mt_face_count(model), 1, 12);
    mt_model_free(model);
}

static void simplifying_says_when_it_cannot(void **state) {
    mt_model *model = sketch(CUBE_POSITIONS CUBE_FACES);
    assert_ok(mt_model_set_normals(model, MT_NORMALS_FLAT, 0, NULL));
    diagnostic_log log;
    assert_ok(mt_model_simplify(model, 0.25, log_begin(&log)));
    assert_logged(&log, "simplify-limit", "12 of 12");
    assert_int_equal(mt_model_simplify(model, 0, log_begin(&log)), MT_BAD_REQUEST);
    assert_logged(&log, "bad-argument", "ratio");
    mt_model_free(model);
}

/* A flat disc stays flat and keeps nearly all its area, in whatever order its triangles come. */
static void a_large_fan_simplifies(void **state) {
    enum { COUNT = 5000, STRIDE = 2003 };
    mt_model *model;
    assert_ok(mt_model_create(NULL, &model));
    assert_ok(mt_model_begin_run(model, MT_PLAIN_RUN));
    for (uint32_t i = 0; i < COUNT; i++) {
        const double angle = 2 * M_PI * i / COUNT;
        const uint32_t rim = i * STRIDE % COUNT;
        assert_ok(mt_push(model->positions, (mt_dvec3){cos(angle), sin(angle), 0}));
        assert_ok(mt_model_add_face(model, (uint32_t[]){COUNT, rim, (rim + 1) % COUNT}, 3));
    }
    assert_ok(mt_push(model->positions, (mt_dvec3){0, 0, 0}));
    assert_ok(mt_model_simplify(model, 0.1, NULL));
    assert_in_range(mt_face_count(model), COUNT / 20, COUNT / 10);
    double area = 0;
    for (size_t face = 0; face < mt_face_count(model); face++) {
        const uint32_t *at = model->corner_positions + 3 * face;
        const mt_dvec3 *points = model->positions;
        area += mt_dvec3_cross(mt_dvec3_sub(points[at[1]], points[at[0]]),
                               mt_dvec3_sub(points[at[2]], points[at[0]]))
                    .z /
                2;
    }
    assert_near(area, M_PI, 0.01);
    mt_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_fan_simplifies),

        cmocka_unit_test(optimizing_changes_only_the_order),
        cmocka_unit_test(optimizing_spares_the_vertex_cache),
        cmocka_unit_test(simplifying_opens_no_crack_and_keeps_weights),
        cmocka_unit_test(simplified_triangles_stay_in_their_group),
        cmocka_unit_test(loose_triangles_simplify_as_a_surface),
        cmocka_unit_test(no_submesh_vanishes),
        cmocka_unit_test(simplifying_says_when_it_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
