#include "base/math/trig.h"
#include "mesh/triangulate/triangulate.h"
#include "support/testing.h"

#define OUTLINE(...)                                                                               \
    outline_of((const double[]){__VA_ARGS__}, MT_LENGTH(((const double[]){__VA_ARGS__})) / 2)

static mt_dvec3 *outline_of(const double *xy, size_t count) {
    mt_dvec3 *points = NULL;
    for (size_t i = 0; i < count; i++) {
        assert_ok(mt_push(points, (mt_dvec3){xy[2 * i], xy[2 * i + 1], 0}));
    }
    return points;
}

static uint32_t *triangulate(mt_dvec3 *points) {
    const uint32_t count = mt_count(points);
    mt_model model = {.positions = points, .face_starts = (uint32_t[]){0, count}};
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(mt_push(model.corner_positions, i));
    }
    uint32_t *corners = NULL;
    assert_ok(mt_resize_zeroed(corners, 3 * (count - 2)));
    mt_triangulator triangulator = {0};
    assert_ok(mt_triangulate_face(&triangulator, &model, 0, corners));
    mt_triangulator_free(&triangulator);
    mt_release(model.corner_positions);
    return corners;
}

static double area_of(mt_dvec3 a, mt_dvec3 b, mt_dvec3 c) {
    return mt_dvec3_cross(mt_dvec3_sub(b, a), mt_dvec3_sub(c, a)).z / 2;
}

/* Triangles that all wind as the polygon does, and add up to it, cover it exactly once. `flat` is
 * the polygon that `placed` is an image of. Returns how many triangles have no area. */
static size_t check_cover_of(const mt_dvec3 *flat, mt_dvec3 *placed) {
    const size_t count = mt_count(flat);
    double expected = 0, sum = 0;
    for (size_t i = 2; i < count; i++) {
        expected += area_of(flat[0], flat[i - 1], flat[i]);
    }
    uint32_t *corners = triangulate(placed);
    size_t empty = 0;
    for (size_t i = 0; i < mt_count(corners); i += 3) {
        const double area = area_of(flat[corners[i]], flat[corners[i + 1]], flat[corners[i + 2]]);
        sum += fabs(area);
        empty += area == 0;
    }
    assert_near(sum, fabs(expected), 1e-9 * fabs(expected));
    mt_release(corners);
    return empty;
}

/* Checks the polygon from each starting corner, both ways round, and frees it. */
static size_t check_cover(mt_dvec3 *points) {
    const size_t count = mt_count(points);
    mt_dvec3 *turned = NULL;
    assert_ok(mt_resize(turned, count));
    size_t most_empty = 0;
    for (size_t start = 0; start < (count < 40 ? 2 * count : 2); start++) {
        for (size_t i = 0; i < count; i++) {
            turned[i] = points[(start / 2 + (start % 2 ? count - i : i)) % count];
        }
        const size_t empty = check_cover_of(turned, turned);
        most_empty = MT_MAX(most_empty, empty);
    }
    mt_release(turned);
    mt_release(points);
    return most_empty;
}

static mt_dvec3 *star(size_t count, double inner, double jitter, uint64_t *seed) {
    mt_dvec3 *points = NULL;
    for (size_t i = 0; i < count; i++) {
        const double radius = (i % 2 ? inner : 1) * random_between(seed, 1 - jitter, 1);
        const double angle = 2 * MT_PI * (double)i / (double)count;
        assert_ok(mt_push(points, (mt_dvec3){radius * cos(angle), radius * sin(angle), 0}));
    }
    return points;
}

static void convex_faces_become_fans(void **state) {
    mt_dvec3 *points = OUTLINE(0, 0, 2, 0, 3, 1, 2, 2, 0, 2);
    for (uint32_t count = 5; count >= 3; count--) {
        mt_truncate(points, count);
        uint32_t *corners = triangulate(points);
        assert_memory_equal(corners, ((uint32_t[]){0, 1, 2, 0, 2, 3, 0, 3, 4}), 12 * (count - 2));
        mt_release(corners);
    }
    mt_release(points);
}

