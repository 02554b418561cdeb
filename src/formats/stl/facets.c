/* Neighbouring facets share most corners. So each block of facets is first welded alone, in
 * parallel and within the cache, and only its distinct points go through the file's one table. */
#include "formats/stl/facets.h"

#include "base/cpu.h"
#include "base/os.h"
#include "base/threads/pipeline.h"
#include "formats/stl/stl.h"

enum { BLOCK_FACETS = 1 << 11, PREFETCH_POINTS = 16 };

/* The bits of three floats, of which none is -0. */
typedef struct point {
    uint32_t bits[3];
} point;

/* Open addressing, at most half full. A slot holds a point's index plus one, or 0. */
typedef struct point_table {
    point *points;
    uint32_t *slots;
} point_table;

typedef struct block {
    size_t first, count; /* facets */
    point_table table;
    uint32_t *positions; /* per point of the table: the model's */
    mt_stl_findings findings;
    mt_status status;
} block;

typedef struct welding {
    const uint8_t *facets;
    size_t facet_count;
    mt_model *model;
    mt_stl_findings *findings;
    block *blocks; /* per worker */
    point_table table;
} welding;

MT_ALWAYS_INLINE size_t home_of(point p, size_t slot_count) {
    uint64_t hash = (p.bits[0] | (uint64_t)p.bits[1] << 32) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32 ^ p.bits[2]) * UINT64_C(0xD6E8FEB86659FD93);
    return (size_t)((__uint128_t)hash * slot_count >> 64);
}

/* Finds the point, or adds it as number `*count`. The table has room for it. */
MT_ALWAYS_INLINE uint32_t intern(point_table table, size_t slot_count, point p, uint32_t *count) {
    size_t at = home_of(p, slot_count);
    for (; table.slots[at] != 0; at = at + 1 < slot_count ? at + 1 : 0) {
        const uint32_t *known = table.points[table.slots[at] - 1].bits;
        if (((known[0] ^ p.bits[0]) | (known[1] ^ p.bits[1]) | (known[2] ^ p.bits[2])) == 0) {
            return table.slots[at] - 1;
        }
    }
    table.points[*count] = p;
    table.slots[at] = ++*count;
    return *count - 1;
}

static mt_status make_room(point_table *table, size_t capacity) {
    MT_TRY(mt_reserve(table->points, capacity));
    if (2 * capacity <= mt_count(table->slots)) {
        return MT_OK;
    }
    const size_t slot_count = 2 * MT_MAX(capacity, mt_count(table->slots));
    mt_release(table->slots);
    MT_TRY(mt_resize_zeroed(table->slots, slot_count));
    for (uint32_t count = 0; count < mt_count(table->points);) {
        (void)intern(*table, slot_count, table->points[count], &count);
    }
    return MT_OK;
}

static bool take_block(void *user, size_t item, unsigned worker) {
    const welding *self = user;
    block *own = &self->blocks[worker];
    own->first = item * BLOCK_FACETS;
    own->count = MT_MIN(BLOCK_FACETS, self->facet_count - MT_MIN(own->first, self->facet_count));
    return own->count > 0;
}

/* Turns -0 into 0. Returns whether all are finite. */
MT_ALWAYS_INLINE bool load_corners(const uint8_t *facet, point points[3]) {
    typedef uint32_t four_words __attribute__((vector_size(16)));
    enum { EXPONENT = 0x7F800000 };
    four_words not_finite = {0};
#pragma GCC unroll 3
    for (size_t corner = 0; corner < 3; corner++) {
        /* With the number before it, since the file may end after the last corner. */
        four_words bits;
        memcpy(&bits,
               facet + offsetof(mt_stl_facet, corners) + corner * sizeof(point) - sizeof(float),
               sizeof bits);
        not_finite |= (four_words)((bits & EXPONENT) == EXPONENT);
        bits &= (four_words)(bits << 1 != 0);
        points[corner] = (point){{bits[1], bits[2], bits[3]}};
    }
    return !(not_finite[1] | not_finite[2] | not_finite[3]);
}

