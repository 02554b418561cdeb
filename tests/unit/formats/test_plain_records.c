/* Holds the PLY and STL shortcuts to the general paths, on files of several blocks. */
#include "mesh/model.h"
#include "support/testing.h"

#include <meshtool/geometry.h>
#include <stdio.h>

enum { VERTICES = 6000, FACES = 9000 };

typedef struct file {
    FILE *out;
    int encoding; /* text, little-endian or big-endian */
    uint64_t seed;
    uint32_t oddity; /* one record in this many is unusual; 0 for none */
} file;

static bool is_odd(file *f) {
    return f->oddity && random_below(&f->seed, f->oddity) == 0;
}

static void put_bytes(file *f, const void *value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        fputc(((const uint8_t *)value)[f->encoding == 2 ? size - 1 - i : i], f->out);
    }
}

static void put_integer(file *f, uint32_t value, size_t size) {
    f->encoding ? put_bytes(f, &value, size) : (void)fprintf(f->out, "%u ", value);
}

static void put_float(file *f, float value) {
    const int digits = (int)random_below(&f->seed, 19);
    if (f->encoding) {
        put_bytes(f, &value, sizeof value);
    } else {
        fprintf(f->out, digits == 7 ? " %.*e\t" : "%.*f ", digits, value);
    }
}

static void end_record(file *f) {
    fputs(f->encoding                 ? ""
          : is_odd(f)                 ? "\n\n"
          : random_below(&f->seed, 2) ? "\r\n"
                                      : "\n",
          f->out);
}

static mt_input random_ply(int encoding, uint32_t oddity) {
    static const char *const encodings[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    file f = {tmpfile(), encoding, oddity + 1, oddity};
    fprintf(f.out,
            "ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"
            "property float z\nproperty float nx\nproperty float ny\nproperty float nz\n"
            "property uchar red\nproperty uchar green\nproperty ushort blue\nelement face %d\n"
            "property short flags\nproperty list uchar int vertex_indices\n"
            "property list int float texcoord\nend_header\n",
            encodings[encoding], VERTICES, FACES);
    for (size_t vertex = 0; vertex < VERTICES; vertex++) {
        for (size_t i = 0; i < 9; i++) {
            const float value =
                i == 4 && is_odd(&f) ? NAN : (float)random_between(&f.seed, -900, 900);
            i < 6 ? put_float(&f, value)
                  : put_integer(&f, random_below(&f.seed, 256), i < 8 ? 1 : 2);
        }
        end_record(&f);
    }
    for (size_t face = 0; face < FACES; face++) {
        const uint32_t count = random_below(&f.seed, 3) + (is_odd(&f) ? 0 : 3);
        put_integer(&f, 7, 2);
        put_integer(&f, count, 1);
        for (size_t i = 0; i < count; i++) {
            put_integer(&f, random_below(&f.seed, VERTICES), 4);
        }
        put_integer(&f, 2 * count, 4);
        for (size_t i = 0; i < 2 * count; i++) {
            put_float(&f, (float)random_between(&f.seed, 0, 1));
        }
        end_record(&f);
    }
    size_t size;
    char *bytes = take_written(f.out, &size);
    return (mt_input){.path = "a.ply", .data = bytes, .size = size};
}

#define assert_same(field)                                                                         \
    (assert_int_equal(mt_count(fast->field), mt_count(plain->field)),                              \
     fast->field ? assert_memory_equal(fast->field, plain->field,                                  \
                                       mt_count(fast->field) * sizeof *fast->field)                \
                 : (void)0)

static void check_ply(const mt_input *input, mt_pool *pool) {
    const mt_read_options options = {.keep_lines = true};
    diagnostic_log fast_log, plain_log;
    mt_model *fast, *plain;
    log_begin(&fast_log)->pool = pool;
    log_begin(&plain_log)->kernel = MT_KERNEL_SCALAR;
    assert_int_equal(mt_model_read(input, &options, &fast_log.context, &fast),
                     mt_model_read(input, &options, &plain_log.context, &plain));
    assert_int_equal(fast_log.count, plain_log.count);
    for (size_t i = 0; i < fast_log.count; i++) {
        assert_string_equal(fast_log.entries[i].message, plain_log.entries[i].message);
        assert_int_equal(fast_log.entries[i].line, plain_log.entries[i].line);
        assert_int_equal(fast_log.entries[i].count, plain_log.entries[i].count);
    }
    if (fast) {
        assert_same(positions), assert_same(corner_positions), assert_same(face_starts);
        assert_same(face_lines), assert_same(runs);
        for (size_t row = 0; row < MT_FIXED_STREAMS; row++) {
            assert_same(streams[row].values), assert_same(streams[row].indices);
        }
    }
    mt_model_free(fast);
    mt_model_free(plain);
}

static void ply_blocks_match_single_records(void **state) {
    mt_pool *pool;
    assert_ok(mt_pool_create(3, &pool));
    uint64_t seed = 4;
    for (int round = 0; round < 6; round++) {
        const mt_input input = random_ply(round % 3, round < 3 ? 0 : 5000);
        check_ply(&input, pool);
        for (int damage = 0; damage < 4; damage++) {
            ((char *)input.data)[input.size - 1 - random_below(&seed, input.size / 2)] =
                "-.\n\xFF"[damage];
            check_ply(&input, pool);
        }
        free((void *)input.data);
    }
    mt_pool_free(pool);
}

static void bare_triangles_match_single_records(void **state) {
    static float points[9 * FACES];
    mt_model *model;
    assert_ok(mt_model_build(&(mt_mesh_data){.positions = {points, 3 * FACES}}, NULL, &model));
    assert_ok(mt_model_write(model, "a.ply", NULL, NULL));
    size_t size;
    char *bytes = read_file("a.ply", &size);
    const mt_input input = {.path = "a.ply", .data = bytes, .size = size};
    check_ply(&input, NULL);
    bytes[size - 13 * 500 - 1] =
        (char)0x80; /* the last byte of a face, which makes an index negative */
    check_ply(&input, NULL);
    free(bytes);
    mt_model_free(model);
}

/* Text STL is welded corner by corner. */
static void binary_stl_welds_as_text_does(void **state) {
    mt_pool *pool;
    assert_ok(mt_pool_create(3, &pool));
    for (uint32_t range = 12; range < 2000; range *= 100) {
        uint64_t seed = range;
        static float points[9 * FACES];
        for (size_t i = 0; i < MT_LENGTH(points); i++) {
            points[i] = (float)random_below(&seed, range) * (random_below(&seed, 2) ? 1 : -1.0F);
        }
        mt_model *models[3];
        assert_ok(mt_model_build(&(mt_mesh_data){.positions = {points, 3 * FACES}}, NULL, models));
        for (int ascii = 0; ascii < 2; ascii++) {
            assert_ok(
                mt_model_write(models[0], "a.stl", &(mt_write_options){.ascii = ascii}, NULL));
            assert_ok(mt_model_read(&(mt_input){.path = "a.stl"}, NULL, &(mt_context){.pool = pool},
                                    &models[1 + ascii]));
        }
        const mt_model *fast = models[1], *plain = models[2];
        assert_same(positions), assert_same(corner_positions), assert_same(face_starts);
        for (size_t i = 0; i < 3; i++) {
            mt_model_free(models[i]);
        }
    }
    mt_pool_free(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ply_blocks_match_single_records),
        cmocka_unit_test(bare_triangles_match_single_records),
        cmocka_unit_test(binary_stl_welds_as_text_does),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