static void concave_and_collinear_faces_get_no_empty_triangle(void **state) {
    assert_int_equal(check_cover(OUTLINE(0, 0, 2, 1, 4, 0, 2, 4)), 0);
    assert_int_equal(check_cover(OUTLINE(0, 0, 1, 0, 2, 0, 1, 1)), 0);
    assert_int_equal(check_cover(OUTLINE(0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2)), 0);
    assert_int_equal(check_cover(OUTLINE(0, 0, 1, 0, 2, 0, 2, 1, 2, 2, 1, 2, 0, 2, 0, 1)), 0);
    assert_int_equal(check_cover(OUTLINE(0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 0, 3)), 0);
}

static void faces_may_touch_themselves(void **state) {
    /* A keyhole; lobes that meet at a corner; a corner on an edge; islands on a bent bridge. */
    check_cover(OUTLINE(0, 0, 4, 0, 4, 4, 0, 4, 0, 0, 1, 1, 1, 3, 3, 3, 3, 1, 1, 1));
    check_cover(OUTLINE(0, 0, 1, 0, 1, 1, 2, 1, 2, 2, 1, 2, 1, 1, 0, 1));
    check_cover(OUTLINE(0, 0, 4, 0, 4, 3, 2, 0, 0, 3));
    check_cover(OUTLINE(0, 0, 1, 0, 1, 1, 3, 4, 5, 1, 5, 0, 6, 0, 5, 1, 3, 4, 1, 1));
    /* Repeated corners; a spike outwards and one inwards. */
    assert_int_equal(check_cover(OUTLINE(0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1, 0, 1)), 3);
    check_cover(OUTLINE(0, 0, 1, 0, 1, 0, 0, 1));
    check_cover(OUTLINE(0, 0, 4, 0, 6, -2, 4, 0, 4, 4, 2, 2, 4, 4, 0, 4));
}

static void faces_without_area_still_give_their_count(void **state) {
    assert_int_equal(check_cover(OUTLINE(0, 0, 1, 1, 2, 2, 3, 3, 1, 1)), 3);
    assert_int_equal(check_cover(OUTLINE(7, 7, 7, 7, 7, 7, 7, 7)), 2);
}

static void place_size_and_bending_do_not_matter(void **state) {
    const double cases[][3] = {{1, 0, 0},     {1e-3, 6e6, 0}, {1e-200, 0, 0},
                               {1e307, 0, 0}, {1e-310, 0, 0}, {1, 0, 0.01}};
    mt_dvec3 *flat =
        OUTLINE(0, 0, 5, 0, 5, 3, 4, 3, 4, 1, 3, 1, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3);
    mt_dvec3 *placed = NULL;
    assert_ok(mt_resize(placed, mt_count(flat)));
    for (size_t k = 0; k < 3 * MT_LENGTH(cases); k++) {
        const double scale = cases[k / 3][0], offset = cases[k / 3][1], bend = cases[k / 3][2];
        for (size_t i = 0; i < mt_count(flat); i++) {
            const double x = flat[i].x, y = flat[i].y;
            const double p[3] = {0.8 * x * scale + offset, y * scale - offset,
                                 (0.6 * x + bend * x * y) * scale};
            placed[i] = (mt_dvec3){p[k % 3], p[(k + 1) % 3], p[(k + 2) % 3]};
        }
        check_cover_of(flat, placed);
    }
    mt_release(placed);
    mt_release(flat);
}

static bool edges_cross(mt_dvec3 a, mt_dvec3 b, mt_dvec3 c, mt_dvec3 d) {
    return area_of(a, b, c) * area_of(a, b, d) < 0 && area_of(c, d, a) * area_of(c, d, b) < 0;
}

/* Reversing the stretch between two edges that cross shortens the outline, so this comes to an end.
 */
static bool uncross(mt_dvec3 *points) {
    const size_t count = mt_count(points);
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 2; j < count; j++) {
            if (!edges_cross(points[i], points[i + 1], points[j], points[(j + 1) % count])) {
                continue;
            }
            for (size_t low = i + 1, high = j; low < high; low++, high--) {
                const mt_dvec3 swapped = points[low];
                points[low] = points[high];
                points[high] = swapped;
            }
            changed = true;
        }
    }
    return changed;
}

