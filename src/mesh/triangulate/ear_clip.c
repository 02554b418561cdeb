/* Ear clipping (Meisters, "Polygons have ears", 1975), for outlines that may touch themselves.
 * Clipping a corner changes little but its two neighbours, so only they are looked at again. Each
 * time that no ear is left, the rules for one are relaxed. */
#include "mesh/triangulate/ear_clip.h"

#include "base/array.h"
#include "mesh/triangulate/triangulate.h"

#include <math.h>

/* What a corner on an ear's border costs to judge, in the tree's steps. */
enum { TOUCH_STEPS = 8 };

typedef enum ear_rules {
    NO_SLIVERS, /* neither make one nor leave one behind */
    EMPTY_EARS,
    ANY_CONVEX, /* the outline crosses itself */
    ANY_CORNER
} ear_rules;

typedef struct mt_ring_corner {
    uint32_t previous, next;
    uint32_t next_queued;
    bool queued;
    bool postponed; /* waits one more turn, which keeps triangles small and searches short */
    bool clipped;
} ring_corner;

typedef struct clipping {
    const mt_point2 *points;
    double noise;
    ring_corner *ring;
    mt_point_tree *tree;
    size_t max_steps;
    ear_rules rules;
    uint32_t remaining;
    uint32_t survivor; /* any corner that is still in the ring */
    uint32_t queue_head, queue_tail;
    uint32_t *out;
} clipping;

typedef struct ear {
    const clipping *clipping;
    mt_point2 corners[3]; /* the tip is the second */
    double margin;        /* how near to the cut a point counts as on it */
} ear;

static double span(mt_point2 a, mt_point2 b) {
    return fabs(b.x - a.x) + fabs(b.y - a.y);
}

/* 1 to the left of the line, -1 to its right, and 0 within `margin` of it. */
static int side_of(mt_point2 from, mt_point2 to, mt_point2 point, double margin) {
    const double cross = mt_point2_cross(from, to, point), limit = margin * span(from, to);
    return (cross > limit) - (cross < -limit);
}

/* Whether the edge from a point on the ear's border, with these `sides`, sets off into the ear. */
static bool edge_enters(const ear *e, const int sides[3], uint32_t far_end) {
    const clipping *c = e->clipping;
    for (int i = 0; i < 3; i++) {
        if (sides[i] == 0 &&
            side_of(e->corners[i], e->corners[(i + 1) % 3], c->points[far_end], c->noise) <= 0) {
            return false;
        }
    }
    return true;
}

/* A corner that merely touches the ear, as the twins along a keyhole's bridge do, is harmless. */
static bool blocks_ear(const void *user, uint32_t corner) {
    const ear *e = user;
    const clipping *c = e->clipping;
    if (c->ring[corner].clipped) {
        return false;
    }
    int sides[3];
    for (int i = 0; i < 3; i++) {
        sides[i] = side_of(e->corners[i], e->corners[(i + 1) % 3], c->points[corner],
                           i == 2 ? e->margin : c->noise);
        if (sides[i] < 0) {
            return false;
        }
    }
    if (sides[0] > 0 && sides[1] > 0) {
        return true;
    }
    c->tree->steps += TOUCH_STEPS;
    const uint32_t previous = c->ring[corner].previous, next = c->ring[corner].next;
    if (edge_enters(e, sides, previous) || edge_enters(e, sides, next)) {
        return true;
    }
    /* A twin of the tip that runs back along both sides: this may be a bridge over empty space. */
    return c->rules == NO_SLIVERS && sides[0] == 0 && sides[1] == 0 &&
           side_of(e->corners[0], e->corners[1], c->points[next], c->noise) == 0 &&
           side_of(e->corners[1], e->corners[2], c->points[previous], c->noise) == 0;
}

/* A repeated corner, or the end of a spike: clipping it changes no area. */
static bool is_dead_end(const clipping *c, uint32_t corner) {
    const mt_point2 before = c->points[c->ring[corner].previous], tip = c->points[corner];
    const mt_point2 after = c->points[c->ring[corner].next];
    const double onward =
        (tip.x - before.x) * (after.x - tip.x) + (tip.y - before.y) * (after.y - tip.y);
    return onward <= 0 && fabs(mt_point2_cross(before, tip, after)) <=
                              c->noise * (span(before, tip) + span(tip, after));
}

