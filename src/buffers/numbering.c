/* Welding by index. Positions are cut into zones that fit a core's cache, and one worker takes all
 * of a zone's corners in order, so nothing is shared and the thread count cannot show. */
#include "buffers/numbering.h"

#include "base/parallel.h"
#include "buffers/ranker.h"

#include <stdatomic.h>

enum { ZONE_POSITIONS = 1 << 12, BLOCK = 1 << 16, STRIPES_PER_WORKER = 4, LOOK_AHEAD = 32 };

/* A visit is a stretch of consecutive corners in one zone, known by its first corner. Most files
 * have few, and long ones. A stripe is the corners that one task searches for them. */
typedef struct stripe {
    uint32_t *visits;
    uint32_t *cursors; /* per zone: a count of visits, then their next place in the whole list */
} stripe;

typedef struct welding {
    const mt_corner_keys *corners;
    mt_pool *pool;
    mt_numbering *numbering; /* `firsts` counts each position's vertices, until it is summed */
    size_t zone_count;
    size_t stripe_size;
    stripe *stripes;
    uint32_t *visits;        /* by zone, then ascending */
    uint32_t *zone_starts;   /* into `visits`; later, each zone's first vertex */
    const uint32_t *pair[2]; /* the keys being ranked */
    mt_ranker *rankers;      /* per worker */
} welding;

mt_corner_keys mt_model_corner_keys(const mt_model *model) {
    mt_corner_keys corners = {.corner_count = mt_count(model->corner_positions),
                              .position_count = mt_count(model->positions),
                              .positions = model->corner_positions};
    for (int kind = 0; kind < MT_CORNER_KIND_COUNT; kind++) {
        corners.keys[kind] = model->attributes[kind].indices;
    }
    return corners;
}

typedef struct comparison {
    const uint32_t *a, *b;
    atomic_bool differs;
} comparison;

static void compare_block(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    comparison *c = user;
    if (!c->differs && memcmp(c->a + begin, c->b + begin, (end - begin) * sizeof *c->a) != 0) {
        c->differs = true;
    }
}

/* Lists the keys that can tell two corners at one position apart. */
static size_t telling_keys(const mt_corner_keys *corners, mt_pool *pool, const uint32_t **keys) {
    size_t count = 0;
    for (size_t k = 0; k < MT_MAX_KEYS; k++) {
        comparison c = {.a = corners->positions, .b = corners->keys[k]};
        if (c.b && corners->corner_count > 0) {
            mt_parallel_for(pool, corners->corner_count, BLOCK, compare_block, &c);
        }
        if (c.differs) {
            keys[count++] = c.b;
        }
    }
    return count;
}

static void clear_counts(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const welding *w = user;
    memset(w->numbering->firsts + begin, 0, (end - begin) * sizeof(uint32_t));
}

static void mark_used(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const welding *w = user;
    const uint32_t *positions = w->corners->positions;
    uint32_t *counts = w->numbering->firsts;
    for (size_t corner = begin; corner < end; corner++) {
        __atomic_store_n(&counts[positions[corner]], 1, __ATOMIC_RELAXED);
    }
}

/* Written so that compilers vectorise it. */
static bool stays_in_zone(const uint32_t *positions, uint32_t zone) {
    uint32_t strays = 0;
    for (size_t i = 0; i < LOOK_AHEAD; i++) {
        strays |= positions[i] ^ zone * ZONE_POSITIONS;
    }
    return strays < ZONE_POSITIONS;
}

/* Lists the visits that start in a stripe, and counts them by zone. */
static mt_status find_visits(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const welding *w = user;
    const uint32_t *positions = w->corners->positions;
    stripe *found = &w->stripes[begin / w->stripe_size];
    MT_TRY(mt_resize_zeroed(found->cursors, w->zone_count));
    uint32_t current = (begin ? positions[begin - 1] : ~positions[0]) / ZONE_POSITIONS;
    for (size_t first = begin; first < end; first += LOOK_AHEAD) {
        if (end - first >= LOOK_AHEAD && stays_in_zone(positions + first, current)) {
            continue;
        }
        for (size_t corner = first; corner < MT_MIN(first + LOOK_AHEAD, end); corner++) {
            if (positions[corner] / ZONE_POSITIONS != current) {
                current = positions[corner] / ZONE_POSITIONS;
                found->cursors[current]++;
                MT_TRY(mt_push(found->visits, (uint32_t)corner));
            }
        }
    }
    return MT_OK;
}

static void sort_visits(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const welding *w = user;
    for (stripe *found = w->stripes + begin; found < w->stripes + end; found++) {
        for (size_t i = 0; i < mt_count(found->visits); i++) {
            const uint32_t zone = w->corners->positions[found->visits[i]] / ZONE_POSITIONS;
            w->visits[found->cursors[zone]++] = found->visits[i];
        }
        mt_release(found->visits);
    }
}

static mt_status list_visits(welding *w) {
    const size_t corner_count = w->corners->corner_count;
    w->stripe_size = MT_MAX(corner_count / STRIPES_PER_WORKER / mt_pool_size(w->pool) + 1, BLOCK);
    MT_TRY(mt_resize_zeroed(w->stripes, mt_block_count(corner_count, w->stripe_size)));
    MT_TRY(mt_for_blocks(w->pool, corner_count, w->stripe_size, find_visits, w));
    uint32_t total = 0;
    for (size_t zone = 0; zone < w->zone_count; zone++) {
        w->zone_starts[zone] = total;
        for (size_t i = 0; i < mt_count(w->stripes); i++) {
            const uint32_t count = w->stripes[i].cursors[zone];
            w->stripes[i].cursors[zone] = total;
            total += count;
        }
    }
    w->zone_starts[w->zone_count] = total;
    MT_TRY(mt_resize(w->visits, total));
    mt_parallel_for(w->pool, mt_count(w->stripes), 1, sort_visits, w);
    return MT_OK;
}

