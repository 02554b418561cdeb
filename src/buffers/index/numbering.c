/* Numbering vertices. Positions are cut into zones that fit a core's cache, and one worker takes
 * all of a zone's corners in order, so nothing is shared and the thread count cannot show. */
#include "buffers/index/numbering.h"

#include "base/os.h"
#include "base/threads/parallel.h"
#include "buffers/index/ranker.h"

#include <stdatomic.h>

enum { ZONE_POSITIONS = 1 << 12, BLOCK = 1 << 15, STRIPES_PER_WORKER = 4, LOOK_AHEAD = 32 };

/* A visit is a stretch of consecutive corners in one zone, known by its first corner. Most files
 * have few, and long ones. A stripe is the corners that one task searches for them. */
typedef struct stripe {
    uint32_t *visits;
    uint32_t *cursors; /* per zone: a count of visits, then their next place in the whole list */
} stripe;

typedef struct numberer {
    const mt_corner_keys *corners;
    mt_pool *pool;
    mt_numbering *numbering; /* `firsts` counts each position's vertices, until it is summed */
    size_t zone_count;
    size_t stripe_size;
    stripe *stripes;
    uint32_t *visits;        /* by zone, then ascending */
    uint32_t *zone_starts;   /* into `visits`; later, each zone's first vertex */
    const uint32_t **keys;   /* those that tell corners apart */
    const uint32_t *pair[2]; /* the keys being ranked */
    mt_ranker *rankers;      /* per worker */
} numberer;

