/* The rules about the faces that meet at an edge, and joining faces into shells. */
#include "inspect/check.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"

/* One polygon's use of an edge, filed under the edge's lower point. */
typedef struct side {
    uint32_t higher;
    uint32_t object;
    uint32_t polygon; /* an index into the checker's `surface` */
    bool upwards;
} side;

typedef struct edge_scan {
    mt_checker *checker;
    uint32_t *ends; /* per point: one past its last side */
    side *sides;
    bool *flawed; /* per polygon: whether one of its edges breaks a rule */
} edge_scan;

/* Each pass of a counting sort: without `sides` it only counts. */
static void file_sides(const mt_checker *checker, uint32_t *cursors, side *sides) {
    const uint32_t *starts = checker->model->face_starts;
    for (uint32_t polygon = 0; polygon < mt_count(checker->surface); polygon++) {
        const uint32_t face = checker->surface[polygon];
        uint32_t from = checker->points[starts[face + 1] - 1];
        for (uint32_t corner = starts[face]; corner < starts[face + 1]; corner++) {
            const uint32_t to = checker->points[corner];
            if (from != to) {
                const uint32_t slot = cursors[MT_MIN(from, to)]++;
                if (sides) {
                    sides[slot] =
                        (side){MT_MAX(from, to), checker->objects[face], polygon, from < to};
                }
            }
            from = to;
        }
    }
}

static mt_status gather_sides(edge_scan *scan) {
    const size_t point_count = mt_count(scan->checker->model->positions);
    MT_TRY(mt_resize_zeroed(scan->ends, point_count + 1));
    file_sides(scan->checker, scan->ends + 1, NULL);
    for (size_t point = 0; point < point_count; point++) {
        scan->ends[point + 1] += scan->ends[point];
    }
    MT_TRY(mt_resize(scan->sides, scan->ends[point_count]));
    file_sides(scan->checker, scan->ends, scan->sides);
    return MT_OK;
}

static int by_edge_object_and_polygon(const void *left, const void *right) {
    const side *a = left, *b = right;
    const uint64_t first = (uint64_t)a->higher << 32 | a->object;
    const uint64_t second = (uint64_t)b->higher << 32 | b->object;
    return first != second ? MT_ORDER(first, second) : MT_ORDER(a->polygon, b->polygon);
}

static bool join_if_consistent(edge_scan *scan, const side *sides, size_t count) {
    const bool consistent = count == 2 && sides[0].upwards != sides[1].upwards;
    if (consistent) {
        mt_sets_join(scan->checker->shells, sides[0].polygon, sides[1].polygon);
    }
    return consistent;
}

static void look_within_object(edge_scan *scan, const side *sides, size_t count) {
    mt_checker *checker = scan->checker;
    if (join_if_consistent(scan, sides, count)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        scan->flawed[sides[i].polygon] = true;
    }
    const uint32_t first = checker->surface[sides[0].polygon];
    if (count == 2) {
        mt_tally_add(&checker->tallies[MT_W_INCONSISTENT_WINDING],
                     checker->surface[sides[1].polygon], first);
    } else if (count > 2) {
        mt_tally_add(&checker->tallies[MT_W_NON_MANIFOLD_EDGE], checker->surface[sides[2].polygon],
                     first);
    }
}

/* Objects that touch are no fault of either, but one may close another's open edge. */
static void look_at_edge(edge_scan *scan, const side *sides, size_t count) {
    if (join_if_consistent(scan, sides, count)) {
        return;
    }
    if (count == 1) {
        mt_tally_add(&scan->checker->tallies[MT_W_OPEN_EDGE],
                     scan->checker->surface[sides[0].polygon], MT_NONE);
    }
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && sides[end].object == sides[begin].object) {
            end++;
        }
        look_within_object(scan, sides + begin, end - begin);
    }
}

static void look_at_point(edge_scan *scan, side *sides, size_t count) {
    mt_sort_few(sides, count, sizeof *sides, by_edge_object_and_polygon);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && sides[end].higher == sides[begin].higher) {
            end++;
        }
        look_at_edge(scan, sides + begin, end - begin);
    }
}

static void keep_closed_shells(uint32_t *shells, bool *flawed) {
    for (uint32_t polygon = 0; polygon < mt_count(shells); polygon++) {
        shells[polygon] = mt_sets_root(shells, polygon);
        flawed[shells[polygon]] |= flawed[polygon];
    }
    for (uint32_t polygon = 0; polygon < mt_count(shells); polygon++) {
        shells[polygon] = flawed[shells[polygon]] ? MT_NONE : shells[polygon];
    }
}

static mt_status scan_edges(edge_scan *scan) {
    mt_checker *checker = scan->checker;
    MT_TRY(gather_sides(scan));
    MT_TRY(mt_resize_zeroed(scan->flawed, mt_count(checker->surface)));
    MT_TRY(mt_sets_create(&checker->shells, mt_count(checker->surface)));
    const size_t point_count = mt_count(checker->model->positions);
    for (size_t point = 0, start = 0; point < point_count; start = scan->ends[point++]) {
        look_at_point(scan, scan->sides + start, scan->ends[point] - start);
    }
    keep_closed_shells(checker->shells, scan->flawed);
    return MT_OK;
}

mt_status mt_check_edges(mt_checker *checker) {
    edge_scan scan = {.checker = checker};
    const mt_status status = scan_edges(&scan);
    mt_release(scan.ends);
    mt_release(scan.sides);
    mt_release(scan.flawed);
    return status;
}
