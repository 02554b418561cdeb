/* Numbering the distinct keys at each position, from 0 and in order of arrival.
 *
 * A position lists its first eight keys, and keeps a one-byte tag for each in a single word.
 * Arithmetic on that word finds the key's slot or the first free one, without a loop whose length
 * a CPU could not predict. Further keys go to a hash table. */
#ifndef MT_BUFFERS_INDEX_RANKER_H
#define MT_BUFFERS_INDEX_RANKER_H

#include "base/index_table.h"

enum { MT_LISTED_KEYS = 8 };

#define MT_EACH_BYTE UINT64_C(0x0101010101010101)

typedef struct mt_rank_lists {
    uint64_t *tags; /* per position: byte r is rank r's tag, or 0 while that rank is free */
    uint64_t *keys; /* by rank, then position: most positions use only the first row or two */
    size_t row_size;
} mt_rank_lists;

/* Zeroed is ready. */
typedef struct mt_ranker {
    mt_rank_lists lists;
    uint32_t *counts;
    struct mt_unlisted_key *unlisted;
    mt_index_table table;
} mt_ranker;

/* Starts afresh. By mt_ranker_end, `counts` holds how many keys each position has. */
mt_status mt_ranker_begin(mt_ranker *ranker, size_t position_count, uint32_t *counts);
void mt_ranker_end(mt_ranker *ranker);
void mt_ranker_free(mt_ranker *ranker);

/* Seven bits of a hash, under a bit that is always set. */
static inline uint64_t mt_tag_of(uint64_t key) {
    return (key * UINT64_C(0x9E3779B97F4A7C15)) >> 57 | 0x80;
}

/* Returns false, having changed nothing, if the list is full or another key has the same tag. */
static inline bool mt_rank_quickly(mt_rank_lists lists, size_t position, uint64_t key,
                                   uint32_t *rank) {
    const uint64_t tags = lists.tags[position], tag = mt_tag_of(key);
    /* In a smooth mesh, nearly every corner has its position's first key. */
    const uint64_t if_seen = 0 - (uint64_t)(tags != 0);
    if (((lists.keys[position] ^ key) & if_seen) == 0) {
        lists.keys[position] = key;
        lists.tags[position] = tags | tag;
        *rank = 0;
        return true;
    }
    const uint64_t differences = tags ^ (tag * MT_EACH_BYTE);
    const uint64_t equal = (differences - MT_EACH_BYTE) & ~differences;
    const uint64_t equal_or_free = (equal | ~tags) & (0x80 * MT_EACH_BYTE);
    if (equal_or_free == 0) {
        return false;
    }
    const unsigned top_bit = (unsigned)__builtin_ctzll(equal_or_free);
    *rank = top_bit / 8;
    /* Whether a key is new cannot be predicted, so both cases take the same steps. */
    uint64_t *slot = &lists.keys[top_bit / 8 * lists.row_size + position];
    const uint64_t if_taken = 0 - (tags >> top_bit & 1);
    if (__builtin_expect(((*slot ^ key) & if_taken) != 0, 0)) {
        return false;
    }
    *slot = key;
    lists.tags[position] = tags | tag << (top_bit - 7);
    return true;
}

/* Right for any key. Fails only for memory. */
mt_status mt_rank_slowly(mt_ranker *ranker, size_t position, uint64_t key, uint32_t *rank);

#endif
