/* Finding elements of equal value through a hash table. */
#include "mesh/coincident.h"

typedef struct search {
    mt_element_key *key;
    const void *user;
    double wanted[MT_MAX_KEY_NUMBERS];
} search;

/* Returns the key's size in bytes. */
static size_t read_key(const search *s, uint32_t element, double *numbers) {
    const size_t count = s->key(s->user, element, numbers);
    for (size_t i = 0; i < count; i++) {
        numbers[i] += 0.0; /* turns minus zero into zero */
    }
    return count * sizeof *numbers;
}

static bool has_wanted_key(const void *key, uint32_t element) {
    const search *s = key;
    double numbers[MT_MAX_KEY_NUMBERS];
    const size_t size = read_key(s, element, numbers);
    return memcmp(numbers, s->wanted, size) == 0;
}

mt_status mt_find_equal(size_t count, mt_element_key *key, const void *user, uint32_t **firsts) {
    *firsts = NULL;
    MT_TRY(mt_resize(*firsts, count));
    search s = {.key = key, .user = user};
    mt_index_table table = {0};
    mt_status status = mt_index_table_reserve(&table, count);
    for (uint32_t element = 0; element < count && status == MT_OK; element++) {
        const uint64_t hash = mt_hash(s.wanted, read_key(&s, element, s.wanted));
        uint32_t first = mt_index_table_find(&table, hash, has_wanted_key, &s);
        if (first == MT_NONE) {
            first = element;
            status = mt_index_table_add(&table, hash, element);
        }
        (*firsts)[element] = first;
    }
    mt_index_table_free(&table);
    if (status != MT_OK) {
        mt_release(*firsts);
    }
    return status;
}

static size_t position_key(const void *positions, uint32_t position, double *numbers) {
    memcpy(numbers, (const mt_dvec3 *)positions + position, sizeof(mt_dvec3));
    return 3;
}

mt_status mt_find_coincident(const mt_model *model, uint32_t **firsts) {
    return mt_find_equal(mt_count(model->positions), position_key, model->positions, firsts);
}