static mt_dvec3 *scatter(size_t count, uint64_t *seed) {
    mt_dvec3 *points = NULL;
    for (size_t i = 0; i < count; i++) {
        const double x = random_between(seed, -1, 1), y = random_between(seed, -1, 1);
        assert_ok(mt_push(points, (mt_dvec3){x, y, 0}));
    }
    return points;
}

static void random_simple_polygons_keep_their_area(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 150; round++) {
        mt_dvec3 *points = scatter(4 + random_below(&seed, 70), &seed);
        while (uncross(points)) {
        }
        assert_int_equal(check_cover(points), 0);
    }
}

enum { GRID = 7 };

/* Outlines a random tree of grid cells. It runs on both sides of every wall between cells that are
 * not parent and child, so it is full of bridges, spikes, collinear corners and touching. */
static void walk_maze(bool taken[GRID][GRID], int x, int y, int from, uint64_t *seed,
                      mt_dvec3 **points) {
    static const int steps[4][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    static const int side_ends[4][2] = {{1, 0}, {1, 1}, {0, 1}, {0, 0}};
    taken[x][y] = true;
    for (int turn = 1; turn < 4; turn++) {
        const int side = (from + turn) % 4, nx = x + steps[side][0], ny = y + steps[side][1];
        if (nx >= 0 && ny >= 0 && nx < GRID && ny < GRID && !taken[nx][ny] &&
            random_below(seed, 3)) {
            walk_maze(taken, nx, ny, (side + 2) % 4, seed, points);
        } else {
            assert_ok(
                mt_push(*points, (mt_dvec3){x + side_ends[side][0], y + side_ends[side][1], 0}));
        }
    }
}

static void random_mazes_keep_their_area(void **state) {
    uint64_t seed = 2;
    for (int round = 0; round < 600; round++) {
        bool taken[GRID][GRID] = {{false}};
        mt_dvec3 *points = OUTLINE(4, 3);
        walk_maze(taken, 3, 3, 0, &seed, &points);
        for (size_t i = 0; round % 2 && i < mt_count(points); i++) {
            const mt_dvec3 p = points[i]; /* decimals, which are in line only up to rounding */
            points[i] = (mt_dvec3){0.3 * p.x + 0.1 * p.y + 20, 0.7 * p.y - 0.1 * p.x, 0};
        }
        check_cover(points);
    }
}

static void large_stars_keep_their_area(void **state) {
    uint64_t seed = 3;
    mt_dvec3 *stars[] = {star(100000, 0.5, 0, &seed), star(10000, 1, 0.99, &seed)};
    for (size_t i = 0; i < MT_LENGTH(stars); i++) {
        check_cover_of(stars[i], stars[i]);
        mt_release(stars[i]);
    }
}

static void a_tangle_still_uses_every_corner(void **state) {
    uint64_t seed = 4;
    for (size_t count = 5; count < 3000; count *= 2) {
        mt_dvec3 *points = scatter(count, &seed);
        uint32_t *corners = triangulate(points);
        for (size_t i = 0; i < mt_count(corners); i++) {
            assert_true(corners[i] < count && corners[i] != corners[i - i % 3 + (i + 1) % 3]);
            points[corners[i]].z = 1;
        }
        for (size_t i = 0; i < count; i++) {
            assert_true(points[i].z == 1);
        }
        mt_release(corners);
        mt_release(points);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_faces_become_fans),
        cmocka_unit_test(concave_and_collinear_faces_get_no_empty_triangle),
        cmocka_unit_test(faces_may_touch_themselves),
        cmocka_unit_test(faces_without_area_still_give_their_count),
        cmocka_unit_test(place_size_and_bending_do_not_matter),
        cmocka_unit_test(random_simple_polygons_keep_their_area),
        cmocka_unit_test(random_mazes_keep_their_area),
        cmocka_unit_test(large_stars_keep_their_area),
        cmocka_unit_test(a_tangle_still_uses_every_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
