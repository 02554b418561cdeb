/* Collapsing edges in passes. Each pass finds every point's cheapest collapse on the pool, and then
 * makes the cheapest of those in order. */
#include "base/sort.h"
#include "buffers/simplify/simplifier.h"

enum { BLOCK_POINTS = 2048 };

/* Each turns a share of an edge's length into a distance like the quadric's. */
#define SKIN_COST 0.3    /* for ends with no joint in common */
#define SEAM_COST 0.15   /* for dragging a texture across a seam */
#define LENGTH_COST 1e-3 /* so that in a plane short edges go first */

/* The cosine of the most that a triangle may turn. */
#define LEAST_ALIGNMENT 0.25

typedef struct collapse {
    uint32_t from, to; /* points; `to` is MT_NONE if there is no collapse */
    float error;       /* squared */
    float cost;
} collapse;

typedef struct collapser {
    mt_simplifier *s;
    bool hard, may_fold;
    double max_error; /* squared */
    collapse *best;   /* per point */
    collapse *queue;
    bool *is_current; /* per point: `best` still holds */
    bool *is_locked;  /* per point: its fan has changed in this pass */
} collapser;

/* A point's corners, parted by whether their triangles have the edge that collapses. */
typedef struct fan {
    uint32_t kept[MT_MAX_FAN];
    uint32_t lost[MT_MAX_FAN], lost_ends[MT_MAX_FAN]; /* at this end of the edge, and the other */
    size_t kept_count, lost_count;
} fan;

static void gather_fan(const mt_simplifier *s, collapse edge, fan *corners) {
    corners->kept_count = corners->lost_count = 0;
    for (uint32_t i = s->fans.starts[edge.from]; i < s->fans.starts[edge.from + 1]; i++) {
        const uint32_t corner = s->fans.items[i];
        const uint32_t next = mt_corner_after(corner, 1), last = mt_corner_after(corner, 2);
        if (s->corner_points[next] == edge.to || s->corner_points[last] == edge.to) {
            corners->lost[corners->lost_count] = corner;
            corners->lost_ends[corners->lost_count++] =
                s->corner_points[next] == edge.to ? next : last;
        } else if (s->corner_points[corner] != MT_NONE) {
            corners->kept[corners->kept_count++] = corner;
        }
    }
}

/* What the corner's value goes on to at the edge's other end, or MT_NONE if a seam is between. */
static uint32_t value_at_end(const uint32_t *layer, const fan *corners, uint32_t corner) {
    for (size_t i = 0; i < corners->lost_count; i++) {
        if (layer[corners->lost[i]] == layer[corner]) {
            return layer[corners->lost_ends[i]];
        }
    }
    return MT_NONE;
}

static bool crosses_seam(const uint32_t *layer, const fan *corners) {
    for (size_t i = 0; i < corners->kept_count; i++) {
        if (value_at_end(layer, corners, corners->kept[i]) == MT_NONE) {
            return true;
        }
    }
    return false;
}

static bool folds(const mt_simplifier *s, collapse edge, uint32_t corner) {
    const mt_dvec3 next = s->points[s->corner_points[mt_corner_after(corner, 1)]].position;
    const mt_dvec3 last = s->points[s->corner_points[mt_corner_after(corner, 2)]].position;
    const mt_dvec3 base = mt_dvec3_sub(last, next);
    const mt_dvec3 before = mt_dvec3_cross(base, mt_dvec3_sub(s->points[edge.from].position, next));
    const mt_dvec3 after = mt_dvec3_cross(base, mt_dvec3_sub(s->points[edge.to].position, next));
    const double lengths = sqrt(mt_dvec3_dot(before, before) * mt_dvec3_dot(after, after));
    return !mt_dvec3_is_zero(before) && mt_dvec3_dot(before, after) <= LEAST_ALIGNMENT * lengths;
}

static bool joins_submeshes(const mt_simplifier *s, const fan *corners) {
    return s->submeshes[corners->lost[0] / 3] !=
           s->submeshes[corners->lost[corners->lost_count - 1] / 3];
}

static bool is_allowed(const collapser *c, collapse edge, const fan *corners) {
    const mt_simplifier *s = c->s;
    bool allowed = corners->lost_count > 0;
    for (size_t i = 0; allowed && i < corners->lost_count; i++) {
        allowed = s->submesh_counts[s->submeshes[corners->lost[i] / 3]] > corners->lost_count;
    }
    if (allowed && !c->hard) {
        allowed = corners->kept_count > 0 &&
                  corners->lost_count == (s->points[edge.from].on_border ? 1 : 2) &&
                  !joins_submeshes(s, corners) &&
                  !crosses_seam(s->layers[MT_LAYER_SURFACE], corners) &&
                  !crosses_seam(s->layers[MT_LAYER_NORMAL], corners);
    }
    for (size_t i = 0; allowed && !c->may_fold && i < corners->kept_count; i++) {
        allowed = !folds(s, edge, corners->kept[i]);
    }
    return allowed;
}

static void consider(const collapser *c, uint32_t neighbor, collapse *best) {
    const mt_simplifier *s = c->s;
    const mt_point *from = &s->points[best->from], *to = &s->points[neighbor];
    const mt_dvec3 along = mt_dvec3_sub(to->position, from->position);
    const double squared_length = mt_dvec3_dot(along, along);
    const double bend = SKIN_COST * mt_skin_difference(&from->skin, &to->skin);
    const double error =
        mt_quadric_error(&from->quadric, to->position) + bend * bend * squared_length;
    collapse edge = {best->from, neighbor, (float)error,
                     (float)(error + LENGTH_COST * LENGTH_COST * squared_length)};
    if (edge.to == edge.from || error > c->max_error || !(edge.cost < best->cost)) {
        return;
    }
    fan corners;
    gather_fan(s, edge, &corners);
    if (c->hard && crosses_seam(s->layers[MT_LAYER_SURFACE], &corners)) {
        edge.cost += (float)(SEAM_COST * SEAM_COST * squared_length);
    }
    if (edge.cost < best->cost && is_allowed(c, edge, &corners)) {
        *best = edge;
    }
}

