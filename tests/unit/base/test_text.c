/* Escaping, suggestions, names, messages and paths. */
#include "base/array.h"
#include "base/io/locate.h"
#include "base/io/path.h"
#include "base/names.h"
#include "base/text/text.h"
#include "support/testing.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_made(char *made, const char *expected) {
    assert_non_null(made);
    assert_string_equal(made, expected);
    free(made);
}

static void escapes_keep_text_as_text(void **state) {
    assert_made(mt_text_escape("caf\xC3\xA9\n", MT_ESCAPE_INVALID), "caf\xC3\xA9\n");
    assert_made(mt_text_escape("caf\xE9 \xC3\xA9", MT_ESCAPE_INVALID), "caf\\xe9 \\xc3\\xa9");
    assert_made(mt_text_escape("\x1B[2J\xC2\x9B\xC2\xA0", MT_ESCAPE_CONTROL),
                "\\x1b[2J\\xc2\\x9b\xC2\xA0");
}

static void utf8_is_judged_as_jansson_judges_it(void **state) {
    const char edges[] = "a\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC2\xDF\xE0\xED\xEF\xF0\xF4\xF5";
    uint64_t seed = 4;
    for (int i = 0; i < 50000; i++) {
        char text[5] = {0};
        for (uint32_t k = random_below(&seed, 5); k-- > 0;) {
            text[k] = edges[random_below(&seed, sizeof edges - 1)];
        }
        json_t *string = json_string(text);
        assert_int_equal(mt_text_is_utf8(text), string != NULL);
        json_decref(string);
    }
}

static void text_is_cut_between_characters(void **state) {
    const char text[] = "aéひ😀z"; /* 1, 2, 3, 4 and 1 bytes */
    const size_t fitting[] = {0, 1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 11, 11};
    for (size_t limit = 0; limit < MT_LENGTH(fitting); limit++) {
        assert_int_equal(mt_text_fit(text, strlen(text), limit), fitting[limit]);
    }
    assert_int_equal(mt_text_fit("\x80\x80\x80\x80\x80\x80", 6, 5), 2);
}

static void the_nearest_name_is_suggested(void **state) {
    mt_suggestion nearest = {.wanted = "Elbwo"};
    mt_suggestion_offer(&nearest, "shoulder");
    mt_suggestion_offer(&nearest, "elbow");
    mt_suggestion_offer(&nearest, "elbows");
    assert_string_equal(nearest.best, "elbow");
    assert_int_equal(nearest.distance, 1);
    nearest = (mt_suggestion){.wanted = "kitten"};
    mt_suggestion_offer(&nearest, "sitting");
    assert_int_equal(nearest.distance, 3);
}

static void names_keep_their_order_and_stay_distinct(void **state) {
    mt_names names = {0};
    uint32_t index;
    for (uint32_t i = 0; i < 4000; i++) {
        char name[16];
        assert_ok(mt_names_intern(&names, name, (size_t)sprintf(name, "n%u", i % 2000), &index));
        assert_int_equal(index, i % 2000);
    }
    assert_int_equal(mt_names_find(&names, "n12345", 3), 12);
    assert_int_equal(mt_names_find(&names, "n", 1), MT_NONE);
    assert_ok(mt_names_add_unique(&names, "n7", 3, &index));
    assert_ok(mt_names_add_unique(&names, "n7", 3, &index));
    assert_string_equal(names.list[index], "n7#3#3");
    mt_names_free(&names);
}

static void bytes_that_do_not_decode_are_marked(void **state) {
    char *text;
    assert_ok(mt_text_decode("\x82\xD0\xFF\x82\xB4\x82", 6, "CP932", NULL, &text));
    assert_made(text, "ひ\xEF\xBF\xBDざ");
    assert_ok(mt_text_decode("\0\xD8x\0y\0", 6, "UTF-16LE", NULL, &text));
    assert_made(text, "\xEF\xBF\xBDxy");
}

