/* One result from any chunk size, thread count and source, with or without the shortcuts. */
#include "support/obj_reading.h"

#include <meshtool/inspect.h>

#include <glob.h>
#include <math.h>
#include <stdio.h>

static mt_pool *pools[3];

static void dump_array(FILE *out, const void *array, size_t element_size) {
    fprintf(out, "[%zu]", array ? mt_count(array) + 1 : 0);
    if (array) {
        fwrite(array, element_size, mt_count(array), out);
    }
}

#define DUMP(array) dump_array(out, array, sizeof *(array))

static void dump_names(FILE *out, const mt_names *names) {
    for (size_t i = 0; i < mt_count(names->list); i++) {
        fprintf(out, "%s\n", names->list[i]);
    }
}

static void dump_model(FILE *out, const mt_model *model) {
    DUMP(model->positions);
    DUMP(model->streams[MT_STREAM_COLOR].values);
    DUMP(model->position_lines);
    DUMP(model->corner_positions);
    for (size_t kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        DUMP(model->streams[kind].values);
        DUMP(model->streams[kind].indices);
    }
    DUMP(model->texcoord_depths);
    DUMP(model->face_starts);
    DUMP(model->face_lines);
    DUMP(model->runs);
    DUMP(model->run_groups);
    DUMP(model->source_weights);
    dump_names(out, &model->objects);
    dump_names(out, &model->groups);
    dump_names(out, &model->material_names);
    fputs(model->comment ? model->comment : "", out);
}

static void dump_diagnostic(void *out, const mt_diagnostic *report) {
    fprintf(out, "%s:%llu %s %llu\n", report->file, (unsigned long long)report->line,
            report->message, (unsigned long long)report->count);
}

/* All that a read gives, as bytes. */
typedef struct outcome {
    char *bytes;
    size_t size;
    mt_status status;
} outcome;

static outcome outcome_of(const mt_input *input, size_t chunk_size, mt_pool *pool,
                          mt_kernel kernel) {
    outcome result;
    FILE *out = open_memstream(&result.bytes, &result.size);
    const mt_context context = {
        .pool = pool, .on_diagnostic = dump_diagnostic, .user = out, .kernel = kernel};
    mt_model *model;
    result.status = mt_model_read(
        input, &(mt_read_options){.keep_lines = true, .chunk_size = chunk_size}, &context, &model);
    if (model) {
        dump_model(out, model);
    }
    mt_model_free(model);
    fclose(out);
    return result;
}

/* The reference is the general path alone, on the whole text at once. */
static mt_status check_chunk_sizes(const mt_input *input, const size_t *sizes, size_t count) {
    const outcome expected = outcome_of(input, 1 << 20, NULL, MT_KERNEL_SCALAR);
    for (size_t i = 0; i < count; i++) {
        const outcome actual =
            outcome_of(input, sizes[i], pools[i % MT_LENGTH(pools)], MT_KERNEL_AUTO);
        if (actual.status != expected.status || actual.size != expected.size ||
            memcmp(actual.bytes, expected.bytes, actual.size) != 0) {
            fail_msg("%s at %zu bytes: %s\nagainst %s\n%.*s", input->path, sizes[i], actual.bytes,
                     expected.bytes, (int)input->size, (const char *)input->data);
        }
        free(actual.bytes);
    }
    free(expected.bytes);
    return expected.status;
}

static void check_parts(const mt_part *actual, const mt_part *expected, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(actual[i].name, expected[i].name);
        assert_int_equal(actual[i].triangles, expected[i].triangles);
    }
}

static void check_quick_summary(const mt_input *input, size_t chunk_size) {
    mt_model *model, *outline;
    mt_summary *full, *quick;
    assert_ok(mt_model_read(input, NULL, NULL, &model));
    assert_ok(mt_summarize(model, NULL, &full));
    assert_ok(mt_summarize_quickly(input, &(mt_read_options){.chunk_size = chunk_size}, NULL,
                                   &outline, &quick));
    assert_memory_equal(&quick->source, &full->source, sizeof full->source);
    assert_int_equal(quick->triangles, full->triangles);
    assert_int_equal(quick->lines, full->lines);
    assert_int_equal(quick->points, full->points);
    assert_int_equal(quick->object_count, full->object_count);
    assert_int_equal(quick->group_count, full->group_count);
    assert_int_equal(quick->submesh_count, full->submesh_count);
    assert_int_equal(mt_count(outline->materials), mt_count(model->materials));
    check_parts(quick->objects, full->objects, full->object_count);
    check_parts(quick->groups, full->groups, full->group_count);
    for (size_t i = 0; i < full->submesh_count; i++) {
        assert_int_equal(quick->submeshes[i].material, full->submeshes[i].material);
        assert_int_equal(quick->submeshes[i].primitive, full->submeshes[i].primitive);
        assert_int_equal(quick->submeshes[i].first_index, full->submeshes[i].first_index);
        assert_int_equal(quick->submeshes[i].index_count, full->submeshes[i].index_count);
    }
    mt_summary_free(full);
    mt_summary_free(quick);
    mt_model_free(model);
    mt_model_free(outline);
}

