/* Finding elements of equal value. They are first dealt into piles by their hash, so that each
 * pile's table fits the cache, and piles can be searched in parallel. */
#include "mesh/coincident.h"

#include "base/threads/parallel.h"
#include "mesh/buckets.h"

enum { PILE_ELEMENTS = 1 << 13 };

typedef struct matching {
    mt_element_key *key;
    const void *user;
    size_t pile_count;
    uint32_t *hashes;
    uint32_t *firsts; /* until then, each element's pile */
    mt_buckets piles;
} matching;

typedef struct search {
    const matching *matching;
    uint32_t wanted;
} search;

/* Returns the key's size in bytes. */
static size_t read_key(const matching *m, uint32_t element, double *numbers) {
    const size_t count = m->key(m->user, element, numbers);
    for (size_t i = 0; i < count; i++) {
        numbers[i] += 0.0; /* turns minus zero into zero */
    }
    return count * sizeof *numbers;
}

static void deal(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const matching *m = user;
    for (size_t element = begin; element < end; element++) {
        double numbers[MT_MAX_KEY_NUMBERS];
        const uint64_t hash = mt_hash(numbers, read_key(m, (uint32_t)element, numbers));
        m->hashes[element] = (uint32_t)hash;
        m->firsts[element] = (uint32_t)((hash >> 32) * m->pile_count >> 32);
    }
}

static bool has_wanted_key(const void *key, uint32_t element) {
    const search *s = key;
    double numbers[MT_MAX_KEY_NUMBERS], wanted[MT_MAX_KEY_NUMBERS];
    const size_t size = read_key(s->matching, element, numbers);
    return read_key(s->matching, s->wanted, wanted) == size && memcmp(numbers, wanted, size) == 0;
}

static mt_status search_pile(void *user, size_t pile, size_t end_pile, unsigned worker) {
    (void)worker;
    const matching *m = user;
    const uint32_t begin = m->piles.starts[pile], end = m->piles.starts[end_pile];
    mt_index_table table = {0};
    mt_status status = mt_index_table_reserve(&table, MT_MIN(end - begin, 2 * PILE_ELEMENTS));
    for (uint32_t i = begin; i < end && status == MT_OK; i++) {
        const uint32_t element = m->piles.items[i], hash = m->hashes[element];
        uint32_t first = mt_index_table_find(&table, hash, has_wanted_key, &(search){m, element});
        if (first == MT_NONE) {
            first = element;
            status = mt_index_table_add(&table, hash, element);
        }
        m->firsts[element] = first;
    }
    mt_index_table_free(&table);
    return status;
}

static mt_status match(matching *m, size_t count, mt_pool *pool) {
    MT_TRY(mt_resize(m->firsts, count));
    MT_TRY(mt_resize(m->hashes, count));
    mt_parallel_for(pool, count, PILE_ELEMENTS, deal, m);
    MT_TRY(mt_buckets_fill(&m->piles, m->firsts, count, m->pile_count));
    return mt_for_blocks(pool, m->pile_count, 1, search_pile, m);
}

mt_status mt_find_equal(size_t count, mt_element_key *key, const void *user, mt_pool *pool,
                        uint32_t **firsts) {
    matching m = {.key = key, .user = user, .pile_count = mt_block_count(count, PILE_ELEMENTS)};
    const mt_status status = match(&m, count, pool);
    mt_release(m.hashes);
    mt_buckets_free(&m.piles);
    if (status != MT_OK) {
        mt_release(m.firsts);
    }
    *firsts = m.firsts;
    return status;
}

static size_t position_key(const void *positions, uint32_t position, double *numbers) {
    memcpy(numbers, (const mt_dvec3 *)positions + position, sizeof(mt_dvec3));
    return 3;
}

mt_status mt_find_coincident(const mt_model *model, mt_pool *pool, uint32_t **firsts) {
    return mt_find_equal(mt_count(model->positions), position_key, model->positions, pool, firsts);
}
