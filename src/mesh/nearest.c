#include "mesh/nearest.h"

enum { LEAF_TRIANGLES = 4, MOST_SPATIAL_SPLITS = 40 };

/* A search gives up on boxes after this many, so that a heap of coincident triangles cannot make it
 * quadratic. Nearer boxes come first, and real meshes need a few dozen. */
enum { MOST_VISITS = 4096 };

typedef struct mt_tree_triangle {
    uint32_t corners[3];
    float middle[3];
} tree_triangle;

/* A leaf has `count` triangles from `first`. Any other box has two boxes from `first`. */
typedef struct mt_tree_box {
    mt_bounds bounds;
    uint32_t first, count;
} tree_box;

/* Splits the triangles at the middle of their longest axis, and returns how many come first. */
static uint32_t partition(tree_triangle *triangles, uint32_t count) {
    mt_bounds bounds = MT_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < count; i++) {
        mt_bounds_add(&bounds, mt_dvec3_of_floats(triangles[i].middle));
    }
    int axis = 0;
    for (int k = 1; k < 3; k++) {
        axis = bounds.max[k] - bounds.min[k] > bounds.max[axis] - bounds.min[axis] ? k : axis;
    }
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (triangles[i].middle[axis] < (bounds.min[axis] + bounds.max[axis]) / 2) {
            const tree_triangle moved = triangles[i];
            triangles[i] = triangles[below];
            triangles[below++] = moved;
        }
    }
    return below;
}

static mt_status fill_box(mt_triangle_tree *tree, size_t box, uint32_t first, uint32_t count,
                          int depth) {
    if (count <= LEAF_TRIANGLES) {
        tree->boxes[box] = (tree_box){.first = first, .count = count};
        return MT_OK;
    }
    uint32_t below = depth < MOST_SPATIAL_SPLITS ? partition(tree->triangles + first, count) : 0;
    below = below > 0 && below < count ? below : count / 2;
    const uint32_t children = (uint32_t)mt_count(tree->boxes);
    MT_TRY(mt_resize(tree->boxes, (size_t)children + 2));
    tree->boxes[box] = (tree_box){.first = children};
    MT_TRY(fill_box(tree, children, first, below, depth + 1));
    return fill_box(tree, children + 1, first + below, count - below, depth + 1);
}

/* A box's children come after it, so going backwards meets them first. */
void mt_triangle_tree_refit(mt_triangle_tree *tree, const mt_dvec3 *points) {
    tree->points = points;
    for (size_t i = mt_count(tree->boxes); i-- > 0;) {
        tree_box *box = &tree->boxes[i];
        box->bounds = MT_EMPTY_BOUNDS;
        for (uint32_t k = 0; k < 3 * box->count; k++) {
            mt_bounds_add(&box->bounds, points[tree->triangles[box->first + k / 3].corners[k % 3]]);
        }
        for (uint32_t child = 0; box->count == 0 && child < 2; child++) {
            mt_bounds_merge(&box->bounds, &tree->boxes[box->first + child].bounds);
        }
    }
}

mt_status mt_triangle_tree_build(const mt_dvec3 *points, const uint32_t *triangles,
                                 mt_triangle_tree *tree) {
    *tree = (mt_triangle_tree){.points = points};
    const size_t count = mt_count(triangles) / 3;
    if (count == 0) {
        return MT_OK;
    }
    MT_TRY(mt_resize(tree->triangles, count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = triangles + 3 * i;
        const mt_dvec3 base = mt_between(points[corners[0]], points[corners[1]], 0.5);
        memcpy(tree->triangles[i].corners, corners, 3 * sizeof *corners);
        mt_dvec3_to_floats(mt_between(base, points[corners[2]], 1.0 / 3),
                           tree->triangles[i].middle);
    }
    MT_TRY(mt_resize(tree->boxes, 1));
    MT_TRY(fill_box(tree, 0, 0, (uint32_t)count, 0));
    mt_triangle_tree_refit(tree, points);
    return MT_OK;
}

void mt_triangle_tree_free(mt_triangle_tree *tree) {
    mt_release(tree->triangles);
    mt_release(tree->boxes);
}

mt_nearest mt_nearest_on_triangle(const mt_dvec3 *points, const uint32_t corners[3],
                                  mt_dvec3 point) {
    mt_nearest nearest = {INFINITY, {corners[0], corners[1], corners[2]}, {0}};
    const mt_dvec3 normal = mt_area_vector(points, corners);
    const double whole = mt_dvec3_dot(normal, normal);
    double inner[3];
    bool is_over_face = true;
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3, last = (k + 2) % 3;
        const mt_dvec3 from = points[corners[next]], to = points[corners[last]];
        inner[k] =
            mt_dvec3_dot(normal, mt_dvec3_cross(mt_dvec3_sub(to, from), mt_dvec3_sub(point, from)));
        if (inner[k] > 0) {
            continue;
        }
        is_over_face = false;
        const double share = mt_nearest_share(from, to, point);
        const double distance = mt_distance(mt_between(from, to, share), point);
        if (distance < nearest.distance) {
            nearest.distance = distance;
            nearest.shares[k] = 0;
            nearest.shares[next] = 1 - share;
            nearest.shares[last] = share;
        }
    }
    if (is_over_face) {
        const mt_dvec3 offset = mt_dvec3_sub(point, points[corners[0]]);
        nearest.distance = fabs(mt_dvec3_dot(normal, offset)) / sqrt(whole);
        for (int k = 0; k < 3; k++) {
            nearest.shares[k] = inner[k] / (inner[0] + inner[1] + inner[2]);
        }
    }
    return nearest;
}

static double squared_gap(const mt_bounds *bounds, mt_dvec3 point) {
    const double at[3] = {point.x, point.y, point.z};
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap = MT_MAX(bounds->min[axis] - at[axis], at[axis] - bounds->max[axis]);
        sum += gap > 0 ? gap * gap : 0;
    }
    return sum;
}

static void search(const mt_triangle_tree *tree, const tree_box *box, mt_dvec3 point, int *visits,
                   mt_nearest *best) {
    for (uint32_t i = box->first; i < box->first + box->count; i++) {
        const mt_nearest found =
            mt_nearest_on_triangle(tree->points, tree->triangles[i].corners, point);
        *best = found.distance < best->distance ? found : *best;
    }
    if (box->count > 0 || ++*visits > MOST_VISITS) {
        return;
    }
    const tree_box *children = &tree->boxes[box->first];
    const double gaps[2] = {squared_gap(&children[0].bounds, point),
                            squared_gap(&children[1].bounds, point)};
    for (int turn = 0; turn < 2; turn++) {
        const int child = turn ^ (gaps[1] < gaps[0]);
        if (gaps[child] < best->distance * best->distance) {
            search(tree, &children[child], point, visits, best);
        }
    }
}

mt_nearest mt_find_nearest(const mt_triangle_tree *tree, mt_dvec3 point) {
    mt_nearest best = {.distance = INFINITY};
    int visits = 0;
    if (tree->boxes) {
        search(tree, tree->boxes, point, &visits, &best);
    }
    return best;
}