static bool is_ear(clipping *c, uint32_t corner) {
    if (c->rules == ANY_CORNER) {
        return true;
    }
    const mt_point2 before = c->points[c->ring[corner].previous], tip = c->points[corner];
    const mt_point2 after = c->points[c->ring[corner].next];
    const double margin = c->noise + (c->rules == NO_SLIVERS ? MT_SLIVER * span(before, after) : 0);
    if (side_of(after, before, tip, margin) <= 0) {
        return false;
    }
    const ear e = {c, {before, tip, after}, margin};
    return c->rules == ANY_CONVEX || c->tree->steps > c->max_steps ||
           !mt_point_tree_any(c->tree, e.corners, margin, blocks_ear, &e);
}

static void enqueue(clipping *c, uint32_t corner) {
    ring_corner *entry = &c->ring[corner];
    entry->postponed = entry->queued;
    if (entry->queued) {
        return;
    }
    entry->queued = true;
    entry->next_queued = MT_NONE;
    *(c->queue_head == MT_NONE ? &c->queue_head : &c->ring[c->queue_tail].next_queued) = corner;
    c->queue_tail = corner;
}

static void clip(clipping *c, uint32_t corner) {
    const uint32_t previous = c->ring[corner].previous, next = c->ring[corner].next;
    *c->out++ = previous;
    *c->out++ = corner;
    *c->out++ = next;
    c->ring[corner].clipped = true;
    c->ring[previous].next = next;
    c->ring[next].previous = previous;
    c->remaining--;
    c->survivor = next;
    enqueue(c, previous);
    enqueue(c, next);
}

/* Clips the dead ends at the edge that leads to the survivor, and all that this uncovers. They must
 * go at once: a corner beside one cannot tell which way the outline turns. */
static void clip_dead_ends(clipping *c) {
    while (c->remaining > 2) {
        const uint32_t next = c->survivor, previous = c->ring[next].previous;
        if (is_dead_end(c, previous)) {
            clip(c, previous);
        } else if (is_dead_end(c, next)) {
            clip(c, next);
        } else {
            return;
        }
    }
}

/* Tries every corner, and the neighbours of each one that is clipped. */
static void sweep(clipping *c) {
    uint32_t corner = c->survivor;
    for (uint32_t i = 0; i < c->remaining; i++, corner = c->ring[corner].next) {
        enqueue(c, corner);
    }
    c->tree->steps += c->remaining;
    while (c->queue_head != MT_NONE && c->remaining > 2) {
        corner = c->queue_head;
        ring_corner *entry = &c->ring[corner];
        c->queue_head = entry->next_queued;
        entry->queued = false;
        if (entry->clipped) {
            continue;
        }
        if (entry->postponed) {
            enqueue(c, corner);
        } else if (is_ear(c, corner)) {
            clip(c, corner);
            clip_dead_ends(c);
        }
    }
}

mt_status mt_clip_ears(mt_ear_clipper *clipper, const mt_outline *outline, uint32_t *triangles) {
    const uint32_t count = outline->count;
    MT_TRY(mt_resize(clipper->ring, count));
    MT_TRY(mt_point_tree_build(&clipper->tree, outline->points, count));
    clipping c = {
        .points = outline->points,
        .noise = outline->noise,
        .ring = clipper->ring,
        .tree = &clipper->tree,
        /* Several times what the worst simple outline needs. It keeps a tangle from taking n^2. */
        .max_steps = count * (size_t)(4096 + 16 * sqrt(count)),
        .remaining = count,
        .queue_head = MT_NONE,
        .out = triangles,
    };
    for (uint32_t i = 0; i < count; i++) {
        c.ring[i] = (ring_corner){.previous = (i ? i : count) - 1, .next = (i + 1) % count};
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!c.ring[i].clipped) {
            c.survivor = i;
            clip_dead_ends(&c);
        }
    }
    while (c.remaining > 2) {
        const uint32_t before = c.remaining;
        sweep(&c);
        if (c.remaining == before || c.tree->steps > c.max_steps) {
            c.rules++;
        }
    }
    return MT_OK;
}

void mt_ear_clipper_free(mt_ear_clipper *clipper) {
    mt_release(clipper->ring);
    mt_point_tree_free(&clipper->tree);
}