static void find_best(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const collapser *c = user;
    const mt_simplifier *s = c->s;
    for (size_t point = begin; point < end; point++) {
        if (c->is_current[point]) {
            continue;
        }
        const uint32_t first = s->fans.starts[point], last = s->fans.starts[point + 1];
        collapse best = {.from = (uint32_t)point, .to = MT_NONE, .cost = INFINITY};
        for (uint32_t i = first; i < last && last - first <= MT_MAX_FAN; i++) {
            consider(c, s->corner_points[mt_corner_after(s->fans.items[i], 1)], &best);
            consider(c, s->corner_points[mt_corner_after(s->fans.items[i], 2)], &best);
        }
        c->best[point] = best;
        c->is_current[point] = true;
    }
}

static void mark_neighbors(const collapser *c, uint32_t point) {
    const mt_simplifier *s = c->s;
    for (uint32_t i = s->fans.starts[point]; i < s->fans.starts[point + 1]; i++) {
        for (uint32_t steps = 0; steps < 3; steps++) {
            const uint32_t neighbor = s->corner_points[mt_corner_after(s->fans.items[i], steps)];
            c->is_current[neighbor == MT_NONE ? point : neighbor] = false;
        }
    }
}

/* Earlier collapses of the pass may have made it unfit. */
static void try_collapse(const collapser *c, collapse edge) {
    mt_simplifier *s = c->s;
    if (c->is_locked[edge.from] || c->is_locked[edge.to]) {
        return;
    }
    fan corners;
    gather_fan(s, edge, &corners);
    if (!is_allowed(c, edge, &corners)) {
        c->is_current[edge.from] = false;
        return;
    }
    mark_neighbors(c, edge.from);
    for (size_t i = 0; i < corners.kept_count; i++) {
        const uint32_t corner = corners.kept[i];
        for (size_t layer = 0; layer < MT_LAYER_COUNT; layer++) {
            const uint32_t value = value_at_end(s->layers[layer], &corners, corner);
            s->layers[layer][corner] = value == MT_NONE ? s->layers[layer][corner] : value;
        }
        s->corner_points[corner] = edge.to;
    }
    for (size_t i = 0; i < corners.lost_count; i++) {
        if (s->corner_points[corners.lost[i]] != MT_NONE) {
            mt_simplifier_remove(s, corners.lost[i] / 3);
        }
    }
    mt_quadric_add(&s->points[edge.to].quadric, &s->points[edge.from].quadric);
    s->error = MT_MAX(s->error, sqrt((double)edge.error));
    c->is_locked[edge.from] = c->is_locked[edge.to] = true;
}

static int compare_costs(const void *left, const void *right) {
    const collapse *a = left, *b = right;
    return a->cost != b->cost ? MT_ORDER(a->cost, b->cost) : MT_ORDER(a->from, b->from);
}

/* Only the cheapest third is tried, since the others may be dearer than those that it opens up. */
static mt_status run_pass(collapser *c, size_t target) {
    mt_simplifier *s = c->s;
    MT_TRY(mt_simplifier_find_fans(s));
    mt_parallel_for(s->pool, mt_count(s->points), BLOCK_POINTS, find_best, c);
    size_t count = 0;
    for (size_t point = 0; point < mt_count(s->points); point++) {
        c->is_locked[point] = false;
        if (c->best[point].to != MT_NONE) {
            c->queue[count++] = c->best[point];
        }
    }
    qsort(c->queue, count, sizeof *c->queue, compare_costs);
    const size_t before = s->triangle_count, tried = MT_MIN(count / 3, before - target);
    for (size_t i = 0; i < count && s->triangle_count > target; i++) {
        if (i > tried && s->triangle_count < before) {
            break;
        }
        try_collapse(c, c->queue[i]);
    }
    return MT_OK;
}

static mt_status run_passes(collapser *c, size_t target) {
    /* A mesh that yields only a few triangles at a time must not take quadratic time. */
    enum { MOST_PASSES = 400 };
    const size_t count = mt_count(c->s->points);
    MT_TRY(mt_resize(c->best, count));
    MT_TRY(mt_resize(c->queue, count));
    MT_TRY(mt_resize(c->is_locked, count));
    mt_truncate(c->is_current, 0);
    MT_TRY(mt_resize_zeroed(c->is_current, count));
    size_t before = SIZE_MAX;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        if (c->s->triangle_count <= target || c->s->triangle_count == before) {
            break;
        }
        before = c->s->triangle_count;
        MT_TRY(run_pass(c, target));
    }
    return MT_OK;
}

mt_status mt_simplifier_run(mt_simplifier *s, const mt_simplify_options *options) {
    const size_t target = (size_t)round((double)mt_count(s->submeshes) * options->ratio);
    const double limit = options->max_error;
    collapser c = {
        .s = s, .hard = options->hard, .max_error = limit > 0 ? limit * limit : INFINITY};
    mt_status status = run_passes(&c, target);
    if (status == MT_OK && options->hard && limit == 0) {
        c.may_fold = true;
        status = run_passes(&c, target);
    }
    mt_release(c.best);
    mt_release(c.queue);
    mt_release(c.is_current);
    mt_release(c.is_locked);
    return status;
}
