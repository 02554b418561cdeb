/* A bounding-box hierarchy over points. Boxes are tested against the triangle's own sides, since
 * the long, thin triangles of a star have bounding boxes that hold most of the star. */
#include "mesh/triangulate/point_tree.h"

#include "base/array.h"
#include "base/sort.h"

#include <math.h>

enum { LEAF_POINTS = 16, MAX_DEPTH = 32 };

typedef struct mt_point_entry {
    uint64_t code;
    uint32_t point;
} entry;

typedef struct mt_point_box {
    mt_point2 min, max;
} box;

static const box EMPTY_BOX = {{2, 2}, {-2, -2}};

static box box_union(box a, box b) {
    return (box){{MT_MIN(a.min.x, b.min.x), MT_MIN(a.min.y, b.min.y)},
                 {MT_MAX(a.max.x, b.max.x), MT_MAX(a.max.y, b.max.y)}};
}

/* The coordinate as 32 bits, with a zero between each two. */
static uint64_t spread_bits(double coordinate) {
    uint64_t bits = (uint64_t)((coordinate + 1) * INT32_MAX);
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

static int compare_entries(const void *left, const void *right) {
    const entry *a = left, *b = right;
    return a->code != b->code ? MT_ORDER(a->code, b->code) : MT_ORDER(a->point, b->point);
}

mt_status mt_point_tree_build(mt_point_tree *tree, const mt_point2 *points, size_t count) {
    size_t leaves = 1;
    while (leaves * LEAF_POINTS < count) {
        leaves *= 2;
    }
    MT_TRY(mt_resize(tree->entries, count));
    MT_TRY(mt_resize(tree->boxes, 2 * leaves));
    for (uint32_t i = 0; i < count; i++) {
        tree->entries[i] = (entry){spread_bits(points[i].x) << 1 | spread_bits(points[i].y), i};
    }
    if (leaves > 1) {
        mt_sort(tree->entries, compare_entries);
    }
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        box bounds = EMPTY_BOX;
        for (size_t i = leaf * LEAF_POINTS; i < MT_MIN((leaf + 1) * LEAF_POINTS, count); i++) {
            const mt_point2 point = points[tree->entries[i].point];
            bounds = box_union(bounds, (box){point, point});
        }
        tree->boxes[leaves + leaf] = bounds;
    }
    for (size_t node = leaves - 1; node > 0; node--) {
        tree->boxes[node] = box_union(tree->boxes[2 * node], tree->boxes[2 * node + 1]);
    }
    tree->steps = 0;
    return MT_OK;
}

void mt_point_tree_free(mt_point_tree *tree) {
    mt_release(tree->entries);
    mt_release(tree->boxes);
}

static bool box_is_right_of(const box *b, mt_point2 from, mt_point2 to, double margin) {
    const double dx = to.x - from.x, dy = to.y - from.y;
    const mt_point2 leftmost = {dy > 0 ? b->min.x : b->max.x, dx > 0 ? b->max.y : b->min.y};
    return mt_point2_cross(from, to, leftmost) < -margin * (fabs(dx) + fabs(dy));
}

static bool box_misses(const box *b, const box *reach, const mt_point2 *triangle, double margin) {
    return b->min.x > reach->max.x + margin || b->max.x < reach->min.x - margin ||
           b->min.y > reach->max.y + margin || b->max.y < reach->min.y - margin ||
           box_is_right_of(b, triangle[0], triangle[1], margin) ||
           box_is_right_of(b, triangle[1], triangle[2], margin) ||
           box_is_right_of(b, triangle[2], triangle[0], margin);
}

bool mt_point_tree_any(mt_point_tree *tree, const mt_point2 triangle[3], double margin,
                       mt_point_test *test, const void *user) {
    box reach = EMPTY_BOX;
    for (int i = 0; i < 3; i++) {
        reach = box_union(reach, (box){triangle[i], triangle[i]});
    }
    const size_t leaves = mt_count(tree->boxes) / 2, count = mt_count(tree->entries);
    size_t pending[MAX_DEPTH], depth = 0;
    pending[depth++] = 1;
    while (depth > 0) {
        const size_t node = pending[--depth];
        tree->steps++;
        if (box_misses(&tree->boxes[node], &reach, triangle, margin)) {
            continue;
        }
        if (node < leaves) {
            pending[depth++] = 2 * node + 1;
            pending[depth++] = 2 * node;
            continue;
        }
        const size_t first = (node - leaves) * LEAF_POINTS;
        tree->steps += LEAF_POINTS;
        for (size_t i = first; i < MT_MIN(first + LEAF_POINTS, count); i++) {
            if (test(user, tree->entries[i].point)) {
                return true;
            }
        }
    }
    return false;
}
