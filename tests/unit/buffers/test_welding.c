/* Holds mt_indexed_mesh_build to a plain welder that sorts corners. */
#include "mesh/submeshes.h"
#include "mesh/triangulate/triangulate.h"
#include "support/testing.h"

typedef struct recipe {
    uint32_t positions, faces, materials;
    uint32_t reach;                    /* how far apart a face's positions may be */
    uint32_t values[MT_FIXED_STREAMS]; /* 0 for none; `positions` follows their indices */
    uint32_t run_length;
} recipe;

static void add_random_values(mt_model *model, uint32_t kind, const recipe *r, uint64_t *seed) {
    mt_vertex_stream *attribute = &model->streams[kind];
    for (size_t i = 0; i < r->values[kind] * model->streams[kind].width; i++) {
        assert_ok(mt_push(attribute->values, (float)random_between(seed, 0.1, 1)));
    }
    for (size_t c = 0; r->values[kind] && c < mt_count(model->corner_positions); c++) {
        uint32_t index = model->corner_positions[c];
        if (r->values[kind] != r->positions) {
            const bool absent = kind == MT_STREAM_TEXCOORD && random_below(seed, 20) == 0;
            index = absent ? MT_NONE : random_below(seed, r->values[kind]);
        }
        assert_ok(mt_push(attribute->indices, index));
    }
}

static mt_model *random_model(const recipe *r, uint64_t seed) {
    mt_model *model;
    assert_ok(mt_model_create("random.obj", &model));
    for (uint32_t i = 0; i < r->positions; i++) {
        const double x = random_between(&seed, -1, 1), y = random_between(&seed, -1, 1);
        assert_ok(mt_push(model->positions, (mt_dvec3){x, y, i}));
    }
    assert_ok(mt_resize_zeroed(model->materials, r->materials));
    for (uint32_t face = 0; face < r->faces; face++) {
        if (face % r->run_length == 0) {
            mt_run run = MT_PLAIN_RUN;
            run.material = random_below(&seed, r->materials + 1) - 1;
            run.primitive = random_below(&seed, 4) ? MT_TRIANGLES : random_below(&seed, 3);
            assert_ok(mt_model_begin_run(model, run));
        }
        const uint64_t near = (uint64_t)face * r->positions / r->faces;
        uint32_t corners[5];
        for (size_t i = 0; i < MT_LENGTH(corners); i++) {
            corners[i] = (near + random_below(&seed, r->reach)) % r->positions;
        }
        const uint32_t extra = face / r->run_length % 2 ? 0 : random_below(&seed, 3);
        assert_ok(mt_model_add_face(model, corners, 3 - mt_last(model->runs).primitive + extra));
    }
    assert_ok(mt_stream_index_by_corner(model, &model->streams[MT_STREAM_COLOR]));
    for (int kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        add_random_values(model, kind, r, &seed);
    }
    return model;
}

typedef struct record {
    uint32_t position;
    uint32_t keys[MT_FIXED_STREAMS];
    uint32_t corner;
    uint32_t first_use;
} record;

