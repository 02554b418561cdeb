#include "base/arena.h"
#include "base/distinct.h"
#include "base/sort.h"
#include "support/testing.h"

static void distinct_values_are_numbered_in_order_of_arrival(void **state) {
    (void)state;
    enum { PERIOD = 101 };
    mt_distinct set = {0};
    for (uint32_t i = 0; i < 3 * PERIOD; i++) {
        const uint64_t value = (uint64_t)(i * 37 % PERIOD) << 40;
        uint32_t number;
        assert_int_equal(mt_distinct_find(&set, &value, sizeof value),
                         i < PERIOD ? MT_NONE : i % PERIOD);
        assert_ok(mt_distinct_add(&set, &value, sizeof value, &number));
        assert_int_equal(number, i % PERIOD);
    }
    mt_distinct_free(&set);
}

static void an_arena_gives_zeroed_aligned_room_that_never_overlaps(void **state) {
    (void)state;
    enum { COUNT = 100 };
    static const uint8_t zeros[COUNT * COUNT];
    mt_arena arena = {0};
    void *rooms[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        assert_ok(mt_arena_allocate(&arena, i * i, &rooms[i]));
        assert_int_equal((uintptr_t)rooms[i] % 8, 0);
        assert_memory_equal(rooms[i], zeros, i * i);
        memset(rooms[i], (int)i, i * i);
    }
    for (size_t i = 1; i < COUNT; i++) {
        const uint8_t *bytes = rooms[i];
        assert_true(bytes[0] == i && bytes[i * i - 1] == i);
    }
    mt_arena_free(&arena);
}

static void sorting_few_agrees_with_qsort_at_every_length(void **state) {
    (void)state;
    enum { MOST = 40 };
    uint64_t seed = 1;
    for (size_t count = 0; count <= MOST; count++) {
        uint32_t sorted[MOST] = {0}, expected[MOST] = {0};
        for (size_t i = 0; i < count; i++) {
            sorted[i] = expected[i] = random_below(&seed, 16) << 28;
        }
        mt_sort_few(sorted, count, sizeof *sorted, mt_compare_indices);
        qsort(expected, count, sizeof *expected, mt_compare_indices);
        assert_memory_equal(sorted, expected, sizeof sorted);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distinct_values_are_numbered_in_order_of_arrival),
        cmocka_unit_test(an_arena_gives_zeroed_aligned_room_that_never_overlaps),
        cmocka_unit_test(sorting_few_agrees_with_qsort_at_every_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
