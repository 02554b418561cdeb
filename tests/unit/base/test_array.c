#include "base/array.h"
#include "support/testing.h"

static void growing_keeps_the_elements(void **state) {
    uint32_t *squares = NULL;
    for (uint32_t i = 0; i < 2000000; i++) {
        assert_ok(mt_push(squares, i * i));
    }
    assert_int_equal(mt_count(squares), 2000000);
    assert_int_equal(squares[1234], 1234 * 1234);
    mt_release(squares);
}

static void an_impossible_size_leaves_the_array_as_it_was(void **state) {
    int *numbers = NULL;
    assert_ok(mt_append(numbers, ((const int[]){4, 5}), 2));
    assert_int_equal(mt_reserve(numbers, SIZE_MAX / 2), MT_OUT_OF_MEMORY);
    assert_ok(mt_resize_zeroed(numbers, 3));
    assert_memory_equal(numbers, ((const int[]){4, 5, 0}), 3 * sizeof(int));
    mt_release(numbers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(growing_keeps_the_elements),
        cmocka_unit_test(an_impossible_size_leaves_the_array_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