mt_corner_keys mt_model_corner_keys(const mt_model *model) {
    return (mt_corner_keys){.corner_count = mt_count(model->corner_positions),
                            .position_count = mt_count(model->positions),
                            .positions = model->corner_positions,
                            .streams = model->streams};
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
static mt_status find_telling_keys(numberer *job) {
    const mt_corner_keys *corners = job->corners;
    const size_t count = mt_count(corners->streams);
    for (size_t k = 0; k <= count; k++) {
        comparison c = {.a = corners->positions,
                        .b = k < count ? corners->streams[k].indices : corners->extra};
        if (c.b && corners->corner_count > 0) {
            mt_parallel_for(job->pool, corners->corner_count, BLOCK, compare_block, &c);
        }
        MT_TRY(c.differs ? mt_push(job->keys, c.b) : MT_OK);
    }
    return MT_OK;
}

static void clear_counts(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const numberer *job = user;
    memset(job->numbering->firsts + begin, 0, (end - begin) * sizeof(uint32_t));
}

static void mark_used(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const numberer *job = user;
    const uint32_t *positions = job->corners->positions;
    uint32_t *counts = job->numbering->firsts;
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
    const numberer *job = user;
    const uint32_t *positions = job->corners->positions;
    stripe *found = &job->stripes[begin / job->stripe_size];
    mt_os_prefault(job->numbering->ranks + begin, (end - begin) * sizeof(uint32_t));
    MT_TRY(mt_resize_zeroed(found->cursors, job->zone_count));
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
    const numberer *job = user;
    for (stripe *found = job->stripes + begin; found < job->stripes + end; found++) {
        for (size_t i = 0; i < mt_count(found->visits); i++) {
            const uint32_t zone = job->corners->positions[found->visits[i]] / ZONE_POSITIONS;
            job->visits[found->cursors[zone]++] = found->visits[i];
        }
        mt_release(found->visits);
    }
}

static mt_status list_visits(numberer *job) {
    const size_t corner_count = job->corners->corner_count;
    job->stripe_size =
        MT_MAX(corner_count / STRIPES_PER_WORKER / mt_pool_size(job->pool) + 1, BLOCK);
    MT_TRY(mt_resize_zeroed(job->stripes, mt_block_count(corner_count, job->stripe_size)));
    MT_TRY(mt_for_blocks(job->pool, corner_count, job->stripe_size, find_visits, job));
    uint32_t total = 0;
    for (size_t zone = 0; zone < job->zone_count; zone++) {
        job->zone_starts[zone] = total;
        for (size_t i = 0; i < mt_count(job->stripes); i++) {
            const uint32_t count = job->stripes[i].cursors[zone];
            job->stripes[i].cursors[zone] = total;
            total += count;
        }
    }
    job->zone_starts[job->zone_count] = total;
    MT_TRY(mt_resize(job->visits, total));
    mt_parallel_for(job->pool, mt_count(job->stripes), 1, sort_visits, job);
    return MT_OK;
}

static mt_status rank_zone(void *user, size_t begin, size_t end, unsigned worker) {
    const numberer *job = user;
    const size_t zone = begin / ZONE_POSITIONS, corner_count = job->corners->corner_count;
    const uint32_t *positions = job->corners->positions, *high = job->pair[0], *low = job->pair[1];
    uint32_t *ranks = job->numbering->ranks;
    mt_ranker *ranker = &job->rankers[worker];
    MT_TRY(mt_ranker_begin(ranker, end - begin, job->numbering->firsts + begin));
    const mt_rank_lists lists = ranker->lists;
    for (size_t visit = job->zone_starts[zone]; visit < job->zone_starts[zone + 1]; visit++) {
        for (size_t corner = job->visits[visit]; corner < corner_count; corner++) {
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
static mt_status rank_corners(numberer *job, const uint32_t *const *keys, size_t key_count) {
    MT_TRY(mt_resize(job->numbering->ranks, job->corners->corner_count));
    MT_TRY(list_visits(job));
    MT_TRY(mt_resize_zeroed(job->rankers, mt_pool_size(job->pool)));
    job->pair[0] = keys[0];
    for (size_t k = key_count > 1; k < key_count; k++) {
        job->pair[1] = keys[k];
        MT_TRY(
            mt_for_blocks(job->pool, job->corners->position_count, ZONE_POSITIONS, rank_zone, job));
        job->pair[0] = job->numbering->ranks;
    }
    return MT_OK;
}

static mt_status total_zone(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const numberer *job = user;
    uint32_t total = 0;
    for (size_t position = begin; position < end; position++) {
        total += job->numbering->firsts[position];
    }
    job->zone_starts[begin / ZONE_POSITIONS + 1] = total;
    return MT_OK;
}

static mt_status sum_zone(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const numberer *job = user;
    uint32_t *firsts = job->numbering->firsts, next = job->zone_starts[begin / ZONE_POSITIONS];
    for (size_t position = begin; position < end; position++) {
        const uint32_t count = firsts[position];
        firsts[position] = next;
        next += count;
    }
    return MT_OK;
}

static mt_status number_vertices(numberer *job) {
    mt_numbering *numbering = job->numbering;
    const size_t position_count = job->corners->position_count;
    MT_TRY(mt_resize(numbering->firsts, position_count + 1));
    MT_TRY(mt_resize_zeroed(job->zone_starts, job->zone_count + 1));
    MT_TRY(find_telling_keys(job));
    const size_t key_count = mt_count(job->keys);
    if (key_count > 0) {
        MT_TRY(rank_corners(job, job->keys, key_count));
    } else {
        mt_parallel_for(job->pool, position_count, BLOCK, clear_counts, job);
        mt_parallel_for(job->pool, job->corners->corner_count, BLOCK, mark_used, job);
    }
    MT_TRY(mt_for_blocks(job->pool, position_count, ZONE_POSITIONS, total_zone, job));
    for (size_t zone = 0; zone < job->zone_count; zone++) {
        job->zone_starts[zone + 1] += job->zone_starts[zone];
    }
    numbering->vertex_count = numbering->firsts[position_count] = job->zone_starts[job->zone_count];
    if (key_count == 0 && numbering->vertex_count == position_count) {
        mt_release(numbering->firsts);
        return MT_OK;
    }
    return mt_for_blocks(job->pool, position_count, ZONE_POSITIONS, sum_zone, job);
}

mt_status mt_number_vertices(const mt_corner_keys *corners, mt_pool *pool,
                             mt_numbering *numbering) {
    *numbering = (mt_numbering){.positions = corners->positions};
    numberer job = {.corners = corners,
                    .pool = pool,
                    .numbering = numbering,
                    .zone_count = mt_block_count(corners->position_count, ZONE_POSITIONS)};
    const mt_status status = number_vertices(&job);
    for (size_t worker = 0; worker < mt_count(job.rankers); worker++) {
        mt_ranker_free(&job.rankers[worker]);
    }
    mt_release(job.rankers);
    for (size_t i = 0; i < mt_count(job.stripes); i++) {
        mt_release(job.stripes[i].visits);
        mt_release(job.stripes[i].cursors);
    }
    mt_release(job.stripes);
    mt_release(job.keys);
    mt_release(job.visits);
    mt_release(job.zone_starts);
    return status;
}

void mt_numbering_free(mt_numbering *numbering) {
    mt_release(numbering->firsts);
    mt_release(numbering->ranks);
}