/* The model's corners hold the block's own numbers until the block has its turn. */
static void weld_block(void *user, unsigned worker) {
    const welding *self = user;
    block *own = &self->blocks[worker];
    mt_truncate(own->table.points, 0);
    own->status = make_room(&own->table, 3 * own->count);
    if (own->status != MT_OK) {
        return;
    }
    const point_table table = own->table;
    const size_t slot_count = mt_count(table.slots);
    memset(table.slots, 0, slot_count * sizeof *table.slots);
    uint32_t *corners = self->model->corner_positions, count = 0;
    mt_os_prefault(corners + 3 * own->first, 3 * own->count * sizeof *corners);
    mt_stl_findings found = {.bad_facet = MT_NONE};
    for (size_t face = own->first; face < own->first + own->count; face++) {
        const uint8_t *facet = self->facets + face * MT_STL_FACET_SIZE;
        point points[3];
        const bool is_finite = load_corners(facet, points);
        uint16_t spare;
        memcpy(&spare, facet + offsetof(mt_stl_facet, spare), sizeof spare);
#pragma GCC unroll 3
        for (size_t corner = 0; corner < 3; corner++) {
            corners[3 * face + corner] = intern(table, slot_count, points[corner], &count);
        }
        self->model->face_starts[face + 1] = (uint32_t)(3 * face + 3);
        /* Plain files fill the spare field with zeros or blanks. */
        found.has_colors |= spare != 0 && spare != 0x2020;
        found.bad_facet = is_finite ? found.bad_facet : MT_MIN(found.bad_facet, (uint32_t)face);
    }
    mt_truncate(own->table.points, count);
    own->findings = found;
}

static mt_status merge_block(void *user, unsigned worker) {
    welding *self = user;
    block *own = &self->blocks[worker];
    MT_TRY(own->status);
    self->findings->has_colors |= own->findings.has_colors;
    self->findings->bad_facet = own->findings.bad_facet;
    if (own->findings.bad_facet != MT_NONE) {
        return MT_INVALID_INPUT;
    }
    const point *points = own->table.points;
    const size_t own_count = mt_count(points);
    uint32_t count = (uint32_t)mt_count(self->table.points);
    MT_TRY(mt_resize(own->positions, own_count));
    MT_TRY(make_room(&self->table, count + own_count));
    const point_table table = self->table;
    const size_t slot_count = mt_count(table.slots);
    for (size_t i = 0; i < own_count; i++) {
        if (i + PREFETCH_POINTS < own_count) {
            __builtin_prefetch(&table.slots[home_of(points[i + PREFETCH_POINTS], slot_count)]);
        }
        own->positions[i] = intern(table, slot_count, points[i], &count);
    }
    mt_truncate(self->table.points, count);
    return MT_OK;
}

static void renumber_block(void *user, unsigned worker) {
    const welding *self = user;
    const block *own = &self->blocks[worker];
    uint32_t *corners = self->model->corner_positions + 3 * own->first;
    for (size_t i = 0; i < 3 * own->count; i++) {
        corners[i] = own->positions[corners[i]];
    }
}

static void widen_points(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const welding *self = user;
    mt_os_prefault(self->model->positions + begin, (end - begin) * sizeof(mt_dvec3));
    for (size_t i = begin; i < end; i++) {
        float xyz[3];
        memcpy(xyz, &self->table.points[i], sizeof xyz);
        self->model->positions[i] = mt_dvec3_of_floats(xyz);
    }
}

static mt_status weld(welding *self, mt_pool *pool) {
    mt_model *model = self->model;
    MT_TRY(mt_resize(model->corner_positions, 3 * self->facet_count));
    MT_TRY(mt_resize(model->face_starts, self->facet_count + 1));
    MT_TRY(mt_resize_zeroed(self->blocks, mt_pool_size(pool)));
    /* A closed surface has half as many points as triangles. */
    MT_TRY(make_room(&self->table,
                     self->facet_count * 5 / 8 + 3 * MT_MIN(self->facet_count, BLOCK_FACETS)));
    const mt_pipeline pipeline = {take_block, weld_block, merge_block, self};
    MT_TRY(mt_pipeline_run_following_up(pool, &pipeline, renumber_block));
    mt_release(self->table.slots);
    MT_TRY(mt_resize(model->positions, mt_count(self->table.points)));
    mt_parallel_for(pool, mt_count(model->positions), 1 << 13, widen_points, self);
    return MT_OK;
}

static void free_table(point_table *table) {
    mt_release(table->points);
    mt_release(table->slots);
}

mt_status mt_stl_weld_facets(const uint8_t *facets, uint32_t count, mt_pool *pool, mt_model *model,
                             mt_stl_findings *findings) {
    *findings = (mt_stl_findings){.bad_facet = MT_NONE};
    welding self = {.facets = facets, .facet_count = count, .model = model, .findings = findings};
    const mt_status status = weld(&self, pool);
    for (size_t i = 0; i < mt_count(self.blocks); i++) {
        free_table(&self.blocks[i].table);
        mt_release(self.blocks[i].positions);
    }
    mt_release(self.blocks);
    free_table(&self.table);
    return status == MT_OUT_OF_MEMORY ? status : MT_OK;
}
