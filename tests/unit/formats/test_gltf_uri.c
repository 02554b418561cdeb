#include "base/array.h"
#include "formats/gltf/uri.h"
#include "support/testing.h"

#define PREFIX "data:application/octet-stream;base64,"

static void assert_data(const char *uri, const void *expected, size_t size) {
    uint8_t *bytes = NULL;
    assert_ok(mt_uri_to_data(uri, &bytes));
    assert_int_equal(mt_count(bytes), size);
    assert_memory_equal(bytes, expected, size);
    mt_release(bytes);
}

/* From RFC 4648, section 10. */
static void base64_matches_the_standard(void **state) {
    static const char *const uris[] = {
        PREFIX, PREFIX "Zg==", PREFIX "Zm8=", PREFIX "Zm9v", PREFIX "Zm9vYg==", PREFIX "Zm9vYmE="};
    for (size_t size = 0; size < MT_LENGTH(uris); size++) {
        char *uri = NULL;
        assert_ok(mt_uri_of_data((const uint8_t *)"foobar", size, &uri));
        assert_string_equal(uri, uris[size]);
        mt_release(uri);
        assert_data(uris[size], "foobar", size);
    }
}

static void data_may_be_percent_encoded_or_unpadded(void **state) {
    assert_data("data:,a%00%fF%", "a\0\xFF%", 4);
    assert_data("DATA:image/png;BASE64,Zg%3D%3D", "f", 1);
    assert_data("data:;base64,Zm8", "fo", 2);
}

static void broken_data_is_refused(void **state) {
    static const char *const uris[] = {"data:", PREFIX "Z", PREFIX "Zg=A", PREFIX "Z g"};
    for (size_t i = 0; i < MT_LENGTH(uris); i++) {
        uint8_t *bytes = NULL;
        assert_int_equal(mt_uri_to_data(uris[i], &bytes), MT_INVALID_INPUT);
        mt_release(bytes);
    }
}

static void only_a_scheme_or_a_host_is_remote(void **state) {
    assert_int_equal(mt_uri_kind_of("https://example.org/a.bin"), MT_URI_REMOTE);
    assert_int_equal(mt_uri_kind_of("//example.org/a.bin"), MT_URI_REMOTE);
    assert_int_equal(mt_uri_kind_of("C:\\a.bin"), MT_URI_PATH);
    assert_int_equal(mt_uri_kind_of("at/12:00.bin"), MT_URI_PATH);
    assert_int_equal(mt_uri_kind_of("data:,"), MT_URI_DATA);
}

static void any_name_survives_encoding(void **state) {
    uint64_t seed = 5;
    for (int round = 0; round < 500; round++) {
        char name[12] = "a";
        for (size_t i = 1; i + 1 < sizeof name; i++) {
            name[i] = (char)(1 + random_below(&seed, 255));
        }
        char *uri = NULL;
        char *path = NULL;
        assert_ok(mt_uri_of_path(name, &uri));
        assert_int_equal(mt_uri_kind_of(uri), MT_URI_PATH);
        assert_ok(mt_uri_to_path(uri, &path));
        assert_string_equal(path, name);
        mt_release(uri);
        mt_release(path);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base64_matches_the_standard),
        cmocka_unit_test(data_may_be_percent_encoded_or_unpadded),
        cmocka_unit_test(broken_data_is_refused),
        cmocka_unit_test(only_a_scheme_or_a_host_is_remote),
        cmocka_unit_test(any_name_survives_encoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