static mt_status rank_zone(void *user, size_t begin, size_t end, unsigned worker) {
    const welding *w = user;
    const size_t zone = begin / ZONE_POSITIONS, corner_count = w->corners->corner_count;
    const uint32_t *positions = w->corners->positions, *high = w->pair[0], *low = w->pair[1];
    uint32_t *ranks = w->numbering->ranks;
    mt_ranker *ranker = &w->rankers[worker];
    MT_TRY(mt_ranker_begin(ranker, end - begin, w->numbering->firsts + begin));
    const mt_rank_lists lists = ranker->lists;
    for (size_t visit = w->zone_starts[zone]; visit < w->zone_starts[zone + 1]; visit++) {
        for (size_t corner = w->visits[visit]; corner < corner_count; corner++) {
            const size_t position = positions[corner] - begin;
            if (position >= ZONE_POSITIONS) {
                break;
            }
            const uint64_t key = (uint64_t)high[corner] << 32 | low[corner];
            if (!mt_rank_quickly(lists, position, key, &ranks[corner])) {
                MT_TRY(mt_rank_slowly(ranker, position, key, &ranks[corner]));
            }
        }
    }
    mt_ranker_end(ranker);
    return MT_OK;
}

/* Two keys at a time: the ranks so far stand for all the keys before. */
static mt_status rank_corners(welding *w, const uint32_t *const *keys, size_t key_count) {
    MT_TRY(list_visits(w));
    MT_TRY(mt_resize(w->numbering->ranks, w->corners->corner_count));
    MT_TRY(mt_resize_zeroed(w->rankers, mt_pool_size(w->pool)));
    w->pair[0] = keys[0];
    for (size_t k = key_count > 1; k < key_count; k++) {
        w->pair[1] = keys[k];
        MT_TRY(mt_for_blocks(w->pool, w->corners->position_count, ZONE_POSITIONS, rank_zone, w));
        w->pair[0] = w->numbering->ranks;
    }
    return MT_OK;
}

static mt_status total_zone(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const welding *w = user;
    uint32_t total = 0;
    for (size_t position = begin; position < end; position++) {
        total += w->numbering->firsts[position];
    }
    w->zone_starts[begin / ZONE_POSITIONS + 1] = total;
    return MT_OK;
}

static mt_status sum_zone(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const welding *w = user;
    uint32_t *firsts = w->numbering->firsts, next = w->zone_starts[begin / ZONE_POSITIONS];
    for (size_t position = begin; position < end; position++) {
        const uint32_t count = firsts[position];
        firsts[position] = next;
        next += count;
    }
    return MT_OK;
}

static mt_status weld(welding *w) {
    mt_numbering *numbering = w->numbering;
    const size_t position_count = w->corners->position_count;
    MT_TRY(mt_resize(numbering->firsts, position_count + 1));
    MT_TRY(mt_resize_zeroed(w->zone_starts, w->zone_count + 1));
    const uint32_t *keys[MT_MAX_KEYS];
    const size_t key_count = telling_keys(w->corners, w->pool, keys);
    if (key_count > 0) {
        MT_TRY(rank_corners(w, keys, key_count));
    } else {
        mt_parallel_for(w->pool, position_count, BLOCK, clear_counts, w);
        mt_parallel_for(w->pool, w->corners->corner_count, BLOCK, mark_used, w);
    }
    MT_TRY(mt_for_blocks(w->pool, position_count, ZONE_POSITIONS, total_zone, w));
    for (size_t zone = 0; zone < w->zone_count; zone++) {
        w->zone_starts[zone + 1] += w->zone_starts[zone];
    }
    numbering->vertex_count = numbering->firsts[position_count] = w->zone_starts[w->zone_count];
    if (key_count == 0 && numbering->vertex_count == position_count) {
        mt_release(numbering->firsts);
        return MT_OK;
    }
    return mt_for_blocks(w->pool, position_count, ZONE_POSITIONS, sum_zone, w);
}

mt_status mt_number_vertices(const mt_corner_keys *corners, mt_pool *pool,
                             mt_numbering *numbering) {
    *numbering = (mt_numbering){.positions = corners->positions};
    welding w = {.corners = corners,
                 .pool = pool,
                 .numbering = numbering,
                 .zone_count = mt_block_count(corners->position_count, ZONE_POSITIONS)};
    const mt_status status = weld(&w);
    for (size_t worker = 0; worker < mt_count(w.rankers); worker++) {
        mt_ranker_free(&w.rankers[worker]);
    }
    mt_release(w.rankers);
    for (size_t i = 0; i < mt_count(w.stripes); i++) {
        mt_release(w.stripes[i].visits);
        mt_release(w.stripes[i].cursors);
    }
    mt_release(w.stripes);
    mt_release(w.visits);
    mt_release(w.zone_starts);
    return status;
}

void mt_numbering_free(mt_numbering *numbering) {
    mt_release(numbering->firsts);
    mt_release(numbering->ranks);
}