static int order_of(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static int by_keys(const void *left, const void *right) {
    const int order = memcmp(left, right, offsetof(record, corner));
    return order ? order
                 : order_of(((const record *)left)->corner, ((const record *)right)->corner);
}

static int by_position_and_use(const void *left, const void *right) {
    const record *a = left, *b = right;
    return a->position != b->position ? order_of(a->position, b->position)
                                      : order_of(a->first_use, b->first_use);
}

/* Returns each corner's vertex. */
static uint32_t *weld_plainly(const mt_model *model, size_t *vertex_count) {
    const size_t count = mt_count(model->corner_positions);
    record *records = NULL;
    assert_ok(mt_resize_zeroed(records, count));
    for (uint32_t c = 0; c < count; c++) {
        records[c] = (record){.position = model->corner_positions[c], .corner = c};
        for (int kind = 0; kind < MT_FIXED_STREAMS; kind++) {
            const uint32_t *indices = model->streams[kind].indices;
            records[c].keys[kind] = indices ? indices[c] : 0;
        }
    }
    qsort(records, count, sizeof *records, by_keys);
    for (size_t i = 0; i < count; i++) {
        const bool repeat = i && !memcmp(&records[i - 1], &records[i], offsetof(record, corner));
        records[i].first_use = repeat ? records[i - 1].first_use : records[i].corner;
    }
    qsort(records, count, sizeof *records, by_position_and_use);
    uint32_t *vertices = NULL;
    assert_ok(mt_resize(vertices, count));
    *vertex_count = 0;
    for (size_t i = 0; i < count; i++) {
        *vertex_count += i == 0 || records[i].first_use != records[i - 1].first_use;
        vertices[records[i].corner] = *vertex_count - 1;
    }
    mt_release(records);
    return vertices;
}

/* The corners that a face's indices stand for. */
static size_t list_corners(const mt_model *model, mt_primitive primitive, size_t face,
                           uint32_t *corners) {
    const uint32_t first = model->face_starts[face], size = mt_face_size(model, face);
    if (primitive == MT_TRIANGLES) {
        mt_triangulator triangulator = {0};
        assert_ok(mt_triangulate_face(&triangulator, model, face, corners));
        mt_triangulator_free(&triangulator);
        return 3 * (size - 2);
    }
    const size_t count = primitive == MT_LINES ? 2 * (size - 1) : size;
    for (size_t i = 0; i < count; i++) {
        corners[i] = first + (primitive == MT_LINES ? (i + 1) / 2 : i);
    }
    return count;
}

static void check_values(const mt_model *model, size_t corner, const mt_indexed_mesh *mesh,
                         size_t vertex) {
    float position[3];
    mt_dvec3_to_floats(model->positions[model->corner_positions[corner]], position);
    assert_floats_near(mesh->positions + 3 * vertex, position, 3, 0);
    const float *arrays[] = {mesh->texcoords, mesh->normals, mesh->tangents, mesh->colors};
    for (int kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        const float *value = mt_corner_value(model, kind, corner);
        const size_t width = model->streams[kind].width;
        assert_true(!arrays[kind] == !model->streams[kind].indices);
        if (arrays[kind]) {
            assert_floats_near(arrays[kind] + width * vertex, value ? value : FLOATS(0, 0), width,
                               0);
        }
    }
}

static void check_mesh(const mt_model *model, const uint32_t *vertices,
                       const mt_indexed_mesh *mesh) {
    const size_t slot_count = 3 * (mt_count(model->materials) + 1);
    size_t *cursors = calloc(slot_count, sizeof *cursors); /* one past the next index, or 0 */
    assert_non_null(cursors);
    size_t submesh_count = 0, index_count = 0;
    for (size_t r = 0; r < mt_count(model->runs); r++) {
        const mt_run *run = &model->runs[r];
        size_t *cursor = &cursors[3 * (uint32_t)(run->material + 1) + run->primitive];
        if (*cursor == 0) {
            const mt_submesh *submesh = &mesh->submeshes[submesh_count++];
            assert_true(submesh->material == run->material && submesh->primitive == run->primitive);
            *cursor = submesh->first_index + 1;
        }
        for (size_t face = run->first_face; face < mt_run_end(model, r); face++) {
            uint32_t corners[9];
            const size_t count = list_corners(model, run->primitive, face, corners);
            for (size_t i = 0; i < count; i++, index_count++) {
                assert_int_equal(mesh->indices[(*cursor)++ - 1], vertices[corners[i]]);
                check_values(model, corners[i], mesh, vertices[corners[i]]);
            }
        }
    }
    assert_int_equal(mesh->submesh_count, submesh_count);
    assert_int_equal(mesh->index_count, index_count);
    free(cursors);
}

static void check_recipe(recipe r, uint64_t seed) {
    mt_model *model = random_model(&r, seed);
    size_t vertex_count;
    uint32_t *vertices = weld_plainly(model, &vertex_count);
    for (unsigned threads = 1; threads <= 7; threads += 6) {
        mt_context context = {0};
        assert_ok(mt_pool_create(threads, &context.pool));
        mt_indexed_mesh *mesh;
        assert_ok(mt_indexed_mesh_build(model, NULL, &context, &mesh));
        assert_int_equal(mesh->vertex_count, vertex_count);
        check_mesh(model, vertices, mesh);
        mt_indexed_mesh_free(mesh);
        mt_pool_free(context.pool);
    }
    mt_release(vertices);
    mt_model_free(model);
}

static void small_models_of_every_kind(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        recipe r = {.positions = 1 + random_below(&seed, 30), .reach = 5, .materials = 3};
        r.faces = 1 + random_below(&seed, 60);
        r.run_length = 1 + random_below(&seed, 9);
        for (int kind = 0; kind < MT_FIXED_STREAMS; kind++) {
            const uint32_t choices[] = {0, 0, r.positions, 2, 40};
            r.values[kind] = choices[random_below(&seed, MT_LENGTH(choices))];
        }
        check_recipe(r, round);
    }
}

static void many_zones_in_order_and_shuffled(void **state) {
    check_recipe((recipe){35000, 22000, 4, 50, {3, 2}, 5000}, 1);
    check_recipe((recipe){35000, 22000, 4, 35000, {3, 2, 0, 2}, 20000}, 2);
    check_recipe((recipe){35000, 22000, 0, 3, {0}, 7000}, 3);
}

static void one_position_with_very_many_vertices(void **state) {
    check_recipe((recipe){1, 20000, 0, 1, {300, 300}, 20000}, 4);
}

static void a_new_material_on_every_face(void **state) {
    check_recipe((recipe){100, 20000, 100000, 5, {0}, 1}, 5);
}

static void an_empty_model_gives_an_empty_mesh(void **state) {
    check_recipe((recipe){0}, 6);
    check_recipe((recipe){.positions = 3}, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_models_of_every_kind),
        cmocka_unit_test(many_zones_in_order_and_shuffled),
        cmocka_unit_test(one_position_with_very_many_vertices),
        cmocka_unit_test(a_new_material_on_every_face),
        cmocka_unit_test(an_empty_model_gives_an_empty_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
