#include "autorig/voxels.h"

enum { MOST_ALONG_A_SIDE = 256, MOST_VOXELS = 1 << 22, MOST_SAMPLES = 1 << 25 };

/* Faces and paths are sampled this many times for each voxel's length. */
#define SAMPLING 1.5

/* Voxels grow until the grid, and the work of marking very many large faces, are within bounds. */
static void choose_size(const mt_unit_shape *shape, mt_voxels *voxels) {
    const double *low = shape->bounds.min, *high = shape->bounds.max;
    const double longest = mt_bounds_longest_side(shape->bounds);
    const double area = mt_shape_area(shape);
    for (voxels->size = longest / MOST_ALONG_A_SIDE;; voxels->size *= 1.1) {
        double total = 1;
        for (int axis = 0; axis < 3; axis++) {
            voxels->counts[axis] = (int)((high[axis] - low[axis]) / voxels->size) + 3;
            total *= voxels->counts[axis];
        }
        const double step = voxels->size / SAMPLING;
        if (total <= MOST_VOXELS && area <= MOST_SAMPLES * step * step) {
            break;
        }
    }
    voxels->origin = mt_dvec3_scale(
        (mt_dvec3){voxels->counts[0], voxels->counts[1], voxels->counts[2]}, -voxels->size / 2);
}

static uint8_t *find_voxel(const mt_voxels *voxels, mt_dvec3 point) {
    const mt_dvec3 at = mt_dvec3_scale(mt_dvec3_sub(point, voxels->origin), 1 / voxels->size);
    const bool is_within = at.x >= 0 && at.x < voxels->counts[0] && at.y >= 0 &&
                           at.y < voxels->counts[1] && at.z >= 0 && at.z < voxels->counts[2];
    return is_within ? &voxels->values[mt_voxel_index(voxels, (int)at.x, (int)at.y, (int)at.z)]
                     : NULL;
}

uint8_t mt_voxel_at(const mt_voxels *voxels, mt_dvec3 point) {
    const uint8_t *voxel = find_voxel(voxels, point);
    return voxel ? *voxel : 0;
}

/* At least 1. Nothing in the grid is longer than 2. */
static int steps_over(const mt_voxels *voxels, double length) {
    return (int)(MT_MIN(length, 2) * SAMPLING / voxels->size) + 1;
}

static void mark(mt_voxels *voxels, mt_dvec3 point) {
    uint8_t *voxel = find_voxel(voxels, point);
    if (voxel) {
        *voxel = MT_VOXEL_SKIN;
    }
}

/* Marks lines that run parallel to the triangle's shortest side. */
static void mark_triangle(mt_voxels *voxels, const mt_dvec3 *points, const uint32_t triangle[3]) {
    double sides[3];
    int apex = 0;
    for (int k = 0; k < 3; k++) {
        sides[k] = mt_distance(points[triangle[(k + 1) % 3]], points[triangle[(k + 2) % 3]]);
        apex = sides[k] < sides[apex] ? k : apex;
    }
    const int lines = steps_over(voxels, MT_MAX(sides[0], MT_MAX(sides[1], sides[2])));
    mark(voxels, points[triangle[apex]]);
    for (int line = 1; line <= lines; line++) {
        const double share = (double)line / lines;
        const mt_dvec3 from =
            mt_between(points[triangle[apex]], points[triangle[(apex + 1) % 3]], share);
        const mt_dvec3 to =
            mt_between(points[triangle[apex]], points[triangle[(apex + 2) % 3]], share);
        const int steps = steps_over(voxels, share * sides[apex]);
        for (int step = 0; step <= steps; step++) {
            mark(voxels, mt_between(from, to, (double)step / steps));
        }
    }
}

/* Adds 1 to each voxel that has skin before it along the axis, and 1 if it has skin after it. Whole
 * layers go at once, so that memory is read in order. */
static void count_across(uint8_t *restrict layers, size_t count, size_t size,
                         uint8_t *restrict met) {
    for (int backwards = 0; backwards < 2; backwards++) {
        memset(met, 0, size);
        for (size_t i = 0; i < count; i++) {
            uint8_t *layer = layers + (backwards ? count - 1 - i : i) * size;
            for (size_t k = 0; k < size; k++) {
                const uint8_t is_skin = layer[k] == MT_VOXEL_SKIN;
                layer[k] = (uint8_t)(layer[k] + (met[k] & ~is_skin));
                met[k] |= is_skin;
            }
        }
    }
}

/* The same along z, where the voxels of a line are neighbours. Most lines are empty. */
static void count_along(uint8_t *line, size_t count) {
    const uint8_t *first = memchr(line, MT_VOXEL_SKIN, count);
    const uint8_t *last = line + count - 1;
    while (first && *last != MT_VOXEL_SKIN) {
        last--;
    }
    for (uint8_t *voxel = line; first && voxel < line + count; voxel++) {
        *voxel = *voxel == MT_VOXEL_SKIN ? *voxel : (uint8_t)((voxel > first) + (voxel < last));
    }
}

mt_status mt_voxels_fill(const mt_unit_shape *shape, mt_voxels *voxels) {
    *voxels = (mt_voxels){0};
    choose_size(shape, voxels);
    MT_TRY(mt_resize_zeroed(voxels->values, mt_voxel_index(voxels, voxels->counts[0], 0, 0)));
    for (size_t i = 0; i < mt_count(shape->triangles); i += 3) {
        mark_triangle(voxels, shape->points, shape->triangles + i);
    }
    const size_t line = (size_t)voxels->counts[2], slab = mt_voxel_index(voxels, 1, 0, 0);
    uint8_t *met = NULL;
    MT_TRY(mt_resize(met, slab));
    for (size_t i = 0; i < mt_count(voxels->values); i += line) {
        count_along(voxels->values + i, line);
    }
    for (size_t i = 0; i < mt_count(voxels->values); i += slab) {
        count_across(voxels->values + i, (size_t)voxels->counts[1], line, met);
    }
    count_across(voxels->values, (size_t)voxels->counts[0], slab, met);
    mt_release(met);
    return MT_OK;
}

double mt_air_crossed(const mt_voxels *voxels, mt_dvec3 from, mt_dvec3 to) {
    const double length = mt_distance(from, to);
    const int steps = steps_over(voxels, length);
    int in_air = 0, crossed = 0;
    for (int step = 1; step <= steps; step++) {
        if (mt_voxel_at(voxels, mt_between(from, to, (double)step / steps)) < MT_VOXEL_INSIDE) {
            in_air++;
        } else {
            crossed = in_air;
        }
    }
    return length * crossed / steps;
}

double mt_depth_along(const mt_voxels *voxels, mt_dvec3 from, mt_dvec3 direction) {
    const double step = voxels->size / SAMPLING;
    const int most = steps_over(voxels, 2);
    int steps = 0;
    while (steps < most &&
           mt_voxel_at(voxels, mt_dvec3_add(from, mt_dvec3_scale(direction, steps * step))) >=
               MT_VOXEL_SHELTERED) {
        steps++;
    }
    return steps * step;
}