static void the_cases_give_one_result(void **state) {
    size_t sizes[24];
    for (size_t i = 0; i < MT_LENGTH(sizes); i++) {
        sizes[i] = i + 1;
    }
    glob_t found;
    assert_int_equal(glob(SOURCE_ROOT "/tests/data/obj/*/model.obj", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const mt_input input = {.path = found.gl_pathv[i]};
        if (check_chunk_sizes(&input, sizes, MT_LENGTH(sizes)) == MT_OK) {
            check_quick_summary(&input, 1 + i % 7);
        }
    }
    globfree(&found);
}

#define PICK(seed, ...)                                                                            \
    ((const char *[]){                                                                             \
        __VA_ARGS__}[random_below(seed, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])

static void put_gap(FILE *out, uint64_t *seed) {
    fputs(random_below(seed, 20) ? " " : PICK(seed, "  ", "\t", " \t ", " \\\n", "\\ \r\n", "\f"),
          out);
}

static void put_numbers(FILE *out, uint64_t *seed, const char *keyword, uint32_t count) {
    fputs(keyword, out);
    for (uint32_t i = 0; i < count; i++) {
        put_gap(out, seed);
        const double value = random_between(seed, -1, 1) * pow(10, (int)random_below(seed, 14) - 3);
        const int digits = (int)random_below(seed, 22);
        if (random_below(seed, 16) == 0) {
            fputs(PICK(seed, "-0", "+1", ".5", "-.25", "5.", "1,5", "16777217", "1e-44", "1e39",
                       "0.000000000000000000"),
                  out);
        } else {
            fprintf(out, random_below(seed, 8) ? "%.*f" : "%.*e", digits, value);
        }
    }
}

static void put_element(FILE *out, uint64_t *seed) {
    fputs(PICK(seed, "f", "f", "f", "f", "f", "f", "l", "p"), out);
    const uint32_t form = random_below(seed, 5);
    for (uint32_t left = random_below(seed, 40) ? 2 + random_below(seed, 5) : 300; left > 0;
         left--) {
        put_gap(out, seed);
        fputs(PICK(seed, "1", "2", "3", "-1", "-3", "00000002", "000000001"), out);
        const char *texcoord = PICK(seed, "1", "2", "7", "-1", "-9", "0", "12345678", "");
        const char *normal = PICK(seed, "1", "3", "5", "-2", "-20", "123456789");
        switch (form < 4 ? form : random_below(seed, 4)) {
        case 1:
            fprintf(out, "/%s", texcoord);
            break;
        case 2:
            fprintf(out, "//%s", normal);
            break;
        case 3:
            fprintf(out, "/%s/%s", texcoord, normal);
            break;
        }
    }
}

static mt_input random_obj(uint64_t *seed, int line_count) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs("# first\n# second \\\n" THREE_POSITIONS, out);
    for (int i = 0; i < line_count; i++) {
        const uint32_t kind = random_below(seed, 8);
        if (kind == 0) {
            put_numbers(out, seed, "v", random_below(seed, 4) ? 3 : 3 + random_below(seed, 5));
        } else if (kind < 3) {
            put_numbers(out, seed, kind == 1 ? "vt" : "vn", 2 + random_below(seed, 2));
        } else if (kind < 6) {
            put_element(out, seed);
        } else {
            fputs(PICK(seed, "", "o one", "o two \\\n2", "g a b", "g b", "g", "usemtl red",
                       "usemtl \xE9", "usemtl", "s 1", "s off", "# c \\", "vw 4 0 1",
                       "#MRGB ff102030", "what"),
                  out);
        }
        fputs(random_below(seed, 4) ? "\n" : PICK(seed, "\r\n", "\r", " \n", " \r\n", " # x\n"),
              out);
    }
    fputs("p 1\n", out);
    fclose(out);
    return (mt_input){.path = "random.obj", .data = text, .size = size};
}

static void random_files_give_one_result(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        const mt_input input = random_obj(&seed, 120);
        const size_t sizes[] = {1, 1 + random_below(&seed, 200), 513 + random_below(&seed, 900), 0};
        assert_ok(check_chunk_sizes(&input, sizes, MT_LENGTH(sizes)));
        check_quick_summary(&input, sizes[i % MT_LENGTH(sizes)]);
        write_bytes("random.obj", input.data, input.size);
        assert_ok(check_chunk_sizes(&(mt_input){.path = "random.obj"}, &sizes[2], 1));
        free((void *)input.data);
    }
}

