/* The ranker's memory, and its general path. */
#include "buffers/index/ranker.h"

#include "base/array.h"

typedef struct mt_unlisted_key {
    uint64_t key;
    uint32_t position;
    uint32_t rank;
} unlisted_key;

typedef struct search {
    const unlisted_key *unlisted;
    unlisted_key wanted;
} search;

static uint32_t listed_count(uint64_t tags) {
    return (uint32_t)((tags >> 7 & MT_EACH_BYTE) * MT_EACH_BYTE >> 56);
}

mt_status mt_ranker_begin(mt_ranker *ranker, size_t position_count, uint32_t *counts) {
    mt_rank_lists *lists = &ranker->lists;
    lists->row_size = position_count + 8; /* so that rows fall in different sets of the cache */
    MT_TRY(mt_resize(lists->keys, MT_LISTED_KEYS * lists->row_size));
    mt_truncate(lists->tags, 0);
    MT_TRY(mt_resize_zeroed(lists->tags, position_count));
    memset(counts, 0, position_count * sizeof *counts);
    ranker->counts = counts;
    return MT_OK;
}

void mt_ranker_end(mt_ranker *ranker) {
    const size_t position_count = mt_count(ranker->lists.tags);
    for (size_t position = 0; position < position_count; position++) {
        ranker->counts[position] += listed_count(ranker->lists.tags[position]);
    }
    mt_truncate(ranker->unlisted, 0);
    mt_index_table_free(&ranker->table);
}

void mt_ranker_free(mt_ranker *ranker) {
    mt_release(ranker->lists.tags);
    mt_release(ranker->lists.keys);
    mt_release(ranker->unlisted);
    mt_index_table_free(&ranker->table);
}

static bool is_wanted(const void *key, uint32_t index) {
    const search *s = key;
    return s->unlisted[index].key == s->wanted.key &&
           s->unlisted[index].position == s->wanted.position;
}

static mt_status rank_unlisted(mt_ranker *ranker, size_t position, uint64_t key, uint32_t *rank) {
    search s = {ranker->unlisted, {.key = key, .position = (uint32_t)position}};
    const uint64_t hash = mt_hash(&s.wanted, sizeof s.wanted);
    const uint32_t found = mt_index_table_find(&ranker->table, hash, is_wanted, &s);
    if (found != MT_NONE) {
        *rank = ranker->unlisted[found].rank;
        return MT_OK;
    }
    *rank = s.wanted.rank = MT_LISTED_KEYS + ranker->counts[position]++;
    MT_TRY(mt_index_table_add(&ranker->table, hash, (uint32_t)mt_count(ranker->unlisted)));
    return mt_push(ranker->unlisted, s.wanted);
}

mt_status mt_rank_slowly(mt_ranker *ranker, size_t position, uint64_t key, uint32_t *rank) {
    const mt_rank_lists lists = ranker->lists;
    const uint32_t count = listed_count(lists.tags[position]);
    for (*rank = 0; *rank < count; ++*rank) {
        if (lists.keys[*rank * lists.row_size + position] == key) {
            return MT_OK;
        }
    }
    if (count == MT_LISTED_KEYS) {
        return rank_unlisted(ranker, position, key, rank);
    }
    lists.keys[count * lists.row_size + position] = key;
    lists.tags[position] |= mt_tag_of(key) << 8 * count;
    return MT_OK;
}
