#include "base/array.h"
#include "base/io/stream.h"
#include "support/testing.h"

#include <zlib.h>

static diagnostic_log messages;

static mt_status read_text(const void *bytes, size_t size, const char *encoding, char **text) {
    const mt_input input = {.path = "a.obj", .data = bytes, .size = size};
    return mt_input_read_text(&input, encoding, log_begin(&messages), text);
}

static void assert_reads_as(const void *bytes, size_t size, const char *encoding,
                            const char *expected) {
    char *text;
    assert_ok(read_text(bytes, size, encoding, &text));
    assert_string_equal(text, expected);
    mt_release(text);
}

static void a_mark_beats_the_stated_encoding(void **state) {
    assert_reads_as("v\xE9", 2, NULL, "v\xE9");
    assert_reads_as("v\xE9", 2, "CP1252", "vé");
    assert_reads_as("\xEF\xBB\xBFv\xC3\xA9", 6, "CP1252", "vé");
    assert_reads_as("\xFF\xFEv\0\xE9\0", 6, "CP1252", "vé");
    assert_reads_as("\xFE\xFF\0v\0\xE9", 6, NULL, "vé");
    assert_reads_as("\xEF", 1, NULL, "\xEF");
    assert_reads_as("", 0, NULL, "");
}

static void characters_may_straddle_buffers(void **state) {
    enum { CHARACTERS = 100000 };
    static char encoded[1 + 2 * CHARACTERS] = "x";
    static char expected[2 + 3 * CHARACTERS] = "x";
    char *end = expected + 1;
    for (size_t i = 0; i < CHARACTERS; i++) {
        encoded[1 + 2 * i] = '\x82';
        encoded[2 + 2 * i] = '\xD0';
        end = stpcpy(end, "ひ");
    }
    assert_reads_as(encoded, sizeof encoded, "CP932", expected);
    assert_reads_as("a\\b~", 4, "shift_jis", "a\\b~");
    assert_reads_as("a.png", 5, "CP1258", "a.png");
}

static void bad_text_is_refused_with_its_offset(void **state) {
    char *text;
    assert_int_equal(read_text("\xFF\xFEv\0v", 5, NULL, &text), MT_INVALID_INPUT);
    assert_int_equal(assert_logged(&messages, "bad-encoding", "UTF-16LE")->offset, 4);
    assert_int_equal(read_text("v", 1, "no-such-thing", &text), MT_BAD_REQUEST);
    assert_logged(&messages, "unknown-encoding", "no-such-thing");
}

static void append_gzip_member(const char *path, const void *data, unsigned size, int repeats) {
    gzFile file = gzopen(path, "ab");
    while (repeats-- > 0) {
        assert_int_equal(gzwrite(file, data, size), size);
    }
    assert_int_equal(gzclose(file), Z_OK);
}

static void gzip_is_whole_or_refused(void **state) {
    append_gzip_member("two.gz", "one ", 4, 1);
    size_t first_size;
    free(read_file("two.gz", &first_size));
    append_gzip_member("two.gz", "two", 3, 1);
    size_t size;
    char *packed = read_file("two.gz", &size);
    assert_reads_as(packed, size, NULL, "one two");
    char *text;
    for (size_t cut = 3; cut < size; cut++) {
        if (cut != first_size) {
            assert_int_equal(read_text(packed, cut, NULL, &text), MT_INVALID_INPUT);
            assert_logged(&messages, "truncated", "gzip");
        }
    }
    packed[size - 5] ^= 1;
    assert_int_equal(read_text(packed, size, NULL, &text), MT_INVALID_INPUT);
    assert_logged(&messages, "malformed", "gzip");
    free(packed);
}

static void gzip_is_read_past_stray_bytes(void **state) {
    append_gzip_member("padded.gz", "one ", 4, 1);
    size_t size;
    char *member = read_file("padded.gz", &size);
    char packed[600] = {0};
    memcpy(packed, member, size);
    memcpy(packed + 512, member, size);
    memcpy(packed + 512 + size, "\r\n", 3);
    assert_reads_as(packed, 512, NULL, "one ");
    assert_int_equal(assert_logged(&messages, "repaired", "gzip")->offset, size);
    assert_reads_as(packed, sizeof packed, NULL, "one one ");
    assert_int_equal(messages.count, 1);
    /* A member with a damaged magic number is no stray byte. */
    for (size_t damaged = 512; damaged < 514; damaged++) {
        packed[damaged] ^= 0x40;
        char *text;
        assert_int_equal(read_text(packed, sizeof packed, NULL, &text), MT_INVALID_INPUT);
        packed[damaged] ^= 0x40;
    }
    free(member);
}

static void gzip_may_not_expand_without_limit(void **state) {
    static char block[1 << 20];
    append_gzip_member("block.gz", block, sizeof block, 1);
    size_t size;
    char *member = read_file("block.gz", &size);
    char *packed = NULL;
    for (int i = 0; i < 200; i++) {
        assert_ok(mt_append(packed, member, size));
    }
    const mt_input input = {.data = packed, .size = mt_count(packed)};
    mt_stream *stream;
    assert_ok(mt_stream_open(&input, log_begin(&messages), &stream));
    while (mt_stream_read(stream, block, sizeof block, &size) == MT_OK && size > 0) {
    }
    assert_int_equal(mt_stream_report(stream), MT_INVALID_INPUT);
    assert_logged(&messages, "too-large", "expands");
    mt_stream_close(stream);
    mt_release(packed);
    free(member);
}

static void unreadable_paths_say_why(void **state) {
    uint8_t *bytes;
    assert_int_equal(mt_input_read_all(&(mt_input){.path = "none"}, log_begin(&messages), &bytes),
                     MT_IO_ERROR);
    assert_logged(&messages, "cannot-read", "No such file");
    assert_int_equal(mt_input_read_all(&(mt_input){.path = "."}, log_begin(&messages), &bytes),
                     MT_IO_ERROR);
    assert_logged(&messages, "cannot-read", "directory");
    assert_int_equal(mt_input_read_all(&(mt_input){0}, NULL, &bytes), MT_BAD_REQUEST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mark_beats_the_stated_encoding),
        cmocka_unit_test(characters_may_straddle_buffers),
        cmocka_unit_test(bad_text_is_refused_with_its_offset),
        cmocka_unit_test(gzip_is_whole_or_refused),
        cmocka_unit_test(gzip_is_read_past_stray_bytes),
        cmocka_unit_test(gzip_may_not_expand_without_limit),
        cmocka_unit_test(unreadable_paths_say_why),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