static void held_reports_arrive_later_and_whole(void **state) {
    diagnostic_log log;
    mt_held_reports held;
    mt_held_reports_init(&held, log_begin(&log));
    mt_warn_times(&held.context, MT_W_SHORT_FACE, mt_at_line("a.obj", 7), 3, "face %d", 2);
    assert_int_equal(log.count, 0);
    assert_ok(mt_held_reports_flush(&held, &log.context));
    const logged *entry = assert_logged(&log, "short-face", "face 2");
    assert_true(entry->line == 7 && entry->count == 3);
}

static void paths_are_related_through_links(void **state) {
    write_text("art/tex/wood.png", "");
    write_text("out/deep/a.obj", "");
    assert_int_equal(symlink("out/deep", "link"), 0);
    assert_made(mt_path_relative("link/a.obj", "art/tex/wood.png"), "../../art/tex/wood.png");
    assert_made(mt_path_relative("not/../link/a.obj", "out/b.png"), "../b.png");
    assert_made(mt_path_relative("art/a.obj", "art/./tex/../tex/wood.png"), "tex/wood.png");
    assert_made(mt_path_relative("not/yet/a.obj", "notes.png"), "../../notes.png");
    assert_made(mt_path_canonical("/../no-such//b/../c/."), "/no-such/c");
    assert_made(mt_path_safe_name("../a\\b\n"), "_._a_b_");
    assert_made(mt_path_safe_name(""), "_");
}

static char *located(const char *name, const mt_read_options *options, diagnostic_log *log) {
    char *found;
    assert_ok(mt_locate(name, mt_in_file("model/a.obj"), options, log_begin(log), &found));
    return found;
}

static void files_are_found_as_people_name_them(void **state) {
    write_text("model/Maps/Wood.png", "");
    write_text("model/twin.png", "");
    write_text("model/TWIN.png", "");
    write_text("more/stone.png", "");
    assert_int_equal(mkfifo("model/pipe.png", 0600), 0);
    const mt_read_options options = {.search_paths = (const char *[]){"more"},
                                     .search_path_count = 1};
    diagnostic_log log;
    assert_made(located("maps\\WOOD.PNG", NULL, &log), "model/Maps/Wood.png");
    assert_int_equal(log.count, 0);
    assert_made(located("C:\\art\\stone.png", &options, &log), "more/stone.png");
    assert_logged(&log, "guessed-path", "more/stone.png");
    assert_null(located("Twin.png", NULL, &log));
    assert_null(located("pipe.png", NULL, &log));
    assert_null(located("/dev/zero", NULL, &log));
}

static void confinement_holds_against_dots_and_links(void **state) {
    write_text("model/inside.png", "");
    write_text("model-secret/a.png", "");
    assert_int_equal(symlink("../model-secret/a.png", "model/link.png"), 0);
    const mt_read_options options = {.confine = "model"};
    diagnostic_log log;
    assert_made(located("inside.png", &options, &log), "model/inside.png");
    const char *outside[] = {"../model-secret/a.png", "link.png", "LINK.png", "/no/such/file"};
    for (size_t i = 0; i < MT_LENGTH(outside); i++) {
        char *found;
        assert_int_equal(
            mt_locate(outside[i], mt_in_file("model/a.obj"), &options, log_begin(&log), &found),
            MT_INVALID_INPUT);
        assert_null(found);
        assert_logged(&log, "bad-reference", "outside");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_keep_text_as_text),
        cmocka_unit_test(utf8_is_judged_as_jansson_judges_it),
        cmocka_unit_test(text_is_cut_between_characters),
        cmocka_unit_test(the_nearest_name_is_suggested),
        cmocka_unit_test(names_keep_their_order_and_stay_distinct),
        cmocka_unit_test(bytes_that_do_not_decode_are_marked),
        cmocka_unit_test(held_reports_arrive_later_and_whole),
        cmocka_unit_test(paths_are_related_through_links),
        cmocka_unit_test(files_are_found_as_people_name_them),
        cmocka_unit_test(confinement_holds_against_dots_and_links),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