static void damaged_files_give_one_error(void **state) {
    static const char patches[] = "\0\0\n\r \\#-/.09efv";
    uint64_t seed = 2;
    size_t refused = 0;
    for (int i = 0; i < 600; i++) {
        mt_input input = random_obj(&seed, 12);
        char *text = (char *)input.data;
        for (int k = 0; k < 3; k++) {
            const size_t at = random_below(&seed, input.size - 1);
            memset(text + at, patches[random_below(&seed, sizeof patches - 1)],
                   1 + random_below(&seed, 2));
        }
        input.size -= i % 3 == 0 ? random_below(&seed, input.size) : 0;
        const size_t sizes[] = {1, 1 + random_below(&seed, 100)};
        refused += check_chunk_sizes(&input, sizes, MT_LENGTH(sizes)) != MT_OK;
        free(text);
    }
    assert_in_range(refused, 100, 550);
}

static void numbers_on_plain_lines_agree_with_libc(void **state) {
    uint64_t seed = 3;
    diagnostic_log reports;
    for (int i = 0; i < 3000; i++) {
        char number[64], text[512];
        snprintf(number, sizeof number, "%.*f", i % 21,
                 random_between(&seed, -1, 1) * pow(10, i % 17 - 3));
        snprintf(text, sizeof text, "v 0 %s 0\nvn 0 0 %s\n", number, number);
        mt_model *model = read_model_text("a.obj", text, &reports);
        assert_near(model->positions[0].y, strtod(number, NULL), 0);
        assert_near(model->streams[MT_STREAM_NORMAL].values[2], strtof(number, NULL), 0);
        mt_model_free(model);
    }
}

static void put_digits(char **out, uint64_t *seed, uint32_t count) {
    while (count-- > 0) {
        *(*out)++ = (char)('0' + random_below(seed, 10));
    }
}

/* Such lines are converted all at once, up to seven digits and eight decimals. */
static void fixed_point_lines_agree_with_libc(void **state) {
    uint64_t seed = 4;
    diagnostic_log reports;
    for (int i = 0; i < 3000; i++) {
        char numbers[3][32] = {0}, text[512];
        for (size_t k = 0; k < 3; k++) {
            char *out = stpcpy(numbers[k], PICK(&seed, "", "-"));
            put_digits(&out, &seed, 1 + random_below(&seed, 8));
            *out++ = '.';
            put_digits(&out, &seed, random_below(&seed, 10));
        }
        const char *x = numbers[0], *y = numbers[1], *z = i % 50 ? numbers[2] : "-0.0";
        const size_t size =
            (size_t)snprintf(text, sizeof text, "%s %s %s %s\nvn %s %s %s\r\nvt %s %s \np 1\n",
                             PICK(&seed, "v", "v "), x, y, z, x, y, z, x, y);
        mt_model *model = read_model_text("a.obj", text, &reports);
        const double wide[] = {strtod(x, NULL), strtod(y, NULL), strtod(z, NULL)};
        const float narrow[] = {strtof(x, NULL), strtof(y, NULL), strtof(z, NULL)};
        assert_memory_equal(model->positions, wide, sizeof wide);
        assert_memory_equal(model->streams[MT_STREAM_NORMAL].values, narrow, sizeof narrow);
        assert_memory_equal(model->streams[MT_STREAM_TEXCOORD].values, narrow, 2 * sizeof(float));
        mt_model_free(model);

        text[random_below(&seed, size)] =
            *PICK(&seed, " ", "-", ".", "e", "\n", "\t", "/", "+", "1", "\xA0");
        check_chunk_sizes(&(mt_input){.path = "a.obj", .data = text, .size = size}, &size, 1);
    }
}

/* The shortcut sees 56 bytes at a time, and a number's point or end may lie beyond them. */
static void numbers_of_any_length_keep_their_value(void **state) {
    diagnostic_log reports;
    for (int width = 1; width <= 130; width++) {
        char text[512];
        snprintf(text, sizeof text, "v %0*d.5 -%0*d.25 %.*f\n", width, 7, width, 3, width, 0.5);
        mt_model *model = read_model_text("a.obj", text, &reports);
        assert_near(model->positions[0].x, 7.5, 0);
        assert_near(model->positions[0].y, -3.25, 0);
        assert_near(model->positions[0].z, 0.5, 0);
        mt_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cases_give_one_result),
        cmocka_unit_test(random_files_give_one_result),
        cmocka_unit_test(damaged_files_give_one_error),
        cmocka_unit_test(numbers_on_plain_lines_agree_with_libc),
        cmocka_unit_test(fixed_point_lines_agree_with_libc),
        cmocka_unit_test(numbers_of_any_length_keep_their_value),
    };
    if (mt_pool_create(2, &pools[1]) != MT_OK || mt_pool_create(7, &pools[2]) != MT_OK) {
        return 1;
    }
    const int failures = cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
    mt_pool_free(pools[1]);
    mt_pool_free(pools[2]);
    return failures;
}
