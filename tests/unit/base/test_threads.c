/* The pool and the ordered pipeline. */
#include "base/threads/pipeline.h"
#include "support/testing.h"

#include <stdatomic.h>

static const unsigned thread_counts[] = {1, 2, 7};

typedef struct visits {
    mt_pool *pool;
    size_t block;
    atomic_int counts[1000];
    atomic_bool misplaced;
} visits;

static void count_visits(void *user, size_t begin, size_t end, unsigned worker) {
    visits *seen = user;
    if (begin % seen->block != 0 || end - begin > seen->block ||
        worker >= mt_pool_size(seen->pool)) {
        seen->misplaced = true;
    }
    for (size_t i = begin; i < end; i++) {
        seen->counts[i]++;
    }
}

static void every_index_is_visited_once(void **state) {
    uint64_t seed = 1;
    for (size_t t = 0; t < 3; t++) {
        mt_pool *pool;
        assert_ok(mt_pool_create(thread_counts[t], &pool));
        for (int trial = 0; trial < 100; trial++) {
            visits seen = {.pool = pool, .block = 1 + random_below(&seed, 70)};
            const size_t count = random_below(&seed, 1000);
            mt_parallel_for(pool, count, seen.block, count_visits, &seen);
            assert_false(seen.misplaced);
            for (size_t i = 0; i < 1000; i++) {
                assert_int_equal(seen.counts[i], i < count);
            }
        }
        mt_pool_free(pool);
    }
}

static void nest(void *user, size_t begin, size_t end, unsigned worker) {
    visits *seen = user;
    mt_parallel_for(seen->pool, 1000, seen->block, count_visits, seen);
}

static void a_task_may_use_its_own_pool(void **state) {
    visits seen = {.block = 10};
    assert_ok(mt_pool_create(4, &seen.pool));
    mt_parallel_for(seen.pool, 9, 1, nest, &seen);
    assert_int_equal(seen.counts[0], 9);
    assert_int_equal(seen.counts[999], 9);
    mt_pool_free(seen.pool);
}

typedef struct squares {
    size_t count, failing;
    size_t slots[7];
    size_t finished;
    bool out_of_order;
} squares;

static bool take_number(void *user, size_t item, unsigned worker) {
    squares *run = user;
    run->slots[worker] = item;
    return item < run->count;
}

static void square_number(void *user, unsigned worker) {
    squares *run = user;
    run->slots[worker] *= run->slots[worker];
}

static mt_status check_square(void *user, unsigned worker) {
    squares *run = user;
    run->out_of_order |= run->slots[worker] != run->finished * run->finished;
    return run->finished++ == run->failing ? MT_IO_ERROR : MT_OK;
}

static void items_finish_in_order_until_one_fails(void **state) {
    uint64_t seed = 2;
    for (size_t t = 0; t < 3; t++) {
        mt_pool *pool;
        assert_ok(mt_pool_create(thread_counts[t], &pool));
        for (size_t count = 0; count < 30; count++) {
            squares run = {.count = count, .failing = random_below(&seed, 40)};
            const mt_status status = mt_pipeline_run(
                pool, &(mt_pipeline){take_number, square_number, check_square, &run});
            assert_false(run.out_of_order);
            assert_int_equal(status, run.failing < count ? MT_IO_ERROR : MT_OK);
            assert_int_equal(run.finished, run.failing < count ? run.failing + 1 : count);
        }
        mt_pool_free(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_is_visited_once),
        cmocka_unit_test(a_task_may_use_its_own_pool),
        cmocka_unit_test(items_finish_in_order_until_one_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
