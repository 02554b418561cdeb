/* The public streaming parser, and the limits of streams. */
#include "formats/obj/parse/splitter.h"
#include "support/obj_reading.h"

#include <meshtool/obj.h>

#include <errno.h>
#include <stdio.h>

static void print_elements(FILE *out, const mt_obj_batch *batch, size_t first, size_t count) {
    for (size_t element = first; element < first + count; element++) {
        fprintf(out, "%d:", (int)(batch->first_line + batch->element_lines[element]));
        for (size_t corner = element ? batch->element_ends[element - 1] : 0;
             corner < batch->element_ends[element]; corner++) {
            const uint32_t *normals = batch->indices[MT_OBJ_VN];
            fprintf(out, "%u/%d ", batch->indices[MT_OBJ_V][corner],
                    normals ? (int)normals[corner] : -1);
        }
    }
}

typedef struct transcript {
    FILE *out;
    double x_sum;
    uint64_t positions;
} transcript;

static mt_status print_batch(void *user, const mt_obj_batch *batch) {
    transcript *seen = user;
    assert_int_equal(batch->counts_before[MT_OBJ_V], seen->positions);
    seen->positions += batch->counts[MT_OBJ_V];
    for (size_t i = 0; i < batch->counts[MT_OBJ_V]; i++) {
        seen->x_sum += batch->positions[3 * i];
    }
    for (size_t i = 0, element = 0; i < batch->statement_count; i++) {
        const mt_obj_statement *statement = &batch->statements[i];
        if (statement->kind == MT_OBJ_ELEMENTS) {
            print_elements(seen->out, batch, element, statement->element_count);
            element += statement->element_count;
        } else {
            fprintf(seen->out, "%d:%s ", (int)(batch->first_line + statement->line),
                    statement->text);
        }
    }
    return MT_OK;
}

static void batches_come_in_order_with_their_lines(void **state) {
    const mt_input input =
        text_input("a.obj", "mtllib gone.mtl\n" THREE_POSITIONS "vn 0 0 1\n#c\n"
                            "f -3 -2 \\\n-1\nusemtl red\nv 4 0 0\nl -1//-1 9\nf 1\n");
    for (size_t chunk_size = 0; chunk_size < 40; chunk_size++) {

        transcript seen = {.out = tmpfile()};
        diagnostic_log reports;
        assert_ok(mt_obj_parse(&input,
                               chunk_size ? &(mt_read_options){.chunk_size = chunk_size} : NULL,
                               log_begin(&reports), print_batch, &seen));
        char *text = take_written(seen.out, NULL);
        assert_string_equal(text, "1:gone.mtl 6:#c 7:0/-1 1/-1 2/-1 9:red 11:3/0 8/-1 ");
        free(text);
        assert_near(seen.x_sum, 5, 0);
        assert_int_equal(reports.count, 1);
        assert_int_equal(assert_logged(&reports, "short-face", "'f'")->line, 12);
    }
}

static mt_status stop_at_once(void *user, const mt_obj_batch *batch) {
    ++*(int *)user;
    return MT_BAD_REQUEST;
}

static void a_callback_can_end_the_parse(void **state) {
    const mt_input input = text_input("a.obj", THREE_POSITIONS);
    int calls = 0;
    assert_int_equal(
        mt_obj_parse(&input, &(mt_read_options){.chunk_size = 1}, NULL, stop_at_once, &calls),
        MT_BAD_REQUEST);
    assert_int_equal(calls, 1);
}

/* Gives its text, and then either fails or gives digits for ever. */
typedef struct source {
    const char *text;
    bool fails;
} source;

static ptrdiff_t read_source(void *user, void *buffer, size_t capacity) {
    source *self = user;
    if (*self->text) {
        *(char *)buffer = *self->text++;
        return 1;
    }
    errno = EIO;
    memset(buffer, '1', capacity);
    return self->fails ? -1 : (ptrdiff_t)capacity;
}

static void an_endless_line_meets_the_limit(void **state) {
    diagnostic_log reports;
    const mt_input input = {.read = read_source, .user = &(source){THREE_POSITIONS, false}};
    assert_int_equal(refusal_of(&input, &reports)->line, 4);
    assert_logged(&reports, "too-large", "256 MiB");
}

static void a_failed_read_is_not_a_cut_file(void **state) {
    diagnostic_log reports;
    mt_model *model;
    const mt_input input = {.read = read_source, .user = &(source){THREE_POSITIONS "f 1 2", true}};
    assert_int_equal(mt_model_read(&input, NULL, log_begin(&reports), &model), MT_IO_ERROR);
    assert_int_equal(reports.count, 1);
    assert_logged(&reports, "cannot-read", strerror(EIO));
}

static void a_file_that_shrinks_fails(void **state) {
    static char text[8192];
    memset(text, '\n', sizeof text);
    write_bytes("a.obj", text, sizeof text);
    const mt_input input = {.path = "a.obj"};
    mt_obj_splitter splitter = {.chunk_size = 2048};
    mt_obj_piece piece = {0};
    assert_ok(mt_stream_open(&input, NULL, &splitter.stream));
    assert_true(mt_obj_split(&splitter, &piece) && mt_obj_split(&splitter, &piece));
    write_text("a.obj", "");
    mt_obj_fill_gap(&splitter, &piece);
    assert_int_equal(piece.fetch_error, ENODATA);
    mt_release(piece.buffer);
    mt_release(splitter.carried);
    mt_stream_close(splitter.stream);
}

static void note_progress(void *user, uint64_t done, uint64_t total) {
    uint64_t *last = user;
    assert_true(done >= *last && done <= total);
    *last = done;
}

static void a_face_may_be_larger_than_a_chunk(void **state) {
    enum { CORNERS = 600000 };
    char *text = NULL;
    assert_ok(mt_append(text, "v 0 0 0\nf", 9));
    for (int i = 0; i < CORNERS; i++) {
        assert_ok(mt_append(text, " 1", 2));
    }
    uint64_t done = 0;
    mt_model *model;
    assert_ok(mt_model_read(&(mt_input){.data = text, .size = mt_count(text)}, NULL,
                            &(mt_context){.on_progress = note_progress, .user = &done}, &model));
    assert_indices(model->face_starts, 0, CORNERS);
    assert_int_equal(done, mt_count(text));
    mt_model_free(model);
    mt_release(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_come_in_order_with_their_lines),
        cmocka_unit_test(a_callback_can_end_the_parse),
        cmocka_unit_test(an_endless_line_meets_the_limit),
        cmocka_unit_test(a_failed_read_is_not_a_cut_file),
        cmocka_unit_test(a_file_that_shrinks_fails),
        cmocka_unit_test(a_face_may_be_larger_than_a_chunk),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
